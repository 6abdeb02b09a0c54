PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
LAB_FOLDERS := $(sort $(dir $(wildcard reference/*/*.py examples/course/reference/*/*.py)))

.PHONY: help install tools grade serve test lint verify bench messages constraints codemirror

help:
	@echo "make grade     grade submissions/ into out/ (ARGS=... adds flags)"
	@echo "make serve     run the website for the example course"
	@echo "make install   install all that the tests need"
	@echo "make test      run the tests"
	@echo "make lint      ruff, mypy and the import rules"
	@echo "make verify    prove the three banks over 200 seeds"
	@echo "make bench     measure speed and memory against their baselines"
	@echo "               (ARGS='--against COMMIT': against that commit)"
	@echo "make messages  update and compile the Thai catalogue"
	@echo "make constraints  pin the versions that make installs (needs uv)"
	@echo "make codemirror   rebuild the editor's bundle (needs npm)"

grade: .venv/.base
	$(BIN)/python grade.py $(ARGS)

serve: .venv/.web
	$(BIN)/labjudge serve $(ARGS)

install: .venv/.dev tools

tools: | $(BIN)/python
	sh scripts/test-tools.sh

# A module stays on one worker, which builds its fixtures once. tests/conftest.py sets the order.
test: install
	$(BIN)/pytest --numprocesses auto --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy judge grade.py benchmarks scripts
	for lab in $(LAB_FOLDERS); do $(BIN)/mypy $$lab*.py || exit 1; done
	$(BIN)/lint-imports

verify: .venv/.base
	$(BIN)/labjudge verify $(ARGS)

bench: .venv/.bench tools
	$(BIN)/python -m benchmarks $(ARGS)

messages: .venv/.dev
	$(BIN)/python scripts/messages.py

constraints:
	uv pip compile --quiet --universal --python-version 3.10 --all-extras --no-annotate \
	  --custom-compile-command "make constraints" --output-file constraints.txt pyproject.toml

codemirror:
	cd codemirror && npm ci --silent && npm run --silent build

$(BIN)/python:
	$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh scripts/install.sh python3-venv
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q judge
	touch $@

.venv/.web: .venv/.base
	$(INSTALL) --editable '.[web]'
	touch $@

.venv/.dev: .venv/.base
	$(INSTALL) --editable '.[dev]'
	touch $@

.venv/.bench: .venv/.base
	$(INSTALL) --editable '.[bench]'
	touch $@
