"""A guard: its orders, senses, memory and movement, and the nodes that use them."""
