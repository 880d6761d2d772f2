import gc
import json
import os
import re
import tempfile
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

from bpe_ui import samples

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

DATA = Path(__file__).parent / "data"
WORKED = json.loads((DATA / "worked_examples.json").read_text(encoding="utf-8"))
AWKWARD = json.loads((DATA / "awkward_text.json").read_text(encoding="utf-8"))
TEXTS = {row["kind"]: row["text"] for row in AWKWARD}
GPT2, BERT, T5 = "openai-community/gpt2", "google-bert/bert-base-uncased", "google-t5/t5-small"
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SLOWEST_FIRST = ["browser", "peers", "pages"]


@pytest.fixture(scope="session")
def prose():
    return samples.load("speeches-100k").text


@pytest.fixture(scope="session")
def mixed():
    """Several scripts, and every awkward text often enough to be merged."""
    parts = [samples.load(name).text[:1200] for name in ("story", "chat", "german", "japanese")]
    return "\n".join(parts + list(TEXTS.values()) * 6 + ["[UNK] <0x41> 12345"] * 6)


@pytest.fixture(scope="session", autouse=True)
def no_component_scan():
    """Each AppTest would read every installed package's metadata, to find components of theirs."""
    with patch("streamlit.components.v2.manifest_scanner.scan_component_manifests", list):
        yield


def pytest_configure(config):
    """Each run starts with an empty disk cache, and leaves the user's own cache alone."""
    if not hasattr(config, "workerinput"):  # xdist's workers inherit the variable
        folder = tempfile.TemporaryDirectory(prefix="bpe-lab-tests-", ignore_cleanup_errors=True)
        config.add_cleanup(folder.cleanup)
        os.environ["BPE_LAB_CACHE_DIR"] = folder.name


def pytest_collection_finish():
    """A real tokenizer is millions of objects, which Python would search for cycles in vain."""
    gc.freeze()
    gc.set_threshold(1_000_000)


def folder_of(item):
    return item.path.relative_to(DATA.parent).parts[0]


def turn_of(item):
    folder = folder_of(item)
    return SLOWEST_FIRST.index(folder) if folder in SLOWEST_FIRST else len(SLOWEST_FIRST)


@pytest.hookimpl(tryfirst=True)  # xdist reads the groups in its own hook
def pytest_collection_modifyitems(items):
    # The slow tests start first, so that no core waits for another at the end.
    items.sort(key=turn_of)
    for item in items:
        folder = folder_of(item)

        # A file runs in one process, so that its fixtures are built once.
        item.add_marker(pytest.mark.xdist_group(f"{folder}-{item.path.stem}"))

        # `-m quick` leaves out what needs a browser, a real library or a real model.
        has_model = re.search(
            r"models|model=|openai-community|duplicates", str(getattr(item, "callspec", ""))
        )
        if folder not in ("browser", "peers") and not has_model:
            item.add_marker("quick")


@pytest.fixture(scope="session")
def compiled():
    """The sandbox, in the folder where the browser's server finds it too."""
    from bpe_ui.lab import sandbox

    return sandbox.building(Path(os.environ["BPE_LAB_CACHE_DIR"])).result()
