"""The level and its layers, as the debugger and the overlay both draw them."""
