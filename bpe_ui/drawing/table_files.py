"""A table as CSV, Markdown and LaTeX. Whatever is in a cell stays text."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import regex

Columns = Mapping[str, Sequence[Any]]

# A spreadsheet would run `=1+1` as a formula. Text that starts with an apostrophe is escaped
# too, so that the escaping can be undone.
_FORMULA = regex.compile(r"\s*[=+\-@']|[\t\r]")
# If the file is read with another separator, a cell can also start in the middle of our text.
_FORMULA_INSIDE = regex.compile(r"""(?<=[;\t\r\n])(?=[ "]*[=+\-@'])""")
# `007` would become 7, `1e5` 100000, and `3/4` or `Mar1` a date.
_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_NAMES = _MONTHS.split() + _DAYS.split()
_NUMBER_OR_DATE = regex.compile(
    r"(?i)(?=\D*\d)(?:\L<names>|[\d\s.,:/%()'’+\-−\p{Sc}]"
    # These letters count only after a number, as in `1e5`, `…25T10:00Z` or `5 pm`. `T5` is text.
    r"|(?<=\d\.?)[et](?=[+\-]?\d)|(?<=:[\d.]+)z|(?<=\d\s*)[ap]m)++",
    names=["sept", *_NAMES, *(name[:3] for name in _NAMES)],
)
_CONSTANT = regex.compile(r"(?i)\s*(?:true|false|#n/a|#name\?|#[a-z/0]+!)\s*")
# A measure that a page has already rounded, such as `4.20` or `98%`.
_MEASURE = regex.compile(r"[0-9]+(?:\.[0-9]{2}%?|%)")

WIDE = 24  # characters; a column with a longer cell wraps
LINE_WIDTH, COLUMN_GAP = 102, 3  # characters on a line of the LaTeX table, and between its columns
LETTER_WIDTH = 4.75  # points, in the small typewriter font

_MARKDOWN = regex.compile(r"[\\`*_\[\]<>&~$^@:!]|(?<=www)\.")
_LATEX = {
    **{sign: rf"\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*-,!?"},  # braces stop ligatures, such as --
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "␣": r"\textvisiblespace{}",
    "▁": r"\rule{0.5em}{0.3ex}",
    "↵": r"$\hookleftarrow$",
    "⇥": r"$\mapsto$",
    "‹": r"\guilsinglleft{}",
    "›": r"\guilsinglright{}",
    "×": r"$\times$",
    "…": r"\dots{}",
    "\u2068": "",
    "\u2069": "",
}
_PREAMBLE = r"""% For pdflatex or xelatex. A character that the font lacks is printed as its
% code point. To see it, use xelatex, with \setmainfont and a font that has it.
\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{array,iftex,longtable}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  \newcommand{\unicode}[2]{\ifnum"#1<"100 #2\else{\scriptsize[U+#1]}\fi}
\else
  \usepackage{fontspec}
  \newcommand{\unicode}[2]{\iffontchar\font"#1 #2\else{\scriptsize[U+#1]}\fi}
\fi
\renewcommand{\arraystretch}{1.3}
\frenchspacing
"""


def by_column(head: Iterable[str], rows: Iterable[Iterable[Any]]) -> Columns:
    """There must be at least one row."""
    return dict(zip(head, zip(*rows, strict=True), strict=True))


# CSV that a spreadsheet opens safely. A leading apostrophe marks a cell as text.


def _csv_cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    is_misread = (
        _FORMULA.match(value) or _NUMBER_OR_DATE.fullmatch(value) or _CONSTANT.fullmatch(value)
    )
    text = _FORMULA_INSIDE.sub("'", value)
    return f"'{text}" if is_misread else text


def _csv_column(values: Sequence[Any]) -> Sequence[object]:
    are_measures = all(isinstance(value, str) and _MEASURE.fullmatch(value) for value in values)
    return values if are_measures and len(values) > 1 else [_csv_cell(value) for value in values]


def to_csv(columns: Columns) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_csv_cell, columns))
    writer.writerows(zip(*map(_csv_column, columns.values()), strict=True))
    return file.getvalue().encode("utf-8-sig")  # Excel needs the byte order mark to see UTF-8


# Markdown and LaTeX.


def _rows(columns: Columns) -> Iterator[list[str]]:
    return ([*map(str, row)] for row in zip(*columns.values(), strict=True))


def _holds_numbers(columns: Columns, name: str) -> bool:
    return any(not isinstance(value, str) for value in columns[name])


def escape_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text).replace("|", "&#124;")


def to_markdown(columns: Columns) -> str:
    def line(cells: list[str]) -> str:
        return f"| {' | '.join(map(escape_markdown, cells))} |\n"

    rule = " | ".join("--:" if _holds_numbers(columns, name) else "---" for name in columns)
    return f"{line(list(columns))}| {rule} |\n{''.join(map(line, _rows(columns)))}"


def _escape_latex(text: str) -> str:
    return "".join(
        _LATEX.get(each, each if each.isascii() else rf"\unicode{{{ord(each):04X}}}{{{each}}}")
        for each in text
    )


def to_latex(columns: Columns, title: str) -> str:
    """A whole document. Its table runs over as many pages as it needs."""
    # Every column has a set width, or the table would line up only when it is compiled again.
    longest = {name: max(len(str(cell)) for cell in [name, *columns[name]]) for name in columns}
    wide = {name: min(length, 3 * WIDE) for name, length in longest.items() if length > WIDE}
    free_width = (
        LINE_WIDTH
        - COLUMN_GAP * len(columns)
        - sum(longest[name] for name in columns if name not in wide)
    )

    def column_spec(name: str) -> str:
        width = (
            free_width * wide[name] / sum(wide.values()) if name in wide else longest[name] + 0.5
        )
        side = "raggedleft" if _holds_numbers(columns, name) else "raggedright"
        return rf">{{\{side}\arraybackslash}}p{{{width * LETTER_WIDTH:.0f}pt}}"

    def line(cells: list[str]) -> str:
        return " & ".join(map(_escape_latex, cells)) + " \\\\\n"

    return (
        f"{_PREAMBLE}\\begin{{document}}\n\\section*{{{_escape_latex(title)}}}\n"
        f"\\small\\ttfamily\n\\begin{{longtable}}{{{''.join(map(column_spec, columns))}}}\n"
        f"{line(list(columns))}\\hline\n\\endhead\n{''.join(map(line, _rows(columns)))}"
        "\\end{longtable}\n\\end{document}\n"
    )
