PYTHON ?= python3
MARKET ?=
PORT ?= 8000
WORKERS ?= 2
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/.runs
	$(if $(MARKET),FORECOURT_MARKET=$(MARKET) FORECOURT_DATA_DIR=.data/$(MARKET) )$(BIN)/forecourt demo --port $(PORT)

test: .venv/.tests
	$(BIN)/pytest -n $(WORKERS) --dist loadfile $(ARGS)

lint: .venv/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py makemigrations --check --dry-run

bench: .venv/.benchmarks
	$(BIN)/python -m tests.benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 15) else "Forecourt needs Python 3.15 or later. Name one with: make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv

.venv/.runs: EXTRAS :=
.venv/.tests: EXTRAS := [dev]
.venv/.benchmarks: EXTRAS := [dev,bench]
.venv/.runs .venv/.tests .venv/.benchmarks: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.$(EXTRAS)'
	@touch $@
