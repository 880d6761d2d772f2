"""The player and a run in one HTML file that needs no server."""

import base64
import gzip
import json
from itertools import islice
from typing import Any

from markupsafe import Markup

from bpe_core import InputError
from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.run import Run
from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.display.markup import document, h
from bpe_core.progress import Progress, silent
from bpe_ui import frontend
from bpe_ui.frontend import PLOTLY, tokens_css, web_file
from bpe_ui.player.encoder_data import encoder_data, why_text_is_fixed
from bpe_ui.player.merges import MergeTimeline
from bpe_ui.player.rounds import RoundTimeline
from bpe_ui.player.timeline import OWN_TEXT, WINDOW, RunTimeline, Timeline, as_json, texts_json

MAX_WINDOWS = 256  # 8,192 steps


def timeline_of(run: Run, key: object) -> RunTimeline:
    """A file cannot train again, so its timeline has no Settings and no “What if”."""
    if isinstance(run, MergeRun):
        return MergeTimeline(run, key, with_what_if=False)
    if isinstance(run, UnigramRun):
        return RoundTimeline(run, key)
    raise InputError(f"{run.algorithm} has no walkthrough. Choose another algorithm.")


def steps_kept(timeline: Timeline, step: int) -> range:
    """All the steps, or for a very long run, those around `step`."""
    most = MAX_WINDOWS // 4 if timeline.is_heavy else MAX_WINDOWS
    first = max(0, min(step // WINDOW - most // 2, timeline.last // WINDOW + 1 - most))
    return range(first * WINDOW, min((first + most) * WINDOW, timeline.last + 1))


def _compress(text: str) -> str:
    """Base64 also keeps every `</script>` in the data from ending its element."""
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def build(
    timeline: RunTimeline, title: str, step: int, text: str, progress: Progress = silent
) -> str:
    steps, why_fixed = steps_kept(timeline, step), why_text_is_fixed(timeline.run)
    text = text[:OWN_TEXT] if why_fixed else text
    windows, frames = range(steps[0] // WINDOW, steps[-1] // WINDOW + 1), timeline.frames(steps)
    data: dict[str, Any] = {"frames": {}, "texts": {}, "whyFixed": why_fixed}
    for done, window in enumerate(windows, 1):
        data["frames"][window] = _compress(as_json(islice(frames, WINDOW)))
        if why_fixed:
            data["texts"][window] = _compress(texts_json(timeline, window, text))
        progress(done / (len(windows) + 1))  # the last share is for what follows
    data |= {
        "plotly": _compress(PLOTLY.read_text(encoding="utf-8")),
        "outline": _compress(
            json.dumps(timeline.outline() | {"first": steps[0], "last": steps[-1]})
        ),
        "view": _compress(json.dumps({"step": step, "text": text})),
        "footnotes": _compress(json.dumps(timeline.footnotes())),
        "cutter": None if why_fixed else _compress(json.dumps(encoder_data(timeline))),
    }
    progress(1)
    styles = tokens_css() + web_file("player/player.css") + web_file("standalone.css")
    code = f"{frontend.bundle('player/hosts/file.js')}\nawait playFile({json.dumps(data)});"
    return document(title, styles, h("script", Markup(code), type="module"))
