"""The player and a run in one HTML file that needs no server."""

import base64
import gzip
import json

from markupsafe import Markup

from bpe_ui.markup import document, h
from bpe_ui.paths import web_file
from bpe_ui.player import routes
from bpe_ui.player.reel import OWN_TEXT, WINDOW, Reel

SCRIPT = web_file("player_charts.js") + web_file("player_frames.js") + web_file("player.js")
MAX_WINDOWS = 256  # 8,192 steps, which make a file of about 10 MB


def steps_kept(reel: Reel, step: int) -> range:
    """All of a run, or of a very long one the steps about this one."""
    most = 8 if reel.is_heavy else MAX_WINDOWS
    first = max(0, min(step // WINDOW - most // 2, reel.last // WINDOW + 1 - most))
    return range(first * WINDOW, min((first + most) * WINDOW, reel.last + 1))


def _packed(text: str) -> str:
    """Base64 also keeps every `</script>` in the data from ending its element."""
    return base64.b64encode(gzip.compress(text.encode(), 6)).decode()


def page(reel: Reel, title: str, step: int, text: str) -> str:
    steps = steps_kept(reel, step)
    windows = range(steps[0] // WINDOW, steps[-1] // WINDOW + 1)
    outline = json.loads(routes.outline(reel)) | {"first": steps[0], "last": steps[-1]}
    data = {
        "plotly": _packed(routes.PLOTLY.read_text(encoding="utf-8")),
        "outline": _packed(json.dumps(outline)),
        "view": _packed(json.dumps({"step": step, "text": text[:OWN_TEXT]})),
        "frames": {w: _packed(routes.frames(reel, w)) for w in windows},
        "texts": {w: _packed(routes.texts(reel, w, text[:OWN_TEXT])) for w in windows},
    }
    styles = "".join(map(web_file, ("tokens.css", "player.css", "standalone.css")))
    script = f"const DATA = {json.dumps(data)};\n{SCRIPT}{web_file('player_offline.js')}"
    return document(title, styles, h("script", Markup(script), type="module"))
