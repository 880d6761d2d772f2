"""What a chapter is made of. tour.py puts these parts on the page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from bpe_ui.player.reel import Reel
from bpe_ui.render.markup import Child


@dataclass(frozen=True)
class Passage:
    heading: str
    words: Markup


@dataclass(frozen=True)
class Explanation(Passage):
    picture: Child


class Option(NamedTuple):
    label: str  # Markdown, with each token in backticks; never the reader's text
    is_right: bool
    reason: Markup


@dataclass(frozen=True)
class Question(Passage):
    data: Child  # all that is needed to work the answer out
    options: Sequence[Option]  # a link names one by its place, so the list never gets shorter


@dataclass(frozen=True)
class OwnText(Passage):
    """A box to type in. The picture and the link to the full page follow it."""

    default: str
    picture: Callable[[str], Child]
    link: Callable[[str], str]


@dataclass(frozen=True)
class Playing(Passage):
    """The player, which has a box of its own. The link follows its step."""

    reel: Reel
    text: str
    link: Callable[[int], str]


class Lesson(NamedTuple):
    parts: Sequence[Passage]
    remember: Markup


class Chapter(NamedTuple):
    title: str
    lesson: Callable[[], Lesson]
