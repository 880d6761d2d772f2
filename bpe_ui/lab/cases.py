"""What each function is tried on, and the right answers. Only inputs enter the sandbox."""

import random
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple

from bpe_core.text.token import BYTE_OF, printable
from bpe_core.textbook import bpe
from bpe_core.textbook.bpe import Pair, Word
from bpe_ui import samples
from bpe_ui.lab.steps import TIES

RANDOM_CASES = 30


class Call(NamedTuple):
    function: str
    arguments: tuple[Any, ...]

    def __str__(self) -> str:
        return f"{self.function}({', '.join(map(repr, self.arguments))})"


def spell_bytes(text: str) -> Word:
    return tuple(printable(text.encode()))


def _decode_bytes(tokens: Word) -> str:
    return bytes(map(BYTE_OF.__getitem__, "".join(tokens))).decode()


def _encode_gpt2(words: list[str], merges: list[Pair], ids: dict[str, int]) -> list[int]:
    return [ids[token] for word in words for token in bpe.encode(spell_bytes(word), merges)]


def right_answer(call: Call, ties: str) -> object:
    train = partial(bpe.train, choose=TIES[ties].choose)
    own: dict[str, Callable[..., object]] = {
        "train": train,
        "train_fast": train,
        "spell_bytes": spell_bytes,
        "decode_bytes": _decode_bytes,
        "encode_gpt2": _encode_gpt2,
    }
    return (own.get(call.function) or getattr(bpe, call.function))(*call.arguments)


def words_of(text: str) -> dict[Word, int]:
    return dict(bpe.count_words(text))


def _spaced(*words: str) -> list[Word]:
    return [tuple(word.split()) for word in words]


def _texts(alphabets: tuple[str, ...] = ("ab", "abc", "abcd")) -> Iterator[str]:
    for seed in range(RANDOM_CASES):
        dice, letters = random.Random(seed), alphabets[seed % len(alphabets)]
        words = ["".join(dice.choices(letters, k=dice.randint(1, 7))) for _ in range(5)]
        yield " ".join(dice.choices(words, k=dice.randint(2, 9)))


def _learned() -> Iterator[tuple[dict[Word, int], list[Pair], str]]:
    """Words, some merges of theirs, and a text that has new words too."""
    texts = list(_texts())
    for text, other in zip(texts, texts[3:] + texts[:3], strict=True):
        words = words_of(text)
        yield words, bpe.train(words, 2 + len(text) % 7), f"{other} {text}"


def _count_pairs() -> Iterator[tuple[Any, ...]]:
    yield ({("l", "o", "w"): 5, ("l", "o", "t"): 2},)
    for words in ["a a a"], ["a b a b"], ["a"], ["ab c", "a bc"], ["a b", "b a"]:
        yield ({word: count for count, word in enumerate(_spaced(*words), 2)},)
    for words_, merges, _ in _learned():
        yield ({bpe.encode(word, merges[:2]): count for word, count in words_.items()},)


def _merge() -> Iterator[tuple[Any, ...]]:
    yield ("l", "o", "w"), ("l", "o")
    for word in _spaced("a b a b", "a", "b a", "a a b", "ca b", "a bc", "ab", "ab a b", "a c b a"):
        yield word, ("a", "b")
    yield from ((word, ("a", "a")) for word in _spaced("a a a", "a a a a", "aa a", "a aa a a"))
    yield from ((word, ("ab", "c")) for word in _spaced("a bc", "ab c", "a b c"))
    yield from ((word, (word[0], word[1])) for word in _spaced(". + a +", "( \\ b", "a </w>"))
    for _, merges, text in _learned():
        yield bpe.encode(bpe.spell(text.replace(" ", "")[-12:]), merges[:-1]), merges[-1]


def _train() -> Iterator[tuple[Any, ...]]:
    yield words_of("hug hug hug pug pug hum"), 3
    traps = "ab cd", "cd ab", "cd cd ba ab ab ba", "aaa", "abab", "aaaa aaa bb bb", "ab cd cd", "a"
    for text in traps:
        yield from ((words_of(text), steps) for steps in (1, 3, 20))
    yield words_of("ab"), 0
    yield from ((words_of(text), 4 + number) for number, text in enumerate(_texts()))


def _encode() -> Iterator[tuple[Any, ...]]:
    yield bpe.spell("lower"), [("l", "o"), ("e", "r"), ("lo", "w")]
    yield from ((tuple(word), _spaced("b c", "a b", "a a")) for word in ("abc", "aaa", "abab", "d"))
    yield ("a", "b"), []
    yield from ((bpe.spell(text.split()[0] + text[-1]), merges) for _, merges, text in _learned())


def _ids() -> Iterator[Call]:
    examples = [(words_of("hug hug up"), _spaced("h u", "hu g", "hug </w>"), "hug up!")]
    examples.append((words_of("wow a/w <w W"), _spaced("w o", "w </w>"), "wow <w a/w Wow"))
    for number, (words, merges, text) in enumerate([*examples, *_learned()]):
        text = [text, text, f"{text} xy", f" {text}\n\nab  a\t"][number % 4]
        vocabulary = bpe.make_vocabulary(words, merges)  # type: ignore[arg-type]
        vocabulary = vocabulary[::-1] if number % 2 else vocabulary  # [UNK] need not be 0
        yield Call("encode_text", (text, merges, vocabulary))
        yield Call("decode", (bpe.encode_text(text, merges, vocabulary), vocabulary))  # type: ignore[arg-type]


def _bytes() -> Iterator[Call]:
    for text in "a café", " a\n", "日本", "🙂", "Ġ</w>\t ", *_texts(("aé€", "Ab\n🙂")):
        symbols = spell_bytes(text)
        yield Call("spell_bytes", (text,))
        merges = bpe.train({symbols: 1}, len(text) % 4)
        yield Call("decode_bytes", (bpe.encode(symbols, merges),))


def _gpt2() -> Iterator[tuple[Any, ...]]:
    yield (
        ["a", " cat"],
        _spaced("a t", "Ġ c"),
        {"a": 64, "c": 66, "t": 83, "Ġ": 220, "at": 265, "Ġc": 269},
    )
    for number, text in enumerate(_texts(("ab", "aAé", "abc"))):
        cut = text.replace(" ", "| ").replace("a", "a|", 1)  # | is where a word ends
        words = cut.strip("|").replace("||", "|").split("|")
        merges = bpe.train({spell_bytes(text): 1}, 8)  # some would cross from word to word
        tokens = sorted({*spell_bytes(text), *map("".join, merges)})
        ids = random.Random(number).sample(range(300), len(tokens))
        yield words, merges, dict(zip(tokens, ids, strict=True))


@cache
def cases(step: str) -> list[Call]:
    """The first for each function is its worked example."""
    if step in ("ids", "bytes"):
        return list(_ids() if step == "ids" else _bytes())
    function, arguments = {
        "count_pairs": ("count_pairs", _count_pairs),
        "merge": ("merge", _merge),
        "train": ("train", _train),
        "encode": ("encode", _encode),
        "gpt2": ("encode_gpt2", _gpt2),
        "fast": ("train_fast", _train),
    }[step]
    return [Call(function, each) for each in arguments()]


def race() -> Call:
    """What the fast step's work is counted on."""
    return Call("train_fast", (words_of(samples.load("story").text), 100))
