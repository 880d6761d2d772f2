import json
import re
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


def pytest_collection_modifyitems(items):
    """`-m quick` leaves out what needs a browser, a real library or a real model."""
    for item in items:
        folder = item.path.relative_to(DATA.parent).parts[0]
        has_model = re.search(r"models|model=|openai-community", str(getattr(item, "callspec", "")))
        if folder not in ("browser", "peers") and not has_model:
            item.add_marker("quick")
