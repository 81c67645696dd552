"""The command line. Its modules import the rest only inside each command, so that `--help` is quick."""

import errno
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from groundwork.problems import InputError
from stavka.cli import ladder, learn, live, maps, memory, obey, play, tools, tune
from stavka.cli.options import grouped
from stavka.util.stdio import guard_streams
from stavka.util.threads import ONE_THREAD

BAD_INPUT = 2
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (
    play.play,
    ladder.ladder,
    live.serve,
    live.launch,
    play.view,
    play.why,
    memory.review,
    memory.memory,
    tools.doctrine,
    tune.tune,
    learn.learn,
    obey.obey,
    maps.update_maps,
    tools.doctor,
):
    app.command()(grouped(command))
config = typer.Typer(rich_markup_mode=None, no_args_is_help=True, help="Create or check a folder of config files.")
for tool in (tools.init, tools.check, tools.manual):
    config.command()(tool)
app.add_typer(config, name="config")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("stavka", version("stavka"))
        raise typer.Exit


@app.callback()
def stavka(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """An AI that plays OpenRA Red Alert and takes orders in plain words. Start with: stavka play"""


class _StderrHandler(logging.Handler):
    """Logs to standard error. It looks the stream up each time, because a progress bar replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)


def main() -> None:
    os.environ.update(ONE_THREAD)
    logging.basicConfig(format="%(message)s", handlers=[_StderrHandler()])
    logging.getLogger("bridge").setLevel(logging.INFO)
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    output = guard_streams()
    try:
        with _exit_on_bad_input():
            output.check()
        run(sys.argv[1:])
    except SystemExit as end:
        sys.exit(end.code or BAD_INPUT * output.diverted)


def run(arguments: list[str]) -> None:
    with _exit_on_bad_input():
        app(arguments, prog_name="stavka")


@contextmanager
def _exit_on_bad_input() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        print(f"stavka: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except OSError as error:
        if not error.filename and error.errno not in _DISK_FULL:
            raise
        print(f"stavka: {error.filename or 'a file cannot be written'}: {error.strerror}.", file=sys.stderr)
        sys.exit(BAD_INPUT)
