import json

import pyarrow

from linbandits.runner.running import hidden, logged, write_runs

with logged(snakemake.log[0], snakemake.output[0]):
    with hidden("pandas"):  # Arrow looks for it once, at its first array.
        pyarrow.array([0])
    runs = range(int(snakemake.wildcards.first), int(snakemake.wildcards.end))
    write_runs(json.loads(snakemake.params.settings), snakemake.input, runs, snakemake.output[0])
