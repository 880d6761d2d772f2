"""What a release promised. Add to tests/data/release-1, but never change a value in it."""

import json

from tests.conftest import DATA

RELEASE = DATA / "release-1"


def pinned(name):
    return json.loads((RELEASE / f"{name}.json").read_text(encoding="utf-8"))
