"""The design, held by reading the source."""

import ast
from collections import Counter, defaultdict
from graphlib import TopologicalSorter

import pytest

from bpe_ui.paths import HOME

PACKAGES = "bpe_core", "bpe_ui"
FILES = {
    ".".join(path.relative_to(HOME).with_suffix("").parts).removesuffix(".__init__"): path
    for package in PACKAGES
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


@pytest.mark.parametrize("depth", [2, None], ids=["folders", "modules"])
def test_no_import_cycle(depth):
    def node(module):
        return ".".join(module.split(".")[:depth])

    graph = defaultdict(set)
    for module, imported in IMPORTS.items():
        graph[node(module)] |= {node(each) for each in imported} - {node(module)}
    order = list(TopologicalSorter(graph).static_order())  # raises CycleError, naming the cycle
    assert order.index("bpe_core.errors") < order.index("bpe_core.training")


@pytest.mark.parametrize(
    ("folder", "banned"),
    [
        ("bpe_core", ("bpe_ui", "streamlit", "plotly", "huggingface_hub")),
        ("bpe_ui.render", ("streamlit", "bpe_ui.session")),
        ("bpe_ui.elements", ("bpe_ui.session",)),
    ],
)
def test_what_a_folder_never_reaches(folder, banned):
    modules = [module for module in FILES if module.startswith(folder)]
    assert modules
    assert [(m, each) for m in modules for each in reached(m) if each.startswith(banned)] == []


def test_no_folder_holds_more_than_a_dozen_modules():
    modules = [
        path
        for folder in (*PACKAGES, "pages", "benchmarks")
        for path in (HOME / folder).rglob("*")
        if path.suffix in (".py", ".js") and path.stem != "__init__"
    ]
    sizes = Counter(path.parent for path in modules)
    assert {folder: size for folder, size in sizes.items() if size > 12} == {}
