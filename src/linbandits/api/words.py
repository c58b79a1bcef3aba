"""A status in words. The first sentence says what to do, and what that rests on."""

from collections.abc import Hashable
from typing import NamedTuple

from linbandits.api.campaign import Assessment
from linbandits.api.inputs import Choices
from linbandits.identification.options import Options

_MOST_LISTED = 100


class State(NamedTuple):
    learned: bool
    settled: bool
    guaranteed: bool
    spent: bool
    samples: int
    leader: Hashable | None
    measure: dict[Hashable, int]


def _listed(entries: list[str]) -> str:
    more = len(entries) - _MOST_LISTED
    return ", ".join(entries[:_MOST_LISTED]) + f", and {more:,} more in the table" * (more > 0)


def _answer(choices: Choices, leader: Hashable, twins: tuple[Hashable, ...]) -> str:
    arms, kind = choices.table, "arm " if choices.items is None else "item "
    if isinstance(leader, bool):
        return "yes" if leader else "no"
    if isinstance(leader, tuple) and leader not in arms.names:
        return f"the set {{{_listed(list(map(str, leader)))}}}"
    return kind + " = ".join([arms.spelled(leader), *map(str, twins)])


def context_words(options: Options, pending: int, failed: int) -> list[str]:
    """What was asked, where the answer does not show it, and the rows that have no result."""
    asked = {
        "any-below": f"is any mean below {options.level:g}?",
        "which-above": f"which means are above {options.level:g}?",
    }.get(options.question)
    rows = [f"{pending:,} pending"] * bool(pending)
    rows += [f"{failed:,} failed, which a budget does not count"] * bool(failed)
    return [f"The question: {asked}"] * bool(asked) + [
        f"Without a result: {' and '.join(rows)}."
    ] * bool(rows)


def report_words(choices: Choices, state: State, found: Assessment) -> list[str]:
    so_far = f"After {state.samples:,} measurement{'s' * (state.samples != 1)}"
    answer = "no arm" if state.leader is None else _answer(choices, state.leader, found.twins)
    standing = f"{so_far}, {answer} leads."
    asked = _listed([f"{arm} (×{count:,})" for arm, count in state.measure.items()])
    if state.guaranteed:
        return [f"Stop. {so_far}, the answer is {answer}.", *found.findings]
    if state.settled and state.learned:
        first = f"Stop is advised. {so_far}, the pick is {answer}. {found.verdict}"
        return [first, *found.findings, *[f"To go on all the same, measure {asked}."] * bool(asked)]
    if state.settled:
        return [f"Stop, but do not rely on it. {found.verdict}", standing]
    if state.spent:
        verdict = found.verdict or "No guarantee holds yet."
        return [f"Stop, since the budget is spent. {standing} {verdict}", *found.findings]
    step = f"Go on. Measure next: {asked}." if asked else "Wait: what is pending fills the budget."
    if found.verdict and not state.learned:
        return [found.verdict, step, standing]
    return [step, f"{standing} {found.verdict}".rstrip(), *found.findings]
