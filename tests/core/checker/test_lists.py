import pickle

import pytest

from bpe_core import InputError, check_merges, train_bpe, train_unigram, train_wordpiece
from bpe_core.student_lists.merges import read_merges

ES = [("e", "s"), ("es", "t")]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("\ufeff\n  e\ts  \n\nes t\n\n", ES),
        ('#version: 0.2 - BPE Lab\'s alphabet "(1, 2) est" - version 0.2\ne s\nes t', ES),
        ("e s 9\nes t 9", ES),
        ("e + s\nes + t → est", ES),
        ("1) e s\n2) es t", ES),
        ("e,s\nes,t", ES),
        ("Left,Right\ne,s\nes,t", ES),
        ("(e, s)\n(es, t)", ES),
        ("e+s\nes+t", ES),
        ("e s es\nes t est", ES),
        ("Merge 1: e + s -> es (9 times)\nMerge 2: es + t -> est (9 times)", ES),
        ("'e' 's'\n'es' 't'", ES),
        ("merge 0: b' ' + b't' -> b' t'\nmerge 1: b'h' + b'e'", [(b" ", b"t"), (b"h", b"e")]),
        ("b'e' b's'\n b'es' b't'", [(b"e", b"s"), (b"es", b"t")]),
        ("  t\nh e\n t he\n", [(" ", "t"), ("h", "e"), (" t", "he")]),
        ("e s 9\n'e' 's' 2", [("e", "s"), ("'e'", "'s'")]),
        ("[\"e s\", \"'e' 's'\"]", [("e", "s"), ("'e'", "'s'")]),
        ("Learned merges:\nMerge 1: ('e', 's') -> 'es' (9 times)\nMerge 2: ('es', 't')", ES),
        ("OrderedDict([(('e', 's'), 'es'), (('es', 't'), 'est')])", ES),
        ("[\n    (\n        'e',\n        's',\n    ),\n    ('es', 't'),\n ...]", ES),
        ("[Merge(left='e', right='s', count=9), Merge(left='es', right='t', count=9)]", ES),
        ("{256: (101, 115), 257: (256, 116)}", [(101, 115), (256, 116)]),
        ("101 115\n256 116", [(101, 115), (256, 116)]),
        ("1 0\n10 0", [("1", "0"), ("10", "0")]),
        ("+ +\n++ +\n# #", [("+", "+"), ("++", "+"), ("#", "#")]),
        ("( 1\n(1 ,\n2 )\n(1, 2)", [("(", "1"), ("(1", ","), ("2", ")"), ("(1,", "2)")]),
        (
            "{('[0,', '1]'): '[0,1]', ('.', '..'): '...', (\"'\", 's'): \"'s\"}",
            [("[0,", "1]"), (".", ".."), ("'", "s")],
        ),
    ],
)
def test_as_people_type_and_print_them(text, pairs):
    assert [merge[:2] for merge in read_merges(text)] == pairs


@pytest.mark.parametrize(
    ("mine", "said"),
    [
        ("", "holds no merges"),
        ([], "holds no merges"),
        (None, "Give a list of pairs"),
        ({("e", "s")}, "lost their order"),
        ("e s\nes t\nlow\nl o", "line 3: 'low' is not two tokens"),
        ("[('e', 's'),\n ('es', 't),\n ('l', 'o')]", "line 2: the merge at"),
        ("[('e', 's'), ('es', 't'), ('l', 'o", "line 1: the merge at"),
        ("[('e', 's'),\n ('es' 't'),\n ('l', 'o')]", "line 2: the merge at ('es' 't')"),
        ("[('e', 's'),\n (es, t),\n ('l', 'o')]", "line 2: the merge at (es, t)"),
        ("best: ('e', 's')\nword: ('l', 'o', 'w')", "line 2: the merge at ('l'"),
        ("  t\n\n \n\nh e", "line 1: '  t' is not two tokens"),
        ("e s es\nl o w", "line 2: 'l o w' is not two tokens"),
        ("[(‘e’, ‘s’)]", "straight quotes"),
        ("[('e', 's'),\n ...,\n ('l', 'o')]", "line 2: some merges are left out"),
        ("[('e', 's'), (b'es', b't')]", "as merge 2"),
        ("[('es', 9)]", "as merge 1"),
        ("[('', 's')]", "as merge 1"),
        ('{"e": 0, "s": 1}', "not the vocabulary"),
        ("{0: b'e', 1: b's'}", "not the vocabulary"),
        ('{"model": {"vocab": {"e": 0}}}', "not the vocabulary"),
        ("[(101, 115), (300, 116)]", "no earlier merge made"),
        ([(id, id) for id in range(255, 300)], "no earlier merge made"),
        ("[('\ufffd', '\ufffd')]", "as bytes, without decode()"),
        ("[('\\ud800', 'a')]", "cannot be read"),
        (pickle.dumps(set(ES)), "is a pickle"),
        (b"%PDF-1.7", "a PDF"),
        ("e s\n" * 300_001, "the limit is 300,000"),
        (b"e" * 10_000_001, "the limit is 10 MB"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_list_that_cannot_be_read_says_why(mine, said):
    with pytest.raises(InputError) as error:
        check_merges("newest widest", mine)
    assert said in str(error.value)


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_long_runs_of_whitespace_are_read_in_one_pass(gap):
    gap *= 1_000_000  # hours, for a regex that goes back over it
    assert len(read_merges(f"(1, 2){gap}(3, 4){gap}")) == 2
    with pytest.raises(InputError):
        read_merges(f"(1, 2{gap}")


def test_printed_text_is_never_run(tmp_path):
    trap = tmp_path / "ran"
    with pytest.raises(InputError):
        check_merges("newest", f"[(open({str(trap)!r}, 'w').name, 's')]")
    assert not trap.exists()


def test_an_assignment_is_one_call():
    text = "low low<|end|>low lower<|end|>é é é"
    run = train_bpe(text, vocab_size=260, convention="cs336", specials=["<|end|>"])
    assert [(merge.left_bytes, merge.right_bytes) for merge in run.merges] == [
        (b"o", b"w"),
        (b"l", b"ow"),
        (b"\xc3", b"\xa9"),
    ]
    for other in (
        train_wordpiece(text, 10, specials=["<|end|>"]),
        train_unigram(text, 9, specials=["<|end|>"]),
    ):
        assert other.tokenizer().tokenize("<|end|>") == ["<|end|>"]
    with pytest.raises(InputError, match="a list of non-empty strings"):
        train_bpe(text, specials="<|end|>")
