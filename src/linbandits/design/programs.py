"""Linear programs whose failure never becomes a number."""

from typing import Any

from numpy.typing import ArrayLike

from linbandits.checks import SolverError


def linear_program(costs: ArrayLike, *limits: Any, allow: int = 0, **options: Any) -> Any:
    """SciPy's `linprog`. `allow` is a status that the caller handles: 2 infeasible, 3 unbounded."""
    from scipy.optimize import linprog

    solved = linprog(costs, *limits, **options)
    if solved.status not in (0, allow):
        raise SolverError(
            f"a linear program could not be solved on these numbers: {solved.message}"
        )
    return solved
