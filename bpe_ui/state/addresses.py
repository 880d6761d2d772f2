"""The address of what is on screen, for others to open, and what it cannot hold."""

from urllib.parse import urlsplit

from bpe_core.display.links import pack
from bpe_core.display.markup import listed_text
from bpe_ui.server import hub
from bpe_ui.state import links, session


def page_address() -> str:
    return session.root() + session.current().page


def public_link(without: str = "") -> str | None:
    """None if the corpus or the text is too long for a link."""
    current = session.current()
    params = {name: value for name, value in current.params().items() if name != without}
    data = pack(current.own_corpus) if current.own_corpus else ""
    whole = page_address() + links.query(params | ({"data": data} if data else {}))
    return None if data is None or len(whole) > links.MAX_LINK else whole


def loopback_warning() -> str:
    """A warning if the link works on this computer only."""
    if not hub.is_loopback(urlsplit(session.root()).hostname):
        return ""
    return "It works on this computer only: for a class, start with bpe-lab --host 0.0.0.0."


def uploads_left_out() -> list[str]:
    """The names of the uploaded files that a link cannot hold, for each upload box."""
    uploads = session.current().files.items()
    return [listed_text([file.name for file in files]) for use, files in uploads if use != "corpus"]
