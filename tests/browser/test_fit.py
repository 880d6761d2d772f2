"""Nothing is cut off or loses its name, on a phone or a projector."""

from playwright.sync_api import expect

from tests.browser.conftest import at_step, press

PHONE = {"width": 390, "height": 800}
CUT_OFF = """chart => {
    const frame = chart.getBoundingClientRect();
    return [...chart.querySelectorAll("bdi, .track > span")].filter(text => {
        const { left, right } = text.getBoundingClientRect();
        return text.textContent && (left < frame.left || right > frame.right);
    }).map(text => text.textContent);
}"""
NAMES_BY_LINE = """cells => Object.values(Object.groupBy(cells, cell => cell.parentNode.offsetTop))
    .map(line => [...new Set(line.map(cell => {
        const { content, top, left } = getComputedStyle(cell, "::before");
        return JSON.stringify([content.replaceAll('"', ""), Math.round(parseFloat(top)), left]);
    }))].map(place => JSON.parse(place)[0]))"""


def test_no_mark_is_cut_off_in_the_bars(visit):
    page = visit("wordpiece?corpus=story")
    chart = page.locator(".ranking").first
    for width in 1280, 390:
        page.set_viewport_size({"width": width, "height": 720})
        expect(page.locator(".ranking[data-stacked]")).to_have_count(int(width == 390))
        assert chart.evaluate(CUT_OFF) == []


def test_each_line_of_aligned_rows_has_their_names(visit):
    page = visit("compare", viewport=PHONE)
    expect(page.locator(".aligned").first).to_be_visible()
    lines = page.locator(".aligned .cell").evaluate_all(NAMES_BY_LINE)
    assert len(lines) > 1
    assert all(line == ["BPE", "WordPiece", "Unigram"] for line in lines)


def test_the_lattice_keeps_its_position_in_view(visit):
    page = visit("unigram?text=hugshugspugs", viewport=PHONE)
    player = page.locator(".player:has(.lattice)")
    for action, step in ("last", "12"), ("back", "11"), ("first", "0"):
        player.locator(f"[data-action={action}]").click()
        expect(player).to_have_attribute("data-step", step)
        assert 20 < player.locator(".here circle").bounding_box()["x"] < 350


def test_a_wide_table_shows_that_it_scrolls(visit):
    page = visit("practice", viewport=PHONE)
    scroller = page.locator(".scroll:has(.given)")
    expect(scroller).to_have_css("box-shadow", "none")
    page.add_style_tag(content=".given { min-width: 600px; }")
    expect(scroller).not_to_have_css("box-shadow", "none", timeout=5_000)


def test_guess_first_keeps_a_score(visit):
    page = visit("?corpus=hug&guess=1")
    page.get_by_role("button", name="u + g").click()
    expect(page.locator(".tally")).to_have_text("Score: 1 of 1", timeout=5_000)
    press(page, "ArrowRight")
    at_step(page, 1)
    page.get_by_role("button", name="b + u").click()
    expect(page.locator(".tally")).to_have_text("Score: 1 of 2")
