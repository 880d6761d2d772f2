"""The lab's editor. The browser holds the code, and the session has a copy."""

import secrets
from collections.abc import Mapping
from typing import Any

from bpe_ui.lab.steps import NAMES
from bpe_ui.state import session
from bpe_ui.state.contents import LabRun
from bpe_ui.widgets import controls

# In the session's memory: {"code": {step: source}, "opened": a new word each time}
CODE = "lab code"
_KEY = "lab-editor"
_editor = controls.component("lab_editor", "editor.js", "editor.css")


def _kept() -> dict[str, Any]:
    return session.current().memory.get(CODE) or {"code": {}, "opened": ""}


def code() -> dict[str, str]:
    return dict(_kept()["code"])


def replace(changes: Mapping[str, str]) -> None:
    session.current().memory[CODE] = {
        "code": code() | dict(changes),
        "opened": secrets.token_hex(4),
    }


def _typed() -> None:
    state, report = session.current(), session.widget_value(_KEY).get("typed")
    if not report or report["opened"] != _kept()["opened"]:  # it was sent before a file was opened
        return
    typed = {name: str(report["code"][name]) for name in NAMES if name in report["code"]}
    state.memory[CODE] = state.edited["memory", CODE] = _kept() | {"code": typed}
    if (run := report.get("run")) and (not state.lab_run or state.lab_run.at != run["at"]):
        state.lab_run = LabRun(run["at"], run["step"], typed)


def show(step: str, starter: str) -> None:
    data = _kept() | {"step": step, "starter": starter}
    _editor(key=_KEY, data=data, on_typed_change=_typed)
