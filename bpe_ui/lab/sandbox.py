"""Real CPython in WebAssembly, with no files, network or environment, and limited fuel."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import Future
from contextlib import closing
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from bpe_core.child import Child
from bpe_core.errors import InputError

MEMORY = 150_000_000  # bytes
MAX_PRINTED = 2_000  # characters, for each call
MAX_RESULT = 500_000  # characters of JSON
GUEST = Path(__file__).with_name("guest.py")
_WORLD = "package lab:guest; world guest { export run: func(request: string) -> string; }"
ENDLESS = "Your code was still running after far more work than this needs. Does a loop never end?"
_CRASHED = "Your code made Python stop. Does it use much memory, or nest things very deeply?"
_TOO_MUCH = "It returned far too much."


class Reply(NamedTuple):
    value: Any = None
    error: str = ""
    printed: str = ""
    fuel: int = 0


@cache
def _engine() -> Any:
    import wasmtime

    config = wasmtime.Config()
    config.consume_fuel = True
    return wasmtime.Engine(config)


@cache
def _loaded(compiled: str) -> tuple[Any, Any]:
    from wasmtime import WasmtimeError, component

    linker = component.Linker(_engine())
    linker.add_wasip2()
    try:
        return linker, component.Component.deserialize_file(_engine(), compiled)
    except WasmtimeError:  # damaged, or built for another processor
        Path(compiled).unlink(missing_ok=True)
        raise


class Sandbox:
    """A fresh interpreter. Fuel cannot stop all waiting, so use it only in a child process."""

    def __init__(self, compiled: str) -> None:
        import wasmtime

        linker, component = _loaded(compiled)
        self.printed, self.is_broken = bytearray(), False
        printed, wasi = self.printed, wasmtime.WasiConfig()
        wasi.stdout_custom = lambda data: printed.extend(
            data[: max(8 * MAX_PRINTED - len(printed), 0)]
        )
        self.store = wasmtime.Store(_engine())
        self.store.set_wasi(wasi)
        self.store.set_limits(memory_size=MEMORY)
        self.store.set_fuel(10**9)
        self.run = linker.instantiate(self.store, component).get_func(self.store, "run")

    def ask(self, fuel: int, *request: object) -> Reply:
        """Calls a function of guest.py. What comes back is only ever read as plain data."""
        from wasmtime import Trap, WasmtimeError

        self.printed.clear()
        self.store.set_fuel(fuel)
        try:
            text = self.run(self.store, repr(request))
            self.run.post_return(self.store)
            answer = json.loads(text) if len(text) <= MAX_RESULT else {"error": _TOO_MUCH}
            value, error = _value(answer.get("value")), str(answer.get("error", ""))[:3_000]
        except (
            WasmtimeError,
            Trap,
            ValueError,
            TypeError,
            AttributeError,
            LookupError,
            RecursionError,
        ):
            self.is_broken, value = True, None
            error = _CRASHED if self.store.get_fuel() else ENDLESS
        printed = self.printed.decode(errors="replace")
        if len(printed) > MAX_PRINTED:
            printed = printed[:MAX_PRINTED] + "\n… and more, which is not shown."
        return Reply(value, _text(error), printed, fuel - self.store.get_fuel())

    def close(self) -> None:
        self.store.close()


class Other(NamedTuple):
    """A value that is no text, number, list or dictionary."""

    text: str

    def __repr__(self) -> str:
        return self.text


def _text(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _value(data: Any) -> object:
    if isinstance(data, dict):
        return dict(map(_value, data["items"])) if "items" in data else Other(_text(data["repr"]))  # type: ignore[arg-type]
    if isinstance(data, list):
        return tuple(map(_value, data))
    return _text(data) if isinstance(data, str) else data


def answer(_: object, compiled: str) -> None:
    """Builds the sandbox, as a child: that takes 500 MB, which should not stay with the server."""
    from wasmtime import component

    if sys.platform != "win32":
        os.nice(10)
    with tempfile.TemporaryDirectory(dir=Path(compiled).parent) as name:
        folder = Path(name)
        (folder / "site-packages").mkdir()  # or it would search all of ours
        (folder / "guest.wit").write_text(_WORLD)
        (folder / "lab_guest.py").write_bytes(GUEST.read_bytes())
        tool = [sys.executable, "-c", "import componentize_py as tool; tool.script()"]
        flags = str.split("-d guest.wit -w guest componentize lab_guest -o guest.wasm")
        subprocess.run(
            [*tool, *flags], cwd=name, env=os.environ | {"VIRTUAL_ENV": name}, check=True
        )
        built = component.Component.from_file(_engine(), str(folder / "guest.wasm"))
        (folder / "compiled").write_bytes(built.serialize())
        (folder / "compiled").replace(compiled)


@cache
def _spare_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="bpe-lab-")


def _build(folder: Path | None) -> str:
    made_of = GUEST.read_bytes() + f"{version('wasmtime')} {version('componentize-py')}".encode()
    name = f"sandbox-{hashlib.sha256(made_of).hexdigest()[:16]}.cwasm"
    if folder and (folder / name).is_file():
        return str(folder / name)
    try:
        assert folder
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (AssertionError, OSError):  # there is no cache folder, or it is read-only
        folder = Path(_spare_folder().name)
    try:
        with closing(Child(Path(__file__))) as child:
            child.ask(str(folder / name), seconds=600)
    except (EOFError, TimeoutError):
        raise InputError(
            "The Python that runs your code could not be built on this server. Building it needs"
            " about 500 MB of memory and 100 MB of disk. Try again later."
        ) from None
    return str(folder / name)


_builds: dict[Path | None, Future[str]] = {}
_lock = threading.Lock()


def building(folder: Path | None) -> Future[str]:
    """The compiled sandbox's path. It is built in the background, unless the folder has it."""

    def build(future: Future[str]) -> None:
        try:
            future.set_result(_build(folder))
        except Exception as error:
            future.set_exception(error)

    with _lock:
        last = _builds.get(folder)
        if not last or (last.done() and (last.exception() or not Path(last.result()).exists())):
            last = _builds[folder] = Future()
            threading.Thread(target=build, args=(last,), daemon=True).start()
        return last
