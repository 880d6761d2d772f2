import math

from bpe_core.algorithms.unigram_encoding import UnigramTokenizer
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token
from bpe_ui.drawing.workings import n_best_table
from bpe_ui.player.round_narration import probability


def test_a_product_has_no_e_notation():
    tokenizer = UnigramTokenizer(Pipeline(), [Token(b"a")], [math.log(0.006)])
    assert "<td>0.000036</td>" in str(n_best_table(tokenizer, "aa", 1))
    assert "<td>4.67\xa0×\xa010⁻¹⁴</td>" in str(n_best_table(tokenizer, "a" * 6, 1))


def test_a_rounds_probability_has_no_e_notation():
    shown = [probability(math.log(value)) for value in (0.25, 3.6e-05, 1e-40)]
    assert shown == ["0.2500", "0.000036", "almost 0"]
