"""The browser keeps a copy of the session, and hands it back when the server has forgotten it.

keeper.js is the browser's side. The copy is JSON, and names files by their digests.
"""

import json
import time
from collections.abc import Sized
from dataclasses import fields, replace
from typing import Any

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bpe_core.display.links import corpus_record
from bpe_core.text.corpus import Corpus
from bpe_ui import frontend
from bpe_ui.server.limits import MAX_UPLOAD_BYTES
from bpe_ui.state import links, params, session
from bpe_ui.state.contents import File, Session

Json = dict[str, Any]
COPY = "copy"  # its name in the inbox, where each file is under its digest
MAX_INBOX_BYTES = 5 * MAX_UPLOAD_BYTES  # more than every kind of upload at its limit
MAX_INBOX_FILES = 5_000
_ABOUT_A_CORPUS = [each.name for each in fields(Corpus) if each.name not in ("text", "counts")]

_keeper = st.components.v2.component(
    "lab_keeper", js=frontend.bundle("keeping/keeper.js"), isolate_styles=False
)


def keep_in_browser(current: Session) -> None:
    """Take back what the browser has handed over, and give it the newest copy."""
    if COPY in current.inbox:
        _take_back(current)
    data = {"ticket": current.ticket, "copy": copy_of(current), "digests": list(_digests(current))}
    held = _keeper(key="lab-keeper", data=data, on_held_change=lambda: None).get("held")
    # After a lost connection, the browser may hold an older session than this new one. Draw nothing
    # over its page: it is about to send that session, and its next request ends this run.
    while held and held["id"] not in (None, current.id):
        time.sleep(0.05)
        st.session_state.get(session.STATE_KEY)  # any use of it lets Streamlit stop the run


def copy_of(current: Session) -> Json:
    custom = current.custom
    about = {name: getattr(custom, name) for name in _ABOUT_A_CORPUS} if custom else None
    return {
        "id": current.id,
        "page": current.page,
        "shared": current.shared,
        "pages": current.pages,
        "arrived_with": current.arrived_with,
        "memory": current.memory,
        "custom": custom and {"digest": custom.digest, "about": about},
        "files": {
            use: [[file.digest, file.name] for file in files]
            for use, files in current.files.items()
        },
    }


def _digests(current: Session) -> dict[str, File | Corpus]:
    kept: list[File | Corpus] = [file for files in list(current.files.values()) for file in files]
    return {each.digest: each for each in [*kept, current.custom] if each}


def kept_content(current: Session, digest: str) -> bytes | None:
    """What the browser stores under that digest."""
    found = _digests(current).get(digest)
    if isinstance(found, Corpus):
        return json.dumps(corpus_record(found), ensure_ascii=False).encode()
    return found.data if found else None


def _take_back(current: Session) -> None:
    inbox, current.inbox = current.inbox, {}
    try:
        copy = json.loads(inbox[COPY])
        current.id = str(copy["id"])
        restore(current, copy, inbox)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        current.notices.append("Your earlier work could not be read, so this page starts afresh.")


def restore(current: Session, copy: Json, contents: dict[str, bytes]) -> None:
    """All is read before anything is changed, so that a damaged copy changes nothing."""
    shared, arrived_with = _strings(copy["shared"]), _strings(copy["arrived_with"])
    pages = {page: _strings(values) for page, values in copy["pages"].items()}
    # The edits are changes in the player and the text box that had not reached the server yet.
    for name, value in _strings(copy["edits"]).items():
        page = copy["page"]
        store = shared if params.is_shared(name, page) else pages.setdefault(page, {})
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

    current.memory = dict(copy["memory"])
    current.shared, current.pages, current.arrived_with = shared, pages, arrived_with
    current.files, current.custom = files, custom
    current.before, current.undos, current.notices = current.now(), [], []
    current.revision += 1
    if missing:
        names = ", ".join(dict.fromkeys(map(str, missing)))
        current.notices.append(f"This browser no longer had {names}. Please add it again.")


def _strings(values: Json) -> dict[str, str]:
    return {name: value.encode().decode() for name, value in values.items()}


def _corpus(record: bytes, about: Json) -> Corpus:
    facts: Json = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in about.items()
        if name in _ABOUT_A_CORPUS
    }
    return replace(links.from_record(json.loads(record), ""), **facts)


async def _file(request: Request) -> Response:
    """Files are too large for the page's WebSocket, so they go over HTTP."""
    current, name = session.of_request(request), request.path_params["name"]
    if request.method != "PUT":
        content = await run_in_threadpool(kept_content, current, name)
        headers = {"Cache-Control": "no-store"}
        return Response(
            content, 404 if content is None else 200, headers, "application/octet-stream"
        )

    data = current.arriving[id(request)] = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            # Count the other requests that are under way too, or each of several would pass.
            held: list[Sized] = [*current.inbox.values(), *current.arriving.values()]
            if sum(map(len, held)) > MAX_INBOX_BYTES or len(held) > MAX_INBOX_FILES:
                return Response("That is more than one visit can hold. Use smaller files.", 413)
        current.inbox[name] = bytes(data)
    finally:
        del current.arriving[id(request)]
    return Response(status_code=204)


ROUTES = [Route("/lab/visit/{ticket}/{name}", _file, methods=["GET", "PUT"])]
