"""The whole config: the shared keys, and a section for each experiment."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ValidationError, create_model

from linbandits.checks import InputError
from linbandits.runner.experiment import Experiment
from linbandits.runner.schema import Shared


def validated(experiments: Mapping[str, Experiment], values: Mapping[str, Any]) -> Shared:
    sections = {name: each.load("settings").Settings for name, each in experiments.items()}
    fields: dict[str, Any] = {name: (section, section()) for name, section in sections.items()}
    whole = create_model("Config", __base__=Shared, **fields)
    try:
        return whole.model_validate(values)
    except ValidationError as error:
        faults = _faults(error, whole, sections)
        raise InputError("The config cannot be used. " + " ".join(faults)) from None


def _faults(
    error: ValidationError, whole: type[BaseModel], sections: Mapping[str, type[BaseModel]]
) -> Iterator[str]:
    for fault in error.errors():
        *parents, last = map(str, fault["loc"])
        key = ".".join([*parents, last])
        if fault["type"] == "extra_forbidden":
            section = sections.get(parents[0], Shared) if parents else whole
            hints = [
                f" Did you mean {k}?" for k in get_close_matches(last, section.model_fields, 1)
            ]
            yield f"{key} is not a known key.{''.join(hints)}"
        else:
            given = "" if isinstance(fault["input"], dict) else f" (got {fault['input']!r})"
            yield f"{key}: {fault['msg'].removeprefix('Value error, ')}{given}."
