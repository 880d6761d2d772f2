"""Where the app's files are: inside this package once installed, beside it in a checkout."""

from importlib.resources import files
from pathlib import Path

from bpe_core.pictures.chips import chips_css

_PACKAGE = Path(__file__).resolve().parent
HOME = _PACKAGE / "home" if (_PACKAGE / "home" / "app.py").exists() else _PACKAGE.parent
WEB = _PACKAGE / "web"
PLAYER_WEB = _PACKAGE / "player" / "web"
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def web_file(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


def tokens_css() -> str:
    return chips_css() + web_file("tokens.css")


def player_css() -> str:
    return (PLAYER_WEB / "player.css").read_text(encoding="utf-8")
