from linbandits.experiments.common.notebooks import write_page
from linbandits.experiments.common.running import logged

with logged(snakemake.log[0], snakemake.output[0]):
    write_page(snakemake.input.notebook, snakemake.params.folder, snakemake.output[0])
