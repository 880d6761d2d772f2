"""The ties that the visitor has overruled."""

import regex

from bpe_core.text.token import Pair
from bpe_ui.session import params, visits

_CHOICE = regex.compile("([0-9]{1,5}):([0-9]{1,5})-([0-9]{1,5})")


def picks() -> dict[int, Pair]:
    """`picks=0:4-9` takes the tokens with ids 4 and 9 at step 0."""
    found = [_CHOICE.fullmatch(part) for part in visits.text(params.PICKS).split(",") if part]
    if not all(found):
        visits.reject(params.PICKS)
        return {}
    return {int(match[1]): (int(match[2]), int(match[3])) for match in found if match}


def pick(step: int, pair: str) -> None:
    """Take another tied pair. Choices at later steps belonged to the old future."""
    earlier = [f"{at}:{left}-{right}" for at, (left, right) in picks().items() if at < step]
    visits.keep_corpus()
    visits.put(params.PICKS, ",".join([*earlier, f"{step}:{pair}"]))
    visits.push(params.STEP, step)
