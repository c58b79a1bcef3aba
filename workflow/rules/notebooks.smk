"""The notebooks, executed into pages."""

NOTEBOOKS = {
    name: plan.everything(name)
    for name in ("query_complexity", "regret", "identification", "planning")
}
NOTEBOOKS["verdicts"] = [*rules.verdicts.output, *plan.everything("misspecification")]
PAGES = [f"{plan.results}/notebooks/{name}.html" for name in NOTEBOOKS]


rule notebook:
    input:
        results=lambda wildcards: NOTEBOOKS[wildcards.notebook],
        notebook=str(HOME / "notebooks" / "{notebook}.ipynb"),
    output:
        report(
            f"{plan.results}/notebooks/{{notebook}}.html",
            category="Notebooks",
            labels={"notebook": "{notebook}"},
        ),
    log:
        f"{plan.results}/logs/notebooks/{{notebook}}.log",
    params:
        folder=plan.figures,
        code=plan.code("notebooks"),
    script:
        "../scripts/notebook.py"
