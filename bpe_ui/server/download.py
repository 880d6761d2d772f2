"""One download from the hub into its cache, which any number of visitors may wait for."""

import threading
import time
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

from bpe_core.errors import check_size
from bpe_core.limits import MAX_FILE_BYTES
from bpe_core.progress import Progress

FILE = "tokenizer.json"
CHUNK = 8_192  # bytes between two signs of life
REPORT_EVERY = 0.15  # seconds between two reports of progress to a waiter


def check_file_size(name: str, size: int) -> None:
    check_size(f"The {FILE} of {name}", size, MAX_FILE_BYTES, "Choose another model.")


class Download:
    """It has a thread of its own, so it still ends whole if its visitor walks away."""

    def __init__(self, name: str, size: int) -> None:
        self._name, self._size, self._received = name, size, 0
        self.path: Future[Path] = Future()
        threading.Thread(target=self._run, daemon=True).start()

    def wait(self, progress: Progress) -> Path:
        """Raises `TimeoutError` at the first long silence. The library would sit through six."""
        from huggingface_hub import constants

        received, heard_at = self._received, time.monotonic()
        while not wait([self.path], timeout=REPORT_EVERY).done:
            if self._received != received:
                received, heard_at = self._received, time.monotonic()
            elif time.monotonic() - heard_at > constants.HF_HUB_DOWNLOAD_TIMEOUT:
                raise TimeoutError
            progress(min(received / max(self._size, 1), 1))
        return self.path.result()

    def _count(self, more: int) -> None:
        self._received += more
        check_file_size(self._name, self._received)  # the size that was announced may be missing

    def _run(self) -> None:
        from huggingface_hub import constants, hf_hub_download
        from huggingface_hub.utils.tqdm import tqdm

        # The library reports only every 10 MB, and its Xet transfers when they please.
        # A slow download would then look just like one that has stalled.
        constants.DOWNLOAD_CHUNK_SIZE = CHUNK
        constants.HF_HUB_DISABLE_XET = True
        count = self._count

        class Meter(tqdm):
            def __init__(self, *args: Any, **kwargs: Any) -> None:
                super().__init__(*args, **kwargs | {"disable": True})  # type: ignore[no-untyped-call]

            def update(self, n: float | None = 1) -> None:
                count(int(n or 0))

        try:
            path = hf_hub_download(self._name, FILE, token=False, tqdm_class=Meter)
        except Exception as error:
            self.path.set_exception(error)
        else:
            self.path.set_result(Path(path))


_running: dict[str, Download] = {}
_lock = threading.Lock()


def join_or_start(name: str, size: int) -> Download:
    """A second download of one file would wait in silence for the first, and seem stalled."""
    with _lock:
        if name not in _running or _running[name].path.done():
            _running[name] = Download(name, size)
        return _running[name]
