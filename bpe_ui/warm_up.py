"""Running the pages' examples in the background, so that the first visitor need not wait.

With no visitor, Streamlit draws nothing, and the page only fills the caches. On a first start that
trains the samples; a later start loads what the disk holds. A visitor who asks for the same result
meanwhile joins the job. Tiny examples are left out, because they take no time.
"""

import importlib
import logging
import pkgutil
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import parse_qsl

import bpe_ui
from bpe_core.tokenizer_files import folders, model_settings
from bpe_ui.player import routes
from bpe_ui.server import hub, streamlit_compat
from bpe_ui.state import params, session

# Real models come early, since the disk cache does not hold them: a restart must open them again.
LINKS = [
    "?corpus=sennrich",
    "",  # the first screen
    f"models?as=chat&tab=why&model={hub.CHAT_MODEL}",
    f"experiments?tab=numbers&model={hub.GPT2}",
    f"experiments?tab=numbers&model={hub.CHAT_MODEL}",
    f"experiments?tab=space&model={hub.GPT2}",
    *(f"models?model={name}" for name in hub.FIRST),
    "tokenize",
    "vocabulary",
    "compare",
    "?corpus=speeches-1m",
    "learn?chapter=11",
    f"extend?model={hub.GPT2}",
    "vocabulary?corpus=speeches-1m&tab=better&step=0",
]


def _needs_the_hub(page: str, link: Mapping[str, str]) -> bool:
    """Nothing is downloaded until a visitor asks."""
    others = folders.COMPANIONS if page == "extend" else model_settings.FILES * ("as" in link)
    return "model" in link and not hub.holds(link["model"], [hub.FILE, *others])


def prepare_examples(stop: threading.Event) -> None:
    streamlit_compat.allow_bare_mode()
    for page, _, query in (link.partition("?") for link in LINKS):
        link, script = dict(parse_qsl(query)), f"{page or params.HOME_PAGE}.py"
        try:
            if not (stop.is_set() or _needs_the_hub(page, link)):
                with session.in_background(page, link):
                    session.current().memory["welcome"] = not (page or link)
                    exec((bpe_ui.HOME / "pages" / script).read_bytes(), {"__name__": "page"})
        except Exception:  # the page will try again, and tell its visitor what is wrong
            logging.getLogger(__name__).exception("An example could not be prepared.")
    routes.compressed_plotly()


@contextmanager
def in_the_background() -> Iterator[None]:
    # A browser component is registered when its module is imported, once Streamlit has started.
    for module in pkgutil.walk_packages(bpe_ui.__path__, "bpe_ui."):
        if module.name.startswith(("bpe_ui.drawing.", "bpe_ui.widgets.", "bpe_ui.lessons.")):
            importlib.import_module(module.name)
    stop = threading.Event()
    threading.Thread(target=prepare_examples, args=(stop,), daemon=True).start()
    try:
        yield
    finally:
        stop.set()
