"""Runs code in .lowest: the lowest version of each dependency, tokenizers 0.23 and transformers."""

import atexit
import gc
import json
import os
import subprocess
import sys
import traceback
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
PYTHON = ROOT / ".lowest" / "bin" / "python"  # scripts/setup dev makes it


def python(*arguments, input=""):
    """What that Python prints. It imports BPE Lab from this tree."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    env["PYTHONPATH"] = str(ROOT)
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # scripts/setup compiles nothing there
    done = subprocess.run(
        [PYTHON, *arguments], input=input, env=env, cwd=ROOT, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run(code, paths=(), **values):
    """Run `code` with these variables, and return its `result`. Both ways they travel as JSON."""
    result, error = _child(paths).ask(paths, code, json.dumps(values))
    assert not error, error
    return json.loads(result)


@cache
def _child(_paths):
    """One for all calls with these further paths, since transformers takes seconds to import."""
    from bpe_core.child import Child

    atexit.register((child := Child(Path(__file__), python=str(PYTHON))).close)
    return child


def start():
    """In the child."""
    sys.dont_write_bytecode = False
    gc.set_threshold(1_000_000)


def answer(_tell, paths, code, values):
    """`run`, in the child."""
    sys.path[:] = dict.fromkeys([str(ROOT), *sys.path, *paths])
    names = json.loads(values) | {"json": json, "sys": sys}
    try:
        exec(code, names)
        return json.dumps(names["result"]), ""
    except BaseException:
        return "", traceback.format_exc()
