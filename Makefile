PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
BENCHMARKS ?= peers commands scale readers reports conversations audit noise live journeys mutate

.PHONY: run test lint lowest bench

run: .venv/run.stamp
	$(BIN)/treeaccept run

test: .venv/dev.stamp
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A smoke test on the lowest version of each dependency. The plugin must leave pytest 6 alone, and work from 7.0.
lowest: | $(BIN)/python
	$(BIN)/python -m venv --clear $(LOWEST)
	$(BIN)/python .ci/lowest.py > $(LOWEST)/pins.txt
	$(LOWEST)/bin/pip install --quiet --disable-pip-version-check -r $(LOWEST)/pins.txt -e . openpyxl pytest==6.2.5 pluggy==0.13.1
	PYTHONPATH=tests:tests/logs $(LOWEST)/bin/pytest -q tests/test_docs.py tests/test_released.py \
		tests/logs/test_spreadsheets.py tests/text/test_mentions.py tests/privacy/test_masking.py tests/live/test_again.py
	$(LOWEST)/bin/pip install --quiet --disable-pip-version-check pytest==7.0.1 pluggy==1.0.0
	$(LOWEST)/bin/pytest -q tests/pytest_plugin -k "alone and conftest or gate_fails or event_loop"

# Compiled first, as an installed package is.
bench: .venv/bench.stamp
	$(BIN)/python -m compileall -q src
	for name in $(BENCHMARKS); do $(BIN)/python benchmarks/$$name.py || exit 1; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/%.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e ".[$*]"
	$(BIN)/python -m compileall -q src
	touch $@ .venv/run.stamp
