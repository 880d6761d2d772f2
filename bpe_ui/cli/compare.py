"""Rank tokenizers on all of a corpus: which needs the fewest tokens, and which loses text?"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bpe_core import InputError
from bpe_core.corpus_files.read import Reader
from bpe_core.display.chips import Chips
from bpe_core.display.markup import plural
from bpe_core.metrics.chats import Chat, content_tokens, read_chats, sent_tokens
from bpe_core.metrics.measures import Measures, measure_corpus, ratio
from bpe_core.metrics.suitability import EncodedWord, RankedTokenizer, TokenizerRanking, assess
from bpe_core.metrics.verdicts import Contestant
from bpe_core.metrics.vocabularies import unreachable_tokens
from bpe_core.progress import progress_bar
from bpe_core.text.corpus import Corpus
from bpe_core.tokenizer_files import converting, model_settings
from bpe_core.tokenizer_files.load import open_sources
from bpe_core.tokenizer_files.sources import FileKind, TokenizerFile, grouped, settings_among
from bpe_ui.cli import files, reading, terminal
from bpe_ui.cli.named_tokenizers import (
    companions,
    matching_merges_file,
    read_tokenizer,
    tokenizers_in,
)
from bpe_ui.drawing import verdicts

MAX_CHATS = 20_000  # each is rendered and encoded by itself
ByPart = dict[str, dict[str, Measures]]  # by the name of the part, and then of the tokenizer


def add_flags(parser: ArgumentParser) -> None:
    reading.add_corpus(parser)
    parser.add_argument(
        "tokenizers",
        nargs="+",
        metavar="tokenizer",
        help="a tokenizer's file (or both of a pair), a folder of such files, or a"
        " hub name such as openai-community/gpt2",
    )
    parser.add_argument(
        "--split", choices=converting.TITLES, help="for files that do not hold their own split"
    )


def run(flags: Namespace) -> int:
    reader = reading.reader_for(flags.corpus, flags)
    corpus = reading.corpus_from(reader)
    failures: dict[str, str] = {}

    @contextmanager
    def collect_failure(name: str) -> Iterator[None]:
        """Report a tokenizer's error, and go on with the others. The exit code shows it."""
        try:
            yield
        except InputError as error:
            failures[name] = str(error)
            _note_about(name, str(error))

    sources, rows, costs, chats = [], [], {}, _chats(reader, corpus)
    groups: dict[str, list[TokenizerFile]] = {}  # by the name of their row
    for name in dict.fromkeys(flags.tokenizers):
        with collect_failure(name):
            if os.path.isdir(name):  # noqa: PTH112 (Path.is_dir can raise PermissionError)
                groups |= tokenizers_in(name)
            else:
                sources.append(read_tokenizer(name))
    groups |= {group[0].name: group for group in grouped(sources, matching_merges_file)}
    for name, group in groups.items():
        with collect_failure(name):
            rows.append(_measure(name, group, flags.split, corpus))
            if chats:
                costs[name] = _chat_cost(rows[-1], group, chats)
    by_part = {
        name: {row.name: measure_corpus(row.tokenizer, part) for row in rows}
        for name, part in _parts(reader, flags.corpus[0]).items()
    }
    ranking = TokenizerRanking(rows)
    if rows and flags.json:
        result: dict[str, object] = {
            "corpus": reading.about_corpus(corpus),
            "winners": [entry.name for entry in ranking.contest.leaders],
            "tokenizers": [_as_json(row, ranking, corpus, by_part) for row in ranking.rows],
        }
        if chats:
            counts = {name: cost._asdict() for name, cost in costs.items()}
            result["chats"] = {"count": len(chats), "tokens": counts}
        terminal.print_json(result | {"failures": failures})
    elif rows:
        _print_ranking(ranking, corpus)
        if by_part:
            _print_parts([row.name for row in ranking.rows], by_part)
        if costs:
            _print_chat_costs(costs, len(chats))
    return terminal.BAD_INPUT if failures else terminal.DONE


def _parts(reader: Reader, folder: str) -> dict[str, Corpus]:
    """A folder's files and subfolders."""
    if not os.path.isdir(folder) or reader.has_one:  # noqa: PTH112
        return {}
    start = Path(files.shown(folder))
    return reading.parts_of(reader, lambda name: Path(name).relative_to(start).parts[0])


def _print_parts(names: list[str], by_part: ByPart) -> None:
    def cell(found: Measures) -> str:
        return verdicts.marked(f"{found.bytes_per_token:.2f}", Contestant("", 0, found.lost))

    print("\nBytes per token, on each part:")
    columns = {part: [cell(found[name]) for name in names] for part, found in by_part.items()}
    terminal.print_table({"Tokenizer": names} | columns, left=["Tokenizer"])


def _note_about(name: str, message: str) -> None:
    terminal.note(message if name in message else f"{name}: {message}")


def _measure(
    name: str, group: list[TokenizerFile], split: str | None, corpus: Corpus
) -> RankedTokenizer:
    tokenizer = open_sources(group)
    if split and tokenizer.split_choices:
        tokenizer = open_sources(group, split)
    for other in group[1:]:
        terminal.note(f"{group[0].name} was opened together with {other.name}.")
    for note in tokenizer.notes:
        _note_about(name, note)
    with progress_bar(f"Measuring {name}") as progress:
        return RankedTokenizer(name, tokenizer, *assess(tokenizer, corpus, progress))


def _chats(reader: Reader, corpus: Corpus) -> list[Chat]:
    try:
        chats = list(islice(read_chats(reader, corpus.column), MAX_CHATS + 1))
    except InputError as error:  # the ranking needs only a sample, so it can still be given
        terminal.note(f"Chats are not counted with their template. {error}")
        return []
    if len(chats) > MAX_CHATS:
        terminal.note(
            f"Of the chats, only the first {MAX_CHATS:,} are counted with their template."
        )
    return chats[:MAX_CHATS]


class ChatCost(NamedTuple):
    content: int  # the tokens of the messages alone
    sent: int | None = None  # with the chat template, if the tokenizer has one
    problem: str | None = None  # why that could not be counted


def _chat_cost(row: RankedTokenizer, group: list[TokenizerFile], chats: list[Chat]) -> ChatCost:
    tokenizer = row.tokenizer
    content = sum(content_tokens(tokenizer, chat.messages) for chat in chats)
    if group[0].kind is not FileKind.DOCUMENT:
        return ChatCost(content)
    try:
        # The files that were named come last, and so replace those beside the tokenizer.
        beside = companions(row.name, model_settings.FILES)
        tokenizer = model_settings.with_settings(tokenizer, beside | settings_among(group))
        for note in tokenizer.notes[len(row.tokenizer.notes) :]:
            _note_about(row.name, note)
        if not tokenizer.chat_template:
            return ChatCost(content)
        with progress_bar(f"Counting the chats for {row.name}") as progress:
            return ChatCost(content, sent_tokens(tokenizer, chats, progress))
    except InputError as error:
        terminal.note(f"The chats were not counted with the template of {row.name}. {error}")
        return ChatCost(content, problem=str(error))


def _print_chat_costs(costs: dict[str, ChatCost], chats: int) -> None:
    print(f"\nThe tokens of {plural(chats, 'chat')}, each with the assistant's opening at its end:")
    columns = {
        "Tokenizer": list(costs),
        "Messages alone": [f"{cost.content:,}" for cost in costs.values()],
        "With its template": [
            "not counted" if problem else "no template" if sent is None else f"{sent:,}"
            for _, sent, problem in costs.values()
        ],
    }
    terminal.print_table(columns, left=["Tokenizer"])


def _as_json(
    row: RankedTokenizer, ranking: TokenizerRanking, corpus: Corpus, by_part: ByPart
) -> dict[str, object]:
    def listed(unit: str, found: list[EncodedWord]) -> list[object]:
        return [
            {unit: each.word, "count": each.times, "tokens": [*map(row.tokenizer.spell, each.ids)]}
            for each in found
        ]

    record = {"name": row.name, "rank": ranking.place(row), **asdict(row.measures)}
    record["loses_text"] = row.entry.lost_text
    record["worst_words"] = listed("word", row.worst)
    if row.split_characters is not None:
        record["tokens_per_character"] = ratio(row.measures.tokens, len(corpus.text))
        record["split_characters"] = listed("character", row.split_characters)
    record["unreachable_tokens"] = len(unreachable_tokens(row.tokenizer))
    record["notes"] = row.tokenizer.notes
    record["assumed_split"] = row.tokenizer.assumed_split or None
    record["parts"] = [{"name": part} | asdict(found[row.name]) for part, found in by_part.items()]
    return record


def _print_ranking(ranking: TokenizerRanking, corpus: Corpus) -> None:
    print(f"Measured on all of {corpus.name} ({plural(corpus.size, 'byte')}).\n")
    terminal.print_table(verdicts.ranking_columns(ranking, corpus), left=["Tokenizer"])
    if ranking.contest.left_out:
        print(verdicts.LOST_KEY)
    print("", verdicts.best_suited(ranking, corpus), *verdicts.cautions(corpus), sep="\n")
    for row in ranking.rows:
        if unreachable := len(unreachable_tokens(row.tokenizer)):
            print(
                f"{row.name} has {plural(unreachable, 'unreachable token')}: such a token is not"
                " given even for its own text."
            )
    for row in ranking.rows:
        if row.split_characters:
            print(f"\nThe characters that {row.name} splits most often, or does not know:")
            _print_cuts("Character", row.examples, Chips.of(row.tokenizer))
        elif row.examples:
            print(f"\nThe words that {row.name} cuts worst:")
            _print_cuts("Word", row.examples, Chips.of(row.tokenizer))


def _print_cuts(heading: str, words: list[EncodedWord], chips: Chips) -> None:
    columns: dict[str, list[str]] = {
        heading: [encoded.word for encoded in words],
        "Count": [f"{encoded.times:,}" for encoded in words],
        "Tokens": [" ".join(map(chips.label, encoded.ids)) for encoded in words],
    }
    terminal.print_table(columns, left=[heading, "Tokens"])
