"""What the debugger knows and can do, with no drawing and no pygame."""
