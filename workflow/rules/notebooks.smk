"""The notebooks, executed into pages."""

NOTEBOOKS = {
    name: plan.everything(name)
    for name in ("query_complexity", "regret", "identification", "planning")
}
NOTEBOOKS["identification"] += plan.everything("optimality")
NOTEBOOKS["verdicts"] = [*VERDICTS.files, *plan.everything("misspecification")]
PAGE, REQUESTS = {}, {}
for name, files in NOTEBOOKS.items():
    causes = [file for file in files if "summaries" in file], code_hash("linbandits.runner.notebooks")
    PAGE[name] = plan.page(name, *causes)
    REQUESTS[name] = PAGE[name].request(plan.results, workflow.is_main_process)
PAGES = [page.files[0] for page in PAGE.values()]


rule notebook:
    input:
        results=lambda wildcards: NOTEBOOKS[wildcards.notebook],
        notebook=str(HOME / "notebooks" / "{notebook}.ipynb"),
        request=lambda wildcards: REQUESTS[wildcards.notebook],
    output:
        report(
            f"{plan.results}/notebooks/{{notebook}}.html",
            category="Notebooks",
            labels={"notebook": "{notebook}"},
        ),
        record=f"{plan.results}/notebooks/.made/{{notebook}}.json",
    log:
        f"{plan.results}/logs/notebooks/{{notebook}}.log",
    params:
        folder=plan.figures,
        record=lambda wildcards: PAGE[wildcards.notebook].record_text,
    script:
        "../scripts/notebook.py"
