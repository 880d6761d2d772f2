"""Every link parameter, declared once.

Reading, checking, the address bar and the tables in docs/links.md all follow from these.
"""

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass
from typing import Any

from bpe_core.algorithms.training import ALGORITHMS
from bpe_core.algorithms.wordpiece_scores import SCORES
from bpe_core.checker.mistakes import CAUSE_NAMES
from bpe_core.limits import MAX_COUNT
from bpe_core.text.conventions import CONVENTIONS, TIE_RULES
from bpe_core.text.pipeline import CHOICES
from bpe_core.tokenizer_files.exports import EXPORTS
from bpe_ui.lab import steps
from bpe_ui.samples import SAMPLES
from bpe_ui.server import hub
from bpe_ui.server.limits import LIMITS

SHARED = ()  # as `pages`: one value, which follows the visitor from page to page


@dataclass(frozen=True)
class Parameter:
    name: str
    pages: tuple[str, ...]  # by path; each of them keeps a value of its own
    meaning: str
    _: KW_ONLY
    is_typed: bool = False  # a person's own words, which stay out of the address bar
    resets: tuple[str, ...] = ()  # the parameters that a change makes stale
    keeps_corpus: bool = False  # setting it also makes the page's default corpus the chosen one


# A default or a list of options that is None depends on the corpus, so the page supplies it.


@dataclass(frozen=True)
class Text(Parameter):
    default: str | None = ""


@dataclass(frozen=True)
class Switch(Parameter):
    default: bool = False


@dataclass(frozen=True)
class Number(Parameter):
    default: int | None = None
    low: int = 0
    high: int = 10**9


@dataclass(frozen=True)
class Choice(Parameter):
    options: Collection[str] | None = None
    default: str | None = None


HOME_PAGE = "bpe"  # its path is ""
STEP_PAGES = tuple("" if name == HOME_PAGE else name for name in ALGORITHMS)
WORD_PAGES = (*STEP_PAGES[1:], "tokenize", "models", "learn")
PLAYER_PAGES = ("", *WORD_PAGES, "vocabulary", "extend", "check", "write")
ALL_PAGES = (*PLAYER_PAGES, "compare", "experiments", "practice")
MERGE_PAGES = ("", "wordpiece", "models")

# The corpus and the settings. A change to one of these makes another run.

_OF_A_RUN = ("picks", "vocab", "step", "size", "token", "part")  # these hold for one run only
_SETTING: dict[str, Any] = {"resets": _OF_A_RUN, "keeps_corpus": True}

CORPUS = Choice(
    "corpus", SHARED, "A sample, or the visitor's own", [*SAMPLES, "custom"], resets=_OF_A_RUN
)
DATA = Text("data", SHARED, "A custom corpus, packed as described below", is_typed=True)
NORMALISE = Choice("normalise", SHARED, "The normaliser", CHOICES["normalise"], **_SETTING)
SPLIT = Choice("split", SHARED, "The split into words", CHOICES["split"], **_SETTING)
PATTERN = Text("pattern", SHARED, "The regex of the custom split", r"\w+|[^\w\s]+", **_SETTING)
DIGITS = Switch("digits", SHARED, "Each digit is a word", **_SETTING)
ALPHABET = Choice("alphabet", SHARED, "The first tokens", CHOICES["alphabet"], **_SETTING)
FALLBACK = Switch("fallback", SHARED, "Byte fallback", **_SETTING)
BOUNDARY = Choice("boundary", SHARED, "How words are marked", CHOICES["boundary"], **_SETTING)
MARKER = Text("marker", SHARED, "The end marker's spelling", None, **_SETTING)
TIES = Choice("ties", SHARED, "The tie rule", TIE_RULES, **_SETTING)
MIN_COUNT = Number("min", SHARED, "The minimum count of a merge", None, 1, MAX_COUNT, **_SETTING)
SETTINGS = (
    NORMALISE,
    SPLIT,
    PATTERN,
    DIGITS,
    ALPHABET,
    FALLBACK,
    BOUNDARY,
    MARKER,
    TIES,
    MIN_COUNT,
)
CONVENTION = Choice(
    "convention",
    SHARED,
    "The defaults of the settings above",
    CONVENTIONS,
    resets=(*_OF_A_RUN, *(setting.name for setting in SETTINGS)),
    keeps_corpus=True,
)
SPECIALS = Text("specials", SHARED, "Special tokens, with spaces between", resets=("picks",))
MERGES = Number("merges", SHARED, "Merges to learn", high=LIMITS.vocab_size, resets=("vocab",))
PICKS = Text("picks", SHARED, "Tie choices, as `step:left-right` in token ids, with commas between")
SCORE = Choice("score", SHARED, "WordPiece's score", SCORES)

# The current tokenizer and text.

ALGORITHM = Choice("algorithm", SHARED, "The current tokenizer", [*ALGORITHMS, "file"], HOME_PAGE)
VOCAB = Number("vocab", SHARED, "Its vocabulary size", high=LIMITS.vocab_size)
TEXT = Text("text", SHARED, "The visitor's text", None, is_typed=True, resets=("ids",))

# Parts that several pages have.

STEP = Number("step", PLAYER_PAGES, "The player's step; on `/vocabulary`, which of 32 sizes")
GUESS = Switch(
    "guess", (*PLAYER_PAGES, "experiments"), "Hide the answer until the class has guessed"
)
PRESENT = Switch("present", ALL_PAGES, "Fill the screen with the page's main picture")
WORD = Text("word", (*WORD_PAGES, "compare"), "The word that is explained", None, is_typed=True)
FIND = Text("find", WORD_PAGES, "A search among the words of a long text", is_typed=True)
POSITION = Number("position", WORD_PAGES, "The position in Unigram's lattice")
BEST = Number("best", WORD_PAGES, "How many of the best segmentations are listed", 5, 1, 30)
DROPOUT = Number("dropout", WORD_PAGES, "BPE-dropout's probability, in per cent", 10, 0, 100)
TEMPERATURE = Number("temperature", WORD_PAGES, "Of sampling, in per cent", 200, 10, 1_000)
DRAW_SEED = Number("seed", WORD_PAGES, "The seed of dropout and sampling", 0, 0, 999_999)
SEARCH = Text(
    "search",
    MERGE_PAGES,
    "A search among merges or tokens",
    is_typed=True,
    resets=("part", "token"),
)
HISTORY_PAGE = Number("part", MERGE_PAGES, "Which page of the merge history", 1, 1)
TOKEN = Number("token", MERGE_PAGES, "The id of the token whose merge tree is shown")

# The parameters of single pages. `_ON` is the page that the lines below it are for.


def _tabs(page: str, names: str) -> Choice:
    return Choice("tab", (page,), "The open tab", names.split(), names.split()[0])


SENTENCE = Text(
    "sentence",
    ("",),
    "The first screen's sentence",
    "The children are learning something wonderful about tokens.",
    is_typed=True,
)
INTRO = Number("intro", ("",), "The first screen's step")
BPE_TAB = _tabs("", "history vocabulary tree code")
WORDPIECE_TAB = _tabs("wordpiece", "trace scores history vocabulary tree code")

_ON = ("unigram",)
UNIGRAM_TAB = _tabs(*_ON, "lattice sample pieces code")
FINAL_SIZE = Number("size", _ON, "The size to prune to; 0 is the alphabet", 0, 0, LIMITS.vocab_size)
EM = Choice("em", _ON, "How probabilities are fitted", ("bayes", "plain", "none"))

_ON = ("tokenize",)
TOKENIZE_TAB = _tabs(*_ON, "why stages decode vary specials export")
SPELLING = Switch("spelling", _ON, "Show tokens as tokenizer files write them")
LITERAL = Switch("literal", _ON, "Read special tokens as plain text")
PART = Number("part", _ON, "Which page of a long text's tokens", 1, 1)
IDS = Text("ids", _ON, "The ids to decode", None, is_typed=True)
FORMAT = Choice("format", _ON, "The export's format", EXPORTS, "hugging-face")

_ON = ("compare",)
COMPARE_TAB = _tabs(*_ON, "scores words vocabularies differences sentencepiece")
COMMON_SIZE = Number("size", _ON, "The vocabulary size of each", high=LIMITS.vocab_size)
USUAL = Switch("usual", _ON, "Each algorithm has its usual pipeline")

_ON = ("vocabulary",)
_TEXTS = [
    name
    for name, sample in SAMPLES.items()
    if not (sample.counts or sample.language) and name != "speeches-10m"
]
VOCABULARY_TAB = _tabs(*_ON, "ladder better cost ranks numbers")
MEASURE = Choice(
    "measure", _ON, "What the chart shows", ("bytes", "length", "whole", "rare", "bits"), "bytes"
)
HELD = Choice("held", _ON, "The held-out text", ["tenth", "languages", "uploads", *_TEXTS], "tenth")
CLOSER = Choice("closer", _ON, "The algorithm that is shown", ALGORITHMS, HOME_PAGE)
WRITING_SEED = Number("seed", _ON, "The seed of what the model writes", 0, 0, 999_999)
WIDTH = Number("width", _ON, "The model's width", 768, 1, 65_536)
LAYERS = Number("layers", _ON, "Its layers", 12, 1, 1_000)
CONTEXT = Number("context", _ON, "Its context, in tokens", 1_024, 1, 10_000_000)
TIED = Switch("tied", _ON, "Its embeddings are tied", True)

_ON = ("experiments",)
_OTHERS = ("story", "legal", "code", "chat", "german")
EXPERIMENT = _tabs(
    *_ON,
    "languages numbers space domain tail morphemes duplicates pipeline wrong compression audit",
)
SUBJECT = Choice("model", _ON, "The tokenizer under test: `own`, or a hub name", None, "own")
MIX = Number("mix", _ON, "Languages: the share of English, in per cent", 95, 0, 100)
APART = Switch("apart", _ON, "Numbers: each digit is a word")
PROMPT = Text(
    "prompt", _ON, "A trailing space: the prompt", "The capital of France is ", is_typed=True
)
NEXT = Text("next", _ON, "A trailing space: what should follow it", "Paris", is_typed=True)
BUDGET = Number("budget", _ON, "Domain: merges", 500, 0, 1_000)
COPIES = Number("copies", _ON, "Glitch tokens: copies of the junk", 100, 0, 500)
CHANGE = Choice("change", _ON, "The pipeline: what is changed, such as `split:none`")
OTHER = Choice("other", _ON, "The wrong tokenizer: its corpus", _OTHERS, "code")
AMOUNT = Number("amount", _ON, "Compression: thousands of characters", 20, 1, 100)

_ON = ("models",)
MODELS_TAB = _tabs(*_ON, "history cards why tree browse formats rank")
MODELS = Text(
    "model",
    _ON,
    "Hub names, with commas between; `upload`, `upload:2`, … are the visitor's files",
    ",".join(hub.FIRST),
)
INPUT = Choice("as", _ON, "What the models are given", ("text", "chat"), "text")
CHAT = Text(
    "chat",
    _ON,
    "The conversation, as JSON: a list of `[role, content]`",
    '[["user","Why is the sky blue?"]]',
    is_typed=True,
)
TEMPLATE = Switch("template", _ON, "Add the tokens that each model puts round a text")
INSPECT = Choice("inspect", _ON, "Which of them the tabs show")

_ON = ("extend",)
BASE = Choice(
    "model", _ON, "The base: `own`, a hub name, or `upload`, `upload:2`, …", None, hub.GPT2
)
ADDED = Number("merges", _ON, "Merges to add. This page has its own.", high=LIMITS.vocab_size)
SUPERWORDS = Switch("superwords", _ON, "Let tokens cross spaces (SuperBPE)")
NAIVE = Switch("naive", _ON, "“Why not just add tokens?” is open")

_ON = ("check",)
MINE = Text("mine", _ON, "The visitor's own merges", None, is_typed=True)
MISTAKE = Choice(
    "slip", _ON, "The mistake in the example", [*CAUSE_NAMES], "ties", resets=("mine",)
)
TARGET = Number(
    "target", _ON, "The vocabulary size that the list should reach", 0, 0, LIMITS.vocab_size
)
CHECKED = Choice("what", _ON, "What is checked", ("merges", "encoder"), "merges")
ENCODED_TEXT = Text(
    "input", _ON, "The text that the visitor's encoder was given", None, is_typed=True
)
ENCODED = Text("output", _ON, "The ids or tokens that it gave", None, is_typed=True)

_ON = ("write",)
TASK = Choice("task", _ON, "The step of the lab", steps.NAMES, steps.NAMES[0], resets=("step",))
LAB_TIES = Choice("ties", _ON, "The tie rule. This page has its own.", steps.TIES, "first")
HINTS = Switch("hints", _ON, "Offer the hints and the solutions", True)
LAB_TEXT = Text(
    "sentence", _ON, "The text for the learner's code", "old otters slide lower down", is_typed=True
)

_ON = ("learn",)
LEARN_TAB = _tabs(*_ON, "tour myths formulas glossary history")
CHAPTER = Choice(
    "chapter", _ON, "The chapter's number", None, "1", resets=("answer", "word", "step", "position")
)
ANSWER = Choice("answer", _ON, "The option that was chosen, from 0", None, "")

_ON = ("practice",)
_KINDS = "count", "merge", "segment", "score", "path"
KIND = Choice("kind", _ON, "The kind of exercise", _KINDS, "count")
LEVEL = Choice("level", _ON, "Its level", ("1", "2", "3"), "1")
SEED = Number("seed", _ON, "The same seed gives the same exercises", 1, 0, 999_999)
WORDS = Text(
    "words", _ON, "Own words for the exercises, each perhaps with its count", is_typed=True
)
SHEET_KINDS = Text("kinds", _ON, "The worksheet's kinds, with commas between", ",".join(_KINDS))
QUESTIONS = Number("questions", _ON, "Its questions; by default two of each kind", None, 1, 50)
HOMEWORK = Switch("homework", _ON, "The worksheet leaves out its seed")
NUMBER = Number("number", _ON, "Which exercise of that seed", 1, 1)

ALL = [value for value in list(vars().values()) if isinstance(value, Parameter)]
TYPED_NAMES = {parameter.name for parameter in ALL if parameter.is_typed}
_SHARED_NAMES = {parameter.name for parameter in ALL if parameter.pages == SHARED}
_OWN = {(page, parameter.name) for parameter in ALL for page in parameter.pages}


def is_shared(name: str, page: str) -> bool:
    """A page's own parameter hides a shared one of the same name."""
    return name in _SHARED_NAMES and (page, name) not in _OWN
