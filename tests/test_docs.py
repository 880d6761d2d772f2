import doctest
import importlib
import re

import nbformat
import pytest
from nbclient import NotebookClient

from bpe_ui import HOME
from bpe_ui.state import params
from scripts import link_tables
from tests.test_imports import FILES

PAGES = [HOME / "README.md", *sorted((HOME / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", ["README.md", "docs/api.md", "docs/check.md", "docs/extend.md"])
def test_the_example_runs(name):
    blocks = re.findall(r"```python\n(.*?)```", (HOME / name).read_text(encoding="utf-8"), re.S)
    assert blocks
    for code in blocks:
        assert "assert" in code
        exec(code, {})


def test_the_notebook_runs_and_draws(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(HOME))
    notebook = nbformat.read(HOME / "docs" / "notebook.ipynb", as_version=4)
    nbformat.validate(notebook)
    NotebookClient(notebook, timeout=120).execute()
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert all(cell.outputs for cell in cells)
    drawn = [output.get("data", {}).get("text/html", "") for c in cells for output in c.outputs]
    assert sum('class="chip' in html for html in drawn) == 3
    assert sum("bytes_per_token" in html for html in drawn) == 2


@pytest.mark.parametrize("name", [n for n, path in FILES.items() if b">>> " in path.read_bytes()])
def test_docstring_examples(name):
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert failed == 0 < attempted


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)", page.read_text("utf-8")):
        titles = re.findall(r"(?m)^#+ (.*)", (page.parent / (file or page.name)).read_text("utf-8"))
        assert anchor in [
            re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in titles
        ]


def test_every_shared_parameter_is_documented():
    documented = re.findall(r"`(\w+)`", (HOME / "docs" / "links.md").read_text(encoding="utf-8"))
    assert {each.name for each in params.ALL if not each.pages} <= set(documented)


def test_the_tables_of_parameters_follow_their_declarations():
    text = link_tables.PAGE.read_text(encoding="utf-8")
    assert text == link_tables.updated(text), "Run python -m scripts.link_tables"
