"""`linbandits check`."""

from typing import Annotated, Any

from typer import Argument


def rule_of(name: str) -> Any:
    """A built-in rule's name, or FILE.py or FILE.py:NAME for a user's own."""
    from linbandits.identification.rules.plain import load_rule

    file, _, rule = name.rpartition(":") if ".py:" in name else (name, "", "choose")
    return load_rule(file, rule) if file.endswith(".py") else name


def check(
    rule: Annotated[str, Argument(help="FILE.py, FILE.py:NAME, or a built-in rule.")],
) -> None:
    """Run the conformance check on a sampling rule."""
    from linbandits.api.conformance import check_rule
    from linbandits.cli.output import announce_compiling

    announce_compiling()
    for passed in check_rule(rule_of(rule)):
        print(f"Passed: it {passed}.")
