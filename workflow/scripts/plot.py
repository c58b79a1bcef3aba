from linbandits.experiments.common.running import hidden, logged

with logged(snakemake.log[0], snakemake.output[0]):
    with hidden("scipy.stats", "scipy.cluster", "ipywidgets"):  # Seaborn would import them.
        from linbandits.experiments.common.drawing import write_figure

    write_figure(snakemake.params.experiment, snakemake.input[0], snakemake.output)
