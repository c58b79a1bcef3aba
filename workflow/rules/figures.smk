"""Figures, and the table of verdicts."""

for experiment in EXPERIMENTS:
    for figure, caption in plan.outputs[experiment].figures.items():

        rule:
            name:
                f"plot_{figure}"
            input:
                plan.summary(experiment, figure),
            output:
                report(
                    f"{plan.figures}/{figure}.png",
                    caption="../report/caption.rst",
                    category="Figures",
                    labels={"figure": figure.replace("_", " ")},
                ),
                f"{plan.figures}/{figure}.pdf",
                f"{plan.figures}/{figure}.csv",
            log:
                f"{plan.results}/logs/{experiment}/plot.{figure}.log",
            params:
                experiment=experiment,
                caption=caption,
                code=plan.code("drawing", experiment, "plot"),
            script:
                "../scripts/plot.py"


rule verdicts:
    input:
        [plan.summary(experiment, "claims") for experiment in EXPERIMENTS],
    output:
        report(
            f"{plan.figures}/claims.csv",
            caption="../report/caption.rst",
            category="Verdicts",
            labels={"table": "verdicts"},
        ),
        f"{plan.figures}/claims.md",
        f"{plan.figures}/provenance.json",
    log:
        f"{plan.results}/logs/verdicts.log",
    params:
        config=plan.resolved(),
        caption="One row for each statement, with a verdict computed from the results.",
        code=plan.code("reporting"),
    script:
        "../scripts/verdicts.py"
