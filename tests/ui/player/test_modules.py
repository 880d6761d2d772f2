"""Rules about the player's JavaScript that neither the linter nor the type checker knows."""

import re
from collections import Counter

from bpe_ui.paths import HOME, PLAYER_WEB
from bpe_ui.render.script import joined

MODULES = {
    path.relative_to(PLAYER_WEB).as_posix(): path.read_text(encoding="utf-8")
    for path in PLAYER_WEB.rglob("*.js")
}


def modules_with(pattern):
    return {name for name, code in MODULES.items() if re.search(pattern, code)}


def test_no_folder_holds_more_than_a_dozen_modules():
    assert max(Counter(name.rpartition("/")[0] for name in MODULES).values()) <= 12


def test_classes_are_written_from_the_state_and_never_read():
    assert modules_with(r"classList|className") == {"panels/root.js"}
    assert modules_with(r"classList\.(?!toggle\()|className") == set()
    written = re.findall(r'classList\.toggle\("(\w+)", ', MODULES["panels/root.js"])
    assert {"waiting", "guessing"} <= set(written)
    assert modules_with(rf"\.({'|'.join(written)})\b(?!\.js)") == set()


def test_the_servers_addresses_are_built_in_one_place():
    scripts = [
        path
        for path in (HOME / "bpe_ui").rglob("*.js")
        if re.search(r"""["`/}]lab/""", path.read_text("utf-8"))
    ]
    assert [path.name for path in scripts] == ["server.js"]


def test_the_files_script_needs_no_server_and_stays_inside_its_element():
    script = joined("hosts/file.js")
    assert re.findall(r"fetch\(|/lab/|</script|<!--", script, re.IGNORECASE) == []
