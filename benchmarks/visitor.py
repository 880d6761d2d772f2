"""A visitor with no browser, who sends the server what a browser would."""

import asyncio
import json
import time
from typing import Any
from urllib.request import urlopen

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


class Visitor:
    def __init__(self, url: str) -> None:
        self.url, self.page = url, ""
        self.components: dict[str, tuple[str, Any]] = {}  # by name: its id and its data
        self.errors: list[str] = []
        self.buttons: dict[str, str] = {}  # ids by label, and those of popovers too
        self.waits: list[str] = []  # what each progress bar has said

    async def arrive(self, page: str, query: str) -> None:
        address = self.url.replace("http", "ws") + "/_stcore/stream"
        self.socket = await connect(address, max_size=None, proxy=None, ping_interval=None)
        await self.open(page, query)

    async def leave(self) -> None:
        await self.socket.close()

    async def open(self, page: str, query: str = "") -> None:
        self.page, self.components = page, {}
        await self.rerun(query)
        if "lab_player" in self.components:
            await self.fetch("")
            await self.fetch("/0")

    async def rerun(self, query: str = "", report: tuple[str, Any] | None = None) -> None:
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, query
        if report:
            widget = request.rerun_script.widget_states.widgets.add()
            widget.id, widget.json_value = self.components[report[0]][0], json.dumps(report[1])
        await self._run(request)

    async def click(self, label: str, inside: str = "") -> None:
        """`inside` is the label of a popover, which is opened first."""
        request = BackMsg()
        request.rerun_script.page_name = self.page
        widgets = request.rerun_script.widget_states.widgets
        if inside:
            widgets.add(id=self.buttons[inside], bool_value=True)
            await self._run(request)
        widgets.add(id=self.buttons[label], trigger_value=True)
        await self._run(request)

    async def _run(self, request: BackMsg) -> None:
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(
                await asyncio.wait_for(self.socket.recv(decode=False), 300)
            )
            if message.HasField("new_session"):  # each run starts so, and a page may rerun itself
                self.components = {}
            element = message.delta.new_element
            if element.HasField("exception") or 'role="alert"' in element.html.body:
                self.errors.append(str(element))
            for button in element.button, message.delta.add_block.popover:
                if button.id:
                    self.buttons[button.label] = button.id
            if element.HasField("progress"):
                self.waits.append(element.progress.text)
            if element.HasField("bidi_component"):
                component = element.bidi_component
                self.components.setdefault(
                    component.component_name, (component.id, json.loads(component.json or "null"))
                )
            if (
                message.HasField("script_finished")
                and message.script_finished == message.FINISHED_SUCCESSFULLY
            ):
                return

    async def fetch(self, path: str, text: str | None = None) -> None:
        url = f"{self.url}/lab/reel/{self.components['lab_player'][1]['ticket']}{path}"
        body = None if text is None else text.encode()
        await asyncio.to_thread(lambda: urlopen(url, body, timeout=300).read())

    async def step(self, step: int, text: str) -> None:
        """Fetch the step's window, as the player does, then report resting on it."""
        await self.fetch(f"/{step // 32}")
        await self.fetch(f"/{step // 32}", text)
        ticket = self.components["lab_player"][1]["ticket"]
        view = {
            "step": step,
            "guess": False,
            "present": False,
            "ticket": ticket,
            "sent": time.time(),
        }
        await self.rerun(report=("lab_player", {"view": view}))

    async def type(self, text: str) -> None:
        await self.rerun(report=("lab_text", {"typed": {"text": text, "sent": time.time()}}))
