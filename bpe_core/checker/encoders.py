"""Why do my ids differ? A student's encoder, held against what their own merges give."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from numbers import Integral
from typing import NamedTuple

from bpe_core.algorithms.bpe_encoding import BPETokenizer
from bpe_core.algorithms.tokenizer import first_tokens
from bpe_core.checker.encoder_mistakes import (
    Encoded,
    encoded_words,
    encoder_mistakes,
    special_token,
)
from bpe_core.checker.mistakes import Mistake
from bpe_core.checker.outcomes import Result, about_unnamed, accepted, specials_in
from bpe_core.corpus_files.decoding import with_lf
from bpe_core.display.labels import indented_table, labels_under
from bpe_core.display.markup import plural
from bpe_core.errors import InputError, utf8
from bpe_core.metrics.round_trip import agreement
from bpe_core.student_lists.ids import Numbering, read_ids, read_vocabulary
from bpe_core.student_lists.merges import saved_vocabulary
from bpe_core.student_lists.spelling import BYTE_ORDERS, MergeList, best_reading
from bpe_core.text.conventions import Convention, named_convention
from bpe_core.text.custom_split import shared_regex_budget
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import UNKNOWN, Token

TURNS_SHOWN = 12
_NO_SUCH_ID = Token(b"[no such id]", kind="unknown")


class AfterMerge(NamedTuple):
    rank: int  # of the merge that was just made, from 1; 0 before any
    tokens: list[Token]

    @property
    def title(self) -> str:
        return f"Merge {self.rank:,}" if self.rank else "Start"


@dataclass(frozen=True, repr=False)
class IdsCheck(Result):
    pipeline: Pipeline
    total: int  # of the right tokens
    notes: tuple[str, ...]
    first_difference: int | None = None  # a position among the tokens, from 1
    word: str = ""  # the one that holds that position
    yours: Sequence[Token] = ()  # from the start of that word
    right: Sequence[Token] = ()
    replay: Sequence[AfterMerge] = ()
    explanations: Sequence[Mistake] = ()

    @property
    def is_right(self) -> bool:
        return self.first_difference is None

    @property
    def causes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(found.cause for found in self.explanations))

    def headline(self) -> str:
        if self.doubt:
            return f"It cannot tell if your encoder is right. {self.doubt}"
        if self.agrees:
            return f"Your encoder agrees with your merges on all {plural(self.total, 'token')}."
        where = f"in the word {self.word!r}" if self.word else "after the end of the text"
        return f"Your tokens first differ at position {self.first_difference:,}, {where}."

    def sentences(self) -> list[str]:
        if self.is_right:
            return []
        if not self.explanations:
            return ["No usual mistake gives all of your tokens, so no cause is named."]
        first, *others = self.explanations
        return [
            f"All of your tokens are what an encoder gives when {first.does}.",
            first.cure,
            *(f"It also gives them when {other.does}. A longer text may tell." for other in others),
        ]

    def __str__(self) -> str:
        def spelled(tokens: Sequence[Token]) -> str:
            return " ".join(map(labels_under(self.pipeline).of, tokens)) or "(nothing)"

        lines = [self.headline(), *self.sentences(), *self.notes]
        if not self.is_right:
            rows = [["Yours", spelled(self.yours)], ["Right", spelled(self.right)]]
            lines += ["", *indented_table(rows)]
        if self.replay:
            rows = [[turn.title, spelled(turn.tokens)] for turn in self.replay]
            lines += ["", *indented_table(rows)]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<IdsCheck: first_difference={self.first_difference}, causes={self.causes}>"


def check_ids(
    merges: object,
    text: str,
    ids: object,
    *,
    convention: str | None = None,
    pipeline: Pipeline | None = None,
    specials: Sequence[str] | None = None,
    vocab: object = None,
) -> IdsCheck:
    """Hold an encoder's `ids` for `text`, or its tokens, against what its own `merges` give.

    The numbering is worked out, unless `vocab` gives it.

    >>> check = check_ids([("b", "c"), ("a", "b")], "abc", ["ab", "c"], convention="plain")
    >>> check.first_difference, check.causes
    (1, ('longest-match', 'merge-order'))
    """
    rules = named_convention(convention, pipeline=pipeline, specials=specials)
    return run_ids_check(merges, text, ids, rules, vocab, bool(convention or pipeline))


@shared_regex_budget()
def run_ids_check(
    merges: object,
    text: str,
    ids: object,
    convention: Convention,
    vocab: object = None,
    is_named: bool = True,
) -> IdsCheck:
    if not utf8(text):
        raise InputError("The text is empty. Give the text that your encoder was given.")
    listed, theirs = best_reading(merges, text, convention.pipeline), read_ids(ids)
    vocab = saved_vocabulary(merges) if vocab is None else vocab
    numbering = None if vocab is None else read_vocabulary(vocab)
    # With no special tokens named, an encoder may set apart those that look like one.
    named, barred = convention.pipeline.specials, specials_in(text)
    spellings = map(str, numbering[1]) if numbering else ()
    tags = tuple({*re.findall(r"</?\w+>", text)}.intersection(spellings))
    likely = [named] if named else [(), barred, tags, barred + tags]
    rows = accepted(convention, is_named)
    rows = [row for row in rows if is_named or listed.could_come_from(row.pipeline)]
    by_pipeline: dict[Pipeline, Convention] = {}  # encoding has no ties, so some are alike
    for row, specials in product(rows, likely):
        by_pipeline.setdefault(row.amended(specials).pipeline, row.amended(specials))
    texts = dict.fromkeys([text, with_lf(text)])  # code may keep the CRs or drop them

    checks, errors = [], []
    for (pipeline, rules), each in product(by_pipeline.items(), texts):
        try:
            found = _check(listed, each, theirs, pipeline, numbering)
        except InputError as error:
            errors.append(error)
            continue
        if not is_named:
            found = replace(found, notes=(about_unnamed(rules, found.agrees), *found.notes))
        if found.agrees:
            return found
        checks.append(found)
    if not checks:
        raise errors[0]
    return max(checks, key=lambda check: check.first_difference or 0)


def _check(
    listed: MergeList, text: str, theirs: list[object], pipeline: Pipeline, vocab: Numbering | None
) -> IdsCheck:
    tokenizer = tokenizer_of(listed, text, pipeline)
    words = list(encoded_words(tokenizer, pipeline, text, tokenizer.encode_word))
    right = [token for _, tokens in words for token in tokens]
    wanted, counted = _spelling(right), Counter(right)

    def spells_the_text(tokens: list[Token]) -> bool:
        """Most wrong encoders' tokens still do."""
        spelled = _spelling(tokens)
        return bool(spelled) and wanted.startswith(spelled)

    def fit(reading: tuple[list[Token], str]) -> tuple[bool, bool, int]:
        tokens = reading[0]
        return tokens == right, spells_the_text(tokens), (Counter(tokens) & counted).total()

    yours, how = max(_readings(theirs, listed, tokenizer, vocab), key=fit)
    found = IdsCheck(pipeline, len(right), tuple(filter(None, [*listed.notes, how])))
    if yours == right:
        absent = [name for name in pipeline.specials if name not in text]
        untested = [f"This does not test {name}, which is not in the text." for name in absent]
        return replace(found, notes=(*found.notes, *untested))

    # The ids of merged tokens show a numbering, since most agree on the bytes.
    telling = {token for token in counted if len(token.content) > 1} or {*counted}
    is_known = vocab or not isinstance(theirs[0], Integral) or spells_the_text(yours)
    if not is_known and 2 * len(telling.intersection(yours)) < len(telling):
        doubt = "No usual numbering fits your ids. Give your vocabulary, and your special tokens."
        return IdsCheck(pipeline, len(right), (), doubt=doubt)

    position, start = agreement(yours, right), 0
    word, tokens = "", list[Token]()
    for each in words:
        if start + len(each[1]) > position:
            word, tokens = each
            break
        start += len(each[1])
    explanations: dict[str, Mistake] = {}
    for mistake, encode in encoder_mistakes(tokenizer, text):
        if mistake.cause not in explanations and _gives(encode, yours):
            explanations[mistake.cause] = mistake
    return replace(
        found,
        first_difference=position + 1,
        word=word,
        yours=_covering(yours[start:], len(word.encode())),
        right=tokens,
        replay=_replay(tokenizer, word) if word and word not in pipeline.specials else (),
        explanations=list(explanations.values()),
    )


def _spelling(tokens: Iterable[Token]) -> bytes:
    """Without whitespace, which some conventions drop."""
    return b"".join(b"".join(token.content for token in tokens).split())


def _covering(tokens: Sequence[Token], size: int) -> list[Token]:
    """The first tokens that hold so many bytes, and at least one."""
    taken: list[Token] = []
    for token in tokens:
        if taken and size <= 0 and token.content:
            break
        taken.append(token)
        size -= len(token.content)
    return taken


def _replay(tokenizer: BPETokenizer, word: str) -> list[AfterMerge]:
    turns, rank = [], 0
    for move in tokenizer.replay(word[:100]):
        turns.append(AfterMerge(rank, [tokenizer.tokens[id] for id in move.ids]))
        rank = move.candidates[0][0] + 1 if move.candidates else 0
    return turns if len(turns) <= TURNS_SHOWN else turns[:1] + turns[1 - TURNS_SHOWN :]


def tokenizer_of(listed: MergeList, text: str, pipeline: Pipeline) -> BPETokenizer:
    """From the student's merges. Every character of the text counts as known."""
    pairs = listed.under(pipeline)
    known = pipeline.normalised(text) + listed.joined(pipeline).decode(errors="ignore")
    tokens = first_tokens(pipeline, set(known), hashes=False)
    tokens += [token for left, right in pairs for token in (left, right, left.join(right))]
    ids = {token: id for id, token in enumerate(dict.fromkeys(tokens))}
    merges = {(ids[left], ids[right]): ids[left.join(right)] for left, right in pairs}
    try:
        tokenizer = BPETokenizer(pipeline, list(ids), merges)
        tokenizer.alphabet  # noqa: B018  # building it reads every token
    except UnicodeDecodeError:
        raise InputError(
            "These merges join parts of characters. Choose a convention of bytes, such as cs336."
        ) from None
    return tokenizer


def _gives(encoded: Encoded, yours: list[Token]) -> bool:
    """It stops at the first word that differs, so a wrong guess costs little."""
    start = 0
    for _, tokens in encoded:
        if yours[start : start + len(tokens)] != tokens:
            return False
        start += len(tokens)
    return start == len(yours)


def tokens_of(spellings: Sequence[object], listed: MergeList, pipeline: Pipeline) -> list[Token]:
    """Tokens that are written as the list writes its own."""
    named = {token.content: token for token in [*map(special_token, pipeline.specials), UNKNOWN]}
    try:
        halves = [bytes(s) if isinstance(s, list | tuple | bytes) else str(s) for s in spellings]
    except (TypeError, ValueError):
        raise InputError("The vocabulary holds pairs. Give each id its joined token.") from None
    raw = [half.encode(errors="replace") if isinstance(half, str) else half for half in halves]
    return [named.get(r) or listed.token(h, pipeline) for r, h in zip(raw, halves, strict=True)]


def _readings(
    theirs: list[object], listed: MergeList, tokenizer: BPETokenizer, vocab: Numbering | None
) -> Iterator[tuple[list[Token], str]]:
    """The student's tokens under each numbering that they may have, with its description."""
    pipeline = tokenizer.pipeline
    if not isinstance(theirs[0], Integral):
        yield tokens_of(theirs, listed, pipeline), ""
        if isinstance(theirs[0], str):  # they may be plain text, where the merges are spelled
            plain = [str(each).encode(errors="replace") for each in theirs]
            yield tokens_of(plain, listed, pipeline), ""
        return

    def read(numbering: Iterable[tuple[object, Token]]) -> list[Token]:
        by_id = dict(numbering)
        return [by_id.get(id, _NO_SUCH_ID) for id in theirs]

    if vocab is not None:
        ids, spellings = vocab
        tokens = tokens_of(spellings, listed, pipeline)
        yield read(zip(ids, tokens, strict=True)), "The ids were read with your vocabulary."
        return
    if pipeline.alphabet == "characters":
        raise InputError(
            "Ids of characters can be numbered in any order. Give your vocabulary too, or give the"
            " tokens in place of the ids."
        )
    made = [left.join(right) for left, right in listed.under(pipeline)]
    specials = [*map(special_token, pipeline.specials)]
    for by, order in BYTE_ORDERS.items():
        single = [Token(bytes([byte])) for byte in order]
        for where, tokens in (
            ("after the merges", single + made + specials),
            ("after the bytes", single + specials + made),
            ("first", specials + single + made),
        ):
            about = f"The ids were read as the bytes {by}, and then the merges"
            about += f", with the special tokens {where}." if specials else "."
            yield read(enumerate(tokens)), about
