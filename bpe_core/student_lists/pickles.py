"""Reading a pickle as plain data: lists, tuples, dictionaries, strings, bytes and numbers.

`pickle.load` can run code, and even with that turned off a few bytes can claim gigabytes. So the
instructions are followed here, and only those that build plain data are known.
"""

import pickletools
from typing import Any

from bpe_core.errors import InputError
from bpe_core.limits import MAX_MERGE_LIST_BYTES

_VALUES = {
    *("BININT", "BININT1", "BININT2", "LONG1", "BINFLOAT", "NONE"),
    *("SHORT_BINBYTES", "BINBYTES", "SHORT_BINUNICODE", "BINUNICODE"),
}
_TAKES = {"TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3, "APPEND": 1, "SETITEM": 2, "EMPTY_TUPLE": 0}
_CURE = "Save only lists, tuples, dictionaries and bytes, or paste what print(merges) shows."


def is_pickle(data: bytes) -> bool:
    return data[:1] == b"\x80" and data[1:2] in (b"\x02", b"\x03", b"\x04", b"\x05")


def read_pickle(data: bytes, name: str) -> object:
    try:
        return _follow(data, name)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise InputError(
            f"{name} is a pickle that is damaged or cut short. Save it again."
        ) from None


def _follow(data: bytes, name: str) -> object:
    stack: list[Any] = []
    marks: list[int] = []
    memo: dict[int, Any] = {}
    bytes_left = MAX_MERGE_LIST_BYTES
    for opcode, argument, _ in pickletools.genops(data):
        code = opcode.name
        if code in _VALUES:
            stack.append(argument)
        elif code in ("NEWTRUE", "NEWFALSE"):
            stack.append(code == "NEWTRUE")
        elif code in ("EMPTY_LIST", "EMPTY_DICT"):
            stack.append([] if code == "EMPTY_LIST" else {})
        elif code == "MARK":
            marks.append(len(stack))
        elif code in ("MEMOIZE", "BINPUT", "LONG_BINPUT"):
            memo[len(memo) if argument is None else argument] = stack[-1]
        elif code in ("BINGET", "LONG_BINGET"):
            # Each use of a value counts as a copy of it, since a reader may make one.
            stack.append(value := _flat(memo[argument or 0], name))
            parts = value if isinstance(value, tuple) else [value]
            bytes_left -= sum(len(part) if isinstance(part, str | bytes) else 1 for part in parts)
            if bytes_left < 0:
                raise InputError(f"{name} is a pickle that unpacks to too much. {_CURE}")
        elif code in _TAKES or code in ("TUPLE", "APPENDS", "SETITEMS"):
            start = len(stack) - _TAKES[code] if code in _TAKES else marks.pop()
            items, stack[start:] = stack[start:], []
            if "TUPLE" in code:
                stack.append(tuple(items))
            elif "APPEND" in code:
                stack[-1].extend(items)
            else:
                keys = (_flat(key, name) for key in items[::2])
                stack[-1].update(zip(keys, items[1::2], strict=True))
        elif code not in ("PROTO", "FRAME", "STOP"):
            raise _not_plain(name)
    return stack[-1]


def _flat(value: Any, name: str) -> Any:
    """Only these can be shared or be keys: containers inside each other could double for ever."""
    parts = value if isinstance(value, tuple) else [value]
    if any(isinstance(part, list | tuple | dict) for part in parts):
        raise _not_plain(name)
    return value


def _not_plain(name: str) -> InputError:
    return InputError(
        f"{name} is a pickle of more than plain data, and opening that could run code. {_CURE}"
    )
