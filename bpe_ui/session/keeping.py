"""The browser keeps a copy of the visit, and hands it back when the server has forgotten it.

web/keeping/keeper.js is the other side. The copy is JSON, and names its files by their digests.
"""

import json
import time
from dataclasses import fields, replace
from typing import Any

import streamlit as st

from bpe_core.text.corpus import Corpus
from bpe_ui.paths import WEB
from bpe_ui.render import script
from bpe_ui.session import links, params
from bpe_ui.session.file import File
from bpe_ui.session.visits import Visit

Json = dict[str, Any]
COPY = "copy"  # its name in the inbox, where each file is under its digest
_ABOUT_A_CORPUS = [each.name for each in fields(Corpus) if each.name not in ("text", "counts")]

_keeper = st.components.v2.component(
    "lab_keeper", js=script.joined("keeping/keeper.js", WEB), isolate_styles=False
)


def keep(visit: Visit) -> None:
    """Take back what the browser has handed over, and give it the newest copy."""
    if COPY in visit.inbox:
        _take_back(visit)
    data = {"ticket": visit.ticket, "copy": copy_of(visit), "digests": list(_digests(visit))}
    held = _keeper(key="lab-keeper", data=data, on_held_change=lambda: None).get("held")
    # After a lost connection the browser says which visit it holds. If that is not this one, draw
    # nothing over its page: it is about to hand the visit over, and its next request ends this run.
    while held and held["id"] not in (None, visit.id):
        time.sleep(0.05)
        st.session_state.get("visit")  # Streamlit can only stop a run at a call of its own


def copy_of(visit: Visit) -> Json:
    custom = visit.custom
    about = {name: getattr(custom, name) for name in _ABOUT_A_CORPUS} if custom else None
    return {
        "id": visit.id,
        "page": visit.page,
        "shared": visit.shared,
        "pages": visit.pages,
        "arrived_with": visit.arrived_with,
        "memory": visit.memory,
        "custom": custom and {"digest": custom.digest, "about": about},
        "files": {
            use: [[file.digest, file.name] for file in files] for use, files in visit.files.items()
        },
    }


def _digests(visit: Visit) -> dict[str, File | Corpus]:
    kept: list[File | Corpus] = [file for files in list(visit.files.values()) for file in files]
    return {each.digest: each for each in [*kept, visit.custom] if each}


def content(visit: Visit, digest: str) -> bytes | None:
    """What the browser stores under that digest."""
    found = _digests(visit).get(digest)
    if isinstance(found, Corpus):
        return json.dumps(links.corpus_record(found), ensure_ascii=False).encode()
    return found.data if found else None


def _take_back(visit: Visit) -> None:
    inbox, visit.inbox = visit.inbox, {}
    try:
        copy = json.loads(inbox[COPY])
        visit.id = str(copy["id"])
        restore(visit, copy, inbox)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        visit.notices.append("Your earlier work could not be read, so this page starts afresh.")


def restore(visit: Visit, copy: Json, contents: dict[str, bytes]) -> None:
    """All is read before anything is changed, so that a damaged copy changes nothing."""
    shared, arrived_with = _strings(copy["shared"]), _strings(copy["arrived_with"])
    pages = {page: _strings(values) for page, values in copy["pages"].items()}
    # The player and the text box are ahead of the copy, by whatever they had yet to report.
    for name, value in _strings(copy["edits"]).items():
        store = shared if name in params.SHARED_NAMES else pages.setdefault(copy["page"], {})
        store[name] = value

    files, missing, custom = {}, [], None
    for use, listed in copy["files"].items():
        if all(digest in contents for digest, _ in listed):
            files[use] = [File(contents[digest], str(name)) for digest, name in listed]
        else:
            missing += [name for _, name in listed]
    if copy["custom"] and copy["custom"]["digest"] in contents:
        custom = _corpus(contents[copy["custom"]["digest"]], copy["custom"]["about"])
    elif copy["custom"]:
        missing.append(copy["custom"]["about"]["name"])
        if shared.get(params.CORPUS.name) == "custom":
            for name in params.CORPUS.name, params.PICKS.name:
                shared.pop(name, None)

    visit.memory = dict(copy["memory"])
    visit.shared, visit.pages, visit.arrived_with = shared, pages, arrived_with
    visit.files, visit.custom = files, custom
    visit.before, visit.undo, visit.notices = visit.now(), None, []
    visit.revision += 1
    if missing:
        names = ", ".join(dict.fromkeys(map(str, missing)))
        visit.notices.append(f"This browser no longer had {names}. Please add it again.")


def _strings(values: Json) -> dict[str, str]:
    return {name: value.encode().decode() for name, value in values.items()}


def _corpus(record: bytes, about: Json) -> Corpus:
    facts: Json = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in about.items()
        if name in _ABOUT_A_CORPUS
    }
    return replace(links.from_record(json.loads(record), ""), **facts)
