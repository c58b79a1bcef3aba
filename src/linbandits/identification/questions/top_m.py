"""Which m items have the highest means, up to a tolerance?"""

from typing import NamedTuple

import numpy as np

from linbandits.checks import Declined, Indices, Vector
from linbandits.compiled.jit import kernel, method
from linbandits.compiled.vectors import copy
from linbandits.design.result import Design
from linbandits.identification.problem import Problem
from linbandits.identification.protocols import Answer, Estimator, Question
from linbandits.identification.questions.alternatives import (
    Search,
    closest_contrast,
    contrast_design,
    search_for,
)
from linbandits.identification.questions.best_arm import slack_for_items
from linbandits.identification.questions.sets import items_above, subsets


class TopM(NamedTuple):
    """A point stands for all its twins, so the lowest member may be chosen only in part."""

    answers: int
    top: int
    tolerance: float
    barred: Vector
    copies: Indices  # how many items each point stands for
    taken: Indices  # and how many of them the answer has
    members: Indices
    scores: Vector
    search: Search

    @method
    def answer(self, fit: Estimator) -> Answer:
        _choose(self, fit.estimates)
        return items_above(self.scores, -np.inf, self.barred, self.members)

    @method
    def groups(self, answer: Answer) -> int:
        return answer.size

    @method
    def contrasts(self, answer: Answer, group: int, slacks: Vector) -> tuple[int, float]:
        """No item that is left out beats this member by the tolerance."""
        slack_for_items(slacks, self.tolerance, self.barred)
        for member in answer.members[: answer.size]:
            if self.taken[member] == self.copies[member]:
                slacks[member] = np.inf
        slacks[answer.members[group]] = np.inf
        return answer.members[group], 1.0

    @method
    def closest(
        self, answer: Answer, fit: Estimator, weights: Vector, mass: float, shift: Vector
    ) -> float:
        return closest_contrast(self, self.search, answer, fit, weights, mass, shift)

    def say(self, answer: Answer, problem: Problem) -> tuple[int, ...]:
        members = answer.members[: answer.size]
        rows = [np.flatnonzero(problem.items == k)[: self.taken[k]] for k in members]
        return tuple(np.sort(np.concatenate(rows)).tolist())

    def is_right(self, answer: Answer, means: Vector) -> bool:
        members, left = answer.members[: answer.size], self.copies.copy()
        left[members] -= self.taken[members]
        lead = means[members].min() - means.max(where=left > 0, initial=-np.inf)
        return bool(lead >= -self.tolerance - 1e-12 * np.abs(means).max())

    def complexity(self, problem: Problem, means: Vector, accuracy: float) -> Design:
        return contrast_design(self, problem, means, accuracy)


@kernel
def _choose(question: TopM, estimates: Vector) -> None:
    """Give the chosen points their estimates as scores, and the others minus infinity."""
    best, size, top = question.members, 0, question.top
    for k in range(len(estimates)):  # An insertion sort that keeps the best m.
        if question.copies[k] and (size < top or estimates[k] > estimates[best[top - 1]]):
            size = min(size + 1, top)
            place = size - 1
            while place and estimates[k] > estimates[best[place - 1]]:
                best[place], place = best[place - 1], place - 1
            best[place] = k
    copy(question.scores, -np.inf)
    for k in best[:size]:
        if top:
            question.taken[k], question.scores[k] = min(question.copies[k], top), estimates[k]
            top -= question.taken[k]


def start(problem: Problem) -> Question:
    top, size = problem.options.top or 1, len(problem.points)
    if top >= len(problem.items):
        raise Declined(
            f"top is {top:,}, but must be below the {len(problem.items):,} to choose from"
        )
    copies = np.bincount(problem.items, minlength=size)
    return TopM(
        subsets(problem) if np.count_nonzero(copies) > 1 else 1, top, problem.tolerance,
        problem.barred, copies, 0 * copies, 0 * copies, np.zeros(size), search_for(problem),
    )  # fmt: skip
