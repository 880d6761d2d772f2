"""A custom regex that is as slow as a test wants, by a clock that only it moves."""

import regex

from bpe_core.text import custom_split


class PretendRegex:
    """Each call takes `seconds`. The first `stolen_turns` time out because of other threads."""

    def __init__(self, monkeypatch, seconds, stolen_turns=0):
        self.seconds, self.stolen_turns, self.clock = seconds, stolen_turns, 0.0
        monkeypatch.setattr(custom_split, "compile_custom", self._compile)
        monkeypatch.setattr(custom_split, "thread_time", lambda: self.clock)

    def _compile(self, pattern):
        self._real = regex.compile(pattern)
        return self

    def finditer(self, text, timeout, pos=0, **options):
        if self.stolen_turns:
            self.stolen_turns -= 1
            raise TimeoutError
        self.clock += min(self.seconds, timeout)
        if self.seconds > timeout:
            raise TimeoutError
        return self._real.finditer(text, pos=pos)
