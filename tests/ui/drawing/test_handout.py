import csv
import html
import re
from itertools import compress

from markdown_it import MarkdownIt

from bpe_core import train_bpe, train_unigram, train_wordpiece
from bpe_ui.drawing import handouts, run_tables
from bpe_ui.drawing.table_documents import to_latex, to_markdown
from bpe_ui.drawing.table_files import to_csv
from tests.conftest import TEXTS

PAPER = {"low": 5, "lower": 2, "newest": 6, "widest": 3}
SIGNS = {"a_b#c": 4, "50%\\{x}": 3, "$&^~|`*": 2, "<b>[1]--é我": 2}


def test_the_papers_steps():
    table = handouts.merge_handout(train_bpe(PAPER, 4, convention="sennrich"))
    assert table["Step"] == [0, 1, 2, 3, 4]
    assert table["Pair"] == ["", "e + s", "es + t", "est + </w>", "l + o"]
    assert table["Count"] == ["", 9, 9, 9, 7]
    assert table["Ties with"] == ["", "s + t, t + </w>", "t + </w>", "", "o + w"]
    assert table["Words after it"][0].startswith("l o w </w> ×5; ")
    assert table["Words after it"][4] == (
        "lo w </w> ×5; lo w e r </w> ×2; n e w est</w> ×6; w i d est</w> ×3"
    )


def test_a_large_corpus_has_no_words_and_counts_its_ties(prose):
    table = handouts.merge_handout(train_bpe(prose, 600, convention="gpt2"))
    assert list(table) == ["Step", "Pair", "Count", "Ties with"]
    assert table["Step"] == list(range(1, 601))
    assert any(re.search(r", and \d+ more$", ties) for ties in table["Ties with"])


def test_the_other_algorithms_and_an_empty_run():
    hug = {"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}
    table = handouts.merge_handout(train_wordpiece(hug, 9))
    assert (table["Pair"][1], table["Score"][1]) == ("##g + ##s", 0.05)
    run = train_unigram(hug, 10)
    table = handouts.round_handout(run)
    gone = {*run.tokenizer(0).tokens} - {*run.tokenizer(1).tokens}
    assert [table["Removed"][1]] == [token.content.decode().replace(" ", "▁") for token in gone]
    assert table["Vocabulary"][-1] == 10
    assert handouts.merge_handout(train_bpe("a")) == {"Step": [0], "Words after it": ["a ×1"]}


def test_the_pruned_pieces_are_those_that_the_next_round_lacks():
    run = train_unigram(PAPER, 13)
    assert run.last_step > 1
    for step in range(run.last_step + 1):
        table = run_tables.piece_columns(run, step)
        pruned = set(compress(table["Piece"], table["Pruned"]))
        following = run_tables.piece_columns(run, min(step + 1, run.last_step))["Piece"]
        assert pruned == set(table["Piece"]) - set(following)
        assert bool(pruned) == (step < run.last_step)


def test_every_cell_survives_markdown_and_csv():
    for corpus in SIGNS, "\n".join(TEXTS.values()) * 2:
        table = handouts.merge_handout(train_bpe(corpus, 300, convention="sennrich"))
        rows = [[*map(str, row)] for row in zip(*table.values(), strict=True)]
        page = MarkdownIt("js-default", {"html": True}).render(to_markdown(table))
        cells = re.findall(r"<td[^>]*>(.*?)</td>", page)
        assert not any("<" in cell for cell in cells)
        assert [*map(html.unescape, cells)] == [cell for row in rows for cell in row]
        assert len([*csv.reader(to_csv(table).decode().splitlines())]) == len(rows) + 1


def test_latex_has_no_command_of_the_users():
    latex = to_latex({"Pair": ["\\input{x} + _#%</w>", "[a] + é"]}, "BPE on a_b.txt")
    assert r"\section*{BPE on a\_b.txt}" in latex
    assert r"\textbackslash{}input\{x\} + \_\#\%\textless{}/w\textgreater{} \\" in latex
    assert r"{[}a{]} + \unicode{00E9}{é} \\" in latex
