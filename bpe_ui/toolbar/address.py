"""The address of what is on screen, as other people can open it."""

from urllib.parse import urlsplit

from bpe_ui.render.markup import listed_text
from bpe_ui.server import hub
from bpe_ui.session import links, visits


def page() -> str:
    return visits.root() + visits.visit().page


def link(without: str = "") -> str | None:
    """None if the corpus or the text is too long for a link."""
    visit = visits.visit()
    params = {name: value for name, value in visit.params().items() if name != without}
    data = links.pack(visit.own_corpus) if visit.own_corpus else ""
    whole = page() + links.query(params | ({"data": data} if data else {}))
    return None if data is None or len(whole) > links.MAX_LINK else whole


def reach() -> str:
    """A warning, if nobody else can open it."""
    if not hub.is_loopback(urlsplit(visits.root()).hostname):
        return ""
    return "It works on this computer only: for a class, start with bpe-lab --host 0.0.0.0."


def left_out() -> list[str]:
    """The names of the uploads that no link holds, for each of their uses."""
    uploads = visits.visit().files.items()
    return [listed_text([file.name for file in files]) for use, files in uploads if use != "corpus"]
