"""`linbandits reproduce`."""

import os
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
    arguments = ["--cores", "all", "--snakefile", str(home / "Snakefile"), *context.args]
    if quick:  # Snakemake keeps only its last --configfile, and the user's own must win.
        flag = next((a for a in arguments if a in ("--configfile", "--configfiles")), None)
        at = arguments.index(flag) + 1 if flag else 0
        arguments[at:at] = ["--configfile"] * (not flag) + [str(home / "workflow" / "quick.yaml")]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *arguments])
