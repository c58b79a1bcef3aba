"""The whole config: the shared keys, and a section for each experiment."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ValidationError, create_model

from linbandits.checks import InputError
from linbandits.experiments.common.schema import Shared
from linbandits.experiments.registry import EXPERIMENTS, load

_SECTIONS: dict[str, Any] = {name: load(name, "settings").Settings for name in EXPERIMENTS}
_FIELDS: dict[str, Any] = {name: (section, section()) for name, section in _SECTIONS.items()}
Config = create_model("Config", __base__=Shared, **_FIELDS)


def validated(values: Mapping[str, Any]) -> Shared:
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        raise InputError("The config cannot be used. " + " ".join(_faults(error))) from None


def _faults(error: ValidationError) -> Iterator[str]:
    for fault in error.errors():
        *parents, last = map(str, fault["loc"])
        key = ".".join([*parents, last])
        if fault["type"] == "extra_forbidden":
            section: type[BaseModel] = _SECTIONS.get(parents[0], Shared) if parents else Config
            hints = [
                f" Did you mean {k}?" for k in get_close_matches(last, section.model_fields, 1)
            ]
            yield f"{key} is not a known key.{''.join(hints)}"
        else:
            given = "" if isinstance(fault["input"], dict) else f" (got {fault['input']!r})"
            yield f"{key}: {fault['msg'].removeprefix('Value error, ')}{given}."
