from linbandits.experiments.common.drawing import write_figure
from linbandits.experiments.common.running import logged

with logged(snakemake.log[0], snakemake.output[0]):
    write_figure(snakemake.params.experiment, snakemake.input[0], snakemake.output)
