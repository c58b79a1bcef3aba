"""What a release offered still works. Add to the files beside this one, and never edit them."""

import inspect
import json
from dataclasses import fields
from importlib import import_module
from pathlib import Path

import pytest
import typer
import yaml

import linbandits as lb
from linbandits.cli.app import app
from linbandits.experiments.registry import EXPERIMENTS
from linbandits.identification import presets, registry
from linbandits.runner.config import validated
from linbandits.runner.plan import Plan

HERE = Path(__file__).parent
NOW_NONE = {"Identifier(epsilon", "Identifier(preset", "simulate(max_samples"}
RESULTS = {
    "audits": "Audit", "complexities": "Complexity", "designs": "OptimalDesign", "plans": "Plan",
    "regret_simulations": "RegretSimulation", "simulations": "Simulation", "status": "Status",
}  # fmt: skip


def parameters(name, function):
    for place, (key, parameter) in enumerate(inspect.signature(function).parameters.items()):
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        position = "" if parameter.kind is parameter.KEYWORD_ONLY else f"{place}: "
        yield f"{name}({position}{key}{default})"


def surface():
    for name in set(lb.__all__) - {"InputError"}:
        yield from parameters(name, item := getattr(lb, name))
        for key, member in vars(item).items() if inspect.isclass(item) else ():
            if not key.startswith("_"):
                yield from (
                    parameters(f"{name}.{key}", member) if callable(member) else [f"{name}.{key}"]
                )
    for module, name in RESULTS.items():
        yield from (
            f"{name}.{field.name}"
            for field in fields(getattr(import_module(f"linbandits.api.{module}"), name))
            if field.name[0] != "_"
        )
    for name, command in typer.main.get_command(app).commands.items():
        yield from (
            f"linbandits {name} {flag}"
            for p in command.params
            for flag in p.opts + p.secondary_opts
        )
    yield from (f"PRESETS {name}" for name in presets.PRESETS)
    for table in ("RULES", "QUESTIONS", "STOPPING"):
        yield from (f"{table} {name}" for name in getattr(registry, table))
    plan = Plan(EXPERIMENTS, {"results": "nowhere"}, {})
    for experiment in plan.outputs:
        yield from (
            f"target {t}" for t in (experiment, *plan.everything(experiment)) if "nowhere" not in t
        )


def still_serves(entry, present):
    """A required argument may have become optional, and one of `NOW_NONE` may default to None."""
    call, _, default = entry.removesuffix(")").partition("=")
    if not default:
        return entry in present or any(other.startswith(f"{call}=") for other in present)
    return entry in present or (call in NOW_NONE and f"{call}=None)" in present)


def test_every_released_name_argument_flag_and_target_is_still_there():
    released, present = json.loads((HERE / "surface.json").read_bytes()), set(surface())
    assert [entry for entry in released if not still_serves(entry, present)] == []


def test_a_default_that_became_none_means_what_it_did():
    status = lb.Identifier([[1, 0], [0, 1]], sigma=1).status()
    assert (status.preset, status.epsilon) == ("safe", 0)
    tied = lb.simulate([[1, 0], [0, 1]], theta=[1, 1], runs=1, batch=250_000)
    assert tied.trials.samples.tolist() == [1_000_000]


def test_a_config_of_format_1_opens_whole():
    stored = yaml.safe_load((HERE / "format_1/config.yaml").read_bytes())
    opened = validated(EXPERIMENTS, stored).model_dump()
    for key, value in stored.items():
        assert (
            opened[key].items() >= value.items()
            if isinstance(value, dict)
            else opened[key] == value
        )


def test_a_result_of_format_1_opens_whole():
    runs = lb.read_result(HERE / "format_1/runs.parquet")
    assert (runs.attrs["format"], runs.attrs["config"]["runs"], len(runs)) == (1, [0, 20], 20)
    assert runs.counts.map(sum).tolist() == runs.samples.tolist()


def test_a_log_of_format_1_opens_whole(command):
    found = command(
        "next", HERE / "format_1/arms.csv", HERE / "format_1/log.csv", "--sigma", 0.01, "--json"
    )
    assert (found["samples"], found["answer"]) == (4, "007")


def test_a_result_of_a_later_format_is_refused(monkeypatch):
    monkeypatch.setattr("linbandits.reporting.storage.FORMAT", 0)
    with pytest.raises(lb.InputError, match="this or an earlier version"):
        lb.read_result(HERE / "format_1/runs.parquet")
