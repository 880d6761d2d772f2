"""Random texts with so few letters that repeats, overlaps and ties are common."""

from hypothesis import strategies as some


def texts(letters, longest):
    word = some.text(letters, min_size=1, max_size=longest)
    counted = some.lists(some.tuples(word, some.integers(1, 4)), min_size=1, max_size=5)
    return counted.map(lambda rows: " ".join(word for word, n in rows for _ in range(n)))


CORPORA = texts("aab,é", longest=8)
SHORT_CORPORA = texts("aab,é", longest=5)
NEW_TEXTS = some.text("aaabb,éx  ", max_size=24)  # no corpus has an x
