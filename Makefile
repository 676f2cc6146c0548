PYTHON ?= python3
BIN := .venv/bin
# pip would compile on one core, and the libraries' own tests too. A file that cannot be compiled is no failure.
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --editable
COMPILE := $(BIN)/python -m compileall -qq -j 0 -x '/tests/' .venv/lib autograder || true

# Tests and benchmarks start many processes, which should not each compile the code again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo site test lint docs pictures benchmark

demo: .venv/ready
	$(BIN)/pacgrade demo

# Opens the demo's course site as a student and as staff, and runs until Ctrl-C.
site: .venv/ready
	$(BIN)/pacgrade demo --students 30 --serve

test: .venv/ready-dev
	$(BIN)/pytest -q -n auto --dist loadfile --no-loadscope-reorder

lint: .venv/ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Rewrites the pages that are generated from the models and the bank.
docs: .venv/ready
	$(BIN)/python scripts/generate_docs.py

# Redraws the README's pictures. It needs Chromium on the path.
pictures: .venv/ready-dev
	$(BIN)/python scripts/readme_pictures.py

benchmark: .venv/ready-dev .venv/nbgrader/bin/nbgrader
	$(BIN)/python benchmarks/run.py

# Apart from the rest, since its dependencies make Otter seconds slower to start.
.venv/nbgrader/bin/nbgrader: | $(BIN)/python
	$(PYTHON) -m venv .venv/nbgrader
	.venv/nbgrader/bin/python -m pip install --quiet nbgrader

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/ready: pyproject.toml | $(BIN)/python
	$(INSTALL) ".[scan]"
	$(COMPILE)
	touch $@

.venv/ready-dev: pyproject.toml | $(BIN)/python
	$(INSTALL) ".[dev,scan]"
	$(COMPILE)
	touch .venv/ready $@
