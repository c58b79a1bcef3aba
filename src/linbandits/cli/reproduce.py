"""`linbandits reproduce`."""

import runpy
import signal
import sys
from pathlib import Path
from typing import Annotated

from typer import Context, Option

_PACKAGE = Path(__file__).parents[1]


def reproduce(
    context: Context,
    quick: Annotated[bool, Option("--quick", help="A small run, into results/quick.")] = False,
) -> None:
    """Reproduce both papers in the current folder. Other arguments go to Snakemake."""
    # A wheel carries the workflow. A checkout has it at its root.
    home = next(
        p for p in (_PACKAGE / "pipeline", _PACKAGE.parents[1]) if (p / "Snakefile").exists()
    )
    arguments = ["--cores", "all", "--snakefile", str(home / "Snakefile")]
    for argument in context.args:  # --configfile=FILE is --configfile FILE.
        arguments += argument.split("=", 1) if argument.startswith("--configf") else [argument]
    if quick:  # Snakemake keeps only its last --configfile, and the user's own must win.
        flags = [at for at, argument in enumerate(arguments) if argument.startswith("--configf")]
        at, small = flags[-1] + 1 if flags else 0, str(home / "workflow" / "quick.yaml")
        arguments[at:at] = [small] if flags else ["--configfile", small]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Snakemake tidies up after Ctrl-C.
    sys.argv = ["snakemake", *arguments]
    runpy.run_module("snakemake", run_name="__main__")
