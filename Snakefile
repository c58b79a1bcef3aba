"""Reproduce both papers: `snakemake --cores N`. docs/config.md explains settings and overlays."""

from pathlib import Path

import yaml
from snakemake.exceptions import WorkflowError
from snakemake.utils import min_version

from linbandits.checks import InputError
from linbandits.experiments.registry import EXPERIMENTS
from linbandits.runner.plan import Plan
from linbandits.runner.sources import code_hash

min_version("9.0")

HOME = Path(workflow.basedir)


configfile: HOME / "workflow" / "config.yaml"


report: "workflow/report/introduction.rst"


try:
    plan = Plan(EXPERIMENTS, config, yaml.safe_load((HOME / "workflow" / "config.yaml").read_bytes()))
except InputError as error:
    raise WorkflowError(str(error)) from None


if workflow.is_main_process:
    for warning in plan.warnings:
        logger.warning(warning)


onstart:
    for folder in plan.keep_earlier():
        logger.warning(f"Other settings made files in {plan.figures}. A copy is in {folder}.")


include: "workflow/rules/results.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/notebooks.smk"


rule all:
    default_target: True
    input:
        [plan.everything(experiment) for experiment in plan.in_all],
        rules.verdicts.output,
        PAGES,


rule claims:
    input:
        [plan.runs[experiment] + plan.summaries(experiment) for experiment in plan.in_all],
        rules.verdicts.output,


rule notebooks:
    input:
        PAGES,


for experiment in EXPERIMENTS:

    rule:
        name:
            experiment
        input:
            plan.everything(experiment),


rule unknown_target:
    input:
        lambda wildcards: plan.refuse(wildcards.target),
    output:
        "{target}",
    wildcard_constraints:
        target=plan.mistyped(),
