"""What the editor adds to the window."""
