"""An exercise, and how a typed answer is read and marked."""

import math
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

import regex

from bpe_core.display.chips import isolated

_OVER_A_PRODUCT = r"([0-9]{1,9})/\(([0-9]{1,9})[×x*]([0-9]{1,9})\)"  # 3/(4×5)
_WHOLE_OR_FRACTION = r"[0-9]{1,9}(/0*[1-9][0-9]{0,17})?"  # 3 or 3/20, but never 3/0
_DECIMAL = r"[0-9]{0,9}\.[0-9]{1,20}"  # 0.15 or .15


@dataclass(frozen=True)
class TokenRow:
    """Tokens inside a sentence. They have their own type so that they can be drawn as chips."""

    tokens: tuple[str, ...]
    is_pair: bool = False

    def __str__(self) -> str:
        return (" + " if self.is_pair else " | ").join(map(isolated, self.tokens))


WorkingLine = tuple[str | TokenRow, ...]  # one step of a worked solution


@dataclass(frozen=True)
class Exercise:
    kind: str
    given: list[tuple[str, str]]  # (label, value)
    heading: str  # what the given rows are
    question: str
    method: str  # how to work it out, for someone who has forgotten
    hint: str  # the form of an answer
    answers: list[str]  # any one is right
    working: list[WorkingLine]
    mistakes: dict[str, str]  # wrong answers, each with the mistake that leads to it

    def mark(self, answer: str) -> tuple[bool | None, str]:
        """Whether the answer is right (None if it must be typed again), and a remark."""
        if problem := self._format_problem(answer):
            return None, f"{problem} {self.hint}"

        same = _same_number if self.wants_a_number else _same_pieces
        if any(same(answer, right) for right in self.answers):
            return True, "Several answers tie, and yours is one." if self.answers[1:] else ""
        for wrong, mistake in self.mistakes.items():
            if same(answer, wrong):
                return False, mistake
        if self.kind == "score":
            return _mark_short_decimal(answer, Fraction(self.answers[0]))
        return False, ""

    @property
    def wants_a_number(self) -> bool:
        return self.kind in ("count", "score")

    def _format_problem(self, answer: str) -> str | None:
        """Why the answer is neither right nor wrong, if it is not the kind of thing asked for."""
        unreadable = "That answer cannot be read."
        if self.wants_a_number:
            number = _number(answer)
            if number is None:
                return unreadable
            is_part = self.kind == "count" and number.denominator != 1
            return "A count cannot be a fraction." if is_part else None
        pieces = _pieces(answer)
        if not pieces:
            return unreadable
        if self.kind == "merge":
            return "A pair is two tokens." if len(pieces) != 2 else None
        word = self.answers[0].replace(" ", "")
        return f"Those pieces do not spell “{isolated(word)}”." if "".join(pieces) != word else None


def _number(answer: str) -> Fraction | None:
    text = "".join(answer.split()).replace("÷", "/")
    text = text.replace(",", ".")  # a decimal comma is as good as a point
    if match := regex.fullmatch(_OVER_A_PRODUCT, text):
        numerator, left, right = match.groups()
        text = f"{numerator}/{int(left) * int(right)}"
    if regex.fullmatch(f"{_WHOLE_OR_FRACTION}|{_DECIMAL}", text):
        return Fraction(text)
    return None


def _same_number(answer: str, expected: str) -> bool:
    given, value = _number(answer), _number(expected)
    if given is None or value is None:
        return False
    is_rounded = _decimal_places(answer) > 0 and value.denominator != 1
    tolerance = value / 200 if is_rounded else 0  # about three figures
    return abs(given - value) <= tolerance


def _decimal_places(answer: str) -> int:
    _, _, digits = "".join(answer.split()).replace(",", ".").partition(".")
    return len(digits)


def _mark_short_decimal(answer: str, value: Fraction) -> tuple[bool | None, str]:
    """For 1/16, 0.063 is right, 0.06 says too little, and 0.07 is wrong."""
    given, places = _number(answer), _decimal_places(answer)
    if not given or not places:
        return False, ""

    # Count in units of the last digit typed, so that 0.063 is 63 and 1/16 is 62.5.
    typed, exact = given * 10**places, value * 10**places
    is_rounded = abs(typed - exact) <= Fraction(1, 2)
    if is_rounded and typed >= 10:
        return True, ""
    if is_rounded or typed == math.floor(exact):
        return None, "That is close. Give more figures, or type the fraction."
    return False, ""


def _pieces(answer: str) -> list[str]:
    """The runs of letters, whatever stands between them."""
    return regex.findall(r"[\pL\pM]+", unicodedata.normalize("NFC", answer).lower())


def _same_pieces(answer: str, expected: str) -> bool:
    return _pieces(answer) == _pieces(expected)
