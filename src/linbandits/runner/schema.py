"""The kinds of value that a config holds, and the keys that all experiments share."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FilePath,
    field_validator,
    model_validator,
)

from linbandits.checks import entry
from linbandits.identification.registry import RULES
from linbandits.instances.named import parameters_of


def _number(value: Any) -> Any:
    """YAML leaves 1e14 as text, and `--config` leaves every nested number so."""
    return float(value) if isinstance(value, str) and not value.isdigit() else value


def _distinct(values: list[Any]) -> list[Any]:
    if len(set(values)) < len(values):
        raise ValueError("a value is listed twice")
    return values


def one_of(names: Mapping[str, object]) -> AfterValidator:
    def check(name: str) -> str:
        entry("an algorithm", names, name.lower())
        return name.lower()

    return AfterValidator(check)


T = TypeVar("T")
Whole = Annotated[int, BeforeValidator(_number)]
Count = Annotated[Whole, Field(ge=1, le=10**15)]
Runs = Annotated[Whole, Field(ge=2, le=10**8)]  # An interval needs two.
Dimension = Annotated[Whole, Field(ge=2, le=1024)]
KerdockDimension = Annotated[Literal[4, 16, 64, 256], BeforeValidator(int)]
Fraction = Annotated[float, Field(ge=1e-300, lt=1)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Angle = Annotated[float, Field(gt=0, lt=1.5)]
Algorithm = Annotated[str, one_of(RULES)]
Name = Annotated[str, Field(min_length=1, max_length=60)]
Some = Annotated[list[T], Field(min_length=1), AfterValidator(_distinct)]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, validate_default=True
    )


class OwnAlgorithm(Section):
    file: FilePath
    rule: str = "choose"  # a function or a class in the file


class OwnCode(Section):
    file: FilePath
    name: str | None = None  # in the file. null: Learner, Planner or threshold


class OwnSweep(Section):
    """A named instance, at each value of one parameter."""

    family: str
    vary: str
    values: Some[NonNegative]
    fixed: dict[str, NonNegative] = {}
    epsilon: NonNegative = 0.0  # that learners are told
    tolerance: NonNegative = 0.0

    @model_validator(mode="after")
    def _is_named(self) -> "OwnSweep":
        for value in self.values:
            parameters_of(self.family, self.fixed | {self.vary: value})
        return self


class OwnInstance(Section):
    """The keys are the options of `linbandits simulate`."""

    arms: FilePath
    means: str | None = None
    theta: list[float] | None = None
    sigma: Positive = 1.0
    epsilon: NonNegative = 0.0
    tolerance: NonNegative = 0.0
    minimize: bool = False
    ignore: list[str] = []
    categorical: list[str] = []
    intercept: bool | None = None
    formula: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    skip_rows: Annotated[Whole, Field(ge=0)] | None = None
    encoding: str = "utf-8-sig"

    @model_validator(mode="after")
    def _one_truth(self) -> "OwnInstance":
        if (self.means is None) == (self.theta is None):
            raise ValueError("give either means or theta")
        return self


class Shared(Section):
    format: Annotated[Literal[1], BeforeValidator(int)] = 1
    seed: Annotated[Whole, Field(ge=0)] = 0
    results: Annotated[str, Field(min_length=1)] = "results"
    figures: Annotated[str, Field(min_length=1)] | None = None
    runs_per_job: Count | None = None
    own_algorithms: dict[Name, OwnAlgorithm] = {}
    own_instances: dict[Name, OwnInstance] = {}
    own_regret_algorithms: dict[Name, OwnCode] = {}
    own_planners: dict[Name, OwnCode] = {}
    own_thresholds: dict[Name, OwnCode] = {}
    own_sweeps: dict[Name, OwnSweep] = {}

    @field_validator("own_algorithms")
    @classmethod
    def _new_names(cls, algorithms: dict[str, OwnAlgorithm]) -> dict[str, OwnAlgorithm]:
        labels = {*RULES, *(rule.label for rule in RULES.values())}
        if taken := labels.intersection(algorithms):
            raise ValueError(f"{min(taken)!r} is the name of a built-in algorithm")
        return algorithms
