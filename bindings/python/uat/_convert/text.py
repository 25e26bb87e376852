"""Text to show: other people's, made safe, and counts."""

import re
from collections.abc import Sequence

# Control characters, which a terminal obeys, and the marks that break a line or reorder it.
_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"
_IN_A_LINE = re.compile(f"[\n{_CONTROLS}]")
_IN_LINES = re.compile(f"[{_CONTROLS}]")

# As in "input 3" and "inputs 0, 1, 4", where the library has no names to give.
_NUMBERED = re.compile(r"\b(input|output)s? \d+(?:, \d+)*\b", re.IGNORECASE)


def printable(text: str, *, keep_lines: bool = False) -> str:
    """Spells each control character but the tab as Python would, such as \\x1b for escape."""
    return (_IN_LINES if keep_lines else _IN_A_LINE).sub(lambda found: ascii(found[0])[1:-1], text)


def with_names(sentence: str, inputs: Sequence[str] | None, outputs: Sequence[str] | None) -> str:
    """Names the columns that one of the library's sentences is about. Later text may be a label."""

    def named(phrase: re.Match[str]) -> str:
        names = (inputs if phrase[1].lower() == "input" else outputs) or ()
        name_of = {str(index): repr(name) for index, name in enumerate(names)}
        return re.sub(r"\d+", lambda index: name_of.get(index[0], index[0]), phrase[0])

    first = _NUMBERED.search(sentence)
    is_pair = first is not None and sentence.startswith(" for output ", first.end())
    return _NUMBERED.sub(named, sentence, count=2 if is_pair else 1)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
