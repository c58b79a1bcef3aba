"""Questions about the means. Each has a `start(problem)` function and a line in `registry.py`.

A question is a part with `answers`, the number of possible answers, and
these methods:

- `answer(fit)`: the number of the answer that the estimates give.
- `closest(answer, fit, weights, mass, shift)`: find the parameter λ nearest to θ̂, under these
  weights with sum `mass`, for which the answer is wrong. Put a·(θ̂ - λ) for each arm in `shift`,
  and return half the weighted sum of their squares.
- `say(answer, problem)`: the answer for the user (not compiled).
- `is_right(answer, means)`: whether it is right, for true means in units of σ (not compiled).
- `complexity(problem, means, accuracy)`: T* and its optimal weights (not compiled).

A question sees the distinct arms, `problem.arms`. The user's arm k is `problem.merged[k]`, so one
that counts or averages over arms must weigh each by its number of twins. `problem.level` is the
user's number for the question, in units of σ. `whiten_under` and `combine`, in `compiled.matrices`,
do the linear algebra of `closest`, and `design.oracle.margins_design` that of `complexity`.
"""
