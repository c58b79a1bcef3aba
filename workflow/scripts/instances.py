import json

from linbandits.runner.running import logged, write_instances

with logged(snakemake.log[0], snakemake.output[0]):
    write_instances(json.loads(snakemake.params.settings), snakemake.output[0])
