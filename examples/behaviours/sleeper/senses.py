"""A node of our own, which the Python and the JSON trees both use."""

import btstealth


@btstealth.condition
def someone_within(guard: btstealth.Guard, distance: float) -> bool:
    """Whether the guard is aware of anyone this close."""
    return any(guard.distance_to(guard.memory[name].pos) <= distance for name in guard.sees)
