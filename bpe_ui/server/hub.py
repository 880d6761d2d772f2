"""Fetching a real model's tokenizer.json. Only this and download.py use the network."""

import contextlib
import ipaddress
import os
from pathlib import Path

import regex

from bpe_core import InputError
from bpe_core.formats.model_file import parse_json
from bpe_core.progress import Progress, silent
from bpe_ui.server.download import FILE, check_file_size, join_or_start
from bpe_ui.server.hub_faults import NotTheHubError, WrongFileError, explain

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
FIRST = ("openai-community/gpt2", "google-bert/bert-base-uncased", "google-t5/t5-small")  # on show
ALLOW_ANY = "BPE_LAB_ALLOW_ANY_MODEL"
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
    is_well_formed = regex.fullmatch(r"(?a)(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", name)
    if not is_well_formed or regex.search(r"--|\.\.", name):
        raise InputError(f"{name[:60]!r} is not a hub name. Write it like openai-community/gpt2.")
    try:
        if path := _cached(name):
            with contextlib.suppress(WrongFileError):  # it is gone now, so download it again
                return _read(name, path)
        return _read(name, join_or_start(name, _announced_size(name)).wait(progress))
    except InputError:
        raise
    except Exception as error:  # the hub's own errors, its HTTP client's, and the disk's
        raise InputError(explain(name, error)) from None


def discard(name: str) -> None:
    """Take a bad file out of the cache, or it would be used even after the hub has recovered."""
    if path := _cached(name):
        with contextlib.suppress(OSError):  # the cache may be read-only
            path.resolve().unlink()  # the cache keeps the content in one place, and links to it
            path.unlink(missing_ok=True)


def is_stored(name: str) -> bool:
    return _cached(name) is not None


def _cached(name: str) -> Path | None:
    import huggingface_hub as hub  # slow to import, and most visits never need it

    path = hub.try_to_load_from_cache(name, FILE)
    return Path(path) if isinstance(path, str) else None


def _announced_size(name: str) -> int:
    import huggingface_hub as hub

    answer = hub.get_hf_file_metadata(hub.hf_hub_url(name, FILE), token=False, timeout=PATIENCE)
    if answer.commit_hash is None:
        raise NotTheHubError
    check_file_size(name, answer.size or 0)
    return answer.size or 0


def _read(name: str, path: Path) -> bytes:
    try:
        check_file_size(name, path.stat().st_size)
        data = path.read_bytes()
    except FileNotFoundError:  # another visitor has just found it wrong
        raise WrongFileError from None
    try:
        parse_json(data, name)
    except InputError:
        discard(name)
        raise WrongFileError from None
    return data
