"""`linbandits check`."""

from typing import Annotated, Any

from typer import Argument, Option

_DEFAULT_NAMES = {
    "rule": "choose",
    "regret": "Learner",
    "planner": "Planner",
    "threshold": "threshold",
}


def own_or_named(name: str, kind: str) -> Any:
    """A built-in's name, or FILE.py or FILE.py:NAME for a user's own."""
    from linbandits.checks import entry
    from linbandits.own_code import load_own

    default = entry("kind", _DEFAULT_NAMES, kind)
    file, _, inside = name.rpartition(":") if ".py:" in name else (name, "", default)
    return load_own(file, inside) if file.endswith(".py") else name


def check(
    rule: Annotated[str, Argument(help="FILE.py, FILE.py:NAME, or a built-in's name.")],
    kind: Annotated[
        str, Option(help="rule (for sampling), regret, planner or threshold.")
    ] = "rule",
) -> None:
    """Run the conformance check on an algorithm of your own."""
    from linbandits.api.conformance import check_rule
    from linbandits.cli.output import announce_compiling

    announce_compiling()
    for passed in check_rule(own_or_named(rule, kind), kind=kind):
        print(f"Passed: it {passed}.")
