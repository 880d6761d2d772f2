"""The player and a run in one HTML file that needs no server."""

import base64
import gzip
import json
import sys
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import groupby, islice
from typing import Any

import numpy as np
import regex
from markupsafe import Markup

from bpe_core import InputError
from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.merging import MergeRun
from bpe_core.algorithms.run import Run
from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.algorithms.wordpiece import WordPieceRun
from bpe_core.display import labels
from bpe_core.display.chips import Chips
from bpe_core.display.markup import document, h
from bpe_core.limits import MAX_WORDPIECE_WORD
from bpe_core.progress import Progress, silent
from bpe_core.text.pipeline import NORMALISERS, SPLITS, Pipeline
from bpe_core.text.token import Token
from bpe_ui import frontend
from bpe_ui.drawing import captions
from bpe_ui.frontend import PLOTLY, tokens_css, web_file
from bpe_ui.player.merges import MergeTimeline
from bpe_ui.player.rounds import RoundTimeline
from bpe_ui.player.timeline import OWN_TEXT, WINDOW, RunTimeline, Timeline, as_json, texts_json

_CHARACTER_CLASS = regex.compile(r"\[(?:\\.|[^\]\\])+\]|\\p\{\w+\}|\\[sS]")
_ANY_CASE = regex.compile(r"\(\?i:([^)]*)\)")
MAX_WINDOWS = 256  # 8,192 steps


# Unicode tables for JavaScript.
#
# Python and JavaScript disagree about `\s`, about case, and about recently added characters.
# So each character class of a regex is sent as explicit ranges of code points.


def _every_character() -> str:
    """A string of all characters, in which a character's index is its code point."""
    return np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")


def _ranges(spans: Iterable[tuple[int, int]]) -> str:
    return "[" + "".join(rf"\u{{{start:x}}}-\u{{{stop - 1:x}}}" for start, stop in spans) + "]"


@cache
def _as_ranges(one_character: str) -> str:
    return _ranges(run.span() for run in regex.finditer(f"{one_character}+", _every_character()))


def portable(pattern: str) -> str:
    """Translate one of our built-in regexes for JavaScript's `u` flag. Others may not work."""

    def any_case(group: regex.Match[str]) -> str:
        return "(?:" + regex.sub(r"\w", lambda c: _as_ranges(f"(?i:{c[0]})"), group[1]) + ")"

    return _ANY_CASE.sub(
        any_case, _CHARACTER_CLASS.sub(lambda found: _as_ranges(found[0]), pattern)
    )


def literal_pattern(text: str) -> str:
    """A regex for this text and no other."""
    return "".join(rf"\u{{{ord(character):x}}}" for character in text)


@cache
def _runs(property_of: Callable[[str], str]) -> list[tuple[str, int, int]]:
    runs, start = [], 0
    for value, run in groupby(map(property_of, _every_character())):
        stop = start + len(list(run))
        runs.append((value, start, stop))
        start = stop
    return runs


def class_where(property_of: Callable[[str], str], values: Collection[str]) -> str:
    """A class of the characters for which a function of `unicodedata` gives one of the values."""
    return _ranges((start, stop) for value, start, stop in _runs(property_of) if value in values)


def assigned_class() -> str:
    """A class of the characters that Python's `unicodedata` has heard of."""
    return "[^" + class_where(unicodedata.category, ["Cn"])[1:]


def case_changes(change: Callable[[str], str]) -> dict[str, str]:
    """What a change of case makes of each character that it alters."""
    cased = regex.findall(r"\p{Cased}", _every_character())
    return {character: new for character in cased if (new := change(character)) != character}


# The data for the walkthrough's own encoder, which is written in JavaScript.


def why_text_is_fixed(run: Run) -> str:
    """Why JavaScript may not encode exactly as this run does, or "" if it will."""
    if run.pipeline.pattern:
        return "a browser may read this run's custom regex in another way"
    if run.pipeline.marks_text_once:
        return "it cannot place ▁ beside a special token"
    if not isinstance(run, BPERun | WordPieceRun | UnigramRun):
        return f"it has no encoder for {run.algorithm}"
    return ""


def encoder_data(timeline: RunTimeline) -> dict[str, Any]:
    run = timeline.run
    specials = [Token(name.encode(), kind="special") for name in run.pipeline.specials]
    tokens = [*run.tokens, *specials]
    return {
        "pipeline": _pipeline_data(run.pipeline),
        "model": _model_data(run) | {"tokens": [*map(_token_key, tokens)]},
        "look": _chip_data(Chips(tokens, run.pipeline), timeline.used_marks()),
        "longestText": OWN_TEXT,
    }


def _token_key(token: Token) -> str:
    """A sign for the token's form, and then a character for each of its bytes."""
    form = "#" if token.continues else "$" if token.ends else "="
    sign = {"text": form, "fallback": "%", "unknown": "?", "special": "!"}[token.kind]
    return sign + token.content.decode("latin-1")


def _pipeline_data(pipeline: Pipeline) -> dict[str, Any]:
    normalise, gap = pipeline.normalise, SPLITS[pipeline.split].gap
    longest_first = sorted(pipeline.specials, key=len, reverse=True)
    return {
        "special": "|".join(map(literal_pattern, longest_first)),
        "lowercase": case_changes(NORMALISERS[normalise]) if normalise == "lowercase" else None,
        "form": {"nfc": "NFC", "nfkc": "NFKC", "strip-accents": "NFD"}.get(normalise, ""),
        "assigned": assigned_class(),
        "accent": portable(r"\p{Mn}") if normalise == "strip-accents" else "",
        "gap": portable(gap) if pipeline.leads_with_space else "",
        "digit": portable(r"\p{N}") if pipeline.digits else "",
        "word": portable(pipeline.word_pattern),
        "boundary": pipeline.boundary,
        "isBytes": pipeline.alphabet == "bytes",
        "hidesGaps": pipeline.drops_whitespace and not pipeline.leads_with_space,
    }


def _model_data(run: Run) -> dict[str, Any]:
    model = {
        "algorithm": run.algorithm,
        "alphabetSize": run.alphabet_size,
        "longestWord": 0 if run.pipeline.alphabet == "bytes" else MAX_WORDPIECE_WORD,
        "longestPiece": max(len(token.content) for token in run.tokens),
        "pairs": run.pairs if isinstance(run, BPERun) else [],
    }
    if not isinstance(run, UnigramRun):
        return model | {"rounds": []}
    ids = {token: id for id, token in enumerate(run.tokens)}
    rounds = [
        {
            "ids": [ids[token] for token in each.tokens[: len(each.scores)]],
            "scores": each.scores,
            "unknownScore": each.unknown_score,
        }
        for each in (run.sized(run.size_at(step)) for step in range(run.last_step + 1))
    ]
    return model | {"rounds": rounds}


def _chip_data(chips: Chips, explained: captions.Marks) -> dict[str, Any]:
    """Python draws every chip, so JavaScript only has to arrange them."""
    return {
        "chips": [*map(chips.chip, range(len(chips.tokens)))],
        "standIns": labels.STAND_INS,
        "invisible": class_where(unicodedata.category, labels.INVISIBLE),
        "combining": class_where(unicodedata.category, ["Mn", "Mc", "Me"]),
        "leftToRight": class_where(unicodedata.bidirectional, ["L"]),
        "rightToLeft": class_where(unicodedata.bidirectional, ["R", "AL"]),
        "marks": [mark for kind, mark in captions.MARKS.items() if kind not in explained],
    }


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
