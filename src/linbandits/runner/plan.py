"""From a config to files and their parameters: all that the Snakefile needs to know."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from linbandits.checks import InputError
from linbandits.runner.config import validated
from linbandits.runner.experiment import Experiment
from linbandits.runner.jobs import Instances, Job, Outputs
from linbandits.runner.published import Published, digest
from linbandits.runner.schema import Shared
from linbandits.runner.sources import code_hash

_RUNNER = "linbandits.runner"
_MOST_CHUNKS, _MANY_TIMES = 20_000, 20
_PLACES = {"results", "figures", "runs_per_job"}  # keys that change no number


class Step(NamedTuple):
    """One cached call. Its file is named by a hash of its settings, code and inputs."""

    settings: str  # JSON
    inputs: list[str]


class Plan:
    def __init__(
        self, experiments: Mapping[str, Experiment], values: Mapping[str, Any],
        defaults: Mapping[str, Any],
    ) -> None:  # fmt: skip
        self.experiments = experiments
        self.config = config = validated(experiments, values)
        self.usual = self.resolved() == validated(experiments, defaults).model_dump_json(
            exclude=_PLACES
        )
        self.results = str(Path(config.results))
        self.figures = str(Path(config.figures or ("figures" if self.usual else "figures-custom")))
        self.warnings: list[str] = []
        self.steps: dict[str, Step] = {}  # by "experiment/name"
        self.outputs: dict[str, Outputs] = {}
        self.runs: dict[str, list[str]] = {}
        self.keys: dict[str, str] = {}  # of each experiment's summaries
        self.published: dict[str, Published] = {}  # what goes among the figures, by job
        for name, experiment in experiments.items():
            self._plan(name, experiment)
        names = ["claims.csv", "claims.md", "provenance.json"]
        self.in_all = [name for name, experiment in experiments.items() if experiment.in_all]
        keys = [self.keys[name] for name in self.in_all]
        self._publish("verdicts", names, self.resolved(), keys)

    def _plan(self, name: str, experiment: Experiment) -> None:
        settings, section = experiment.load("settings"), getattr(self.config, name)
        self.outputs[name] = figures, tables, typeset = settings.outputs(section, self.config)
        jobs = [
            (self._add(experiment, job, f"{job.table} {job.label}", table=job.table), job)
            for job in settings.jobs(section, self.config)
        ]
        self._weigh(name, [job for _, job in jobs], settings.jobs(settings.Settings(), Shared()))
        self.runs[name] = [file for step, job in jobs for file in self._chunks(step, job)]
        chosen, sizes = self.section(name), [(step, job.runs) for step, job in jobs]
        code = code_hash(f"{_RUNNER}.summing", *map(experiment.module_of, ("summarise", "claims")))
        self.keys[name] = key = digest(chosen, sizes, code)
        files = [f"{table}.csv" for table in tables]
        files += [f"{table}.{kind}" for table in typeset for kind in ("csv", "md", "tex")]
        self._publish(f"summarise_{name}", files, chosen, key)
        for figure in figures:
            files = [f"{figure}.{kind}" for kind in ("png", "pdf", "csv")]
            code = code_hash(f"{_RUNNER}.drawing", experiment.module_of("plot"))
            self._publish(f"plot_{figure}", files, chosen, key, code)

    def _weigh(self, name: str, jobs: list[Job], usual: Iterator[Job]) -> None:
        """Say what a config with very many runs asks for, before any of it starts."""
        chunks = sum(-(-job.runs // (self.config.runs_per_job or job.most)) for job in jobs)
        runs, before = sum(job.runs for job in jobs), sum(job.runs for job in usual)
        size = f"{name} asks for {runs:,} runs of its cells, in {chunks:,} jobs"
        if chunks > _MOST_CHUNKS:
            raise InputError(
                f"{size}. The limit is {_MOST_CHUNKS:,} jobs: ask for fewer runs, or raise "
                "runs_per_job"
            )
        if before and runs > _MANY_TIMES * before:
            self.warnings.append(
                f"{size}. That is {runs / before:,.0f} times the default, which takes about a "
                "minute."
            )

    def mistyped(self) -> str:
        """A pattern for each bare word, and each name among the figures, that no job makes."""
        made = "|".join(re.escape(file) for file in self._published_files())
        return f"(?!(?:{made})$)(?:{re.escape(self.figures)}/)?[^/]+"

    def refuse(self, target: str) -> NoReturn:
        named = ["all", *self.experiments, "claims", "notebooks"]
        near = get_close_matches(target, named + self._published_files(), 1)
        hint = "".join(f" Did you mean {name}?" for name in near)
        raise InputError(
            f"{target} is no target.{hint} The targets are {', '.join(named)}, and each file "
            f"in {self.figures}, such as {self.figures}/claims.md"
        )

    def _published_files(self) -> list[str]:
        return [file for each in self.published.values() for file in each.files]

    def _publish(self, job: str, names: list[str], settings: str, *causes: object) -> None:
        key = digest(settings, *causes)
        self.published[job] = Published(self.figures, job, names, settings, key)

    def page(self, notebook: str, *causes: object) -> Published:
        folder = f"{self.results}/notebooks"
        return Published(folder, notebook, [f"{notebook}.html"], "{}", digest(*causes))

    def _add(self, experiment: Experiment, work: Instances | Job, label: str, **more: Any) -> str:
        module, _, function = work.function.rpartition(":")
        module = module or experiment.module_of("simulate")
        settings = {"experiment": experiment.name, "seed": self.config.seed, **more}
        settings |= {"function": f"{module}:{function}", "arguments": work.arguments}
        modules, source, registered = [module, f"{_RUNNER}.running"], "", ""
        if isinstance(work, Job):
            modules, registered = [*modules, *work.modules], work.registered
            if work.instances:
                source = self._add(
                    experiment, work.instances, work.instances.function.split(":")[-1]
                )
                settings["instances"] = json.loads(self.steps[source].settings)
        code = code_hash(*modules, files=work.files, text=registered)
        slug = re.sub(r"[^A-Za-z0-9]+", "-", label).strip("-")
        name = f"{experiment.name}/{slug}-{digest(settings, code, source)}"
        inputs = [self._instances_file(source)] if source else []
        self.steps[name] = Step(json.dumps(settings), inputs)
        return name

    def _instances_file(self, step: str) -> str:
        return f"{self.results}/instances/{step}.pickle"

    def _chunks_on_disk(self, step: str) -> Iterable[Path]:
        return Path(self.results, "runs").glob(f"{step}.*.parquet")

    def _chunks(self, step: str, job: Job) -> Iterator[str]:
        """Files that hold the job's runs, using whichever chunks are on disk already."""
        spans = (path.suffixes[-2][1:] for path in self._chunks_on_disk(step))
        done = sorted(tuple(map(int, span.split("-"))) for span in spans)
        ends = {first: end for first, end in done if end <= job.runs}
        first, size = 0, self.config.runs_per_job or job.most
        while first < job.runs:
            end = ends.get(first, min(first + size, job.runs))
            yield f"{self.results}/runs/{step}.{first}-{end}.parquet"
            first = end

    def redate(self, after: Iterable[Path]) -> None:
        """Touch the instances and runs that Snakemake would redo for their age alone."""
        scripts = max(path.stat().st_mtime for path in after)
        for name, step in self.steps.items():  # Instances come before their runs.
            sources = [path.stat().st_mtime for path in map(Path, step.inputs) if path.exists()]
            newest = max([scripts, *sources])
            for path in (Path(self._instances_file(name)), *self._chunks_on_disk(name)):
                if path.exists() and path.stat().st_mtime <= newest:
                    path.touch()

    def step(self, wildcards: Any) -> Step:
        return self.steps[f"{wildcards.experiment}/{wildcards.name}"]

    def section(self, experiment: str) -> str:
        """The settings that an experiment's results can depend on."""
        own = {key for key in type(self.config).model_fields if key.startswith("own_")}
        chosen = self.config.model_dump(mode="json", include={"seed", experiment, *own})
        return json.dumps({"experiment": experiment, "settings": chosen.pop(experiment), **chosen})

    def resolved(self) -> str:
        return self.config.model_dump_json(exclude=_PLACES)

    def summary(self, experiment: str, table: str) -> str:
        return f"{self.results}/summaries/{experiment}/{self.keys[experiment]}/{table}.parquet"

    def summaries(self, experiment: str) -> list[str]:
        figures, tables, typeset = self.outputs[experiment]
        return [self.summary(experiment, name) for name in (*figures, *tables, *typeset, "claims")]

    def everything(self, experiment: str) -> list[str]:
        jobs = [f"summarise_{experiment}", *(f"plot_{f}" for f in self.outputs[experiment].figures)]
        files = [file for job in jobs for file in self.published[job].files]
        return [*self.runs[experiment], *self.summaries(experiment), *files]

    def keep_earlier(self) -> list[Path]:
        """Save the figures that other settings made. The committed ones have no need."""
        unrecorded_too = not self.usual or self.figures != "figures"
        kept = (each.keep_earlier(unrecorded_too) for each in self.published.values())
        return [folder for folder in kept if folder]
