"""A function or a class from a user's file."""

import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

from linbandits.checks import InputError


def load_own(file: str, name: str) -> Callable[..., Any]:
    if not Path(file).is_file():
        raise InputError(f"{file}: no such file")
    found = runpy.run_path(file).get(name)
    if not callable(found):
        raise InputError(
            f"{file} defines no function or class called {name!r}. Name yours, as {file}:NAME in "
            "a command or beside `file` in a config"
        )
    return found


def name_of(source: object) -> str:
    return getattr(source, "__name__", repr(source))
