"""The player and a run in one HTML file that needs no server."""

import base64
import gzip
import json
from itertools import islice

from markupsafe import Markup

from bpe_core.progress import Progress, silent
from bpe_ui.paths import PLOTLY, player_css, tokens_css, web_file
from bpe_ui.player.reel import OWN_TEXT, WINDOW, Reel, as_json, texts_json
from bpe_ui.render import script
from bpe_ui.render.markup import document, h

MAX_WINDOWS = 256  # 8,192 steps


def steps_kept(reel: Reel, step: int) -> range:
    """All of a run, or of a very long one the steps about this one."""
    most = MAX_WINDOWS // 4 if reel.is_heavy else MAX_WINDOWS
    first = max(0, min(step // WINDOW - most // 2, reel.last // WINDOW + 1 - most))
    return range(first * WINDOW, min((first + most) * WINDOW, reel.last + 1))


def _packed(text: str) -> str:
    """Base64 also keeps every `</script>` in the data from ending its element."""
    return base64.b64encode(gzip.compress(text.encode(), 6)).decode()


def build(reel: Reel, title: str, step: int, text: str, progress: Progress = silent) -> str:
    steps, text = steps_kept(reel, step), text[:OWN_TEXT]
    windows, frames = range(steps[0] // WINDOW, steps[-1] // WINDOW + 1), reel.frames(steps)
    packed = {}
    for window in windows:
        packed[window] = _packed(as_json(islice(frames, WINDOW)))
        progress(len(packed) / len(windows))
    data = {
        "plotly": _packed(PLOTLY.read_text(encoding="utf-8")),
        "outline": _packed(json.dumps(reel.outline() | {"first": steps[0], "last": steps[-1]})),
        "view": _packed(json.dumps({"step": step, "text": text})),
        "frames": packed,
        "texts": {w: _packed(texts_json(reel, w, text)) for w in windows},
    }
    styles = tokens_css() + player_css() + web_file("standalone.css")
    code = f"{script.joined('hosts/file.js')}\nawait playFile({json.dumps(data)});"
    return document(title, styles, h("script", Markup(code), type="module"))
