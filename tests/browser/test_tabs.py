"""A tab that is used again keeps nothing of its last visitor."""

from contextlib import closing

from tests.browser.tabs import Tab

STORE = """async () => {
  localStorage.mine = sessionStorage.mine = window.name = document.cookie = "mine=1";
  addEventListener("pagehide", () => { localStorage.late = sessionStorage.late = 1; });
  history.pushState(1, "", "?mine");
  await new Promise(go => { indexedDB.open("mine").onsuccess = go; });
}"""
STATE = """async () => [
  { ...localStorage }, { ...sessionStorage }, await indexedDB.databases(),
  document.cookie.replace(/xsrf=[^;]*/, ""),
  window.name, window.isScripted, history.length, history.state, navigator.onLine, innerWidth,
  matchMedia("(prefers-color-scheme: dark)").matches,
  matchMedia("(prefers-reduced-motion)").matches,
  document.hasFocus(), document.querySelector("body :hover"),
]"""


def test_a_wiped_tab_is_like_a_new_one(browser, server):
    tab, address = Tab(browser), f"{server}/_stcore/health?visit"
    with closing(tab.context):
        tab.page.goto(address)
        new = tab.page.evaluate(STATE)

        phone = {"width": 390, "height": 800}
        tab.set_up(viewport=phone, color_scheme="dark", reduced_motion="reduce")
        tab.add_script("window.isScripted = true")
        tab.page.evaluate(STORE)
        tab.page.mouse.move(50, 20)
        tab.page.route("**/*", lambda route: route.abort())
        tab.context.set_offline(True)
        assert tab.can_be_wiped(server)
        tab.wipe(server)
        tab.set_up()
        tab.page.goto(address)
        assert tab.page.evaluate(STATE) == new

        tab.page.goto(address.replace("127.0.0.1", "localhost"))
        assert not tab.can_be_wiped(server)
