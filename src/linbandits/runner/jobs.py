"""How an experiment describes its work. Descriptions are plain data, and cheap to import."""

from collections.abc import Iterator
from typing import Any, NamedTuple

Rows = Iterator[dict[str, Any]]  # what a job's function yields


class Instances(NamedTuple):
    """The first stage: `function(seeds, **arguments)` returns anything that pickles."""

    function: str  # a name in the experiment's `simulate`, or "module:name"
    arguments: dict[str, Any]
    files: tuple[str, ...] = ()  # a user's files that it reads


class Job(NamedTuple):
    """The second stage: `function(instances, seeds, **arguments)` yields the rows of a table."""

    table: str
    function: str
    arguments: dict[str, Any]
    instances: Instances | None = None
    runs: int = 1
    most: int = 1000  # runs in one job, so that none takes more than minutes
    label: str = ""  # for the file's name
    files: tuple[str, ...] = ()
    modules: tuple[str, ...] = ()  # reached through a registry, so not seen among the imports
    registered: str = ""  # and the registry's entries that lead to them


class Outputs(NamedTuple):
    """What an experiment's `summarise` returns, and where it goes."""

    figures: dict[str, str]  # with their captions; each has a table of the same name
    tables: tuple[str, ...] = ()  # written as CSV
    typeset: tuple[str, ...] = ()  # and these also as Markdown and LaTeX
