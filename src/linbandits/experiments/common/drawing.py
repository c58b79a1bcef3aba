"""The last stage: a figure as PNG and PDF, and the numbers that it plots."""

from pathlib import Path

from linbandits.experiments.common.charts import save
from linbandits.experiments.common.storage import read_result
from linbandits.experiments.registry import load
from linbandits.tables.files import write_text
from linbandits.tables.writing import to_csv


def write_figure(experiment: str, summary: str, outputs: list[str]) -> None:
    table = read_result(summary)
    table.attrs = {}
    figure = getattr(load(experiment, "plot"), Path(summary).stem)(table)
    for path in outputs:
        if path.endswith(".csv"):
            write_text(path, to_csv(table))
        else:
            save(figure, path)
