"""A server on loopback, a proxy and a browser, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

from bpe_ui.server import disk_cache

BPE_LAB = [
    sys.executable,
    "-c",
    "from bpe_ui.cli.main import main; main()",
    "--no-browser",
    "--port",
]


class Server(NamedTuple):
    url: str
    pid: int


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def streamlit_run(script: Path) -> list[str]:
    options = [
        "--server.address=127.0.0.1",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
    ]
    return [sys.executable, "-m", "streamlit", "run", str(script), *options, "--server.port"]


@contextmanager
def serving(
    command: Sequence[str] = BPE_LAB,
    folder: Path | None = None,
    env: dict[str, str] | None = None,
    port: int | None = None,
) -> Iterator[Server]:
    """`command` ends with its port flag. Unless a disk cache is named, it gets an empty one."""
    port = port or free_port()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        cache = {disk_cache.SETTING: os.environ.get(disk_cache.SETTING) or empty}
        with _listening([*command, str(port)], port, folder, cache | (env or {})) as server:
            yield server


@contextmanager
def nginx(locations: str) -> Iterator[Server]:
    """A real nginx on loopback, with these directives in its one `server` block."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if program is None:
        raise RuntimeError("nginx is not installed. On Debian: apt-get install nginx")
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        spools = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        Path(folder, "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}"
            "http "
            f"{{ access_log off; {spools} server {{ listen 127.0.0.1:{port}; {locations} }} }}",
            encoding="utf-8",
        )
        with _listening([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port) as proxy:
            yield proxy


@contextmanager
def _listening(
    command: Sequence[str], port: int, folder: Path | None = None, env: dict[str, str] | None = None
) -> Iterator[Server]:
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | (env or {}), stdout=subprocess.DEVNULL
    )
    try:
        deadline = time.monotonic() + 60
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start: {command}")
            time.sleep(0.1)
        yield Server(f"http://127.0.0.1:{port}", process.pid)
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    """The one that CHROMIUM names, or one on the PATH, or Playwright's own.

    The headless shell has no windows to draw, which halves the cost of a visit.
    """
    with sync_playwright() as playwright:
        found = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        path = os.environ.get("CHROMIUM") or found
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=path, args=[*quiet, *flags])
