"""Hold your own BPE merges against a convention's, and find out why they differ."""

from argparse import ArgumentParser, Namespace

from bpe_core import InputError
from bpe_core.checking import check
from bpe_core.limits import MAX_MERGE_LIST_BYTES
from bpe_ui.commands import files, options, terminal


def add_flags(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    parser.add_argument(
        "mine",
        help="your merges: merges.txt, subword-nmt codes, JSON or what Python printed;"
        " - reads standard input",
    )
    options.add_size(parser, "there should be")
    terminal.add_json_flag(parser)
    options.add_convention(parser)


def run(flags: Namespace) -> int:
    if flags.corpus == [flags.mine] == [files.STDIN]:
        raise InputError("Standard input can hold the corpus or the merges, not both. Name a file.")
    convention, size = options.convention(flags), options.size(flags)
    corpus, mine = options.corpus(flags), files.read(flags.mine, MAX_MERGE_LIST_BYTES)
    with terminal.progress_bar("Checking") as progress:
        found = check(corpus, mine, convention, progress, *size)
    # A list that stops early agrees, unless its length was given.
    agrees = found.verdict == "same" or (found.verdict == "shorter" and found.asked is None)
    if flags.json:
        terminal.print_json(
            {
                "corpus": options.about_corpus(corpus),
                "agrees": agrees,
                "verdict": found.verdict,
                "first_difference": found.first_difference,
                "causes": found.causes,
                "explanation": str(found),
            }
        )
    else:
        print(found)
    return terminal.DONE if agrees else terminal.DIFFERENT
