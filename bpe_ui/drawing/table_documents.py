"""A table as Markdown and LaTeX. Whatever is in a cell stays text."""

from collections.abc import Iterator

import regex

from bpe_ui.drawing.table_files import Columns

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
