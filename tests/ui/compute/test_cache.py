from bpe_ui.compute.cache import Cache, Entry


def test_the_value_unused_for_longest_leaves_first():
    cache = Cache(10_000)
    cache.put("a", Entry(1, 4_000))
    cache.put("b", Entry(2, 4_000))
    assert cache["a"].value == 1
    assert "b" in cache  # which is not a use
    cache.put("c", Entry(3, 4_000))
    assert [name for name in "abc" if name in cache] == ["a", "c"]


def test_a_value_larger_than_the_budget_is_kept_alone():
    cache = Cache(10_000)
    cache.put("small", Entry(1, 10))
    cache.put("huge", Entry(2, 50_000))
    assert cache["huge"].value == 2
    assert "small" not in cache


def test_empty_values_cannot_pile_up():
    cache = Cache(10_000)
    for number in range(100):
        cache.put(str(number), Entry(None, 0))
    assert "0" not in cache
    assert cache["99"].value is None
