"""The visual debugger: the only code that imports pygame."""
