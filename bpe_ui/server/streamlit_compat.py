"""Every use of Streamlit's private API. Check this file before allowing a newer Streamlit."""

import logging
from collections.abc import Mapping
from pathlib import Path

from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import RerunData, get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


def session_id() -> str | None:
    """The session whose page this thread is running, or None if it is running no page."""
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else None


def allow_bare_mode() -> None:
    """A page that runs with no visitor is warned about at each of its calls."""
    for name in "scriptrunner_utils.script_run_context", "state.session_state_proxy":
        logging.getLogger(f"streamlit.runtime.{name}").disabled = True


def take_uploads(value: object) -> list[UploadedFile]:
    """The new files in an uploader's value. Streamlit's own copies are freed.

    It would keep them until the session ends. If a click interrupts the run, the uploader then
    reports them once more, as deleted files.
    """
    files = value if isinstance(value, list) else [value]
    new = [each for each in files if isinstance(each, UploadedFile)]
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        for each in new:
            context.uploaded_file_mgr.remove_file(context.session_id, each.file_id)
    return new


def run_again() -> None:
    """Ask for another run after this one. An error handler may not call `st.rerun`."""
    if (context := get_script_run_ctx()) and context.script_requests:
        again = RerunData(
            query_string=context.query_string,
            page_script_hash=context.page_script_hash,
            context_info=context.context_info,
        )
        context.script_requests.request_rerun(again)


def run_server(script: Path, options: Mapping[str, object]) -> None:
    """Do what `streamlit run` does, in this process."""
    from streamlit.web.cli import main  # only the bpe-lab command needs it

    main(["run", str(script), *(f"--{name}={value}" for name, value in options.items())])
