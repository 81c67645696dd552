"""The command line. Its modules import the rest only inside each command, so that `--help` is quick."""

import logging
import os
import signal
import sys
from typing import Annotated

import typer

from groundwork.problems import InputError
from stavka.cli import ladder, live, maps, obey, play, tools, tune
from stavka.cli.options import grouped
from stavka.threads import ONE_THREAD

BAD_INPUT = 2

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
    tools.doctrine,
    tune.tune,
    obey.obey,
    maps.update_maps,
    tools.doctor,
):
    app.command()(grouped(command))
config = typer.Typer(rich_markup_mode=None, no_args_is_help=True, help="Write or check a folder of config files.")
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
    """Plays OpenRA Red Alert through three command layers. Start with: stavka play"""


class _Notices(logging.Handler):
    """Looks up standard error at each message, since a progress bar stands in for it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)


def main() -> None:
    os.environ.update(ONE_THREAD)
    logging.basicConfig(format="%(message)s", handlers=[_Notices()])
    logging.getLogger("bridge").setLevel(logging.INFO)
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    run(sys.argv[1:])


def run(arguments: list[str]) -> None:
    try:
        app(arguments, prog_name="stavka")
    except InputError as error:
        print(f"stavka: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except OSError as error:
        if not error.filename:
            raise
        print(f"stavka: {error.filename}: {error.strerror}.", file=sys.stderr)
        sys.exit(BAD_INPUT)
