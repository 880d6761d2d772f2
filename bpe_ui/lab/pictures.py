"""A call and its result, in chips."""

import re
from typing import Any

from markupsafe import Markup

from bpe_core.display.chips import Chips, visible
from bpe_core.display.markup import Child, h, joined, table, with_code
from bpe_core.text.token import Token
from bpe_ui.lab.cases import Call
from bpe_ui.lab.marking import Verdict, plain
from bpe_ui.lab.steps import steps

MOST = 60  # items of one value


def chip(token: str) -> Markup:
    content = token[:200].removesuffix("</w>")
    return Chips([]).chip(Token(content.encode(), ends=content != token[:200]))


def _are_tokens(value: object) -> bool:
    return isinstance(value, tuple) and {*map(type, value)} == {str} and all(value)


def _tokens(tokens: tuple[str, ...], is_pair: bool) -> Markup:
    return (Markup(" + ") if is_pair else Markup()).join(map(chip, tokens[: 5 * MOST]))


def drawn(value: Any, kind: str) -> Markup:
    """`kind` is the name of an argument or a function. What has no usual shape is shown as code."""
    value = plain(value)
    has_pairs = kind in ("pair", "merges", "count_pairs", "train", "train_fast")
    items: list[Child]
    if isinstance(value, str) and value:
        return joined("“", visible(value[:500]), "”")
    if _are_tokens(value) and kind == "vocabulary":
        items = [numbered(token, id) for id, token in enumerate(value)]
    elif _are_tokens(value) and kind == "words":
        items = [drawn(word, "") for word in value]
    elif _are_tokens(value):
        return _tokens(value, kind == "pair")
    elif type(value) is tuple and value and all(map(_are_tokens, value)):
        items = [_tokens(each, has_pairs) for each in value]
    elif isinstance(value, dict) and value and all(map(_are_tokens, value)):
        items = [[_tokens(key, has_pairs), f" × {count!r:.30}"] for key, count in value.items()]
    elif isinstance(value, dict) and kind == "ids":
        items = [numbered(token, id) for token, id in value.items()]
    else:
        return h("code", repr(list(value) if type(value) is tuple else value)[:500])
    return joined((h("span.item", item) for item in items[:MOST]), "…" * (len(items) > MOST))


def numbered(token: str, id: int) -> Markup:
    return h("span.with-id", chip(token), h("small", str(id)))


def call_table(call: Call, results: dict[str, object]) -> Markup:
    starters = "".join(step.starter for step in steps().values())
    names = re.findall(rf"def {call.function}\((.*)\)", starters)[0].split(", ")
    rows = [[n, drawn(value, n)] for n, value in zip(names, call.arguments, strict=True)]
    rows += [[title, drawn(value, call.function)] for title, value in results.items()]
    return table([], rows, "plain.call")


def verdict_box(verdict: Verdict, *more: Child) -> Markup:
    call, example, to_try, printed = verdict.call, None, None, None
    if call:
        yours = {} if verdict.error else {"◆ yours": verdict.theirs}
        which = "an" if repr(verdict.theirs) == "None" and not verdict.error else "the smallest"
        results = call_table(call, {**yours, "★ expected": verdict.right})
        example = h("p", f"This is {which} input that shows it:"), results
    if call and len(str(call)) < 300:
        line = h("code", f"print({call})")
        to_try = h("p.aside", "To try it, add this below your code, with no indent: ", line)
    if verdict.printed:
        printed = h("p.aside", "Your code printed:"), h("pre.output", verdict.printed, tabindex=0)
    error = h("pre.output", verdict.error, tabindex=0) if verdict.error else None
    title = h("h2", "✓ " * verdict.passed, with_code(verdict.said))
    kind = "section.diagnosis.agreed" if verdict.passed else "section.diagnosis"
    return h(kind, title, example, error, to_try, more, printed, role="status")
