"""All JavaScript and CSS, and the Python that reads it and joins ES modules into one script.

A browser finds a module's imports only after it has fetched that module, so a first visit would
wait for each level in turn, and a downloaded file could not fetch them at all. Joined, the modules
share one scope. A test holds them to the plain imports and distinct names that make this safe.
"""

import re
from importlib.resources import files
from pathlib import Path

from bpe_core.display.chips import chips_css

WEB = Path(__file__).resolve().parent
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
_COMMENT = re.compile(r"^ *(?:/\*\*(?:(?!\*/).)*\*/|//[^\n]*)\n", re.MULTILINE | re.DOTALL)
_IMPORT = re.compile(r'^import \{(?:\s*[\w$]+,?\s)+\} from "(\.\.?/[\w./-]+\.js)";\n', re.MULTILINE)


def web_file(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


def tokens_css() -> str:
    return chips_css() + web_file("tokens.css")


def bundle(entry: str) -> str:
    """The entry and all that it imports, each module after those that it needs."""
    modules: dict[Path, str] = {}

    def add(path: Path) -> None:
        # The script is sent with every run of a page, and comments are over a third of it.
        source = _COMMENT.sub("", path.read_text(encoding="utf-8"))
        for name in _IMPORT.findall(source):
            if (needed := (path.parent / name).resolve()) not in modules:
                add(needed)
        modules[path] = _IMPORT.sub("", source)

    add(WEB / entry)
    return "\n".join(modules.values())
