"""Browser tabs, each with a profile of its own, that are wiped and used again.

A used tab has Streamlit's JavaScript compiled already, so a visit costs much less.
Nothing else may pass from one visitor to the next. A test that changes its tab in a new way, such
as with a listener or a clock, must have `wipe` undo that, and test_tabs.py check it.
"""

from urllib.parse import urlsplit

LOOPBACK = "127.0.0.1", "localhost"  # to a browser, these are two sites
MAX_PAGES = 50  # for one tab, whose process keeps some memory from each
USUAL = {
    "viewport": {"width": 1280, "height": 720},
    "color_scheme": "light",
    "reduced_motion": "no-preference",
}


class Tab:
    def __init__(self, browser, **options):
        self.context = browser.new_context(**USUAL | options)
        self.page = self.context.new_page()
        self.page.set_default_timeout(60_000)
        self.faults, self._addresses, self._script = [], [], None
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("request", self._note_request)
        self.context.on("page", lambda _: self._addresses.append("another tab"))

    def _note_request(self, request):
        if request.url.startswith("http") and urlsplit(request.url).hostname not in LOOPBACK:
            self.faults.append(request.url)
        if request.is_navigation_request():
            self._addresses.append(request.url)

    def set_up(self, **options):
        options = USUAL | options
        self.page.set_viewport_size(options.pop("viewport"))
        self.page.emulate_media(**options)

    def add_script(self, script):
        self._script = self.context.add_init_script(script)

    def can_be_wiped(self, server):
        """Only if all that it has stored belongs to that server."""
        is_local = all(address.startswith(f"{server}/") for address in self._addresses)
        return is_local and len(self._addresses) < MAX_PAGES and not self.page.is_closed()

    def wipe(self, server):
        if self._script:
            self._script.close()
            self._script = None
        self.page.unroute_all(behavior="ignoreErrors")
        self.context.unroute_all(behavior="ignoreErrors")
        self.context.clear_permissions()
        self.context.set_offline(False)
        self.page.goto(f"{server}/_stcore/health")  # first, since the app saves as it is left
        self.page.evaluate("sessionStorage.clear(); window.name = ''")
        tools = self.context.new_cdp_session(self.page)
        tools.send("Storage.clearDataForOrigin", {"origin": server, "storageTypes": "all"})
        tools.send("Page.resetNavigationHistory")
        tools.detach()
        self.context.clear_cookies()
        self.page.mouse.move(0, 0)
        self.faults.clear()
