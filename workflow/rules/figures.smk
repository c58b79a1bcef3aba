"""Figures, and the table of verdicts."""

for experiment in EXPERIMENTS:
    for figure, caption in plan.outputs[experiment].figures.items():
        drawn = plan.published[f"plot_{figure}"]

        rule:
            name:
                drawn.job
            input:
                summary=plan.summary(experiment, figure),
                request=drawn.request(plan.results, workflow.is_main_process),
            output:
                report(
                    drawn.files[0],
                    caption="../report/caption.rst",
                    category="Figures",
                    labels={"figure": figure.replace("_", " ")},
                ),
                drawn.files[1:],
                record=drawn.record,
            log:
                f"{plan.results}/logs/{experiment}/plot.{figure}.log",
            params:
                module=EXPERIMENTS[experiment].module,
                caption=caption,
                record=drawn.record_text,
            script:
                "../scripts/plot.py"


VERDICTS = plan.published["verdicts"]


rule verdicts:
    input:
        claims=[plan.summary(experiment, "claims") for experiment in plan.in_all],
        request=VERDICTS.request(plan.results, workflow.is_main_process),
    output:
        report(
            VERDICTS.files[0],
            caption="../report/caption.rst",
            category="Verdicts",
            labels={"table": "verdicts"},
        ),
        VERDICTS.files[1:],
        record=VERDICTS.record,
    log:
        f"{plan.results}/logs/verdicts.log",
    params:
        config=plan.resolved(),
        caption="One row for each statement, with a verdict computed from the results.",
        record=VERDICTS.record_text,
    script:
        "../scripts/verdicts.py"
