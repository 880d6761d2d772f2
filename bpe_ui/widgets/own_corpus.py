"""Making a corpus the visitor's own. Bad input keeps the previous one."""

from collections.abc import Callable, Mapping

from bpe_core import InputError
from bpe_core.text.corpus import Corpus, WordCounts
from bpe_ui.state import params, session
from bpe_ui.state.contents import OWN_CORPUS
from bpe_ui.state.settings import use_settings_of
from bpe_ui.widgets import controls, undo

KINDS = {"": "Detect", "text": "Plain text", "counts": "Word counts"}
SLOT = "corpus"  # its key in the session's `files` and `problems`


def set_corpus(read: Callable[[], Corpus], source: str, *, is_edit: bool = False) -> bool:
    """An edit only mends the corpus that is in use, or reads its files in another way."""
    current = session.current()
    try:
        corpus = read()
    except InputError as error:
        current.problems[SLOT] = f"{error} The previous corpus is still in use."
        return False
    current.problems.pop(SLOT, None)
    current.refused, current.too_many_words = [], None
    if session.raw(params.CORPUS) != "custom" or not current.custom or corpus != current.custom:
        current.arrived_with.pop(params.DATA.name, None)
        session.push(params.CORPUS, "custom")
        if corpus == current.custom:
            undo.return_to_own_corpus(current)
    if is_edit:
        current.edited[OWN_CORPUS] = corpus
    current.custom = corpus
    current.memory["corpus source"] = [source, corpus.digest]
    if isinstance(corpus, WordCounts):
        use_settings_of(corpus)
    return True


def is_from(source: str) -> bool:
    """Did the corpus that is in use come from this tab?"""
    current = session.current()
    corpus = current.own_corpus
    return corpus is not None and current.memory.get("corpus source") == [source, corpus.digest]


def reading_option(
    label: str, name: str, labels: Mapping[str, str], then: Callable[[], object]
) -> None:
    """A menu for how the corpus is read. The session remembers the choice."""
    chosen = session.current().memory.setdefault("reading", {})
    value = chosen[name] if chosen.get(name) in labels else ""

    def changed(new: str) -> None:
        chosen[name] = new
        if name == "column":
            chosen.pop("kind", None)
        elif name in ("kind", "encoding"):
            chosen.pop("column", None)  # the columns may be others now
        then()

    controls.menu(label, f"reading-{name}", labels, value, changed)


def reading_choice(name: str) -> str | None:
    return session.current().memory.get("reading", {}).get(name) or None
