"""What people saved with a release opens whole: tokenizers, counts, setup files and links."""

import re
from dataclasses import asdict
from urllib.parse import parse_qsl, urlsplit

import pytest

from bpe_core import count_words, load_tokenizer, read_corpus
from bpe_ui.state import links
from tests.release import RELEASE, assert_holds, each_pin, pinned
from tests.visiting import Visit, plain


@each_pin("tokenizers", since=1)
def test_a_tokenizer_file(pin):
    tokenizer = load_tokenizer(pin["file"].encode(), "saved.json")
    assert (tokenizer.encode(pin["text"]), tokenizer.vocab_size) == (pin["ids"], pin["vocab_size"])
    assert tokenizer.decode(pin["ids"]) == pin["decoded"]


@pytest.mark.parametrize("pin", pinned("shared"), ids=["text", "counts"])
def test_a_setup_file_and_the_corpus_in_a_link(pin):
    page, params, from_file = links.read_setup(pin["setup"].encode(), "setup.json")
    assert (page, params) == (pin["page"], pin["params"])
    for corpus in from_file, links.read_link({"data": pin["data"]})[1]:
        assert [list(part) for part in corpus.parts.items()] == pin["parts"]


def whole(counts):
    return {
        "words": list(counts.items()),
        "convention": asdict(counts.convention),
        "totals": [counts.size, counts.spaced_words, dict(counts.specials)],
        "notes": counts.notes,
    }


@each_pin("counts")
def test_a_counts_file(pin):
    path = RELEASE.with_name("release-3") / pin["name"]
    assert_holds(whole(read_corpus(path.read_bytes(), path.name)), pin["counts"])
    assert (
        list(map(list, count_words(path, **pin["counted_with"]).items())) == pin["counts"]["words"]
    )


@each_pin("shared_counts")
def test_counts_in_a_setup_file_and_in_a_link(pin):
    page, params, from_file = links.read_setup(pin["setup"].encode(), "setup.json")
    assert (page, params) == (pin["page"], pin["params"])
    for counts in from_file, links.read_link({"data": pin["data"]})[1]:
        assert_holds(whole(counts), pin["counts"])


@pytest.mark.parametrize("pin", pinned("links"), ids=lambda pin: pin["link"])
def test_a_link_shows_the_same_tokens_and_figures(pin):
    """Sentences may be reworded, so only tokens, with a bar after each, and figures are pinned."""
    url = urlsplit(pin["link"])
    visit = Visit(url.path.strip("/"), **dict(parse_qsl(url.query)))
    assert visit.problems == [] and "not valid" not in visit.text
    shown = plain(re.sub(r'(<span class="chip .*?)</span>', r"\1|", visit.html + visit.playing))
    assert [part for part in pin["shows"] if part not in shown] == [], shown
