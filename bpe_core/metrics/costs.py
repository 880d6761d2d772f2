"""What a vocabulary size costs a transformer, and the size that a published fit suggests."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

FITTED_ON = range(33_000_000, 3_000_000_001)  # parameters outside the vocabulary, in Tao et al.


@dataclass(frozen=True)
class Cost:
    parameters: int
    memory: int  # bytes, at 16 bits a parameter
    context_bytes: float
    layers: float  # floating-point operations per byte of text
    attention: float
    output: float
    total: float


def cost(
    size: int, bytes_per_token: float, *, width: int, layers: int, context: int, tied: bool
) -> Cost:
    parameters = size * width * (1 if tied else 2)
    per_token = 24 * layers * width**2, 4 * layers * context * width, 2 * size * width
    dense, attention, output = (operations / bytes_per_token for operations in per_token)
    total = dense + attention + output
    return Cost(
        parameters, 2 * parameters, context * bytes_per_token, dense, attention, output, total
    )


class Cheapest(NamedTuple):
    size: int
    total: float


def cheapest(sizes: Sequence[int], costs: Sequence[Cost]) -> Cheapest:
    total, size = min(zip((each.total for each in costs), sizes, strict=True))
    return Cheapest(size, total)


def layer_parameters(width: int, layers: int) -> int:
    return 12 * layers * width**2


def suggested_size(width: int, layers: int) -> int:
    """The first fit of Tao et al. 2024 (arXiv 2407.13623), to two figures.

    >>> suggested_size(768, 12)
    8400
    """
    return max(int(float(f"{1.616 * layer_parameters(width, layers) ** 0.8327 / width:.2g}")), 1)
