"""Examples for the Check page: lists of merges and of ids, each with one mistake."""

from bpe_core.algorithms.bpe import ByFrequency
from bpe_core.checker.attempts import Attempt
from bpe_core.checker.encoder_mistakes import encoded_words, longest_match
from bpe_core.checker.encoders import tokenizer_of
from bpe_core.checker.mistakes import UPDATE_BUGS, chunk_mistakes, usual_mistakes
from bpe_core.checker.trial import halves
from bpe_core.student_lists.spelling import TokenPair, best_reading
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.pipeline import Pipeline
from bpe_core.text.token import Token

MERGES = 60  # in an example list


def example_merges(corpus: Corpus, attempt: Attempt, ties: str, merges: int) -> list[TokenPair]:
    chain = attempt.chain(corpus.parts if corpus.split_by else attempt.split(corpus.parts))
    ranking = ByFrequency(chain, Convention(attempt.pipeline, ties))
    pairs: list[TokenPair] = []
    while len(pairs) < merges and (pair := ranking.best()):
        pairs.append(halves(chain, pair))
        ranking.merged(pair, *chain.merge(pair))
    return pairs


def example_list(corpus: Corpus, convention: Convention, cause: str | None) -> str:
    """As Python would print it. If no mistake of that kind changes a merge, the list is right."""
    right, ties = Attempt(corpus.fitted(convention.pipeline)), convention.ties
    if cause == "ties":
        return _printed(corpus, right, "greatest" if ties == "first" else "first")
    answer = _printed(corpus, right, ties)
    text = "\n".join(corpus.parts)
    mistakes = [*usual_mistakes(right.pipeline, text, "</w>"), *UPDATE_BUGS]
    if corpus.text:  # overwritten counts come last, and change the most
        mistakes += [*chunk_mistakes(right.pipeline, text)][-1:]
    of_that_kind = (mistake for mistake in mistakes if mistake.cause == cause)
    lists = (_printed(corpus, mistake.made_in(right), ties) for mistake in of_that_kind)
    return next((each for each in lists if each != answer), answer)


def _printed(corpus: Corpus, attempt: Attempt, ties: str) -> str:
    def as_printed(token: Token) -> bytes | str:
        content = token.content + attempt.pipeline.end_marker.encode() * token.ends
        return content if attempt.pipeline.alphabet == "bytes" else content.decode()

    merges = example_merges(corpus, attempt, ties, MERGES)
    lines = (repr((as_printed(left), as_printed(right))) for left, right in merges)
    return "[" + ",\n ".join(lines) + "]"


def example_ids(merges: str | bytes, text: str, pipeline: Pipeline) -> str:
    """What an encoder prints that takes the longest match. Characters have no usual ids."""
    tokenizer = tokenizer_of(best_reading(merges, text, pipeline), text, pipeline)
    words = encoded_words(tokenizer, pipeline, text, longest_match(tokenizer))
    ids = [tokenizer.ids[token] for _, tokens in words for token in tokens]
    return repr(ids if pipeline.alphabet == "bytes" else [*map(tokenizer.spell, ids)])
