"""What every check shares: its three outcomes, and the conventions that count as right."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from bpe_core.text.conventions import CONVENTIONS, Convention

Outcome = Literal["agrees", "differs", "cannot tell"]

_MINBPE, _GPT2 = CONVENTIONS["minbpe"], CONVENTIONS["gpt2"]
_KNOWN = [
    *CONVENTIONS.values(),
    Convention(
        replace(_MINBPE.pipeline, split="none", boundary="none"), called="minbpe's BasicTokenizer"
    ),
    replace(_GPT2, pipeline=replace(_GPT2.pipeline, digits=True), called="SmolLM2's convention"),
]


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    doubt: str = ""  # why it cannot tell

    @property
    def is_right(self) -> bool:
        raise NotImplementedError

    @property
    def outcome(self) -> Outcome:
        return "cannot tell" if self.doubt else "agrees" if self.is_right else "differs"

    @property
    def agrees(self) -> bool:
        return self.outcome == "agrees"


def with_its_name(convention: Convention) -> Convention:
    """Special tokens and a marker's spelling leave it the same convention. Other changes do not."""
    plain = replace(convention.pipeline, specials=(), end_marker="</w>")
    rows = (row for row in _KNOWN if row == replace(convention, pipeline=plain))
    return replace(convention, called=next((row.called for row in rows), ""))


def specials_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(r"<\|\w{1,30}\|>", text)))[:5]


def accepted(convention: Convention, is_named: bool, text: str = "") -> list[Convention]:
    """Those whose result is right. If the student named none, that is any, with this one first."""
    if is_named:
        return [with_its_name(convention)]
    named = convention.pipeline.specials
    every = [row.amended(s) for s in (named, named or specials_in(text)) for row in _KNOWN]
    return list(dict.fromkeys([with_its_name(convention), *every]))


def about_unnamed(convention: Convention, agrees: bool) -> str:
    which = convention.called or "these settings"
    if specials := convention.pipeline.specials:
        which += f", with {' and '.join(specials)} set apart"
    found = f"Yours is {which}" if agrees else f"None fits, and the closest is {which}"
    return f"No convention was named, so each was tried. {found}."
