"""A game's own nodes, as written for version 0.1.0."""

import collections
import dataclasses
import enum

import numpy as np
import py_trees

import btstealth
from btstealth import RUNNING, SUCCESS, Key, Leaf, Seconds, define_tree
from btstealth import nodes as n


class Mood(enum.Enum):
    BORED = 1
    SLEEPY = 2


@dataclasses.dataclass
class Flock:
    mood: Mood
    counted: list


class CountSheep(Leaf):
    up_to: int
    into: Key = "guard.sheep"

    def enter(self, guard):
        self.flock = Flock(Mood.BORED, [])
        self.last = collections.deque(maxlen=3)
        self.total = np.zeros(2)

    def step(self, guard):
        self.flock.counted.append(len(self.flock.counted))
        self.last.append(int(self.random.random() * 1000))
        self.total += self.last[-1], 1
        self.write(
            self.into, [len(self.flock.counted), *self.last, *self.total.tolist(), self.flock.mood.name]
        )
        self.flock.mood = Mood.SLEEPY
        return SUCCESS if len(self.flock.counted) == self.up_to else RUNNING


@btstealth.condition
def is_awake(guard) -> bool:
    return not guard.blackboard.get("asleep")


@btstealth.behaviour
def hurry(child, limit: Seconds = 5):
    return py_trees.decorators.Timeout("hurry", child, duration=limit)


count = define_tree("count", n.sequence(is_awake(), CountSheep(up_to=100), n.say("a hundred")), priority=5)
rush = define_tree("rush", n.selector(hurry(n.idle(), limit=3), n.say("too late")), priority=5)
