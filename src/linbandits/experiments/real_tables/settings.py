from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import FilePath, model_validator

from linbandits.runner.jobs import Job, Outputs
from linbandits.runner.schema import Count, Fraction, Name, Positive, Runs, Section, Shared, Some

_HERE = "linbandits.experiments.real_tables"
METHODS = {
    "learned": ("Learned preset", "methods:Learned"),
    "random": ("Random search", "methods:RandomSearch"),
    "safe": ("Safe preset, ε = 0", "methods:Safe"),
    "optuna": ("Optuna", "peers:Optuna"),
    "baybe": ("BayBE", "peers:BayBE"),
}


class Table(Section):
    file: str  # within `folder`
    outcome: str
    minimize: bool = False
    credit: str = ""


class OwnMethod(Section):
    file: FilePath
    method: str  # a class in the file


class Settings(Section):
    folder: str = "."
    tables: dict[Name, Table] = {}
    methods: Some[Literal["learned", "random", "safe", "optuna", "baybe"]] = [
        "learned",
        "random",
        "safe",
    ]
    own_methods: dict[Name, OwnMethod] = {}
    runs: Runs = 40
    baybe_runs: Runs = 5
    baybe_draws: Count = 512  # of its Monte Carlo acquisition; its own default takes hours
    noise: Positive = 0.2  # this and the tolerance are over the standard deviation of the means
    tolerance: Positive = 0.5
    delta: Fraction = 0.05
    batch: Count = 12
    budget: Count = 192
    stop_budget: Count = 384  # how long the learned preset may take to advise a stop

    @model_validator(mode="after")
    def _files_exist(self) -> "Settings":
        for table in self.tables.values():
            if not (path := Path(self.folder, table.file)).is_file():
                raise ValueError(f"{path} is no file: set `folder` to where the tables are")
        return self


def jobs(settings: Settings, shared: Shared) -> Iterator[Job]:
    protocol = settings.model_dump(include={"noise", "tolerance", "delta", "batch", "budget"})
    for name, table in settings.tables.items():
        file = str(Path(settings.folder, table.file))
        arguments = protocol | table.model_dump() | {"name": name, "file": file}
        for key in settings.methods:
            label, place = METHODS[key]
            more: dict[str, object] = {"label": label, "method": f"{_HERE}.{place}"}
            more |= {"stop_budget": settings.stop_budget} if key == "learned" else {}
            more |= {"options": {"draws": settings.baybe_draws}} if key == "baybe" else {}
            runs, most = (settings.baybe_runs, 1) if key == "baybe" else (settings.runs, 40)
            module = f"{_HERE}.{place.partition(':')[0]}"
            yield Job(
                "runs",
                "campaigns",
                arguments | more,
                None,
                runs,
                most,
                f"{name} {key}",
                (file,),
                (module,),
            )
        for label, own in settings.own_methods.items():
            more = {"label": label, "method": own.method, "source": str(own.file)}
            files = file, str(own.file)
            yield Job(
                "runs",
                "campaigns",
                arguments | more,
                None,
                settings.runs,
                40,
                f"{name} {label}",
                files,
            )


def outputs(settings: Settings, shared: Shared) -> Outputs:
    caption = (
        "How far each method's pick is below the best row of a table of measured outcomes, in "
        "standard deviations of the table. The CSV has each table's credit."
    )
    return Outputs({"real_tables": caption}, ("real_tables_ratios", "real_tables_stops"))
