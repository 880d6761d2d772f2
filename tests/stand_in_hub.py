"""A hub of our own on loopback, which serves good files and plays the real one's faults.

with StandInHub(tmp_path) as stand_in:
    stand_in.models["a/good"] = Answer(tokenizer_json)
    stand_in.use_here(monkeypatch)  # or start a process with `env=os.environ | stand_in.env`
"""

import hashlib
import http.server
import threading
from dataclasses import dataclass, field

from huggingface_hub import constants


@dataclass
class Answer:
    body: bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    is_from_hub: bool = True  # a filter's page has none of the hub's headers
    instead: "Answer | None" = None  # what the download gets, after a good first answer
    pause_at: int | None = None  # it sends this many bytes, and then waits for `resume`


def refusal(status, code):
    return Answer(status=status, headers={"X-Error-Code": code})


class StandInHub:
    def __init__(self, folder):
        self.models = {}  # an Answer for each name's tokenizer.json
        self.files = {}  # an Answer for each (name, other file)
        self.requests = []  # (method, name)
        self.commit = "1" * 40  # the newest
        self.resume = threading.Event()
        self.cache = folder / "hub"
        self._server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {
            "HF_ENDPOINT": self.url,
            "HF_HUB_CACHE": str(self.cache),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_OFFLINE": "0",
        }

    def use_here(self, monkeypatch):
        """The library reads its environment only once, when it is imported."""
        settings = {
            "ENDPOINT": self.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": self.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(self.cache),
            "HF_HUB_DISABLE_TELEMETRY": True,
            "HF_HUB_OFFLINE": False,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.resume.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._send_headers(self._look_up())

    def do_GET(self):
        answer = self._look_up()
        answer = answer.instead or answer
        self._send_headers(answer)
        try:
            self._send_body(answer)
        except ConnectionError:  # the client has given up
            self.close_connection = True

    def _look_up(self):
        stand_in, path = self.server.stand_in, self.path[1:]
        path = path.removeprefix("api/models/").partition("?")[0].replace("/tree/", "/resolve/")
        name, file = path.split("/resolve/")[0], path.rpartition("/")[2]
        stand_in.requests.append((self.command, name))
        if file != "tokenizer.json":
            return stand_in.files.get((name, file), refusal(404, "EntryNotFound"))
        return stand_in.models.get(name, refusal(404, "RepoNotFound"))

    def _send_headers(self, answer):
        headers = {"Content-Length": str(len(answer.body))}
        if answer.is_from_hub:
            etag = hashlib.sha256(answer.body).hexdigest()
            asked = self.path.split("/")[-2]
            commit = self.server.stand_in.commit if asked == "main" else asked
            headers |= {"X-Repo-Commit": commit, "ETag": f'"{etag}"'}
        self.send_response(answer.status)
        for name, value in (headers | answer.headers).items():
            if value:  # an empty one leaves the header out
                self.send_header(name, value)
        self.end_headers()

    def _send_body(self, answer):
        body = answer.body
        if answer.pause_at is not None:
            self.wfile.write(body[: answer.pause_at])
            self.server.stand_in.resume.wait()
            body = body[answer.pause_at :]
        self.wfile.write(body)

    def log_message(self, *_):
        pass
