from unittest.mock import Mock

from bpe_core import InputError
from bpe_ui.lab.cases import right_answer
from bpe_ui.lessons import lab_rewards


def test_with_no_network_our_own_tokenizer_stands_in_for_gpt2(monkeypatch):
    monkeypatch.setattr(lab_rewards.models, "load", Mock(side_effect=InputError("offline")))
    for name in "draw", "finding", "aside":
        monkeypatch.setattr(lab_rewards, name, Mock())
    prize = lab_rewards.reward("gpt2", "The naïve  nation 🙂<|endoftext|>", "first")
    prize.show(right_answer(prize.calls[0], "first"))
    lab_rewards.finding.assert_called_with("Our tokenizer gives the same ids as your code.")
