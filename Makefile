PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: help grade test lint verify bench messages

help:
	@echo "make grade     grade submissions/ into out/ (ARGS=... adds flags)"
	@echo "make test      run the tests"
	@echo "make lint      ruff, mypy and the import rules"
	@echo "make verify    prove the three banks"
	@echo "make bench     measure speed and memory against their baselines"
	@echo "make messages  update and compile the Thai catalogue"

grade: .venv/.base
	$(BIN)/python grade.py $(ARGS)

test: .venv/.dev
	sh scripts/system-tools.sh
	$(BIN)/pytest --numprocesses auto $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy judge grade.py benchmarks scripts
	for lab in reference/*/; do $(BIN)/mypy $$lab*.py || exit 1; done
	$(BIN)/lint-imports

verify: .venv/.base
	$(BIN)/labjudge verify $(ARGS)

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ARGS)

messages: .venv/.dev
	$(BIN)/python scripts/messages.py

$(BIN)/python:
	$(PYTHON) -m venv .venv || { rm -rf .venv; \
	  echo "Python needs its venv module: sudo apt-get install python3-venv"; exit 1; }

.venv/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q judge
	touch $@

.venv/.dev: .venv/.base
	$(INSTALL) --editable '.[dev]'
	touch $@

.venv/.bench: .venv/.base
	$(INSTALL) --editable '.[bench]'
	touch $@
