"""From the way that a list writes its tokens to the tokens. A spelling is never a mistake."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from bpe_core.errors import InputError
from bpe_core.limits import LIBRARY
from bpe_core.student_lists.merges import LIST, Written, readings
from bpe_core.text.pipeline import END_MARKED, Pipeline
from bpe_core.text.token import BYTE_OF, PRINTABLE, Token

TokenPair = tuple[Token, Token]

SEARCHED = 200_000  # characters of the corpus's start, and of its rest, that tokens are sought in
EXCERPT = 1_000
LEAST_IN_TEXT = 0.25
_END_MARKERS = ("</w>", "</W>", "<\\w>", "<w>", "<eow>", "<EOW>", "_", "·", "$", "#")
FEW_SPACES = 1_000
BYTE_ORDERS = {"by value": list(range(256)), "in GPT-2's order": list(PRINTABLE)}


class MergeList:
    """A student's merges. What `é` or `</w>` stands for depends on the pipeline that is tried."""

    def __init__(
        self, written: Sequence[Written], text: str, pipeline: Pipeline, notes: Sequence[str] = ()
    ) -> None:
        """`text` is what the merges were learned from."""
        self.text, self.notes, self.pipeline = text, list(notes), pipeline
        self.halves: list[str | bytes] = [
            half for merge in written for half in merge[:2] if not isinstance(half, int)
        ] or self._from_ids(written, len(pipeline.specials))
        self.spellings = [half for half in self.halves if isinstance(half, str)]
        if any("\ufffd" in half for half in self.spellings) and "\ufffd" not in self.text:
            raise InputError(
                "Some tokens in the list are \ufffd, because part of a character was decoded as "
                "text. Print each token as bytes, without decode()."
            )
        self.marker = self._marker(pipeline)
        self._tokens: dict[tuple[str, str], bytes] = {}
        self._read: dict[tuple[str, str], list[TokenPair]] = {}

    def __len__(self) -> int:
        return len(self.halves) // 2

    def length_of(self, step: int) -> int:
        return len(self.halves[2 * step]) + len(self.halves[2 * step + 1])

    def under(self, pipeline: Pipeline) -> list[TokenPair]:
        way = pipeline.alphabet, self.marker if pipeline.boundary in END_MARKED else ""
        if way not in self._read:
            token_of = {half: self._token(half, *way) for half in set(self.halves)}
            tokens = [token_of[half] for half in self.halves]
            self._read[way] = list(zip(tokens[::2], tokens[1::2], strict=True))
        return self._read[way]

    def token(self, half: str | bytes, pipeline: Pipeline) -> Token:
        """Any token, written as this list writes its own. A short list may show no end marker."""
        marker = (self.marker or pipeline.end_marker) if pipeline.boundary in END_MARKED else ""
        return self._token(half, pipeline.alphabet, marker)

    def share_in_text(self) -> float:
        """Of the first merges' tokens. A mistake changes which are made, but they still occur."""
        text, shares = self._sample.lower().encode(), []
        for alphabet in "bytes", "characters":
            tokens = [
                self._token(half, alphabet, self.marker).content for half in self.halves[:100]
            ]
            made = [(a + b).strip().lower() for a, b in zip(tokens[::2], tokens[1::2], strict=True)]
            lowered = [each.decode(errors="surrogateescape").lower() for each in made]
            found = [each.encode(errors="surrogateescape") in text for each in lowered]
            shares.append(sum(found) / len(found))
        return max(shares)

    def joined(self, pipeline: Pipeline) -> bytes:
        """The tokens that the merges make, with a NUL between them."""
        if (key := (pipeline.alphabet, pipeline.boundary)) not in self._tokens:
            self._tokens[key] = b"\0".join(a.content + b.content for a, b in self.under(pipeline))
        return self._tokens[key]

    def could_come_from(self, pipeline: Pipeline) -> bool:
        """By a look at the tokens alone."""
        tokens = self.joined(pipeline)
        if pipeline.normalise == "lowercase" and tokens != tokens.lower():
            return False
        if pipeline.drops_whitespace:
            return b"\n" not in tokens and (pipeline.leads_with_space or b" " not in tokens)
        # Unsplit text is slow to try. Where it has many spaces, some token would run into one.
        if pipeline.split == "none" and len(self) > 20 and self.text.count(" ") > FEW_SPACES:
            return bool(re.search(rb"[^ \0] ", tokens))
        return True

    @cached_property
    def _sample(self) -> str:
        """The corpus's start and excerpts from all the rest, as written and as normalised."""
        step = max(len(self.text) * EXCERPT // SEARCHED, EXCERPT)
        later = (self.text[at : at + EXCERPT] for at in range(SEARCHED, len(self.text), step))
        sample = self.text[:SEARCHED] + "".join(later)
        normalised = self.pipeline.normalised(sample)
        return sample if normalised == sample else sample + normalised

    def _token(self, half: str | bytes, alphabet: str, marker: str) -> Token:
        ends = bool(marker) and _bytes(half).endswith(marker.encode())
        if isinstance(half, bytes):
            return Token(half.removesuffix(marker.encode()), ends=ends)
        text = half.removesuffix(marker).translate(self._stand_ins)
        if alphabet == "bytes" and self._spells_bytes:
            return Token(b"".join(map(_byte_of, text)), ends=ends)
        return Token(text.encode(), ends=ends)

    @cached_property
    def _space(self) -> str:
        """A list writes a space in one way: with the sign that starts most of its tokens."""
        made = [a + b for a, b in zip(self.spellings[::2], self.spellings[1::2], strict=True)]
        starts = Counter(token[0] for token in made)
        written = "".join(made)
        # A sign that the text has too is taken as it stands, unless it starts words as spaces do.
        signs = [s for s in "Ġ▁␣" if s not in self.text or 10 * starts[s] > len(made)]
        only_leads = "_" not in self.text and not any("_" in token.lstrip("_") for token in made)
        if only_leads and any(re.match(r"_[^\W_]", token) for token in made):
            signs.append("_")
        return max((s for s in [" ", *signs] if s in written), key=starts.__getitem__, default="")

    @cached_property
    def _stand_ins(self) -> dict[int, str]:
        """A short list may hold no space, and the tokens that go with it may."""
        signs = self._space or [sign for sign in "Ġ▁␣" if sign not in self.text]
        has_own_line_end = self._space == "Ġ" or "Ċ" not in self.text
        return dict.fromkeys(map(ord, signs), " ") | ({ord("Ċ"): "\n"} if has_own_line_end else {})

    @cached_property
    def _spells_bytes(self) -> bool:
        """Could each character be one byte, as in GPT-2's files or in Latin-1?"""
        characters = set("".join(self.spellings).translate(self._stand_ins)) - set(self.marker)
        return all(each in BYTE_OF or ord(each) < 256 for each in characters)

    def _marker(self, pipeline: Pipeline) -> str:
        """What the list puts at the end of a word: it ends some right halves, and no left one."""
        lefts, rights = ({*map(_bytes, self.halves[side::2])} for side in (0, 1))
        own = [pipeline.end_marker] if pipeline.boundary in END_MARKED else []
        for marker in *own, *filter(self._is_free, _END_MARKERS):
            end = marker.encode()
            if any(h.endswith(end) for h in rights) and not any(h.endswith(end) for h in lefts):
                return marker
        return ""

    def _is_free(self, marker: str) -> bool:
        """Can it only be a marker? GPT-2's files also write · for a byte, as in Ð· for з."""
        if marker in self.text or (len(marker) == 1 and self._space):
            return False
        if marker == "·" and b"\xb7" in self.text.encode():
            return not all(each in BYTE_OF for each in "".join(self.spellings))
        return True

    def _from_ids(self, written: Sequence[Written], specials: int) -> list[str | bytes]:
        """Of the usual ways to number tokens, take the one whose tokens are in the corpus."""
        text = self._sample.encode()

        def found(halves: list[bytes]) -> int:
            return sum(halves[i] + halves[i + 1] in text for i in range(0, len(halves[:200]), 2))

        readings = [
            (halves, how)
            for symbols, first, how in _numberings(written, specials)
            if (halves := _spelled_out(written, symbols, first))
        ]
        if not readings:
            raise InputError(
                "The list uses an id that is not a byte, and that no earlier merge made. "
                "If your code numbers tokens in its own way, print the tokens in place of the ids."
            )
        halves, how = max(readings, key=lambda reading: found(reading[0]))
        self.notes.append(how)
        return [*halves]


def best_reading(mine: object, text: str, pipeline: Pipeline, name: str = LIST) -> MergeList:
    """Of the ways to read the list, the one with the most tokens that are in the text."""
    lists, errors = [], []
    for merges, notes in readings(mine, name):
        try:
            lists.append(MergeList(merges, text, pipeline, notes))
        except InputError as error:
            errors.append(error)
    if not lists:
        raise errors[0]
    return max(lists, key=MergeList.share_in_text) if lists[1:] else lists[0]


def _numberings(
    written: Sequence[Written], specials: int
) -> Iterator[tuple[dict[int, int], int, str]]:
    """Each is the byte of each first id, the id that the first merge makes, and its description."""
    given = [merge.beside for merge in written]
    start = given[0] if isinstance(given[0], int) else 0
    are_ids = start >= 256 and given == list(range(start, start + len(given)))  # and not counts
    for first in [start] if are_ids else dict.fromkeys([256, 256 + specials]):
        for named, order in BYTE_ORDERS.items():
            for zero in dict.fromkeys([0, first - 256]):  # special tokens may come before the bytes
                yield (
                    dict(enumerate(order, zero)),
                    first,
                    f"The ids {zero} to {zero + 255} were read as the bytes {named}, and {first:,} "
                    "as the token of the first merge.",
                )


def _spelled_out(written: Sequence[Written], symbols: dict[int, int], first: int) -> list[bytes]:
    """Both halves of each merge, or nothing if the ids make no sense under this numbering."""
    contents: dict[object, bytes] = {id: bytes([byte]) for id, byte in symbols.items()}
    halves, bytes_left = [], LIBRARY.vocab_bytes
    for id, (left, right, _) in enumerate(written, first):
        if left not in contents or right not in contents or bytes_left < 0:
            return []
        halves += [contents[left], contents[right]]
        contents[id] = contents[left] + contents[right]
        # Thirty merges of a token with itself would make a gigabyte.
        bytes_left -= len(contents[id])
    return halves


def _byte_of(character: str) -> bytes:
    byte = BYTE_OF.get(character, ord(character))
    return bytes([byte]) if byte < 256 else character.encode(errors="replace")


def _bytes(half: str | bytes) -> bytes:
    return half.encode() if isinstance(half, str) else half
