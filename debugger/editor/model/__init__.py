"""What is edited and how, with no widgets."""
