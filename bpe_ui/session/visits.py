"""One visitor's choices, as the raw strings that a link carries. docs/links.md lists them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import cast

import regex
import streamlit as st

from bpe_core import InputError
from bpe_core.text.corpus import Corpus
from bpe_ui.session import links

SETTINGS = "normalise split pattern digits alphabet fallback boundary marker ties min".split()  # noqa: SIM905
TRAINING = {"corpus", "convention", *SETTINGS}  # changing one makes another run
SHARED = {
    *TRAINING,
    "specials",
    "merges",
    "picks",
    "score",
    "algorithm",
    "vocab",
    "text",
}  # the rest belong to a page
TYPED = {"text", "word", "ids", "search"}  # kept out of the address bar


@dataclass
class Visit:
    page: str = ""
    shared: dict[str, str] = field(default_factory=dict)
    pages: dict[str, dict[str, str]] = field(default_factory=dict)
    arrived_with: dict[str, str] = field(default_factory=dict)
    custom: Corpus | None = None
    corpus_shown: str = ""  # the sample that this page shows, whether chosen or its default
    notices: list[str] = field(default_factory=list)
    files: dict[str, tuple[bytes, str]] = field(default_factory=dict)  # uploads, by their use
    revision: int = 0  # raised when Python changes what a browser component owns

    def store(self, name: str) -> dict[str, str]:
        return self.shared if name in SHARED else self.pages.setdefault(self.page, {})

    def open(self, page: str, params: Mapping[str, str], corpus: Corpus | None) -> None:
        self.page, self.shared, self.pages = page, {}, {}
        self.custom = corpus or self.custom
        self.revision += 1
        for name, value in params.items():
            self.store(name)[name] = value

    def params(self) -> dict[str, str]:
        corpus = {"corpus": self.corpus_shown} if self.corpus_shown else {}
        return (self.shared if corpus else {}) | corpus | self.pages.get(self.page, {})

    def address(self) -> dict[str, str]:
        """What the address bar shows: typed text only while it is the link's own."""
        params = self.params()
        public = {
            k: v for k, v in params.items() if k not in TYPED or self.arrived_with.get(k) == v
        }
        return public | {
            k: v
            for k, v in self.arrived_with.items()
            if k == "data" and params.get("corpus") == "custom"
        }


def visit() -> Visit:
    return cast(Visit, st.session_state["visit"])


def begin(page: str) -> Visit:
    """Only a visit's first run reads the address; after that, the address follows the visit."""
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
        try:
            visit().open(page, *links.read_link(st.query_params.to_dict()))
            visit().arrived_with = st.query_params.to_dict()
        except InputError as error:
            visit().notices.append(str(error))
    visit().page, visit().corpus_shown = page, ""
    return visit()


def raw(name: str) -> str | None:
    return visit().store(name).get(name)


def put(name: str, value: object) -> None:
    """Set a parameter, or with None go back to its default."""
    store = visit().store(name)
    if value is None:
        store.pop(name, None)
    else:
        store[name] = str(int(value) if isinstance(value, bool) else value)
    if name == "merges":
        visit().shared.pop("vocab", None)
    if name == "specials":
        visit().shared.pop("picks", None)
    if name in TRAINING:
        if name != "corpus" and visit().corpus_shown:
            visit().shared["corpus"] = visit().corpus_shown  # a setting is made for a corpus
        for stale in ("picks", "vocab"):
            visit().shared.pop(stale, None)
        for params in visit().pages.values():
            for stale in ("step", "size", "token"):
                params.pop(stale, None)


def push(name: str, value: object) -> None:
    """`put`, for a value that the player or a text box must take over."""
    put(name, value)
    visit().revision += 1


def reject(name: str) -> None:
    value = visit().store(name).pop(name)
    if visit().arrived_with.get(name) == value:
        visit().notices.append(
            f"The link's {name}={value[:40]} is not valid, so the default is used."
        )


def text(name: str, default: str = "") -> str:
    value = raw(name)
    return default if value is None else value


def choice(name: str, options: Collection[str], default: str | None = None) -> str:
    if raw(name) is not None and raw(name) not in options:
        reject(name)
    return text(name, next(iter(options)) if default is None else default)


def flag(name: str, default: bool = False) -> bool:
    return choice(name, ("0", "1"), str(int(default))) == "1"


def number(name: str, default: int, low: int, high: int) -> int:
    """Out of range is no fault: ranges move with the corpus."""
    if raw(name) is not None and not regex.fullmatch("[0-9]{1,13}", text(name)):
        reject(name)
    return min(max(int(text(name, str(default))), low), high)
