"""From a config to files and their parameters: all that the Snakefile needs to know."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from linbandits.experiments.common.config import validated
from linbandits.experiments.common.jobs import Instances, Job, Outputs
from linbandits.experiments.common.sources import code_hash
from linbandits.experiments.registry import EXPERIMENTS, load, module_name

_COMMON = "linbandits.experiments.common"
_PLACES = {"results", "figures", "runs_per_job"}  # keys that change no number


class Step(NamedTuple):
    """One cached call. Its file is named by its settings, so other settings never replace it."""

    settings: str  # JSON
    code: str
    inputs: list[str]


class Plan:
    def __init__(self, values: Mapping[str, Any], defaults: Mapping[str, Any]) -> None:
        self.config = config = validated(values)
        usual = config.model_dump(exclude=_PLACES) == validated(defaults).model_dump(
            exclude=_PLACES
        )
        self.results = str(Path(config.results))
        self.figures = str(Path(config.figures or ("figures" if usual else "figures-custom")))
        self.steps: dict[str, Step] = {}  # by "experiment/name"
        self.outputs: dict[str, Outputs] = {}
        self.runs: dict[str, list[str]] = {}
        for experiment in EXPERIMENTS:
            settings, section = load(experiment, "settings"), getattr(config, experiment)
            self.outputs[experiment] = settings.outputs(section, config)
            jobs = settings.jobs(section, config)
            self.runs[experiment] = [file for job in jobs for file in self._chunks(experiment, job)]

    def _add(self, experiment: str, work: Instances | Job, label: str, **more: Any) -> str:
        module, _, function = work.function.rpartition(":")
        module = module or module_name(experiment, "simulate")
        settings = {"experiment": experiment, "seed": self.config.seed, **more}
        settings |= {"function": f"{module}:{function}", "arguments": work.arguments}
        modules, inputs, registered = [module, f"{_COMMON}.running"], [], ""
        if isinstance(work, Job):
            modules, registered = [*modules, *work.modules], work.registered
            if work.instances:
                source = self._add(
                    experiment, work.instances, work.instances.function.split(":")[-1]
                )
                inputs = [f"{self.results}/instances/{source}.pickle"]
                settings["instances"] = json.loads(self.steps[source].settings)
        text = json.dumps(settings)
        slug = re.sub(r"[^A-Za-z0-9]+", "-", label).strip("-")
        name = f"{experiment}/{slug}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"
        self.steps[name] = Step(
            text, code_hash(*modules, files=work.files, text=registered), inputs
        )
        return name

    def _chunks(self, experiment: str, job: Job) -> Iterator[str]:
        """Files that hold the job's runs, using whichever chunks are on disk already."""
        name = self._add(experiment, job, f"{job.table} {job.label}", table=job.table)
        stem = Path(self.results, "runs", name)
        spans = (path.suffixes[-2][1:] for path in stem.parent.glob(f"{stem.name}.*.parquet"))
        done = sorted(tuple(map(int, span.split("-"))) for span in spans)
        ends = {first: end for first, end in done if end <= job.runs}
        first, size = 0, self.config.runs_per_job or job.most
        while first < job.runs:
            end = ends.get(first, min(first + size, job.runs))
            yield f"{stem}.{first}-{end}.parquet"
            first = end

    def step(self, wildcards: Any) -> Step:
        return self.steps[f"{wildcards.experiment}/{wildcards.name}"]

    def section(self, experiment: str) -> str:
        settings = getattr(self.config, experiment).model_dump(mode="json")
        return json.dumps(
            {"experiment": experiment, "seed": self.config.seed, "settings": settings}
        )

    def resolved(self) -> str:
        return self.config.model_dump_json(exclude=_PLACES)

    def code(self, common: str, experiment: str = "", *stages: str) -> str:
        return code_hash(f"{_COMMON}.{common}", *(module_name(experiment, s) for s in stages))

    def summary(self, experiment: str, table: str) -> str:
        return f"{self.results}/summaries/{experiment}/{table}.parquet"

    def summaries(self, experiment: str) -> list[str]:
        figures, tables, typeset = self.outputs[experiment]
        return [
            self.summary(experiment, table) for table in (*figures, *tables, *typeset, "claims")
        ]

    def tables(self, experiment: str) -> list[str]:
        _, tables, typeset = self.outputs[experiment]
        names = [f"{table}.csv" for table in tables]
        names += [f"{table}.{kind}" for table in typeset for kind in ("csv", "md", "tex")]
        return [f"{self.figures}/{name}" for name in names]

    def everything(self, experiment: str) -> list[str]:
        """Results are listed too, or a fresh clone with its committed figures would do nothing."""
        names = [f"{f}.{kind}" for f in self.outputs[experiment].figures for kind in ("png", "csv")]
        files = [*self.runs[experiment], *self.summaries(experiment), *self.tables(experiment)]
        return files + [f"{self.figures}/{name}" for name in names]
