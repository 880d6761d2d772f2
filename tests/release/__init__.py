"""What each release promised. Add to tests/data/release-*, but never change a value there.

release-1 is what commit 1ba4f08 gave, release-2 what 49df096 gave, and release-3 what c5e992a gave.
"""

import json

import pytest

from tests.conftest import DATA

RELEASE = DATA / "release-1"
LAST = 3


def pinned(name, release=1):
    return json.loads((DATA / f"release-{release}" / f"{name}.json").read_text(encoding="utf-8"))


def all_pinned(name, since=2):
    """The pins of that name, from that release and every later one that has some."""
    releases = [n for n in range(since, LAST + 1) if (DATA / f"release-{n}/{name}.json").exists()]
    assert releases, f"No release has pins called {name}."
    return [pin for release in releases for pin in pinned(name, release)]


def each_pin(name, since=2):
    """Run a test on each of those."""
    pins = all_pinned(name, since)
    return pytest.mark.parametrize("pin", pins, ids=lambda pin: pin.get("name") or pin["line"][:70])


def assert_holds(now, then, where="result"):
    """`now` has all that `then` had. It may have more keys, and its floats may round otherwise."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{where} has lost {key!r}"
            assert_holds(now[key], value, f"{where}[{key!r}]")
    elif isinstance(then, list):
        assert isinstance(now, list | tuple) and len(now) == len(then), f"{where} is {now!r}"
        for place, value in enumerate(then):
            assert_holds(now[place], value, f"{where}[{place}]")
    else:
        expected = pytest.approx(then) if isinstance(then, float) else then
        assert now == expected, f"{where} is {now!r}, and was {then!r}"


def as_released(name, parameters):
    """These once had the default "plain". The changelog has the upgrade step."""
    was_plain = name.rpartition(".")[2].startswith(("train_bpe", "count_words", "check_"))
    new, old = (["convention", "KEYWORD_ONLY", each] for each in ("None", "'plain'"))
    return [old if was_plain and each == new else each for each in parameters]
