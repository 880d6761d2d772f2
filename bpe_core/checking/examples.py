"""A list of merges with a slip in it, for a page to open on."""

from bpe_core.bpe.trainer import ByFrequency
from bpe_core.checking.attempt import Attempt
from bpe_core.checking.slips import usual_slips
from bpe_core.checking.spelling import TokenPair
from bpe_core.progress import Progress, silent
from bpe_core.text.conventions import Convention
from bpe_core.text.corpus import Corpus
from bpe_core.text.token import Token

MERGES = 60


def learned(corpus: Corpus, attempt: Attempt, ties: str, merges: int) -> list[TokenPair]:
    chain = attempt.chain(attempt.split(corpus.parts))
    ranking = ByFrequency(chain, Convention(attempt.pipeline, ties))
    pairs: list[TokenPair] = []
    while len(pairs) < merges and (pair := ranking.best()):
        pairs.append((chain.tokens[pair[0]], chain.tokens[pair[1]]))
        ranking.merged(pair, *chain.merge(pair))
    return pairs


def example(corpus: Corpus, convention: Convention, cause: str, progress: Progress = silent) -> str:
    """As Python would print it. If no slip of that kind changes a merge, the list is right."""
    right, ties = Attempt(corpus.fitted(convention.pipeline)), convention.ties
    if cause == "ties":
        return _printed(corpus, right, "greatest" if ties == "first" else "first")
    answer = _printed(corpus, right, ties)
    slips = usual_slips(right.pipeline, "\n".join(corpus.parts), "</w>")
    lists = (_printed(corpus, slip.made_in(right), ties) for slip in slips if slip.cause == cause)
    return next((each for each in lists if each != answer), answer)


def _printed(corpus: Corpus, attempt: Attempt, ties: str) -> str:
    def half(token: Token) -> bytes | str:
        content = token.content + attempt.pipeline.end_marker.encode() * token.ends
        return content if attempt.pipeline.alphabet == "bytes" else content.decode()

    merges = learned(corpus, attempt, ties, MERGES)
    return "[" + ",\n ".join(repr((half(left), half(right))) for left, right in merges) + "]"
