"""A small immediate-mode interface kit that draws alike on pygame and pygame-ce."""
