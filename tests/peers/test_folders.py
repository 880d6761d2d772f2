"""AutoTokenizer on an extended folder equals AutoTokenizer on its base, but for the new tokens."""

import csv
import json
import sysconfig
from functools import cache
from pathlib import Path

import pytest

from benchmarks.peers import PEERS
from bpe_core import load_tokenizer, train_bpe
from bpe_core.tokenizer_files import model_classes
from bpe_ui import samples
from bpe_ui.server import hub
from tests.conftest import DATA, GPT2, SMOL, TEXTS
from tests.peers import lowest
from tests.ui.cli.conftest import lab  # noqa: F401 (a fixture)

AMHARIC = (DATA / "amharic.txt").read_text("utf-8")
CORPUS = AMHARIC + samples.load("german").text[:3_000]
PROBES = [
    *TEXTS.values(),
    *("Hello world", " a  1\n12345", "<s>a</s> <mask> b<|endoftext|>c", "a<|im_end|> b <pad>"),
    "<|im_start|>x <|eot_id|> [SEP] <|padding|> <PAD>y",
]
MISTRAL = PEERS / "mistral_common/data/tokenizer.model.v1"
TEMPLATE = "{{ bos_token }}{% for m in messages %}[INST] {{ m.content }}{{ eos_token }}{% endfor %}"
CHAT = [{"role": "user", "content": "Hello  1"}]
DESCRIBE = """
from transformers import AutoTokenizer

def described(folder):
    it = AutoTokenizer.from_pretrained(folder)
    same = {
        "roles": {r: [n, it.convert_tokens_to_ids(n)] for r, n in it.special_tokens_map.items()},
        "specials": sorted(it.all_special_tokens),
        "added": {id: repr(token) for id, token in it.added_tokens_decoder.items()},
        "settings": [it.padding_side, it.truncation_side, it.model_max_length, it.chat_template],
        "around": [it("")["input_ids"], it.model_input_names],
    }
    ids = [it(text, add_special_tokens=False)["input_ids"] for text in texts]
    sent = it.chat_template and it.apply_chat_template(chat, add_generation_prompt=True)
    return same, it.convert_ids_to_tokens(range(len(it))), ids, sent and sent["input_ids"]

result = [*map(described, folders)]
"""


def described(*folders):
    paths = str(PEERS), sysconfig.get_path("purelib")  # for Mistral's own library
    folders = [str(Path(each).resolve()) for each in folders]
    return lowest.run(DESCRIBE, folders=folders, texts=[*PROBES, CORPUS], chat=CHAT, paths=paths)


def from_hub(name):
    return lambda: {"tokenizer.json": hub.fetch(name)} | hub.companions(name)


def bare(files):
    return lambda: {"tokenizer.json": files()["tokenizer.json"]}


def converted(path):
    return cache(lambda: {"tokenizer.json": load_tokenizer((PEERS / path).read_bytes()).to_json()})


def beside(files, more=None, **settings):
    return lambda: files() | {"tokenizer_config.json": settings} | (more or {})


def listed(first, *names):
    flags = {"special": True, "normalized": False}
    return {str(id): {"content": name} | flags for id, name in enumerate(names, first)}


@cache
def small():
    run = train_bpe(samples.load("story"), 300, convention="gpt2", specials=["<|endoftext|>"])
    return {"tokenizer.json": run.tokenizer().to_json()}


@cache
def llama_2_shaped():
    """Mistral's pieces, with a normaliser that puts a ▁ after each special token."""
    document = json.loads(load_tokenizer(MISTRAL.read_bytes()).text)
    return {"tokenizer.json": document | {"pre_tokenizer": None}}


def mistral():
    return {"tokenizer.model": MISTRAL.read_bytes()}


def tekken():
    return {"tekken.json": (PEERS / "mistral_common/data/tekken_240911.json").read_bytes()}


LLAMA_3, QWEN = (
    converted("llama_models/llama3/tokenizer.model"),
    converted("dashscope/resources/qwen.tiktoken"),
)
HUB = (
    GPT2,
    SMOL,
    "FacebookAI/roberta-base",
    "facebook/bart-large-cnn",
    "answerdotai/ModernBERT-base",
)
TUNED = {"tokenizer_class": "LlamaTokenizer", "chat_template": TEMPLATE, "eos_token": "<|im_end|>"}
IM = listed(0, "<unk>", "<s>", "</s>") | listed(32_000, "<|im_end|>", "<|im_start|>")
NAMED = {"chat_template.jinja": TEMPLATE, "additional_chat_templates/rag.jinja": "{{ 1 }}"}
BASES = {
    **{name: from_hub(name) for name in HUB},
    **{f"{name}, bare": bare(from_hub(name)) for name in HUB if "bart" not in name},
    "Llama 3, bare": LLAMA_3,
    "Llama 3": beside(LLAMA_3, tokenizer_class="LlamaTokenizerFast", eos_token="<|eot_id|>"),
    "Qwen, bare": QWEN,
    "Qwen": beside(QWEN, {"config.json": {"model_type": "qwen2"}} | NAMED, eos_token="<|im_end|>"),
    "Mistral's .model, bare": mistral,
    "Mistral's .model": beside(mistral, **TUNED, added_tokens_decoder=IM),
    "Mistral's .model, with older files": beside(
        mistral, {"added_tokens.json": {"<|im_start|>": 32_001, "<|im_end|>": 32_000}}, **TUNED
    ),
    "Mistral's tekken, bare": tekken,
    "Mistral's tekken": beside(tekken, padding_side="left"),
    "Llama 2": beside(llama_2_shaped, **TUNED, added_tokens_decoder=IM),
    "Llama 2, legacy": beside(llama_2_shaped, **TUNED, legacy=True),
    "Llama 2, with no prefix": beside(llama_2_shaped, **TUNED, add_prefix_space=False),
    "a type that overrules": beside(
        llama_2_shaped, {"config.json": {"model_type": "phi3"}}, **TUNED
    ),
    "Gemma": beside(llama_2_shaped, tokenizer_class="GemmaTokenizer", chat_template=TEMPLATE),
    "add_prefix_space": beside(small, tokenizer_class="GPT2Tokenizer", add_prefix_space=True),
    "a map of roles": beside(small, {"special_tokens_map.json": {"pad_token": "<pad>"}}),
    **{
        name: beside(small, tokenizer_class=name, chat_template=TEMPLATE)
        for name in ("GPTNeoXTokenizer", "CohereTokenizer", "Qwen3_5Tokenizer")
    },
}


def save(files, folder="base"):
    for name, content in files.items():
        content = json.dumps(content) if isinstance(content, dict) else content
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(content.encode() if isinstance(content, str) else content)
    Path("new.txt").write_text(CORPUS, "utf-8")


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        *((name, "") for name in BASES),
        *((name, "--split superwords") for name in (GPT2, HUB[2], "Llama 2")),
    ],
)
def test_the_folder_loads_as_its_base_does(lab, name, flags):  # noqa: F811
    save(BASES[name]())
    result = lab(f"train new.txt --from base --merges 60 --output out {flags}")
    assert result.code == 0, result.err
    (same, old, old_ids, old_chat), (also, new, new_ids, _) = described("base", "out")
    assert (also, new[: len(old)]) == (same, old)
    assert len(new_ids[-1]) < 0.9 * len(old_ids[-1])
    kept = [(a, b) for a, b in zip(old_ids, new_ids, strict=True) if max(b, default=0) < len(old)]
    assert flags or (len(kept) > 5 and all(a == b for a, b in kept))

    # Our own figures and table are those of the folder.
    assert f"takes {len(new_ids[-1]):,} tokens" in result.out or name in (SMOL, *CLASSES_SPLITS)
    with Path("out/new_tokens.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [int(row["id"]) for row in rows] == [*range(len(old), len(new))]
    for row in rows:
        spelled = b"".join(as_bytes(old[int(id)]) for id in row["base_ids"].split())
        assert spelled == as_bytes(new[int(row["id"])])
    if old_chat and "tokenizer.json" in BASES[name]():
        files = {str(p): p.read_bytes() for p in Path("base").rglob("*.j*")}
        assert load_tokenizer(files).encode_chat(CHAT) == old_chat


CLASSES_SPLITS = "CohereTokenizer", "Qwen3_5Tokenizer", "Gemma"  # not those of their made-up files


def as_bytes(token):
    return bytes([int(token[3:5], 16)]) if token.startswith("<0x") else token.encode()


def test_a_base_with_byte_fallback_learns_a_new_script(lab):  # noqa: F811
    result = lab(["train", str(DATA / "amharic.txt"), "--from", str(MISTRAL), "--merges", "20"])
    assert "takes 80 tokens, and took 521" in result.out


@pytest.mark.parametrize(
    ("files", "flags", "said"),
    [
        (from_hub("openai/whisper-tiny"), "", "timestamp"),
        (bare(from_hub("openai/whisper-tiny")), "", "timestamp"),
        (
            beside(small, {"config.json": {"model_type": "qwen2"}}),
            "--split superwords",
            "Qwen's own",
        ),
        (QWEN, "--split superwords", "Qwen's own"),
        (BASES["add_prefix_space"], "--split superwords", "add_prefix_space"),
        (beside(small, tokenizer_class="CLIPTokenizer"), "", "cannot tell"),
        (beside(small, auto_map={"AutoTokenizer": ["a.B", None]}), "", "own code"),
        (beside(small, added_tokens_decoder=[1]), "", "damaged"),
        (small, "--vocab-size 557", "adds nothing"),
        (small, "--min-count 9999", "nothing to learn"),
    ],
)
def test_what_cannot_be_kept_is_refused(lab, files, flags, said):  # noqa: F811
    save(files())
    result = lab(f"train new.txt --from base --output out {flags}")
    assert (result.code, said in result.err, Path("out").exists()) == (2, True, False)


@pytest.mark.parametrize("split", ["gpt2", "gpt4o", "qwen"])
def test_a_tokenizer_trained_here_has_its_roles_and_its_ids(lab, split):  # noqa: F811
    line = f"train corpus.txt --convention gpt2 --split {split} --merges 200 --output out/"
    assert lab(f"{line} --specials <|endoftext|> <|pad|> <go> <x> --roles bos=<go>").code == 0
    [(same, _, ids, _)] = described("out")
    assert same["roles"] == {
        "bos_token": ["<go>", 458],
        "eos_token": ["<|endoftext|>", 456],
        "pad_token": ["<|pad|>", 457],
    }
    assert "<x>" in same["specials"]
    ours = load_tokenizer(Path("out/tokenizer.json").read_bytes())
    assert ids == [*map(ours.encode, [*PROBES, CORPUS])]
    assert "gives no role" in lab(f"{line} --roles eos=<none>").err


def test_the_table_of_model_types_is_that_of_transformers():
    table = lowest.run("from scripts.model_types import table; result = table()")
    assert table == json.loads(
        Path(model_classes.__file__).with_name("model_types.json").read_text()
    )
