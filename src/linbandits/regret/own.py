"""A regret algorithm written in plain Python, outside this package."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

from linbandits.checks import Indices, InputError
from linbandits.own_code import name_of
from linbandits.regret.protocols import PhasedLearner, RoundLearner, Setting


class Checked:
    def __init__(self, learner: RoundLearner) -> None:
        self.learner, self.learn = learner, learner.learn

    def pick(self, offer: Indices) -> int:
        place = self.learner.pick(offer)
        if not isinstance(place, Integral) or not 0 <= int(place) < len(offer):
            raise InputError(f"pick gave {place!r}, which is no place in an offer of {len(offer)}")
        return int(place)


def start(source: Callable[[Setting], Any], setting: Setting) -> Any:
    learner = source(setting._replace(catalogue=setting.catalogue.copy()))
    if isinstance(learner, PhasedLearner):
        return learner
    if not (hasattr(learner, "pick") and hasattr(learner, "learn")):
        raise InputError(
            f"{name_of(source)} needs the methods pick and learn, or outstanding and absorb"
        )
    return Checked(learner)
