from linbandits.runner.running import hidden, publishing

with publishing(snakemake) as outputs:
    with hidden("scipy.stats", "scipy.cluster", "ipywidgets"):  # Seaborn would import them.
        from linbandits.runner.drawing import write_figure

    write_figure(snakemake.params.module, snakemake.input.summary, outputs)
