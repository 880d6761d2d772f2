"""Writes model_types.json from transformers: .lowest/bin/python scripts/model_types.py"""

import json
from pathlib import Path

FILE = Path(__file__).parents[1] / "bpe_core/tokenizer_files/model_types.json"


def table() -> dict[str, object]:
    """The types of model that each tokenizer class serves, and those that insist on their class."""
    from transformers.models.auto import tokenization_auto as auto  # type: ignore[import-not-found]

    types: dict[str, list[str]] = {}
    for model_type, name in sorted(auto.TOKENIZER_MAPPING_NAMES.items()):
        name = "TokenizersBackend" if name == "MistralCommonBackend" else name
        types.setdefault(str(name).removesuffix("Fast"), []).append(model_type)
    types.pop("None", None)
    return {
        "classes": {name: " ".join(types[name]) for name in sorted(types)},
        "insisting": " ".join(sorted(auto.MODELS_WITH_INCORRECT_HUB_TOKENIZER_CLASS)),
    }


if __name__ == "__main__":
    FILE.write_text(json.dumps(table(), indent=2) + "\n", encoding="utf-8")
