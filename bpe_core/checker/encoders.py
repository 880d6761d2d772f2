"""Why do my ids differ? A student's encoder, held against what their own merges give."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, pairwise, takewhile
from numbers import Integral
from typing import NamedTuple

from bpe_core.algorithms.bpe import BPETokenizer
from bpe_core.algorithms.tokenizer import first_tokens
from bpe_core.algorithms.training import named_convention
from bpe_core.checker.mistakes import SPLIT_WORDING
from bpe_core.checker.spelling import MergeList, best_reading
from bpe_core.corpus_files.decoding import decode, with_lf
from bpe_core.display.labels import labels_under, text_table
from bpe_core.display.markup import plural
from bpe_core.errors import InputError, utf8
from bpe_core.metrics.round_trip import agreement
from bpe_core.progress import Progress, silent
from bpe_core.text.custom_split import shared_regex_budget
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import PRINTABLE, UNKNOWN, Token
from bpe_core.tokenizer_files.merge_lists import decoded_tokens, saved_vocabulary
from bpe_core.tokenizer_files.pickles import is_pickle, read_pickle

CAUSES = ("longest-match", "merge-order", "specials", "split")
TURNS_SHOWN = 12
LONG_WORD = 500  # symbols; merging a longer one in a wrong order would take too long
_FORMS = "Give a list of ids or of tokens, such as [464, 3290], or what print(ids) shows."
_NO_SUCH_ID = Token(b"[no such id]", kind="unknown")

EncodeWord = Callable[[str], list[int]]


class EncoderMistake(NamedTuple):
    cause: str
    does: str  # ends the sentence "All your tokens are what an encoder gives when ..."
    cure: str


class AfterMerge(NamedTuple):
    rank: int  # of the merge that was just made, from 1; 0 before any
    tokens: list[Token]


@dataclass(frozen=True, repr=False)
class IdsCheck:
    pipeline: Pipeline
    total: int  # of the right tokens
    notes: tuple[str, ...]
    first_difference: int | None = None  # a position among the tokens, from 1
    word: str = ""  # the one that holds that position
    yours: Sequence[Token] = ()  # from the start of that word
    right: Sequence[Token] = ()
    replay: Sequence[AfterMerge] = ()
    explanations: Sequence[EncoderMistake] = ()

    @property
    def agrees(self) -> bool:
        return self.first_difference is None

    @property
    def causes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(found.cause for found in self.explanations))

    def headline(self) -> str:
        if self.agrees:
            return f"Your encoder agrees with your merges on all {plural(self.total, 'token')}."
        where = f"in the word {self.word!r}" if self.word else "after the end of the text"
        return f"Your tokens first differ at position {self.first_difference:,}, {where}."

    def sentences(self) -> list[str]:
        if self.agrees:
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
        if not self.agrees:
            lines += [
                "",
                *text_table([["Yours", spelled(self.yours)], ["Right", spelled(self.right)]]),
            ]
        if self.replay:
            rows = [
                [f"Merge {n:,}" if n else "Start", spelled(tokens)] for n, tokens in self.replay
            ]
            lines += ["", *text_table(rows)]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<IdsCheck: first_difference={self.first_difference}, causes={self.causes}>"


def check_ids(
    merges: object,
    text: str,
    ids: object,
    *,
    convention: str = "plain",
    pipeline: Pipeline | None = None,
    specials: Sequence[str] | None = None,
    vocab: object = None,
) -> IdsCheck:
    """Hold an encoder's `ids` for `text`, or its tokens, against what its own `merges` give.

    The numbering is worked out, unless `vocab` gives it.

    >>> check = check_ids([("b", "c"), ("a", "b")], "abc", ["ab", "c"])
    >>> check.first_difference, check.causes
    (1, ('longest-match', 'merge-order'))
    """
    rules = named_convention(convention, pipeline, specials=specials)
    return run_ids_check(merges, text, ids, rules.pipeline, vocab)


@shared_regex_budget()
def run_ids_check(
    merges: object,
    text: str,
    ids: object,
    pipeline: Pipeline,
    vocab: object = None,
    progress: Progress = silent,
) -> IdsCheck:
    if not utf8(text):
        raise InputError("The text is empty. Give the text that your encoder was given.")
    listed = best_reading(merges, text, pipeline)
    theirs = _as_list(_as_data(ids, "The list of ids"))
    vocab = saved_vocabulary(merges) if vocab is None else _as_data(vocab, "The vocabulary")
    # As with a corpus, code may keep the text's CRs or drop them.
    checks = []
    for each in dict.fromkeys([text, with_lf(text)]):
        checks.append(_check(listed, each, theirs, pipeline, vocab))
        if checks[-1].agrees:
            return checks[-1]
    return max(checks, key=lambda check: check.first_difference or 0)


def _check(
    listed: MergeList, text: str, theirs: list[object], pipeline: Pipeline, vocab: object
) -> IdsCheck:
    tokenizer = tokenizer_of(listed, text, pipeline)
    words = list(encoded_words(tokenizer, pipeline, text, tokenizer.encode_word))
    right = [token for _, tokens in words for token in tokens]
    wanted = _spelling(right)

    def fit(reading: tuple[list[Token], str]) -> tuple[int, int]:
        """Even a wrong encoder's tokens still spell the text."""
        same_bytes = agreement(_spelling(reading[0]), wanted)
        return same_bytes - reading[0].count(_NO_SUCH_ID), agreement(reading[0], right)

    readings = list(_readings(theirs, listed, tokenizer, vocab))
    yours, how = next((each for each in readings if each[0] == right), None) or max(
        readings, key=fit
    )
    found = IdsCheck(pipeline, len(right), tuple(filter(None, [*listed.notes, how])))
    if yours == right:
        absent = [name for name in pipeline.specials if name not in text]
        untested = [f"This does not test {name}, which is not in the text." for name in absent]
        return replace(found, notes=(*found.notes, *untested))

    position, start = agreement(yours, right), 0
    word, tokens = "", list[Token]()
    for each in words:
        if start + len(each[1]) > position:
            word, tokens = each
            break
        start += len(each[1])
    explanations: dict[str, EncoderMistake] = {}
    for mistake, encode in _mistakes(tokenizer, text):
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
    try:
        tokenizer = BPETokenizer(
            pipeline, list(ids), {(ids[a], ids[b]): ids[a.join(b)] for a, b in pairs}
        )
        tokenizer.alphabet  # noqa: B018  # building it reads every token
    except UnicodeDecodeError:
        raise InputError(
            "These merges join parts of characters. Choose a convention of bytes, such as cs336."
        ) from None
    return tokenizer


def encoded_words(
    tokenizer: BPETokenizer, pipeline: Pipeline, text: str, encode_word: EncodeWord
) -> Iterator[tuple[str, list[Token]]]:
    """Each word or special token, with its tokens."""
    known: dict[str, list[Token]] = {}
    for segment, is_special in pipeline.segments(text):
        if is_special:
            yield segment, [Token(segment.encode(), kind="special")]
            continue
        for word in pipeline.words(segment):
            if word not in known:
                known[word] = [tokenizer.tokens[id] for id in encode_word(word)]
            yield word, known[word]


def _gives(encoded: Iterable[tuple[str, list[Token]]], yours: list[Token]) -> bool:
    """It stops at the first word that differs, so a wrong guess costs little."""
    start = 0
    for _, tokens in encoded:
        if yours[start : start + len(tokens)] != tokens:
            return False
        start += len(tokens)
    return start == len(yours)


# Reading the student's ids.


def _as_data(value: object, name: str) -> object:
    """From a file's bytes or from text. Nothing in it is run."""
    if isinstance(value, bytes):
        if is_pickle(value):
            return read_pickle(value, name)
        value = decode(value, name)
    if not isinstance(value, str):
        return value
    # What numpy and torch put round a list or a number.
    text = re.sub(
        r"^\s*(?:\w+ *= *)?(?:(?:tensor|array)\((.*?)(?:,\s*dtype=\S+)?\)\s*$)?",
        r"\1",
        value,
        count=1,
        flags=re.DOTALL,
    )
    text = re.sub(r"np\.u?int\d+\((\d+)\)", r"\1", text)
    if re.fullmatch(r"[\d\s,;\[\]()]*", text, re.ASCII):
        return [int(number[:18]) for number in re.findall(r"\d+", text)]
    for parse in json.loads, ast.literal_eval:
        try:
            return parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    if text.lstrip().startswith(("[", "(", "{")):
        raise InputError(
            f"{name} is cut short, or has a quotation mark that is not closed. {_FORMS}"
        )
    return text.split()


def read_vocabulary(data: bytes, name: str) -> object:
    return _vocabulary(_as_data(data, name))


def _as_list(value: object) -> list[object]:
    if isinstance(value, Mapping):
        value = next((value[key] for key in ("ids", "input_ids", "tokens") if key in value), None)
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else []
    for kind in Integral, str, bytes:
        if items and all(isinstance(item, kind) for item in items):
            return items
    raise InputError(f"The list of ids is empty, or holds things of several kinds. {_FORMS}")


def _readings(
    theirs: list[object], listed: MergeList, tokenizer: BPETokenizer, vocab: object
) -> Iterator[tuple[list[Token], str]]:
    """The student's tokens under each numbering that they may have, with its description."""
    pipeline = tokenizer.pipeline
    specials = [Token(name.encode(), kind="special") for name in pipeline.specials]
    named = {token.content: token for token in [*specials, UNKNOWN]}

    def tokens_of(spellings: Sequence[object]) -> list[Token]:
        halves = [bytes(s) if isinstance(s, list | bytes) else str(s) for s in spellings]
        raw = [half.encode(errors="replace") if isinstance(half, str) else half for half in halves]
        return [named.get(r) or listed.token(h, pipeline) for r, h in zip(raw, halves, strict=True)]

    if not isinstance(theirs[0], Integral):
        yield tokens_of(theirs), ""
        if isinstance(theirs[0], str):  # they may be plain text, where the merges are spelled
            yield tokens_of([str(each).encode(errors="replace") for each in theirs]), ""
        return
    numberings: list[tuple[Mapping[object, Token], str]] = []
    if vocab is not None:
        ids, spellings = _vocabulary(vocab)
        by_id = dict(zip(ids, tokens_of(spellings), strict=True))
        numberings.append((by_id, "The ids were read with your vocabulary."))
    elif pipeline.alphabet == "characters":
        raise InputError(
            "Ids of characters can be numbered in any order. Give your vocabulary too, or give the"
            " tokens in place of the ids."
        )
    else:
        made = [left.join(right) for left, right in listed.under(pipeline)]
        for order, by in (range(256), "by value"), (PRINTABLE, "in GPT-2's order"):
            single = [Token(bytes([byte])) for byte in order]
            for where, tokens in (
                ("after the merges", single + made + specials),
                ("after the bytes", single + specials + made),
                ("first", specials + single + made),
            ):
                about = f"The ids were read as the bytes {by}, and then the merges"
                about += f", with the special tokens {where}." if specials else "."
                numberings.append((dict(enumerate(tokens)), about))
    for by_number, about in numberings:
        yield [by_number.get(id, _NO_SUCH_ID) for id in theirs], about


def _vocabulary(vocab: object) -> tuple[list[object], list[object]]:
    """The ids and the tokens, from a list or from a dictionary either way round."""
    for key in "model", "vocab":
        if isinstance(vocab, Mapping) and isinstance(vocab.get(key), Mapping):
            vocab = vocab[key]
    if isinstance(vocab, list):
        vocab = dict(enumerate(vocab))
    if isinstance(vocab, Mapping) and vocab:
        if all(isinstance(value, Integral) for value in vocab.values()):
            return list(vocab.values()), list(vocab)
        if all(str(key).isdecimal() for key in vocab):
            return [int(key) for key in vocab], decoded_tokens(list(vocab.values()))
    raise InputError("The vocabulary cannot be read. Give a dictionary of ids and their tokens.")


# The usual mistakes.


def _mistakes(
    tokenizer: BPETokenizer, text: str
) -> Iterator[tuple[EncoderMistake, Iterator[tuple[str, list[Token]]]]]:
    """Each with what it makes of the text, which is worked out only as it is compared."""
    right = tokenizer.pipeline
    encoded = partial(encoded_words, tokenizer)
    by_rank = (
        "Of all the pairs in the word, merge the one that comes first in your list of merges."
        " Repeat that until no pair is in the list."
    )
    longest = EncoderMistake(
        "longest-match", "it takes the longest token that fits, and replays no merges", by_rank
    )
    unsplit = replace(right, split="none", pattern="")
    for pipeline in [right] if right.drops_whitespace else [right, unsplit]:
        yield longest, encoded(pipeline, text, longest_match(tokenizer))
    for does, choose in _ORDERS.items():
        merge = partial(_merge_in_order, tokenizer, choose)
        yield EncoderMistake("merge-order", does, by_rank), encoded(right, text, merge)

    cure = (
        "First split the text at the special tokens, escaped and longest first, and keep them:"
        ' `re.split("(" + "|".join(map(re.escape, sorted(specials, key=len, reverse=True))) + ")",'
        " text)`. Give each its one id."
    )
    if right.specials:
        does = "special tokens are encoded as ordinary text"
        yield (
            EncoderMistake("specials", does, cure),
            encoded(replace(right, specials=()), text, tokenizer.encode_word),
        )
        kept = (
            each
            for each in encoded(right, text, tokenizer.encode_word)
            if each[0] not in right.specials
        )
        yield EncoderMistake("specials", "special tokens are dropped", cure), kept
        shortest = [
            a for a in right.specials if not any(a != b and a.startswith(b) for b in right.specials)
        ]
        does = "a short special token is matched before a longer one that starts with it"
        yield (
            EncoderMistake("specials", does, cure),
            encoded(replace(right, specials=tuple(shortest)), text, tokenizer.encode_word),
        )

    cure = "Split the text into words exactly as in training, and merge inside each word."
    for split, (does, _) in SPLIT_WORDING.items():
        if does and split != right.split:
            boundary = "none" if right.boundary == "space" else right.boundary
            other = replace(right, split=split, pattern="", boundary=boundary)
            yield (
                EncoderMistake("split", f"the text {does}", cure),
                encoded(other, text, tokenizer.encode_word),
            )


def longest_match(tokenizer: BPETokenizer) -> EncodeWord:
    longest = max(len(token.content) for token in tokenizer.tokens) + 1
    starts = {t.content[:end] for t in tokenizer.tokens for end in range(len(t.content) + 1)}

    def encode(word: str) -> list[int]:
        symbols = [tokenizer.tokens[id] for id in tokenizer.alphabet.symbols(word)]
        ids, start = [], 0
        while start < len(symbols):
            joined = accumulate(symbols[start : start + longest], Token.join)
            possible = enumerate(takewhile(lambda token: token.content in starts, joined), 1)
            length, token = [each for each in possible if each[1] in tokenizer.ids][-1]
            ids.append(tokenizer.ids[token])
            start += length
        return ids

    return encode


# Each chooses among the pairs that could be merged, given as (place, rank) from the left, and
# knows the place of the merge before.
Choose = Callable[[list[tuple[int, int]], int], tuple[int, int] | None]
_ORDERS: dict[str, Choose] = {
    "it merges the leftmost pair that it can, whatever its rank": lambda pairs, _: pairs[0],
    "it goes through the word from the left again and again, and merges what it meets": (
        lambda pairs, last: next((pair for pair in pairs if pair[0] > last), pairs[0])
    ),
    "it goes through the word from the left once, and merges what it meets": (
        lambda pairs, last: next((pair for pair in pairs if pair[0] >= last), None)
    ),
    "it goes through the word once, and never merges a new token again": (
        lambda pairs, last: next((pair for pair in pairs if pair[0] > last), None)
    ),
    "it makes the last merge of the list first": lambda pairs, _: max(pairs, key=lambda p: p[1]),
}


def _merge_in_order(tokenizer: BPETokenizer, choose: Choose, word: str) -> list[int]:
    ids, place, ranks = tokenizer.alphabet.symbols(word), -1, tokenizer.ranks
    if len(ids) > LONG_WORD:
        return tokenizer.merged(ids)
    while pairs := [(at, ranks[pair]) for at, pair in enumerate(pairwise(ids)) if pair in ranks]:
        if not (chosen := choose(pairs, place)):
            break
        place, rank = chosen
        ids[place : place + 2] = [tokenizer.made[rank]]
    return ids
