import json

from linbandits.runner.running import publishing
from linbandits.runner.summing import write_verdicts

with publishing(snakemake) as outputs:
    write_verdicts(json.loads(snakemake.params.config), snakemake.input.claims, outputs)
