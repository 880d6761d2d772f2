"""How the files that BPE Lab writes begin. A folder's reader skips them, and may replace them."""

import re
from pathlib import PurePath

_STARTS = (
    r'\{\s*"version": ?"1\.0",\s*"truncation"',  # tokenizer.json
    r'\{"format":"BPE Lab',
    r"#version: 0\.[12]\s",  # merges.txt and codes.txt
    r'\{"(!|Ā)": 0, ',  # vocab.json
    r"(IQ|AA)== 0\n",  # tiktoken's ranks
    r'\{"split": "[\w-]+", "special_tokens"',
    r'\ufeff"Size","Tokens"',  # of a sweep
    r"id,token,base_ids\n",
    r'<!doctype html>.*"generator" content="BPE Lab"',
)
_SETTINGS = (
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "chat_template.jinja",
)


def is_result(name: str, start: bytes) -> bool:
    path = PurePath(name)
    is_setting = path.name in _SETTINGS or path.parent.name == "additional_chat_templates"
    return is_setting or bool(re.match("|".join(_STARTS), start.decode(errors="replace")))
