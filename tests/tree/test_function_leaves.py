"""A function gets its node's fields however it is written."""

import functools

import pytest

from btstealth.tree import SUCCESS, Library, action, define_tree


def passing_through(function):
    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        return function(*arguments, **keywords)

    return wrapper


def plain(guard, first: int, second: int = 2):
    guard.append((first, second))
    return SUCCESS


def keyword_only(guard, first: int, *, second: int = 2):
    return plain(guard, first, second)


def closing_over(call):
    def inner(guard, first: int, second: int = 2):
        return call(guard, first, second)

    return inner


@pytest.mark.parametrize("function", [plain, keyword_only, passing_through(plain), closing_over(plain)])
def test_each_node_has_its_own_fields_and_the_function_keeps_its_defaults(function):
    node, calls = action(function), []
    tree = define_tree(
        "t", {"type": "sequence", "children": [node(1), node("{n}", second=5)]}, params={"n": int}
    )
    root = Library([tree]).tree("t").build(calls, {"n": 3})
    root.tick_once()
    root.set_args({"n": 4})
    root.tick_once()
    function(calls, 0)
    assert calls == [(1, 2), (3, 5), (1, 2), (4, 5), (0, 2)]
