"""Fetching a real model's tokenizer.json. This is the only code that uses the network."""

import ipaddress
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

import regex

from bpe_core import InputError
from bpe_core.errors import check_size
from bpe_core.limits import MAX_FILE_BYTES
from bpe_core.progress import Progress, silent

OFFERED = {
    "openai-community/gpt2": "GPT-2",
    "FacebookAI/roberta-base": "RoBERTa",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "SmolLM2",
    "answerdotai/ModernBERT-base": "ModernBERT",
    "google-bert/bert-base-uncased": "BERT",
    "google-bert/bert-base-multilingual-cased": "mBERT",
    "google-t5/t5-small": "T5",
    "FacebookAI/xlm-roberta-base": "XLM-R",
}
ALLOW_ANY = "BPE_LAB_ALLOW_ANY_MODEL"
FILE = "tokenizer.json"
PATIENCE = 10  # seconds to wait for the hub's first answer


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def allows_any(host: str | None) -> bool:
    """A stranger must not be able to fill the server's disk, unless its owner says so."""
    choice = os.environ.get(ALLOW_ANY)
    return is_loopback(host) if choice is None else choice == "1"


def fetch(name: str, progress: Progress = silent) -> bytes:
    """The file, from the hub's usual cache if it is there. No token is ever sent."""
    import huggingface_hub as hub  # slow to import, and most visits never need it

    if not regex.fullmatch(r"(?a)(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", name) or regex.search(
        r"--|\.\.", name
    ):
        raise InputError(f"{name[:60]!r} is not a hub name. Write it like openai-community/gpt2.")
    try:
        path = hub.try_to_load_from_cache(name, FILE)
        if not isinstance(path, str):
            url = hub.hf_hub_url(name, FILE)
            size = hub.get_hf_file_metadata(url, token=False, timeout=PATIENCE).size or 0
            _check_size(name, size)
            path = _download(name, size, progress)
        _check_size(name, Path(path).stat().st_size)
        return Path(path).read_bytes()
    except InputError:
        raise
    except Exception as error:  # the hub's own errors, its HTTP client's, and the disk's
        raise InputError(_explain(name, error)) from None


def _check_size(name: str, size: int) -> None:
    check_size(f"The {FILE} of {name}", size, MAX_FILE_BYTES, "Choose another model.")


def _download(name: str, size: int, progress: Progress) -> str:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    received = 0.0

    class Meter(tqdm):
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(*args, **kwargs | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            nonlocal received
            received += n or 0

    done = _in_thread(lambda: hf_hub_download(name, FILE, token=False, tqdm_class=Meter))
    while not wait([done], timeout=0.15).done:
        progress(min(received / max(size, 1), 1))
    return done.result()


def _in_thread(work: Callable[[], str]) -> Future[str]:
    """A download that its visitor walks away from still ends whole, in the cache."""
    future: Future[str] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def _explain(name: str, error: Exception) -> str:
    from huggingface_hub import errors

    status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
    if isinstance(error, errors.GatedRepoError):
        return (
            f"{name} is gated. Accept its terms on the hub, download its {FILE}, and upload that."
        )
    if isinstance(error, errors.RemoteEntryNotFoundError):
        return f"{name} has no {FILE}. Choose a model that has one."
    if isinstance(error, errors.HFValidationError) or status in (401, 403, 404):
        return f"The hub has no public model named {name}. Check the spelling."
    if status:
        return f"The hub answered with error {status} for {name}. Try again in a while."
    if isinstance(error, OSError) and error.filename:
        return f"{name} could not be stored: {error.strerror}. Check the folder that HF_HOME names."
    return (
        f"{name} could not be fetched: there is no connection to the hub. Connect and try again, "
        f"or upload its {FILE}. To prepare for a room with no network, run bpe-lab --prefetch."
    )
