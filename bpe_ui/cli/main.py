"""The bpe-lab command."""

import argparse
import importlib
import os
import signal
import socket
import sys

import psutil

from bpe_core import InputError
from bpe_ui import HOME
from bpe_ui.cli import check, compare, count, files, grade, sweep, terminal, train, walkthrough
from bpe_ui.lab import sandbox
from bpe_ui.server import disk_cache, hub, limits, process

# A command is a module: its docstring is its help, and it has `add_flags(parser)` and `run(flags)`.
COMMANDS = {
    "count": count,
    "train": train,
    "sweep": sweep,
    "compare": compare,
    "check": check,
    "grade": grade,
    "walkthrough": walkthrough,
}


def parser() -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser("bpe-lab", description="Open BPE Lab in a browser.")
    add = flags.add_argument
    add("--host", default="127.0.0.1", help="address to listen on; 0.0.0.0 lets a class connect")
    add("--port", type=int, help="port to listen on (default: 8501 or the next free; 0: any)")
    add("--base-path", default="", metavar="PATH", help="serve under a path, such as course/lab")
    add("--no-browser", action="store_true", help="do not open a browser")
    add(
        "--prefetch", action="store_true", help="store the offered models and the sandbox, and exit"
    )
    add("--allow-any-model", action="store_true", help="let visitors fetch any model by name")
    add("--raise-limits", action="store_true", help="allow ten times as much, on your own machine")
    commands = flags.add_subparsers(
        dest="command", title="commands", description="With no command, it opens the app."
    )
    for name, module in COMMANDS.items():
        about = module.__doc__
        # An abbreviation in someone's script would break when a flag is added.
        command = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        command.add_argument("--json", action="store_true", help="print the result as JSON")
        module.add_flags(command)
    return flags


def free_port(host: str, ports: range) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    cause = "not a port number"
    for port in ports:
        try:
            with socket.create_server((host, port), family=family) as probe:
                return int(probe.getsockname()[1])  # for port 0, the system has chosen one
        except (OSError, OverflowError) as error:
            cause = str(error)
    raise InputError(
        f"Cannot listen on {host}, port {ports[0]}: {cause}. Try another --port or --host."
    )


def addresses(host: str) -> list[str]:
    """The addresses at which others can reach this machine, read from its own interfaces."""
    if host not in ("0.0.0.0", "::"):
        return [f"[{host}]" if ":" in host else host]
    interfaces = psutil.net_if_addrs().values()
    found = [a.address for each in interfaces for a in each if a.family == socket.AF_INET]
    return [a for a in found if not a.startswith(("127.", "169.254."))] or [socket.gethostname()]


def prefetch() -> int:
    failures = 0
    for name in hub.OFFERED:
        try:
            stored = [hub.fetch(name), *hub.companions(name).values()]
            print(f"{name}: {sum(map(len, stored)):,} bytes stored")
        except InputError as error:
            terminal.note(str(error))
            failures += 1
    try:
        print(f"The lab's sandbox: {sandbox.building(disk_cache.chosen_folder()).result()}")
    except InputError as error:
        terminal.note(str(error))
        failures += 1
    return int(failures > 0)


def serve(flags: argparse.Namespace) -> None:
    try:
        path = process.base_path(flags.base_path)
        ports = range(8501, 8601) if flags.port is None else range(flags.port, flags.port + 1)
        port = free_port(flags.host, ports)
    except InputError as error:
        sys.exit(str(error))
    if flags.allow_any_model:
        os.environ[hub.ALLOW_ANY] = "1"
    if flags.raise_limits:
        os.environ[limits.RAISED] = "1"
        importlib.reload(limits)  # before the app, which copies them, is imported
    is_local = hub.is_loopback(flags.host)
    for address in addresses(flags.host):
        lead = "BPE Lab is at" if is_local else "Give the class this address:"
        print(f"{lead} http://{address}:{port}{path and f'/{path}/'}", flush=True)
    options = {
        "server.address": flags.host,
        "server.port": port,
        "server.maxUploadSize": limits.MAX_UPLOAD_BYTES // 10**6,
        "browser.serverAddress": addresses(flags.host)[0],
        "logger.hideWelcomeMessage": "true",  # it would look up the machine's public address
    }
    if flags.no_browser:
        options["server.headless"] = "true"
    if path:
        options["server.baseUrlPath"] = path

    from bpe_ui.server import streamlit_compat  # slow to import, and only the app needs it

    streamlit_compat.run_server(HOME / "app.py", options)


def main() -> None:
    flags = parser().parse_args()
    if flags.command and sys.argv[1] != flags.command:
        parser().error(f"{sys.argv[1]} is for the app. Leave it out of bpe-lab {flags.command}.")
    try:
        if flags.command:
            for name in {"corpus", "tokenizers"} & vars(flags).keys():
                given = getattr(flags, name) or []
                names = [given] if isinstance(given, str) else given
                setattr(flags, name, files.expanded(names))
            files.forget_inputs()
            # So that workers and temporary files are cleared away, as after Ctrl-C.
            for ending in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
                if signal.getsignal(ending) != signal.SIG_IGN:  # as under nohup
                    signal.signal(ending, lambda number, _: sys.exit(128 + number))
            sys.exit(terminal.exit_code(COMMANDS[flags.command].run, flags))
        if flags.prefetch:
            sys.exit(prefetch())
        serve(flags)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)  # how a shell reports Ctrl-C
