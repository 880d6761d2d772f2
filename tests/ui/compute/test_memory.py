import pytest

from bpe_ui.compute import memory


@pytest.mark.parametrize(
    ("asked", "results", "tokenizers"),
    [("1000", 100, 250), (" 2500 ", 115, 750), ("", 130, 1_250), ("64000", 130, 1_250)],
)
def test_one_setting_scales_the_caches(monkeypatch, asked, results, tokenizers):
    monkeypatch.setenv(memory.SETTING, asked)
    assert (memory.sizes().results, memory.sizes().tokenizers) == (results, tokenizers)


@pytest.mark.parametrize("asked", ["1GB", "512", "-1"])
def test_a_bad_setting_names_its_cure(monkeypatch, asked):
    monkeypatch.setenv(memory.SETTING, asked)
    with pytest.raises(SystemExit, match="in megabytes, from 1000 up"):
        memory.sizes()
