"""One small table as JSON, YAML and CSV, and what each costs in tokens."""

import json

from markupsafe import Markup

from bpe_core.algorithms.tokenizer import Tokenizer
from bpe_core.display.chips import Chips
from bpe_core.display.markup import h, joined, plural
from bpe_core.metrics.measures import lost_ignoring_case
from bpe_core.metrics.verdicts import Contest, Contestant
from bpe_ui.drawing import verdicts

RECORDS = [
    {"fruit": "apple", "colour": "green", "stock": 120},
    {"fruit": "cherry", "colour": "red", "stock": 45},
    {"fruit": "lemon", "colour": "yellow", "stock": 8},
]
TEXTS = {
    "JSON": json.dumps(RECORDS, indent=2),
    "YAML": "\n".join(
        "- " + "\n  ".join(f"{key}: {value}" for key, value in record.items()) for record in RECORDS
    ),
    "CSV": "\n".join(",".join(map(str, row)) for row in [RECORDS[0], *map(dict.values, RECORDS)]),
}


def picture(title: str, tokenizer: Tokenizer) -> Markup:
    chips, entries, cards = Chips.of(tokenizer), [], []
    for name, text in TEXTS.items():
        ids = tokenizer.encode(text)
        entries.append(Contestant(name, len(ids), lost_ignoring_case(tokenizer, text, ids)))
        heading = h("b", name), " ", verdicts.marked(plural(len(ids), "token"), entries[-1])
        cards.append(h("div.card", h("p", heading), chips.text(ids)))
    contest = Contest(entries, more_is_better=False)
    one_line = len(tokenizer.encode(json.dumps(RECORDS, separators=(",", ":"))))
    return joined(
        h(
            "p.finding",
            f"The same {len(RECORDS)} records, under {title}. ",
            verdicts.verdict(contest, "the fewest tokens"),
            verdicts.assumed_splits([(title, tokenizer)]),
        ),
        h("div.cards.formats", cards, data_picture="The same data in three formats"),
        h(
            "p.aside",
            "JSON and YAML write each name again in every record, and CSV writes it once. ",
            f"With no spaces or line breaks, the JSON takes {one_line:,} tokens."
            if "\n" in tokenizer.decode(tokenizer.encode(TEXTS["CSV"]))
            else f"{title} drops the line breaks, so a model cannot see where a row of CSV ends.",
            f" {verdicts.LOST_KEY}" * bool(contest.left_out),
        ),
    )


def as_written() -> Markup:
    cards = (h("div.card", h("p", h("b", name)), h("pre", text)) for name, text in TEXTS.items())
    return h("div.cards.formats", cards)
