"""What each setting is called on the pages."""

LABELS = {
    "normalise": {
        "none": "None",
        "lowercase": "Lowercase",
        "nfc": "Unicode NFC: join accents",
        "nfkc": "Unicode NFKC: also ² to 2",
        "strip-accents": "Strip accents",
    },
    "split": {
        "whitespace": "At whitespace",
        "spaces": "At spaces and line ends",
        "bert": "At whitespace and punctuation",
        "gpt2": "By GPT-2's regex",
        "gpt4": "By GPT-4's regex",
        "before-space": "Before each space",
        "none": "No split",
        "custom": "By a regex of your own",
    },
    "alphabet": {"characters": "Characters", "bytes": "Bytes"},
    "boundary": {
        "none": "None",
        "end": "End marker, separate",
        "glued": "End marker, glued on",
        "metaspace": "▁ before each word",
        "space": "A word keeps its leading space",
    },
    "ties": {
        "first": "The pair seen first",
        "smallest": "The first in byte order",
        "greatest": "The last in byte order",
        "greatest-spelled": "The last in spelled order",
        "smallest-ids": "The pair with the smallest ids",
        "shortest": "The shortest token",
    },
}
SCORES = {
    "ratio": "Pair count ÷ counts of its parts",
    "likelihood": "Gain in likelihood",
    "frequency": "Pair count alone",
}


TEXT_TITLE = "Text to cut"  # as against the corpus, which is trained on
