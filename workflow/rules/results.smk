"""Instances, runs and summaries. `code` is a hash of the sources that a job runs."""


wildcard_constraints:
    experiment="[a-z0-9_]+",
    name="[A-Za-z0-9-]+",
    first=r"\d+",
    end=r"\d+",


rule instances:
    output:
        f"{plan.results}/instances/{{experiment}}/{{name}}.pickle",
    log:
        f"{plan.results}/logs/{{experiment}}/instances.{{name}}.log",
    params:
        settings=lambda wildcards: plan.step(wildcards).settings,
        code=lambda wildcards: plan.step(wildcards).code,
    script:
        "../scripts/instances.py"


rule runs:
    input:
        lambda wildcards: plan.step(wildcards).inputs,
    output:
        f"{plan.results}/runs/{{experiment}}/{{name}}.{{first}}-{{end}}.parquet",
    log:
        f"{plan.results}/logs/{{experiment}}/{{name}}.{{first}}-{{end}}.log",
    priority: 1
    params:
        settings=lambda wildcards: plan.step(wildcards).settings,
        code=lambda wildcards: plan.step(wildcards).code,
    script:
        "../scripts/runs.py"


for experiment in EXPERIMENTS:

    rule:
        name:
            f"summarise_{experiment}"
        input:
            plan.runs[experiment],
        output:
            plan.summaries(experiment),
            plan.tables(experiment),
        log:
            f"{plan.results}/logs/{experiment}/summarise.log",
        params:
            settings=plan.section(experiment),
            code=plan.code("reporting", experiment, "summarise", "claims"),
        script:
            "../scripts/summarise.py"
