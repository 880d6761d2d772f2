"""Joined into one script, the modules must mean what they mean apart."""

import re
from collections import Counter

import pytest

from bpe_ui import frontend
from bpe_ui.frontend import WEB, bundle

MODULES = sorted(path.relative_to(WEB).as_posix() for path in WEB.rglob("*.js"))
# The formatter indents everything else, so what starts a line is at a module's top level.
DECLARATION = r"(?:export (?:default )?)?(?:async )?(?:function\*?|class|const|let) ([\w$]+)"
BINDS_NAMES = (
    r"(?!export default lasting\()(?:import|export|const|let|var|class|(?:async )?function)\b"
)


def faults(script):
    """A name that two modules declare, or a line that only works in a file of its own."""
    names = Counter(re.findall(f"(?m)^{DECLARATION}", script))
    names["default"] = len(re.findall("(?m)^export default", script))
    odd = re.findall(rf"(?m)^(?!{DECLARATION.replace('([', '(?:[')}){BINDS_NAMES}.*", script)
    late = re.findall(r"\bimport(?:\(|\.meta\b)", script)
    return [name for name, count in names.items() if count > 1] + odd + late


@pytest.fixture
def join(tmp_path, monkeypatch):
    def write_and_join(modules):
        for name, code in modules.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(code + "\n", encoding="utf-8")
        monkeypatch.setattr(frontend, "WEB", tmp_path)
        return bundle("main.js")

    return write_and_join


@pytest.mark.parametrize("module", MODULES)
def test_our_modules_can_be_joined(module):
    assert faults(bundle(module)) == []


def test_each_module_comes_once_and_after_those_that_it_needs(join):
    script = join(
        {
            "main.js": 'import { a } from "./a.js";\nimport { b } from "./in/b.js";\nshow(a, b);',
            "in/b.js": 'import {\n  a,\n  c,\n} from "../a.js";\nexport const b = a + c;',
            "a.js": "export const a = 1;\nexport const c = 2;",
            "unused.js": "export const a = 3;",
        }
    )
    assert [*filter(None, script.splitlines())] == [
        "export const a = 1;",
        "export const c = 2;",
        "export const b = a + c;",
        "show(a, b);",
    ]


def test_types_are_dropped_but_never_the_code_between_them(join):
    kept = ["/** @type {number} */ let a;", "const b = 1;"]
    lines = [kept[0], '/**\n * @type {import("./b.js").B}\n */', kept[1], "  /** Last. */"]
    assert join({"main.js": "\n".join(lines)}).splitlines() == kept


def test_comment_lines_are_dropped_but_not_a_url(join):
    script = join({"main.js": '// Gone.\nconst a = "http://b";\n  // Gone too.\nshow(a);'})
    assert script == 'const a = "http://b";\nshow(a);\n'


@pytest.mark.parametrize(
    "code",
    [
        "const a = 2;",
        "export async function a() {}",
        "function* a() {}",
        "export default function b() {}\nexport default function c() {}",
        'import b from "./a.js";',
        'import * as b from "./a.js";',
        'import "./a.js";',
        'import { b } from "a-package";',
        'export * from "./a.js";',
        "export default 1;",
        'function f() {\n  return import("./a.js");\n}',
        "const here = import.meta.url;",
        "const { b, c } = pair;",
        "var b;",
    ],
)
def test_a_clash_or_an_unknown_form_would_be_found(join, code):
    main = f'import {{ a }} from "./a.js";\n{code}'
    assert faults(join({"main.js": main, "a.js": "export const a = 1;"})) != []
