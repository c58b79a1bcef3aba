"""The check that every sampling rule passes, ours and yours."""

from collections.abc import Iterator

import numpy as np

from linbandits.checks import InputError, Matrix, Vector
from linbandits.identification.learner import Learner
from linbandits.identification.options import Algorithm, Options
from linbandits.identification.setup import Setup
from linbandits.identification.trial import Trial, distinct_means, trials

_OPTIONS, _CAP, _RUNS = Options(delta=1e-4), 20_000, 3
_ARMS = np.array([[0.0, 1.0], [1.0, 0.0], [-0.6, 0.8], [0.5, 0.5]])
_MEANS = _ARMS @ [2.0, 0.5]


def _runs(rule: Algorithm, arms: Matrix, means: Vector) -> list[Trial]:
    return list(
        trials(Setup(arms, _OPTIONS, rule), means, map(np.random.default_rng, range(_RUNS)), _CAP)
    )


def _asked(setup: Setup) -> Learner:
    """Run 0 again, one question and one reward at a time."""
    rng, means = np.random.default_rng(0), distinct_means(setup, _MEANS)
    learner = Learner(setup, rng.spawn(1)[0])
    while not learner.stops() and learner.pulls < _CAP:
        arm = learner.ask()
        learner.tell(arm, means[arm] + rng.standard_normal())
    return learner


def _checks(rule: Algorithm) -> Iterator[tuple[str, bool]]:
    for name, arms, means in (
        ("ordinary arms", _ARMS, _MEANS),
        ("dependent columns", _ARMS @ [[1, 0, 1], [0, 1, 1]], _MEANS),
        ("features in tiny and huge units", _ARMS * [1e-6, 1e6], _MEANS),
        (
            "twins and a zero arm",
            np.vstack([[0, 0], _ARMS[1], _ARMS]),
            np.append([0, _MEANS[1]], _MEANS),
        ),
        ("negative means", _ARMS, _ARMS @ [-4.0, -12.0]),
        ("a single arm", _ARMS[:1], _MEANS[:1]),
    ):
        runs = _runs(rule, arms, means)
        yield f"stops within {_CAP:,} pulls on {name}", not any(run.capped for run in runs)
        yield f"names the best of {name}", not any(run.wrong for run in runs)
    first, again = ([run.counts for run in _runs(rule, _ARMS, _MEANS)] for _ in range(2))
    yield (
        "repeats a run from its seed (any randomness comes from seen.rng)",
        np.array_equal(first, again),
    )
    if not (setup := Setup(_ARMS, _OPTIONS, rule)).traits.oracle:
        yield (
            "pulls the same arms through ask and tell",
            np.array_equal(_asked(setup).counts, first[0]),
        )


def check_rule(rule: Algorithm) -> list[str]:
    """The checks that a rule passes. The first that it fails raises an `InputError`."""
    passed = []
    for check, passes in _checks(rule):
        if not passes:
            raise InputError(f"the rule fails the check that it {check}")
        passed.append(check)
    return passed
