"""Small browser components: the page's own script, and boxes for text."""

from collections.abc import Callable, Mapping

import streamlit as st

from bpe_core.errors import check_size
from bpe_core.limits import MAX_CORPUS_BYTES, MAX_TEXT_BYTES
from bpe_ui.live import picture
from bpe_ui.paths import WEB
from bpe_ui.render import script
from bpe_ui.render.prose.labels import TEXT_TITLE
from bpe_ui.session import links, params, visits
from bpe_ui.session.parameter import Parameter
from bpe_ui.session.settings import use_a_corpus_that_knows

DRAFT = "draft"  # a typed corpus's name in the visit's inbox


def _component(name: str, file: str) -> Callable[..., object]:
    return st.components.v2.component(name, js=script.joined(file, WEB), isolate_styles=False)


_page = _component("lab_page", "page.js")
_text_box = _component("lab_text", "text_box.js")
_corpus_box = _component("lab_corpus", "corpus_box.js")
_menu = _component("lab_menu", "menu.js")


def page() -> None:
    picture.finish()
    visit = visits.visit()

    def remedy() -> None:
        use_a_corpus_that_knows(visits.widget_value("lab-page")["remedy"]["text"])

    def located() -> None:
        visit.root = str(visits.widget_value("lab-page")["root"]["address"])

    data = {
        "root": visits.root(),
        "query": "" if visit.is_welcome else links.query(visit.address()),
        "page": visit.page,
        "limit": MAX_TEXT_BYTES,
        "isWelcome": visit.is_welcome,
        "hasCorpus": bool(visit.corpus_shown),
    }
    _page(key="lab-page", data=data, on_remedy_change=remedy, on_root_change=located)


def menu(
    label: str,
    parameter: Parameter,
    groups: Mapping[str, Mapping[str, str]],
    value: str,
    then: Callable[[], None],
) -> None:
    """A menu with headings, which Streamlit's own lacks."""
    key = f"{parameter.name}-menu"

    def chosen() -> None:
        visits.put(parameter, visits.widget_value(key)["chosen"]["value"])
        then()

    data = {"label": label, "groups": groups, "value": value}
    _menu(key=key, data=data, on_chosen_change=chosen, width=330)


def corpus_box(label: str, use: Callable[[], None]) -> None:
    """Its draft stays in the browser. When `use` is called, the text is in the visit's inbox."""
    data = {
        "label": label,
        "ticket": visits.visit().ticket,
        "name": DRAFT,
        "limit": MAX_CORPUS_BYTES,
    }
    _corpus_box(key="corpus-box", data=data, on_sent_change=use)


def text_box(
    text: str, rows: int = 2, parameter: Parameter = params.TEXT, label: str = TEXT_TITLE
) -> str:
    key = f"{visits.visit().page}-text-box"

    def typed() -> None:
        if report := visits.widget_value(key).get("typed"):
            visits.put(parameter, report["text"])

    report = (visits.widget_value(key) or {}).get("typed") or {}
    edit = report.get("edit", 0)
    picture.follow(edit)
    _text_box(
        key=key,
        data={
            "label": label,
            "param": parameter.name,
            "text": text,
            "edit": edit,
            "rows": rows,
            "revision": [visits.visit().revision, visits.visit().corpus_shown],
        },
        on_typed_change=typed,
    )
    check_size("The text", len(text.encode()), MAX_TEXT_BYTES, "Shorten it.")
    return text
