PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: all quick test lint bench notebooks report

all: .venv/installed
	$(BIN)/snakemake --cores $(CORES)

quick: .venv/installed
	$(BIN)/snakemake --cores $(CORES) --configfile workflow/quick.yaml

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-bench
	$(BIN)/python tests/benchmarks/run.py $(ONLY)

notebooks: all .venv/installed-notebooks
	$(BIN)/jupyter lab notebooks

report: all
	$(BIN)/snakemake --report report.html

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(PIP) --editable '.[$*]'
	touch $@
