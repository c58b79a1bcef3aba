import json

from linbandits.runner.running import publishing
from linbandits.runner.summing import write_summaries

with publishing(snakemake) as outputs:
    settings = json.loads(snakemake.params.settings)
    write_summaries(snakemake.params.module, settings, snakemake.input.runs, outputs)
