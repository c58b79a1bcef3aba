"""Linear and cone programs, whose failure never becomes a number."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linbandits.checks import SolverError, Vector

Affine = Any  # a sparse matrix, with a row for each entry and a column for each unknown


def linear_program(costs: ArrayLike, *limits: Any, allow: int = 0, **options: Any) -> Any:
    """SciPy's `linprog`. `allow` is a status that the caller handles: 2 infeasible, 3 unbounded."""
    from scipy.optimize import linprog

    solved = linprog(costs, *limits, **options)
    if solved.status not in (0, allow):
        raise SolverError(
            f"a linear program could not be solved on these numbers: {solved.message}"
        )
    return solved


def unknowns(*sizes: int) -> list[Affine]:
    """Vectors of unknowns of these sizes, and last the constant 1."""
    from scipy import sparse

    identity, ends = sparse.eye_array(sum(sizes) + 1, format="csr"), np.cumsum([0, *sizes, 1])
    return [identity[start:end] for start, end in pairwise(ends)]


def cone_program(
    costs: Affine, zero: list[Affine], at_least_zero: list[Affine], root: Affine, first: Affine,
    second: Affine,
) -> Vector | None:  # fmt: skip
    """Minimise the sum of the costs, with root² ≤ first * second too, entry by entry.

    An expression's value is its product with the result, which is None if there is no minimum.
    """
    import clarabel
    from scipy import sparse

    size = root.shape[0]
    triples = sparse.vstack([first + second, 2 * root, first - second], format="csr")
    rows = sparse.vstack(
        [*zero, *at_least_zero, triples[np.arange(3 * size).reshape(3, -1).T.ravel()]], format="csc"
    )
    cones = [
        clarabel.ZeroConeT(sum(each.shape[0] for each in zero)),
        clarabel.NonnegativeConeT(sum(each.shape[0] for each in at_least_zero)),
        *[clarabel.SecondOrderConeT(3)] * size,
    ]
    settings, count = clarabel.DefaultSettings(), rows.shape[1] - 1
    settings.verbose = False
    solved = clarabel.DefaultSolver(
        sparse.csc_matrix((count, count)), costs.sum(axis=0)[:-1], sparse.csc_matrix(-rows[:, :-1]),
        rows[:, [-1]].toarray().ravel(), cones, settings,
    ).solve()  # fmt: skip
    if "Infeasible" in str(solved.status):
        return None
    if "Solved" not in str(solved.status):  # If it is almost solved, the duality gap will say so.
        raise SolverError(f"a cone program could not be solved on these numbers: {solved.status}")
    return np.append(solved.x, 1)
