from linbandits.runner.notebooks import write_page
from linbandits.runner.running import publishing

with publishing(snakemake) as outputs:
    write_page(snakemake.input.notebook, snakemake.params.folder, outputs[0])
