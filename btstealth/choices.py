"""A choice among scored places, kept as it was made so that the debugger can show why it fell as it did."""

from msgspec import Struct

from btstealth.geometry import Point

# How many candidates a choice keeps.
MOST_CANDIDATES = 5


class Candidate(Struct, frozen=True, omit_defaults=True):
    """`note` says what made the score. `claimed_by` names the guard who had the place already."""

    at: Point
    score: float
    note: str = ""
    claimed_by: str = ""


class Choice(Struct, frozen=True):
    """`what` is the question, such as "where to look next". The first candidate is the one that was taken.

    A higher score is better, and scores compare only within one choice.
    """

    what: str
    time: float
    candidates: tuple[Candidate, ...]
