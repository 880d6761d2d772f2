import sys

import pytest

from bpe_ui.commands import cli


def test_port_0_prints_the_port_that_is_used(monkeypatch, capsys):
    started = []
    monkeypatch.setattr("streamlit.web.cli.main", started.extend)
    monkeypatch.setattr(sys, "argv", ["bpe-lab", "--port", "0"])
    cli.main()
    port = int(capsys.readouterr().out.rsplit(":", 1)[1])
    assert port > 0
    assert f"--server.port={port}" in started


def test_ctrl_c_during_a_prefetch_prints_no_traceback(monkeypatch):
    def interrupted(name):
        raise KeyboardInterrupt

    monkeypatch.setattr(cli.hub, "fetch", interrupted)
    monkeypatch.setattr(sys, "argv", ["bpe-lab", "--prefetch"])
    with pytest.raises((SystemExit, KeyboardInterrupt)) as stop:
        cli.main()
    assert stop.value.args == (130,)
