"""What a downloaded walkthrough needs to cut a text by itself; web/cutting/ is the other side."""

import unicodedata
from typing import Any

from bpe_core.base.run import Run
from bpe_core.bpe.trainer import BPERun
from bpe_core.limits import MAX_WORDPIECE_WORD
from bpe_core.text import display
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.splitting import NORMALISERS, SPLITS
from bpe_core.text.token import Token
from bpe_core.unigram.trainer import UnigramRun
from bpe_core.wordpiece.trainer import WordPieceRun
from bpe_ui.player.characters import assigned, changes, exactly, having, portable
from bpe_ui.player.reel import OWN_TEXT
from bpe_ui.player.reels.run_reel import RunReel
from bpe_ui.render.chips import Chips
from bpe_ui.render.prose import marks


def why_fixed(run: Run) -> str:
    """Why JavaScript could not be sure to cut a text as this run does, or nothing if it can."""
    if run.pipeline.pattern:
        return "a browser may read this run's custom regex in another way"
    if not isinstance(run, BPERun | WordPieceRun | UnigramRun):
        return f"it has no encoder for {run.algorithm}"
    return ""


def cutter(reel: RunReel) -> dict[str, Any]:
    run = reel.run
    specials = [Token(name.encode(), kind="special") for name in run.pipeline.specials]
    tokens = [*run.tokens, *specials]
    return {
        "pipeline": _pipeline(run.pipeline),
        "model": _model(run) | {"tokens": [*map(_key, tokens)]},
        "look": _look(Chips(tokens, run.pipeline), reel.used_marks()),
        "longestText": OWN_TEXT,
    }


def _key(token: Token) -> str:
    """A sign for the token's form, and then a character for each of its bytes."""
    form = "#" if token.continues else "$" if token.ends else "="
    sign = {"text": form, "fallback": "%", "unknown": "?", "special": "!"}[token.kind]
    return sign + token.content.decode("latin-1")


def _pipeline(pipeline: Pipeline) -> dict[str, Any]:
    normalise, gap = pipeline.normalise, SPLITS[pipeline.split].gap
    longest_first = sorted(pipeline.specials, key=len, reverse=True)
    return {
        "special": "|".join(map(exactly, longest_first)),
        "lowercase": changes(NORMALISERS[normalise]) if normalise == "lowercase" else None,
        "form": {"nfc": "NFC", "nfkc": "NFKC", "strip-accents": "NFD"}.get(normalise, ""),
        "assigned": assigned(),
        "accent": portable(r"\p{Mn}") if normalise == "strip-accents" else "",
        "gap": portable(gap) if pipeline.leads_with_space else "",
        "digit": portable(r"\p{N}") if pipeline.digits else "",
        "word": portable(pipeline.word_pattern),
        "boundary": pipeline.boundary,
        "isBytes": pipeline.alphabet == "bytes",
        "hidesGaps": pipeline.drops_whitespace and not pipeline.leads_with_space,
    }


def _model(run: Run) -> dict[str, Any]:
    model = {
        "algorithm": run.algorithm,
        "alphabetSize": run.alphabet_size,
        "longestWord": MAX_WORDPIECE_WORD,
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


def _look(chips: Chips, explained: marks.Marks) -> dict[str, Any]:
    """Python draws every chip, so that only their arrangement is written twice."""
    return {
        "chips": [*map(chips.chip, range(len(chips.tokens)))],
        "standIns": display.STAND_INS,
        "invisible": having(unicodedata.category, display.INVISIBLE),
        "combining": having(unicodedata.category, ["Mn", "Mc", "Me"]),
        "leftToRight": having(unicodedata.bidirectional, ["L"]),
        "rightToLeft": having(unicodedata.bidirectional, ["R", "AL"]),
        "marks": [mark for kind, mark in marks.MARKS.items() if kind not in explained],
    }
