"""Takes the pictures in docs/images: python -m scripts.screenshots"""

from benchmarks.harness import chromium, serving
from bpe_ui import HOME

SHOTS = {
    "player": "?step=3",
    "write": "write?task=merge",
    "vocabulary": "vocabulary?corpus=speeches-1m&tab=better",
    "chat": "models?as=chat",
}
WRONG = """def merge(word, pair):
    spaced = " ".join(word)
    return spaced.replace(" ".join(pair), "".join(pair)).split()
"""

if __name__ == "__main__":
    with serving() as server, chromium() as browser:
        for name, path in SHOTS.items():
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(f"{server.url}/{path}")
            if name == "write":
                page.get_by_label("Your code").fill(WRONG)
                page.get_by_role("button", name="Run").click()
            page.wait_for_selector(".player .chip, .diagnosis, .chats .chip", timeout=120_000)
            page.wait_for_timeout(5_000)  # for the charts
            page.screenshot(path=HOME / "docs" / "images" / f"{name}.png")
