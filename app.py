"""Start-up and navigation."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from bpe_core.algorithms.training import ALGORITHMS
from bpe_ui import HOME, warm_up
from bpe_ui.frontend import WEB
from bpe_ui.lessons import welcome
from bpe_ui.player.routes import ROUTES
from bpe_ui.server import process
from bpe_ui.state import restoring
from bpe_ui.state.params import HOME_PAGE
from bpe_ui.widgets import downloads, typed_text
from bpe_ui.widgets.page_frame import on_error, show

PAGES = {
    "Step through": {name: algorithm.title for name, algorithm in ALGORITHMS.items()},
    "Explore": {
        "tokenize": "Tokenize",
        "compare": "Compare",
        "vocabulary": "Vocabulary size",
        "experiments": "Experiments",
        "models": "Real models",
        "extend": "Extend a tokenizer",
    },
    "Learn": {
        "learn": "Guided tour",
        "practice": "Practice",
        "write": "Write your own BPE",
        "check": "Check my merges",
    },
}


def main() -> None:
    st.set_page_config(page_icon=str(WEB / "icon.svg"), layout="wide")
    st.logo(str(WEB / "logo.svg"))
    pages = {
        group: [
            st.Page(
                HOME / "pages" / f"{path}.py", title=title, url_path=path, default=path == HOME_PAGE
            )
            for path, title in titles.items()
        ]
        for group, titles in PAGES.items()
    }
    page = st.navigation(pages, position="hidden" if st.context.is_embedded else "top")

    def run_page() -> None:
        welcome.return_from_tour()
        page.run()

    show(page.url_path, page.title, run_page)


def to_home_page(request: Request) -> Response:
    """From /bpe to /. Any parameter skips the first screen, so give it one."""
    return RedirectResponse(f"./?{request.url.query or 'step=0'}")


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    with process.configured(), warm_up.in_the_background():
        yield


routes = [*ROUTES, *typed_text.ROUTES, *restoring.ROUTES, *downloads.ROUTES]
routes += [Route(f"/{HOME_PAGE}", to_home_page)]
routes += [process.without_slash(path) for titles in PAGES.values() for path in titles]
app = st.App(
    main,
    routes=process.under(st.get_option("server.baseUrlPath"), routes),
    lifespan=lifespan,
    on_script_error=on_error,
)
