"""A release's links, addresses and browser-kept work still lead to the same place."""

import json
import re
from urllib.parse import parse_qsl, urlsplit

import app
from bpe_ui.frontend import WEB
from bpe_ui.state.params import ALL as PARAMETERS
from tests.conftest import SMOL
from tests.release import all_pinned, assert_holds, each_pin, pinned
from tests.visiting import Visit, plain


def declared(name, page):
    """A page of None stands for all pages."""
    named = [p for p in PARAMETERS if p.name == name]
    (found,) = [p for p in named if page in p.pages] or [p for p in named if not p.pages]
    options = getattr(found, "options", None)
    return {
        "kind": type(found).__name__,
        "default": found.default,
        "options": options and list(options),
        "range": [found.low, found.high] if hasattr(found, "low") else None,
    }


def routes():
    return {route.path: sorted(route.methods) for route in app.routes}


def pages():
    return [path for titles in app.PAGES.values() for path in titles]


def opened(link):
    url = urlsplit(link)
    return Visit(url.path.strip("/"), **dict(parse_qsl(url.query)))


def shown(page):
    """The page's text, with a bar after each token."""
    assert not page.exception
    html = "".join(each.proto.body for each in page.get("html") if "<style>" not in each.proto.body)
    assert 'role="alert"' not in html and "note notice" not in html, plain(html)
    return plain(re.sub(r'(<span class="chip .*?)</span>', r"\1|", html))


def copy_for_the_browser(page):
    mounts = (json.loads(each.proto.json or "{}") for each in page.get("bidi_component"))
    return next(data["copy"] for data in mounts if "copy" in data)


def handed_back(pin):
    """As after a reload: the browser puts its files and its copy in a new visit's inbox."""
    page = Visit(pin["copy"]["page"], corpus="hug").app
    inbox = {digest: text.encode("latin-1") for digest, text in pin["files"].items()}
    inbox["copy"] = json.dumps(pin["copy"] | {"edits": pin["edits"]}).encode()
    page.session_state["visit"].inbox |= inbox
    return page.run()


@each_pin("parameters")
def test_a_parameter_keeps_its_default_and_accepts_what_it_did(pin):
    for page in pin["pages"] or [None]:
        now = declared(pin["parameter"], page)
        if pin["name"] == "model on /models":  # the page also opens with a chat model now
            now["default"] = now["default"].replace(f",{SMOL}", "")
        assert (now["kind"], now["default"]) == (pin["kind"], pin["default"])
        assert set(pin["options"] or ()) <= set(now["options"] or ())
        if pin["range"]:
            assert now["range"][0] <= pin["range"][0] and now["range"][1] >= pin["range"][1]


def test_the_pages_stay():
    assert set(all_pinned("pages")) <= set(pages())


@each_pin("routes")
def test_a_route_keeps_its_methods(pin):
    assert set(pin["methods"]) <= set(routes()[pin["name"]])


@each_pin("links")
def test_a_link_shows_the_same(pin):
    text = shown(opened(pin["name"]).app)
    assert [part for part in pin["shows"] if part not in text] == [], text


@each_pin("kept")
def test_work_that_the_browser_kept_comes_back(pin):
    page = handed_back(pin)
    text = shown(page)
    assert [part for part in pin["shows"] if part not in text] == [], text
    assert_holds(copy_for_the_browser(page), pin["copy_afterwards"])


def test_the_browser_looks_for_its_work_under_the_same_names():
    scripts = "".join(path.read_text(encoding="utf-8") for path in WEB.parent.rglob("*.js"))
    for name in pinned("storage", 2):
        assert re.search(rf"[\"`.]{name}(?![\w-])", scripts), name
