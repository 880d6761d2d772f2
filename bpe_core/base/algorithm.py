"""What a row of the table of algorithms holds. The table is in training.py."""

from collections.abc import Callable
from dataclasses import dataclass

from bpe_core.base.run import Run
from bpe_core.base.tokenizer import WordTokenizer
from bpe_core.formats.saved import Saved
from bpe_core.text.conventions import Convention


@dataclass(frozen=True, kw_only=True)
class About:
    """An algorithm in words, for the pages that show several."""

    starts_from: str
    chooses_by: str
    encodes_by: str
    spaces: str
    trade_off: str
    usual_split: str = ""  # whose pipeline it usually has, unless that is a named convention
    scoring: str = ""  # how it ranks, unless that is a merge score and a tie rule


@dataclass(frozen=True, kw_only=True)
class Algorithm:
    trainer: type[Run]
    encoder: Callable[..., WordTokenizer]
    saved: type[Saved]
    usual: Convention
    about: About
    options: tuple[str, ...] = ()  # the settings of its own that a visit carries from page to page
    ignores: tuple[str, ...] = ()  # the shared settings that mean nothing to it
    for_end_marker: str = ""  # the boundary that it has in place of one
    is_quick: bool = False  # it trains about ten times as fast as the others

    @property
    def title(self) -> str:
        return self.trainer.algorithm

    def restore(self, saved: Saved) -> WordTokenizer:
        return self.encoder(**vars(saved))
