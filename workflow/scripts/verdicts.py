import json

from linbandits.experiments.common.reporting import write_verdicts
from linbandits.experiments.common.running import logged

with logged(snakemake.log[0], snakemake.output[0]):
    write_verdicts(json.loads(snakemake.params.config), snakemake.input, snakemake.output)
