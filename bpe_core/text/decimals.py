"""Small numbers, written as a student would write them."""

from decimal import Decimal


def plain_decimal(value: float, figures: int = 3) -> str:
    """Rounded to significant figures, and never with an exponent.

    >>> plain_decimal(3.6e-05)
    '0.000036'
    """
    return f"{Decimal(f'{value:.{figures}g}'):f}"
