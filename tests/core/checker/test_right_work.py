"""A right list agrees, however it was saved."""

import csv
import io
import json
import pickle
from collections import OrderedDict
from itertools import chain, product

import pytest

from bpe_core import InputError, Pipeline, check_merges, load_tokenizer, read_corpus, train_bpe
from bpe_core.student_lists.merges import read_merges
from tests.conftest import DATA
from tests.core.checker.students import END, spelled

CS336 = {"convention": "cs336", "specials": [END]}
FORMS = ["base64.txt", "hex.json", "merges.pkl", "reprs.json", "vocab_and_merges.txt"]


def case(name):
    return (DATA / "merges" / name).read_bytes()


CORPUS = read_corpus(case("corpus.txt"))
RUN = train_bpe(CORPUS, 20, **CS336)
PAIRS = [(merge.left_bytes, merge.right_bytes) for merge in RUN.merges]


def as_csv(rows, **options):
    csv.writer(file := io.StringIO(), **options).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize(
    "mine",
    [
        *map(case, FORMS),
        "".join(f"{left.hex()} {right.hex()}\n" for left, right in PAIRS),
        "".join(f"{left!r}\t{right!r}\n" for left, right in PAIRS),
        as_csv([("left", "right"), *PAIRS]),
        as_csv([(a.decode("latin-1"), b.decode("latin-1")) for a, b in PAIRS]),
        as_csv([(a.decode("latin-1"), b.decode("latin-1")) for a, b in PAIRS], delimiter="\t"),
        ({0: b"a"}, PAIRS),
        *(pickle.dumps(({0: b"a"}, PAIRS), protocol) for protocol in (3, 4, 5)),
    ],
    ids=lambda mine: repr(mine)[:20],
)
def test_each_form_agrees(mine):
    assert check_merges(CORPUS, mine, merges=20, **CS336).verdict == "same"


AWKWARD = [(b"t", b"h"), (b" ", b'"'), (b"\\", b"n"), (b",", b" "), (b"th", b"\n"), (b"'", b";")]


def halves_read(text):
    halves = [half for merge in read_merges(text) for half in merge[:2]]
    return [half.encode() if isinstance(half, str) else half for half in halves]


@pytest.mark.parametrize("spell", [bytes.decode, bytes.hex, repr])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_whatever_csv_writer_wrote_is_read_back(spell, quoting):
    rows = [[*map(spell, pair)] for pair in AWKWARD]
    for delimiter, header in product(",;\t", [[], [["left", "right"]]]):
        text = as_csv(header + rows, delimiter=delimiter, quoting=quoting)
        assert halves_read(text) == [*chain(*AWKWARD)], text


@pytest.mark.parametrize("spell", [repr, lambda token: json.dumps(token.decode())])
@pytest.mark.parametrize("pairs", [AWKWARD, [(b"t", b"h"), (b"th", b"\n")]])
def test_printed_tokens_with_a_comma_between_are_not_taken_for_csv(spell, pairs):
    text = "".join(f"{spell(left)},{spell(right)}\n" for left, right in pairs)
    assert halves_read(text) == [*chain(*pairs)]


@pytest.mark.parametrize("name", FORMS)
def test_each_form_opens_as_a_tokenizer(name):
    text = CORPUS.text.replace(END, "")
    tokenizer = load_tokenizer(case(name), name)
    assert tokenizer.tokenize(text) == RUN.tokenizer().tokenize(text)
    assert tokenizer.encode("a") == [97]


def test_keeping_crs_and_dropping_them_are_both_right():
    corpus = read_corpus(case("windows_corpus.txt"))
    dropped = train_bpe(corpus, 20, **CS336).merges
    for given in corpus, case("windows_corpus.txt").decode():
        for mine, did in (case("windows_merges.txt"), "keeps the CRs"), (dropped, "drops the CRs"):
            check = check_merges(given, mine, merges=20, **CS336)
            assert (check.verdict, f"Your code {did}." in str(check)) == ("same", True)
    assert "CR" not in str(check_merges(CORPUS, PAIRS, **CS336))


@pytest.mark.parametrize("text", ["été ête été fête", "größe grüße süße süß"])
def test_a_list_that_windows_redirected(text):
    lines = "".join(f"{m.left} {m.right}\r\n" for m in train_bpe(text, convention="plain").merges)
    check = check_merges(text, lines.encode("cp1252"))
    assert (check.verdict, "read as Windows-1252" in str(check)) == ("same", True)


def test_a_list_in_another_old_encoding():
    text = "привет мир, привет всем людям мира " * 3
    lines = "".join(f"{m.left} {m.right}\n" for m in train_bpe(text, convention="plain").merges)
    assert check_merges(text, lines.encode("cp1251")).verdict == "same"


def test_tokens_that_are_not_in_the_corpus_cannot_be_read():
    with pytest.raises(InputError, match="cannot be read"):
        check_merges(CORPUS, "x1 y2\nq q\nzz w")


def test_end_markers_prompt_their_convention_even_beside_a_mistake():
    mine = "t </w>\nl o\nw e\ne r\nw </w>\nl o"
    said = str(check_merges({"low": 5, "lower": 2, "newest": 6}, mine, convention="cs336"))
    assert "Choose sennrich" in said


def test_a_vocabulary_with_the_words_model_and_merges():
    vocab = {spelled(b" the"): 262, "model": 19849, "merges": 7}
    with pytest.raises(InputError, match="Give the merges, and not the vocabulary"):
        read_merges(json.dumps(vocab))


class Trap:
    def __reduce__(self):
        return pytest.fail, ("The pickle ran code.",)


def doubling(kind):
    value = kind()
    for _ in range(100):
        value = kind((value, value))
    return value


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (pickle.dumps([Trap()]), "more than plain data"),
        (pickle.dumps(OrderedDict()), "more than plain data"),
        (pickle.dumps(doubling(list)), "more than plain data"),
        (pickle.dumps(doubling(tuple)), "more than plain data"),
        (pickle.dumps([(b"a" * 100_000, b"b")] * 10_000), "unpacks to too much"),
        (b"\x80\x04B\xff\xff\xff\xff.", "damaged or cut short"),  # claims 4 GB of bytes
        (b"\x80\x04]r\xff\xff\xff\xff.", "holds no merges"),  # claims 4 billion memo slots
        (pickle.dumps(PAIRS)[:-9], "damaged or cut short"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_pickle_runs_nothing_and_claims_no_memory(data, said):
    with pytest.raises(InputError, match=said):
        read_merges(data)


def test_a_corpus_that_starts_in_another_script():
    text = "ab " * 70_000 + "привет мир как дела " * 80_000
    merges = train_bpe(text, 12, convention="cs336").merges
    assert check_merges(text, merges, convention="cs336").agrees


def test_tokens_that_only_the_normalised_text_holds():
    pipeline = Pipeline(normalise="strip-accents")
    assert check_merges("éè éè êé", [("e", "e")], pipeline=pipeline).agrees
