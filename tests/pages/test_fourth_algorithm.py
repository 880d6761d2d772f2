"""A new algorithm needs its own classes and a row, and no edit elsewhere."""

import subprocess
import sys
from collections import Counter

from bpe_core.algorithms.run import About, Algorithm, Run, Training
from bpe_core.algorithms.tokenizer import WordTokenizer
from bpe_core.algorithms.training import ALGORITHMS, train
from bpe_core.text.conventions import CONVENTIONS
from bpe_core.text.corpus import Corpus
from bpe_core.text.token import Token
from bpe_core.tokenizer_files.load import load_tokenizer


class WordsTokenizer(WordTokenizer):
    """A common word is one token, and any other is spelled out."""

    algorithm = "WordLevel"

    def encode_word(self, word):
        whole = self.ids.get(Token(word.encode()))
        return self.alphabet.symbols(word) if whole is None else [whole]

    def to_model(self, names):
        return {"type": "WordLevel", "vocab": names.vocab, "unk_token": names.by_id[names.unknown]}


class WordsRun(Run):
    algorithm = "WordLevel"
    last_step = property(lambda self: len(self.tokens) - self.alphabet_size)
    sizes = property(lambda self: range(self.smallest_size, self.size_at(self.last_step) + 1))

    @classmethod
    def trained(cls, training, progress):
        run = cls(training.corpus, training.convention.pipeline, training.limits)
        common = (word for word, _ in Counter(run.words).most_common() if len(word) > 1)
        run.tokens += [Token(word.encode()) for word in common]
        return run

    def size_at(self, step):
        return self.smallest_size + step

    def sized(self, vocab_size):
        return WordsTokenizer(self.pipeline, self.tokens[:vocab_size])


def try_a_fourth():
    about = About(starts_from="Words", chooses_by="", encodes_by="", spaces="", trade_off="")
    ALGORITHMS["words"] = Algorithm(
        trainer=WordsRun,
        encoder=WordsTokenizer,
        usual=CONVENTIONS["plain"],
        about=about,
    )
    tokenizer = train(Training("words", Corpus("low low a"), CONVENTIONS["plain"])).tokenizer()
    for file in tokenizer.to_json(), tokenizer.to_lab_json():
        assert load_tokenizer(file).tokenize("low owl") == ["low", "o", "w", "l"]

    from bpe_ui.server.shared import RESULTS  # the app is imported once the row is there
    from tests.visiting import Visit

    RESULTS.in_worker = lambda key, function, *arguments, progress: function(*arguments)
    for page, tab, said in (
        ("tokenize", "why", "WordLevel cuts it into"),
        ("tokenize", "vary", "WordLevel always"),
        ("compare", "scores", "WordLevel"),
        ("compare", "differences", "Many substringsWords"),
        ("vocabulary", "cost", "WordLevel's tokens"),
        ("experiments", "morphemes", "WordLevel"),
        ("experiments", "audit", "AlgorithmWordLevel"),
    ):
        visit = Visit(page, corpus="story", algorithm="words", closer="words", tab=tab)
        assert visit.problems == [] and said in visit.text, (page, tab, visit.text)


def test_a_fourth_algorithm_trains_saves_and_shows_on_the_shared_pages():
    code = f"from {__name__} import try_a_fourth; try_a_fourth()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
