"""How long work says how far it is."""

from collections.abc import Callable

Progress = Callable[[float], None]  # is told the share of the work that is done


def silent(share: float) -> None:
    """The progress report that goes nowhere."""
