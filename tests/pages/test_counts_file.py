"""A counts file as the corpus: on every page, saved and shared, and cut down to fit."""

import io
import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import replace

import pyarrow
import pytest
from pyarrow import parquet

from bpe_core import InputError, Pipeline
from bpe_core.algorithms.run import Training
from bpe_core.algorithms.training import ALGORITHMS, train
from bpe_core.display.links import pack, settings_params
from bpe_core.text.conventions import CONVENTIONS, Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.counts_record import KEY, about, to_parquet
from bpe_ui import HOME, samples
from bpe_ui.cli import main, options
from bpe_ui.server import limits
from bpe_ui.server.commonest import commonest, fitting
from bpe_ui.server.limits import COUNTS_FILE, LIMITS, RAISED
from bpe_ui.state import links, params, restoring
from bpe_ui.state.contents import Session
from bpe_ui.widgets import corpus_upload
from tests.conftest import GPT2, SMOL
from tests.pages.test_own_files import FILES
from tests.visiting import Visit, plain

TEXT = samples.load("story").text[:3_000]
ODD = Convention(Pipeline(split="gpt4", digits=True, specials=("<a b>",)), "greatest", 2)


def counted(convention, text=TEXT):
    return replace(Corpus(text).counted(convention.pipeline), convention=convention)


def visit(page, counts, **more):
    return Visit(page, data=pack(counts), **settings_params(counts.convention) | more)


def rerun(page):
    assert not page.app.run().exception, page.app.exception[0].stack_trace
    return plain("".join(each.proto.body for each in page.app.get("html")))


def upload(page, data, name):
    key = f"{page.app.session_state['page']}-upload_file-popover"
    page.app.session_state[key] = True
    rerun(page)
    page.app.file_uploader[0].set_value([(name, data, "application/octet-stream")])
    page.app.session_state[key] = True
    return rerun(page)


def click(page, label):
    next(button for button in page.app.button if button.label == label).click()
    return rerun(page)


@pytest.mark.parametrize("name", sorted(path.stem for path in (HOME / "pages").glob("*.py")))
@pytest.mark.parametrize("convention", [ODD, CONVENTIONS["sentencepiece"]], ids=["odd", "marked"])
def test_every_page_takes_counts(name, convention):
    path = "" if name == params.HOME_PAGE else name
    page = visit(path, counted(convention), **({"model": "upload"} if name == "models" else {}))
    if name == "models":
        page.app.session_state["visit"].files["model"] = FILES["foreign"]
    else:
        assert page.problems == []
    tabs = [each.options for each in params.ALL if each.name == "tab" and path in each.pages]
    # The other experiments need running text, and take a long sample in its place.
    for tab in ["audit"] if name == "experiments" else tabs[0] if tabs else []:
        page.app.session_state["visit"].pages.setdefault(path, {})["tab"] = tab
        assert "were counted with" not in rerun(page), tab


@pytest.mark.parametrize("path", ["wordpiece", "unigram", "compare"])
def test_counts_with_an_end_marker_suit_the_algorithms_that_have_none(path):
    assert visit(path, counted(CONVENTIONS["sennrich"])).problems == []


def test_an_upload_brings_its_settings_and_can_be_undone():
    page = Visit("", corpus="hug", ties="smallest")
    assert "cleared 1 setting" in upload(page, to_parquet(counted(ODD)), "c.parquet")
    state = page.app.session_state["visit"]
    assert state.shared == {"corpus": "custom"} | settings_params(ODD)
    click(page, "Undo")
    assert state.shared == {"corpus": "hug", "ties": "smallest"}


def test_another_split_is_refused_with_a_way_back():
    page = visit("", counted(ODD), split="bert")
    assert "split='gpt4', and this needs split='bert'" in page.problems[0]
    assert "were counted with" not in click(page, "Use the counts file's settings")


def test_counts_stay_counts_wherever_they_are_kept():
    counts = replace(counted(ODD), notes=("A part.",))
    setup = links.setup_file("", {}, counts)
    assert pack(counts).startswith("2.") and json.loads(setup)["bpe_lab_setup"] == 2
    first, later = Session(custom=counts), Session()
    copy = json.loads(json.dumps(restoring.copy_of(first))) | {"edits": {}}
    restoring.restore(later, copy, {counts.digest: restoring.kept_content(first, counts.digest)})
    linked = links.read_link({"data": pack(counts)})[1]
    for back in linked, links.read_setup(setup.encode(), "s")[2], later.custom:
        assert list(back.items()) == list(counts.items())
        assert (back.convention, back.size, back.notes) == (ODD, counts.size, counts.notes)


def test_the_commonest_keep_their_order_and_say_their_share():
    counts = counted(CONVENTIONS["plain"], "rare bb a a bb odd a")
    part = commonest(to_parquet(counts), "c", replace(LIMITS, symbols=5), COUNTS_FILE)
    assert list(part.items()) == [("bb", 2), ("a", 3)]
    assert "2 of its 4 different words. They cover 50% of the text" in part.notes[0]
    assert part.size == counts.with_counts(part.parts).size


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("name", ["gpt2", "sentencepiece"])
def test_each_algorithm_takes_as_many_words_as_it_can_train_on(algorithm, name):
    counts, bounds = counted(CONVENTIONS[name]), ALGORITHMS[algorithm].bounded_by
    assert fitting(counts, LIMITS, bounds) is None
    for bound in bounds:
        limits = replace(LIMITS, **{bound: 600})
        part = fitting(counts, limits, bounds)
        assert 20 < len(part) < len(counts) and part.left_out
        assert train(Training(algorithm, part, part.convention, limits=limits)).words == part.parts


@pytest.mark.parametrize(
    "rows", [(["a", None], [2, 1]), (["a", "b"], [2, None]), (["a", "b"], [2, -1]), ([], [])]
)
def test_damage_among_the_rare_words_is_found(rows):
    record = {KEY: json.dumps(about(counted(ODD)))}
    table = pyarrow.table(dict(zip(["word", "count"], rows, strict=True)), metadata=record)
    parquet.write_table(table, file := io.BytesIO())
    with pytest.raises(InputError, match="damaged"):
        commonest(file.getvalue(), "c", replace(LIMITS, symbols=2), COUNTS_FILE)


def test_counts_are_saved_with_no_dictionary_which_each_batch_would_copy():
    metadata = parquet.read_metadata(io.BytesIO(to_parquet(counted(ODD))))
    assert not metadata.row_group(0).column(0).has_dictionary_page


def test_too_many_words_get_an_offer(monkeypatch):
    monkeypatch.setattr(corpus_upload, "for_training", lambda: replace(LIMITS, symbols=300))
    page = Visit("", corpus="hug")
    assert "These are the commonest" in upload(page, to_parquet(counted(ODD)), "c.parquet")
    assert page.app.session_state["visit"].custom is None
    assert "Only a part of the corpus" in click(page, "Use the commonest words")
    part = page.app.session_state["visit"].custom
    assert 280 < part.stored + len(part) <= 300
    checked = visit("check", part).text
    assert "There is no verdict here" in checked and "First difference" not in checked


def test_bpe_takes_every_word_where_the_others_cannot(monkeypatch):
    little = replace(LIMITS, costly_symbols=500, edges=2_000)
    monkeypatch.setattr(limits, "for_training", lambda: little)
    counts = counted(CONVENTIONS["gpt2"], TEXT + " once more")
    whole = visit("", counts)
    assert "Only a part" not in whole.text
    assert whole.app.session_state["timeline step"][2].run.words == counts.parts
    for path in "wordpiece", "unigram", "compare", "vocabulary":
        page = visit(path, counts)
        assert page.problems == [] and "Only a part of the corpus" in page.text
    click(page := visit("compare", counts), "Download CSV")
    assert [n for n, _ in page.app.session_state["visit"].ready.values()] == [
        "partial-comparison.csv"
    ]


def test_the_room_for_bpe_follows_the_hosts_memory(monkeypatch):
    monkeypatch.delenv(limits.SETTING, raising=False)
    assert limits.for_training().symbols > 7_706_800  # those of Linux's 1.2 GB of source
    monkeypatch.setenv(limits.SETTING, "1000")
    assert limits.for_training().symbols == 1_200_000


@pytest.mark.parametrize("model", [GPT2, SMOL])
def test_extend_takes_the_counts_that_its_own_line_makes(model):
    page = Visit("extend", model=model, merges=20)
    page.app.session_state["extend-upload_file-popover"] = True
    line = re.search("bpe-lab count.*?(?=Copy)", rerun(page))[0]
    convention = options.convention_from(main.parser().parse_args(shlex.split(line)[1:]))
    counts = counted(convention, samples.load("declaration-finnish").text + " im start endoftext")
    shown = upload(page, to_parquet(counts), "counts.parquet")
    assert "With 20 new tokens" in shown and "tokenizer trained here" not in shown
    page.app.session_state["visit"].pages["extend"]["superwords"] = "1"
    assert "SuperBPE needs the text itself" in (shown := rerun(page)) and "p{N}" not in shown


@pytest.mark.parametrize("model", [GPT2])
def test_extend_takes_counts_that_did_not_know_its_special_token(model):
    counts = counted(CONVENTIONS["gpt2"], samples.load("declaration-finnish").text[:6_000])
    assert visit("extend", counts, model=model, merges=20).problems == []


def test_a_large_text_gets_the_line_that_counts_it(monkeypatch):
    monkeypatch.setattr(corpus_upload, "LIMITS", replace(LIMITS, corpus_bytes=100))
    page = Visit("", corpus="hug", convention="cs336", digits=1)
    assert "count its words first" in upload(page, TEXT.encode(), "big.txt")
    shown = "".join(each.proto.body for each in page.app.get("html"))
    assert "bpe-lab count big.txt --convention cs336 --digits" in shown


CUSTOM = Pipeline(split="custom", pattern=r"-|'\w+", end_marker="-", specials=("-x", "$y", "z"))


@pytest.mark.parametrize("convention", [*CONVENTIONS.values(), ODD, Convention(CUSTOM)])
def test_the_line_gives_the_command_the_same_settings(convention):
    line = corpus_upload.count_command(["it's $(a b).txt", "-n.txt"], convention)
    flags = main.parser().parse_args(shlex.split(line)[1:])
    assert flags.corpus == ["it's $(a b).txt", "./-n.txt"]
    assert options.convention_from(flags) == convention


def test_the_flag_raises_the_limits_of_widgets_uploads_and_workers():
    code = """
import subprocess, sys
from bpe_ui.cli import main
from bpe_ui.server import streamlit_compat

def run_server(script, options):
    from bpe_ui.server import cached
    from bpe_ui.state import params
    rows = cached.limits.for_training().rows
    print(options["server.maxUploadSize"], params.MERGES.high, rows, flush=True)
    child = "from bpe_ui.server.limits import LIMITS; print(LIMITS.rows)"
    subprocess.run([sys.executable, "-c", child])

streamlit_compat.run_server = run_server
main.serve(main.parser().parse_args(["--raise-limits", "--port", "0"]))
"""
    env = os.environ | {RAISED: ""}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=HOME, env=env, text=True)
    assert said.split()[-4:] == ["500", "300000", "5000000", "5000000"]


def test_japanese_is_measured_by_the_character():
    text = "吾輩は猫である。名前はまだ無い。どこで生れたか見当がつかぬ。\n" * 5
    page = Visit("vocabulary", data=pack(Corpus(text)), tab="numbers", measure="length")
    assert "Tokens per character" in page.html and "Tokens per word" not in page.html
    columns = page.app.dataframe[0].value
    first = columns["Tokens per character, training"][0]
    assert first == pytest.approx(len(text.replace("\n", "")) / len(text), abs=1e-4)
