import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bpe_core.display.links import pack
from bpe_core.text.corpus import Corpus
from bpe_ui.state import links
from tests.browser.conftest import at_step, download, press
from tests.conftest import TEXTS

PAGES = [
    "?step=9",
    "wordpiece",
    "unigram",
    "tokenize",
    "compare",
    "vocabulary",
    "experiments?tab=tail",
    "experiments?tab=space",
    "experiments?tab=duplicates",
    "models",
    "models?as=chat&tab=formats",
    "extend?step=40&naive=1",
    "learn?chapter=2&answer=0",
    "practice",
    "check",
    "write",
]


def test_text_is_cut_as_it_is_typed_and_chips_link_to_ids(visit):
    page = visit("tokenize?corpus=hug&merges=3")
    box = page.get_by_role("textbox", name="Text to cut")
    box.clear()
    box.press_sequentially("pug\nhugs", delay=60)
    chips = page.locator(".card .chip")
    expect(chips).to_have_text(["p", "ug", "hug", "s"])
    expect(box).to_have_value("pug\nhugs")
    chips.first.focus()
    press(page, "ArrowRight")
    expect(page.locator(".info")).to_contain_text(
        "bytes 117 103 (hex 75 67) · made by merge 1 · used 5 times"
    )
    chips.nth(2).hover()
    expect(page.locator(".ids .linked")).to_have_text("10")
    page.get_by_role("button", name="Try a hard text").click()
    page.get_by_role("menuitem", name="Emoji").click()
    expect(box).to_have_value(re.compile("🦊"))
    expect(page.locator(".card .chip.unknown").first).to_contain_text("[UNK]")


def test_an_export_opens_again_by_upload(visit):
    file = download(
        visit("tokenize?corpus=hug&merges=3&tab=export"), "Download tokenizer.json"
    ).path()
    page = visit("tokenize?corpus=story&algorithm=file&text=hugs")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".card .chip")).to_have_text(["hug", "s"])


@pytest.mark.parametrize("kind", ["markup", "markdown"])
def test_markup_is_shown_literally(visit, kind):
    text = TEXTS[kind].replace(" ", "")
    query = links.query({"data": pack(Corpus(text)), "text": text})
    page = visit(query)
    press(page, "End")
    press(page, "ArrowLeft")
    expect(page.locator(".ranking .label")).to_have_text([f"{text[:-1]} + {text[-1]}"])
    expect(page.locator(".cut .chip")).to_have_text([text[:-1], text[-1]])
    expect(visit("tokenize" + query).locator(".card .chip")).to_have_text([text])


def test_right_to_left(visit):
    text = TEXTS["right to left"]
    page = visit(links.query({"data": pack(Corpus(text)), "text": text}))
    first, second = (page.locator(".cut .chip").nth(i).bounding_box()["x"] for i in (0, 1))
    assert first > second
    tokens = page.locator(".ranking .label").first.locator("bdi")
    expect(tokens).to_contain_text([*text[:2]])
    left, right = (token.bounding_box()["x"] for token in tokens.all())
    assert left < right
    page = visit("tokenize" + links.query({"corpus": "story", "text": text}))
    first, second = (page.locator(".card .glyph").nth(i).bounding_box()["x"] for i in (0, 1))
    assert first > second


def test_the_size_slider_recuts_and_moves_the_cursor(visit):
    page = visit("vocabulary?corpus=story&closer=unigram")
    expect(page.locator(".cut .line")).to_have_count(2)
    page.locator(".curves").scroll_into_view_if_needed()
    cursor = page.locator(".plot > i").first
    press(page, "Home")
    at_step(page, 0)
    expect(page.locator(".line").first).to_contain_text("36 tokens")
    expect(cursor).to_be_visible()
    start = cursor.bounding_box()["x"]
    press(page, "End")
    expect(page.locator(".line").first).not_to_contain_text("36 tokens")
    assert cursor.bounding_box()["x"] > start + 100


def test_real_models(visit):
    page = visit("models?corpus=story&text=unhappiness")
    expect(page.locator(".names b")).to_have_text(
        ["GPT-2", "SmolLM2", "BERT", "T5", "Trained here"]
    )
    press(page, "End")
    at_step(page, 50_000)
    expect(page.locator(".cut .chip")).to_have_text(["un", "h", "appiness"])
    page.get_by_role("tab", name="Facts about each model").click()
    expect(page.locator(".cards")).to_contain_text("50,257")


def test_practice_names_the_mistake(visit):
    page = visit("practice?level=2")
    for answer, verdict in ("2", "You counted each word once"), ("11", "Right"):
        page.get_by_label("Type a whole number").fill(answer)
        press(page, "Enter")
        expect(page.get_by_role("status")).to_contain_text(verdict)


def test_reduced_motion(visit):
    for preference, animation in ("no-preference", "lab-join"), ("reduce", "none"):
        page = visit(reduced_motion=preference)
        press(page, "ArrowRight")
        expect(page.locator(".words .new").first).to_have_css("animation-name", animation)


@pytest.mark.parametrize("path", PAGES)
@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 390)])
def test_accessible_and_no_wider_than_the_screen(visit, path, theme, width):
    page = visit(path, color_scheme=theme, viewport={"width": width, "height": 720})
    found = Axe().run(page, context=".lab").response["violations"]
    assert [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ] == []
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


CONTRAST = """() => {
  const canvas = document.createElement("canvas").getContext("2d");
  const luminance = (...layers) => {
    for (const colour of layers) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
    const pixel = [...canvas.getImageData(0, 0, 1, 1).data];
    const [r, g, b] = pixel.map(c => ((c / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const page = getComputedStyle(document.querySelector(".stApp")).backgroundColor;
  const hues = [...Array(9).keys()].map(n => `hue${n}`);
  const kinds = ["symbol", "symbol left", "unknown", "special", "plain", "marked", ...hues];
  return kinds.map(kind => {
    const chip = Object.assign(document.querySelector(".chip"), { className: `chip ${kind}` });
    const { color, backgroundColor } = getComputedStyle(chip);
    const ratio = luminance(page, backgroundColor, color) / luminance(page, backgroundColor);
    return Math.max(ratio, 1 / ratio);
  });
}"""


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_chip_colour_meets_wcag_aa(visit, theme):
    assert min(visit(color_scheme=theme).evaluate(CONTRAST)) >= 4.5


def test_experiments_in_turn(visit):
    page = visit("experiments?corpus=story")
    for role, name, said in (
        ("radio", "Rare words", "rarest"),
        ("tab", "Odd cuts", "four-digit"),
        ("radio", "Word parts", "chance"),
    ):
        page.get_by_role(role, name=name).click()
        expect(page.locator(".finding:visible")).to_contain_text([said])


def test_the_addition_is_right_aligned(visit):
    terms = visit("experiments?corpus=story&tab=numbers").locator(".term .chips")
    expect(terms).to_have_count(3)
    edges = terms.evaluate_all("all => all.map(each => each.getBoundingClientRect().right)")
    assert max(edges) - min(edges) < 1
