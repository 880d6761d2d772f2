"""The data for the walkthrough's own encoder, which is written in JavaScript."""

import unicodedata
from typing import Any

from bpe_core.algorithms.bpe import BPERun
from bpe_core.algorithms.run import Run
from bpe_core.algorithms.unigram import UnigramRun
from bpe_core.algorithms.wordpiece import WordPieceRun
from bpe_core.display import labels
from bpe_core.display.chips import Chips
from bpe_core.limits import MAX_WORDPIECE_WORD
from bpe_core.text.pipeline import NORMALISERS, SPLITS, Pipeline
from bpe_core.text.token import Token
from bpe_ui.drawing import legends
from bpe_ui.player.timeline import OWN_TEXT, RunTimeline
from bpe_ui.player.unicode_tables import (
    assigned_class,
    case_changes,
    class_where,
    literal_pattern,
    portable,
)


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


def _chip_data(chips: Chips, explained: legends.Marks) -> dict[str, Any]:
    """Python draws every chip, so JavaScript only has to arrange them."""
    return {
        "chips": [*map(chips.chip, range(len(chips.tokens)))],
        "standIns": labels.STAND_INS,
        "invisible": class_where(unicodedata.category, labels.INVISIBLE),
        "combining": class_where(unicodedata.category, ["Mn", "Mc", "Me"]),
        "leftToRight": class_where(unicodedata.bidirectional, ["L"]),
        "rightToLeft": class_where(unicodedata.bidirectional, ["R", "AL"]),
        "marks": [mark for kind, mark in legends.MARKS.items() if kind not in explained],
    }
