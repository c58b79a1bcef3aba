"""Instances, runs and summaries. A file's name says what made it, so its age does not matter."""

# Marking inputs `ancient` would not do: when the job behind one is redone, as after a crash,
# Snakemake skips every later job, and reports success.
if workflow.is_main_process:
    plan.redate(after=(HOME / "workflow" / "scripts").glob("*.py"))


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
    script:
        "../scripts/runs.py"


for experiment in EXPERIMENTS:
    tables = plan.published[f"summarise_{experiment}"]

    rule:
        name:
            tables.job
        input:
            runs=plan.runs[experiment],
            request=tables.request(plan.results, workflow.is_main_process),
        output:
            plan.summaries(experiment),
            tables.files,
            record=tables.record,
        log:
            f"{plan.results}/logs/{experiment}/summarise.log",
        params:
            module=EXPERIMENTS[experiment].module,
            settings=plan.section(experiment),
            record=tables.record_text,
        script:
            "../scripts/summarise.py"
