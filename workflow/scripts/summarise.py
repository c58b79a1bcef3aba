import json

from linbandits.experiments.common.reporting import write_summaries
from linbandits.experiments.common.running import logged

with logged(snakemake.log[0], snakemake.output[0]):
    write_summaries(json.loads(snakemake.params.settings), snakemake.input, snakemake.output)
