"""Fetching a real model's files from the Hugging Face hub. Only this uses the network.

huggingface_hub is slow to import and most sessions never need it, so each function imports it.
"""

import contextlib
import ipaddress
import json
import os
import ssl
import threading
from collections.abc import Sequence
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

import regex

from bpe_core import InputError
from bpe_core.errors import check_size
from bpe_core.limits import MAX_FILE_BYTES
from bpe_core.progress import Progress, silent
from bpe_core.tokenizer_files.folders import COMPANIONS
from bpe_core.tokenizer_files.sources import NAMED_TEMPLATES

OFFERED = {
    "openai-community/gpt2": "GPT-2",
    # OpenAI's are not on the hub, and Meta's is gated, so these three are public conversions.
    "Xenova/gpt-4": "GPT-4",
    "Xenova/gpt-4o": "GPT-4o",
    "Xenova/llama3-tokenizer": "Llama 3",
    "Qwen/Qwen3-0.6B": "Qwen 3",
    "deepseek-ai/DeepSeek-V3": "DeepSeek V3",
    "FacebookAI/roberta-base": "RoBERTa",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "SmolLM2",
    "answerdotai/ModernBERT-base": "ModernBERT",
    "google-bert/bert-base-uncased": "BERT",
    "google-bert/bert-base-multilingual-cased": "mBERT",
    "google-t5/t5-small": "T5",
    "FacebookAI/xlm-roberta-base": "XLM-R",
}
GPT2, CHAT_MODEL = "openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"
# The rows that Real models opens with.
FIRST = (GPT2, CHAT_MODEL, "google-bert/bert-base-uncased", "google-t5/t5-small")
ALLOW_ANY = "BPE_LAB_ALLOW_ANY_MODEL"
YES = ("1", "true", "yes", "on")
FILE = "tokenizer.json"
BLOCKED = (401, 403, 407, 451, 511)  # the statuses of filters, proxies and sign-in pages


class NotFoundError(InputError):
    """The hub has no such model or file."""


class WrongFileError(Exception):
    """What arrived is not the kind of file that was asked for."""


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def allows_any() -> bool:
    """Only if the owner says so. Even on loopback, a visitor may be a stranger behind a proxy."""
    return os.environ.get(ALLOW_ANY, "").strip().lower() in YES


def fetch(name: str, progress: Progress = silent, file: str = FILE) -> bytes:
    """A model's file, from the hub's usual cache if it is there. No token is ever sent."""
    is_well_formed = regex.fullmatch(r"(?a)(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", name)
    if not is_well_formed or regex.search(r"--|\.\.", name):
        raise InputError(f"{name[:60]!r} is not a hub name. Write it like openai-community/gpt2.")
    try:
        stored = _cached(name, file)
        return _read(name, file, stored or _download(name, file, progress), is_new=not stored)
    except InputError:
        raise
    except Exception as error:  # the hub's own errors, its HTTP client's, and the disk's
        is_missing = getattr(getattr(error, "response", None), "status_code", 0) == 404
        is_missing &= type(error).__name__ != "RevisionNotFoundError"
        raise (NotFoundError if is_missing else InputError)(explain(name, error, file)) from None


def companions(name: str, wanted: Sequence[str] = COMPANIONS) -> dict[str, bytes]:
    """The files that go with a model's tokenizer.json, such as its chat template."""
    files = {}
    for file in wanted:
        if _is_known_to_lack(name, file):
            continue
        try:
            for each in _named_templates(name) if file == NAMED_TEMPLATES else [file]:
                files[each] = fetch(name, file=each)
        except NotFoundError:
            _note_lack(name, file)
    return files


def _named_templates(name: str) -> list[str]:
    from huggingface_hub import HfApi, errors

    commit = stored.parent if (stored := _cached(name, FILE)) else None
    revision = commit.name if commit else None
    try:
        listed = HfApi().list_repo_tree(name, NAMED_TEMPLATES, revision=revision, token=False)
        return [each.path for each in listed if regex.fullmatch(r"\w+/[\w-]+\.jinja", each.path)]
    except errors.EntryNotFoundError:
        raise NotFoundError from None
    except Exception as error:  # as in `fetch`
        if commit and (found := [*commit.glob(f"{NAMED_TEMPLATES}/*.jinja")]):
            return [f"{NAMED_TEMPLATES}/{each.name}" for each in found]
        raise InputError(explain(name, error, NAMED_TEMPLATES)) from None


def _note_lack(name: str, file: str) -> None:
    """Mark it in the hub's cache as the library does, so that no network is needed next time."""
    if stored := _cached(name, FILE):  # it is at snapshots/<commit>/tokenizer.json
        with contextlib.suppress(OSError):  # the cache may be read-only
            mark = stored.parents[2] / ".no_exist" / stored.parent.name / _mark_of(file)
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()


def _is_known_to_lack(name: str, file: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    marks = {file, NAMED_TEMPLATES} if "/" in file else {file}
    return not all(isinstance(try_to_load_from_cache(name, _mark_of(m)), str | None) for m in marks)


def _mark_of(file: str) -> str:
    return f"{file}/any" if file == NAMED_TEMPLATES else file  # the cache marks only files


def holds(name: str, files: Sequence[str]) -> bool:
    """Can these be had, or be known not to exist, with no network?"""
    return all(_cached(name, file) or _is_known_to_lack(name, file) for file in files)


def _cached(name: str, file: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(name, file)
    return Path(path) if isinstance(path, str) else None


def _check_size(name: str, file: str, size: int) -> None:
    check_size(f"The {file} of {name}", size, MAX_FILE_BYTES, "Choose another model.")


def _download(name: str, file: str, progress: Progress) -> Path:
    from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.utils.tqdm import tqdm

    # From the commit of the stored tokenizer. A newer one would hide that from the cache's index.
    stored = _cached(name, FILE)
    revision = stored.parent.name if stored else None
    # Ask first, so that a huge file or a missing network is reported at once, with no retries.
    address, timeout = hf_hub_url(name, file, revision=revision), constants.HF_HUB_ETAG_TIMEOUT
    metadata = get_hf_file_metadata(address, token=False, timeout=timeout)
    if metadata.commit_hash is None:  # something other than the hub has answered
        raise errors.FileMetadataError
    size, received = metadata.size or 0, 0
    _check_size(name, file, size)
    path: Future[str] = Future()

    class ByteCounter(tqdm):
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(*args, **kwargs | {"disable": True})  # type: ignore[no-untyped-call]
            self.counted = 0

        def update(self, n: float | None = 1) -> None:
            nonlocal received
            self.counted += int(n or 0)
            received = max(received, self.counted)  # Xet reports each byte to two bars
            _check_size(name, file, received)  # the hub does not always announce a size

    def run() -> None:
        try:
            path.set_result(
                hf_hub_download(name, file, revision=revision, token=False, tqdm_class=ByteCounter)
            )
        except Exception as error:
            path.set_exception(error)

    # In a thread, so that a visitor can leave the page while the download goes on.
    threading.Thread(target=run, daemon=True).start()
    while not wait([path], timeout=0.15).done:
        progress(min(received / max(size, 1), 1))
    return Path(path.result())


def _read(name: str, file: str, path: Path, *, is_new: bool) -> bytes:
    """A network filter may have sent its own page, so check a JSON file before it is used."""
    try:
        _check_size(name, file, path.stat().st_size)
        data = path.read_bytes()
    except FileNotFoundError:  # another session has just found it wrong
        raise WrongFileError from None
    if not file.endswith(".json"):
        return data
    with contextlib.suppress(ValueError, RecursionError):
        content = json.loads(data)
        if isinstance(content, dict) and (file != FILE or isinstance(content.get("model"), dict)):
            return data
    if not is_new:  # other programs share the cache, and we delete only what we put there
        raise InputError(
            f"The {file} of {name} in the Hugging Face cache is damaged. Remove it with"
            f" “hf cache rm model/{name}”, and it will be fetched again."
        )
    with contextlib.suppress(OSError):
        path.resolve().unlink()  # the cache keeps the content in one place, and links to it
        path.unlink(missing_ok=True)
    raise WrongFileError


def explain(name: str, error: BaseException, file: str = FILE) -> str:
    """Why a file could not be fetched, and what to do about it."""
    from huggingface_hub import errors
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__  # when the library gives up, it wraps the real reason
    unknown = f"The hub has no public model named {name}. Check the spelling."
    upload_it = f"get its {file} in another way and upload it."
    blocked = (
        f"{name} could not be fetched: a filter or a sign-in page on this network seems to block "
        f"the hub. Sign in to the network, ask its owner to allow the hub, or {upload_it}"
    )
    match error:
        case errors.GatedRepoError():
            return (
                f"{name} is gated. "
                f"Accept its terms on the hub, download its {file}, and upload that."
            )
        case errors.RemoteEntryNotFoundError():
            return (
                f"{name} has no {file}. Choose a model that has one, or download its other"
                " tokenizer files and upload those."
            )
        case errors.RepositoryNotFoundError() | errors.HFValidationError():
            return unknown
        case errors.HfHubHTTPError(response=response):
            status = response.status_code
            is_from_hub = any(f"X-Error-{part}" in response.headers for part in ("Code", "Message"))
            if status in BLOCKED and not is_from_hub:
                return blocked
            if status in (401, 404):
                return unknown
            if status in BLOCKED:
                return f"The hub does not give out {name} (error {status}). Choose another model."
            return f"The hub answered with error {status} for {name}. Try again in a while."
        case errors.FileMetadataError() | httpx.ProxyError():
            return blocked
        case httpx.ConnectError() if _is_certificate_error(error):
            return (
                f"{name} could not be fetched: this computer does not trust the hub's certificate. "
                f"A network filter can cause this. Ask the network's owner, or {upload_it}"
            )
        case httpx.ReadTimeout() | httpx.ReadError() | httpx.RemoteProtocolError():
            return (
                f"The download of {name} stopped: the hub was reached, but no more data came. "
                f"Try again in a minute, or {upload_it}"
            )
        case OSError(strerror=str(reason)):
            return f"{name} could not be stored: {reason}. Check the folder that HF_HOME names."
        # The library raises a plain OSError when a file does not have the announced size.
        case _ if type(error) in (WrongFileError, httpx.DecodingError, OSError):
            return (
                f"The file that arrived for {name} is not a tokenizer file, so it was not kept. "
                f"A network filter may have replaced it. Try again in a minute, or {upload_it}"
            )
    return (
        f"{name} could not be fetched: there is no connection to the hub. Connect and try again, "
        f"or upload its {file}. To prepare for a room with no network, run bpe-lab --prefetch."
    )


def _is_certificate_error(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
