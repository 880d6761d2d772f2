"""Imports run one way, and the library loads only what is asked for."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from bpe_ui import HOME

# A part imports only the parts before it.
LAYERS = [
    "bpe_core.child",
    "bpe_core.errors",
    "bpe_core.limits",
    "bpe_core.progress",
    "bpe_core.results",
    "bpe_core.textbook",
    "bpe_core.text",
    "bpe_core.display",
    "bpe_core.algorithms",
    "bpe_core.corpus_files",
    "bpe_core.student_lists",
    "bpe_core.tokenizer_files",
    "bpe_core.metrics",
    "bpe_core.student_code",
    "bpe_core.checker",
    "bpe_core",
    "bpe_ui",
    "bpe_ui.frontend",
    "bpe_ui.parallel_text",
    "bpe_ui.samples",
    "bpe_ui.drawing",
    "bpe_ui.lab",
    "bpe_ui.server",
    "bpe_ui.state",
    "bpe_ui.player",
    "bpe_ui.widgets",
    "bpe_ui.lessons",
    "bpe_ui.warm_up",
    "bpe_ui.cli",
]
# `to_json` is a method of a tokenizer, and imports the writer when it is called.
UPWARDS = [("bpe_core.algorithms.tokenizer", "bpe_core.tokenizer_files.record")]

FILES = {
    ".".join(path.relative_to(HOME).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("bpe_core", "bpe_ui")
    for path in (HOME / package).rglob("*.py")
}


def imports(module):
    """Every one, inside functions and under TYPE_CHECKING too."""
    for node in ast.walk(ast.parse(FILES[module].read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in FILES else node.module


IMPORTS = {module: set(imports(module)) for module in FILES}


def reached(module):
    found = [module]
    for each in found:
        found += IMPORTS.get(each, set()).difference(found)
    return found


def layer(module):
    return LAYERS.index(".".join(module.split(".")[:2]))


def test_no_import_cycle():
    order = list(TopologicalSorter(IMPORTS).static_order())  # raises CycleError, naming the cycle
    assert order.index("bpe_core.errors") < order.index("bpe_core.algorithms.training")


def test_imports_run_down_the_layers():
    ours = [(module, each) for module in FILES for each in IMPORTS[module] if each in FILES]
    assert [(module, each) for module, each in ours if layer(each) > layer(module)] == UPWARDS


@pytest.mark.parametrize(
    ("folder", "banned"),
    [
        ("bpe_core", ("streamlit", "plotly", "huggingface_hub")),
        ("bpe_ui.drawing", ("streamlit",)),
        ("bpe_ui.cli.grade", ("streamlit",)),
    ],
)
def test_what_a_folder_never_reaches(folder, banned):
    modules = [module for module in FILES if module.startswith(folder)]
    assert modules
    assert [(m, each) for m in modules for each in reached(m) if each.startswith(banned)] == []


def test_training_loads_no_reader_or_checker():
    program = (
        "import sys, bpe_core;"
        "bpe_core.train_bpe('low lower', 3).tokenizer().tokenize('lowest');"
        "print(*{name.split('.')[1] for name in sys.modules if name.startswith('bpe_core.')})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=HOME, text=True)
    assert set(loaded.split()) == {"algorithms", "errors", "limits", "progress", "text"}
