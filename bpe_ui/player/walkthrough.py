"""The player and a run in one HTML file that needs no server."""

import base64
import gzip
import json
from itertools import islice
from typing import Any

from markupsafe import Markup

from bpe_core import InputError
from bpe_core.base.run import Run
from bpe_core.merging.run import MergeRun
from bpe_core.progress import Progress, silent
from bpe_core.unigram.trainer import UnigramRun
from bpe_ui.paths import PLOTLY, player_css, tokens_css, web_file
from bpe_ui.player import cutting
from bpe_ui.player.reel import OWN_TEXT, WINDOW, Reel, as_json, texts_json
from bpe_ui.player.reels.merges import MergeReel
from bpe_ui.player.reels.rounds import RoundReel
from bpe_ui.player.reels.run_reel import RunReel
from bpe_ui.render import script
from bpe_ui.render.markup import document, h

MAX_WINDOWS = 256  # 8,192 steps


def reel_of(run: Run, key: object) -> RunReel:
    """A file cannot train again, so its reel has no Settings and no “What if”."""
    if isinstance(run, MergeRun):
        return MergeReel(run, key, with_what_if=False)
    if isinstance(run, UnigramRun):
        return RoundReel(run, key)
    raise InputError(f"{run.algorithm} has no walkthrough. Choose another algorithm.")


def steps_kept(reel: Reel, step: int) -> range:
    """All of a run, or of a very long one the steps about this one."""
    most = MAX_WINDOWS // 4 if reel.is_heavy else MAX_WINDOWS
    first = max(0, min(step // WINDOW - most // 2, reel.last // WINDOW + 1 - most))
    return range(first * WINDOW, min((first + most) * WINDOW, reel.last + 1))


def _packed(text: str) -> str:
    """Base64 also keeps every `</script>` in the data from ending its element."""
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def build(reel: RunReel, title: str, step: int, text: str, progress: Progress = silent) -> str:
    steps, why_fixed = steps_kept(reel, step), cutting.why_fixed(reel.run)
    text = text[:OWN_TEXT] if why_fixed else text
    windows, frames = range(steps[0] // WINDOW, steps[-1] // WINDOW + 1), reel.frames(steps)
    data: dict[str, Any] = {"frames": {}, "texts": {}, "whyFixed": why_fixed}
    for done, window in enumerate(windows, 1):
        data["frames"][window] = _packed(as_json(islice(frames, WINDOW)))
        if why_fixed:
            data["texts"][window] = _packed(texts_json(reel, window, text))
        progress(done / (len(windows) + 1))  # the last share is for what follows
    data |= {
        "plotly": _packed(PLOTLY.read_text(encoding="utf-8")),
        "outline": _packed(json.dumps(reel.outline() | {"first": steps[0], "last": steps[-1]})),
        "view": _packed(json.dumps({"step": step, "text": text})),
        "footnotes": _packed(json.dumps(reel.footnotes())),
        "cutter": None if why_fixed else _packed(json.dumps(cutting.cutter(reel))),
    }
    progress(1)
    styles = tokens_css() + player_css() + web_file("standalone.css")
    code = f"{script.joined('hosts/file.js')}\nawait playFile({json.dumps(data)});"
    return document(title, styles, h("script", Markup(code), type="module"))
