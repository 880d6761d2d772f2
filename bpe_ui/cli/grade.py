"""Mark the code of the lab at /write, in a sandbox: one file, or a folder of a class's files."""

from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from os import cpu_count
from pathlib import Path
from textwrap import indent
from typing import Any
from urllib.parse import quote

from bpe_core import InputError
from bpe_core.corpus_files.decoding import decode
from bpe_core.progress import harmless, progress_bar, tracked
from bpe_ui.cli import files, terminal
from bpe_ui.drawing.table_files import to_csv
from bpe_ui.lab import marking, sandbox
from bpe_ui.lab.marking import Verdict
from bpe_ui.lab.steps import MAX_SOURCE, NAMES, OPTIONAL, TIES, cells_of, check_length, steps
from bpe_ui.server.disk_cache import chosen_folder

Json = dict[str, Any]


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("code", help="a .py file, or a folder of them")
    add("--ties", choices=TIES, default="first", help="the tie rule (default: first)")
    add("--no-hints", action="store_true", help="leave the hints out of the feedback")
    add("--output", metavar="FILE", help="write the table to a .csv or .json file")
    add("--feedback", metavar="FOLDER", help="write a .txt file for each student")
    add("--gradescope", metavar="FILE", help="for one submission: write Gradescope's results.json")


def run(flags: Namespace) -> int:
    paths = _submissions(Path(flags.code))
    if flags.gradescope and len(paths) > 1:
        raise InputError(f"{flags.code} has {len(paths)} submissions. Give --gradescope one file.")
    files.check_suffix(flags.output, ".csv", ".json")
    files.protect(paths.values())
    files.check_outputs(map(Path, filter(None, [flags.output, flags.gradescope])))
    if flags.feedback:
        files.make_folder(Path(flags.feedback))

    build = sandbox.building(chosen_folder())
    if not wait([build], 0.5).done:
        terminal.note("Building the sandbox. That takes about half a minute, once.")
    compiled = build.result()
    with ExitStack() as stack:
        progress = stack.enter_context(progress_bar("Marking"))
        threads = ThreadPoolExecutor(cpu_count())
        stack.callback(threads.shutdown, wait=False, cancel_futures=True)
        jobs = [threads.submit(_graded, *each, compiled, flags) for each in paths.items()]
        rows = [job.result() for job in tracked(jobs, progress)]

    result = {"submissions": rows}
    columns = {"File": [row["file"] for row in rows], "Points": [row["points"] for row in rows]}
    for number, name in enumerate(NAMES):
        columns[name] = [int(row["steps"][number]["passed"]) for row in rows]
    contents: dict[Path, str | bytes] = {}
    if flags.output:
        is_csv = flags.output.lower().endswith(".csv")
        contents[Path(flags.output)] = to_csv(columns) if is_csv else terminal.as_json(result)
    if flags.gradescope:
        contents[Path(flags.gradescope)] = terminal.as_json(_for_gradescope(rows[0]))
    if flags.feedback:
        for row in rows:
            contents[Path(flags.feedback, f"{quote(row['file'], safe=' ')}.txt")] = _feedback(row)
    files.write_files(contents)

    if flags.json:
        terminal.print_json(result)
    elif Path(flags.code).is_dir():
        terminal.print_table(columns, left=["File"])
    else:
        print(_feedback(rows[0]), end="")
    required = (step for row in rows for step in row["steps"] if step["name"] != OPTIONAL)
    return terminal.DONE if all(step["passed"] for step in required) else terminal.DIFFERENT


def _submissions(given: Path) -> dict[str, Path]:
    if not given.is_dir():
        files.read_file(str(given), 10**9)  # a wrong name is the lecturer's slip, and gets no mark
        return {given.name: given}
    found = {path.relative_to(given): path for path in files.submissions(given)}
    # Other files beside a student's code are no submissions. Where there is no code, they are.
    with_code = {name.parts[0] for name in found if name.suffix.lower() == ".py"}
    kept = [n for n in found if n.suffix.lower() == ".py" or n.parts[0] not in with_code]
    if not kept:
        raise InputError(f"{given} has no files. Put each student's .py file in it.")
    return {name.as_posix(): found[name] for name in kept}


def _graded(name: str, path: Path, compiled: str, flags: Namespace) -> Json:
    try:
        source = decode(files.read_submission(path, MAX_SOURCE), files.shown(name))
        check_length(len(source.encode()))
    except InputError as error:
        verdicts = dict.fromkeys(NAMES, Verdict(False, str(error)))
    else:  # a sandbox that fails is no fault of the student's, so then nobody gets a mark
        cells = cells_of(source, path.name)
        verdicts = {step: marking.mark(compiled, step, cells, flags.ties) for step in NAMES}

    def row(step: str, verdict: Verdict) -> Json:
        explanation = verdict.explanation()
        if verdict.call and not flags.no_hints:
            explanation += f"\nHint: {steps(flags.ties)[step].hints[0]}"
        return {
            "name": step,
            "passed": verdict.passed,
            "input": verdict.call and str(verdict.call),
            "explanation": explanation,
        }

    return {
        "file": files.shown(name),
        "points": sum(verdict.passed for verdict in verdicts.values()),
        "max_points": len(NAMES),
        "steps": [row(*each) for each in verdicts.items()],
    }


def _feedback(row: Json) -> str:
    lines = [f"{row['file']}: {row['points']} of {row['max_points']} points"]
    for step in row["steps"]:
        title = step["name"] + " (optional)" * (step["name"] == OPTIONAL)
        lines += ["", f"{title}: {int(step['passed'])} of 1", indent(step["explanation"], "  ")]
    return harmless("\n".join(lines)) + "\n"


def _for_gradescope(row: Json) -> Json:
    tests = [
        {"name": s["name"], "score": int(s["passed"]), "max_score": 1, "output": s["explanation"]}
        for s in row["steps"]
    ]
    return {"score": row["points"], "tests": tests}
