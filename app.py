"""Start-up and navigation."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from bpe_core.training import ALGORITHMS
from bpe_ui import warm_up
from bpe_ui.elements import downloads
from bpe_ui.live import routes as live_routes
from bpe_ui.page_frame import show
from bpe_ui.paths import HOME, WEB
from bpe_ui.player import routes as player_routes
from bpe_ui.server import prefix
from bpe_ui.server.process import tuned
from bpe_ui.session import routes as visit_routes
from bpe_ui.session.params import HOME_PAGE

PAGES = {
    "Step through": {name: algorithm.title for name, algorithm in ALGORITHMS.items()},
    "Explore": {
        "tokenize": "Tokenize",
        "compare": "Compare",
        "vocabulary": "Vocabulary size",
        "experiments": "Experiments",
        "models": "Real models",
    },
    "Learn": {"learn": "Guided tour", "practice": "Practice", "check": "Check my merges"},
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
    with warm_up.visitors_first():
        show(page.url_path, page.title, page.run)


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    async with tuned(app), warm_up.in_the_background():
        yield


routes = [*player_routes.ROUTES, *live_routes.ROUTES, *visit_routes.ROUTES, *downloads.ROUTES]
routes += [prefix.without_slash(path) for titles in PAGES.values() for path in titles]
app = st.App(
    main, routes=prefix.under(st.get_option("server.baseUrlPath"), routes), lifespan=lifespan
)
