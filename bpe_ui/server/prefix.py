"""Serving under a path, such as /course/lab/. web/place.js is the browser's side."""

import re
from collections.abc import Iterable

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from bpe_core import InputError

_PART = re.compile(r"(?!\.+$)[A-Za-z0-9._~+@-]+")
_STREAMLITS_OWN = ("_stcore", "component", "media", "static")


def base_path(typed: str) -> str:
    """Without its outer slashes, as Streamlit wants it."""
    path = typed.strip("/")
    parts = path.split("/") if path else []
    if not all(map(_PART.fullmatch, parts)):
        raise InputError(
            f"--base-path cannot be {typed!r}. Give only the path, such as course/lab, with"
            " letters from A to Z, digits and - _ . ~ + @ between its slashes."
        )
    if parts and parts[0] in _STREAMLITS_OWN:
        raise InputError(
            f"Streamlit keeps /{parts[0]}/ for itself. Start --base-path with another word."
        )
    return path


def under(path: str, routes: Iterable[Route]) -> list[Route]:
    """Streamlit moves its own routes under its base path, but not ours."""
    lead = f"/{path.strip('/')}".rstrip("/")
    return [Route(lead + each.path, each.endpoint, methods=each.methods) for each in routes]


def without_slash(page: str) -> Route:
    """From /learn/ to /learn. Streamlit's own redirect would lose a prefix that a proxy strips."""

    def redirect(request: Request) -> Response:
        query = request.url.query
        return RedirectResponse(f"../{page}?{query}" if query else f"../{page}")

    return Route(f"/{page}/", redirect)
