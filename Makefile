PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow bench docs

demo: .venv/installed-ros
	$(BIN)/mario run hybrid --level orchard --gif demo.gif

test: .venv/installed-ros,train,play,cluster,view,dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2

test-slow: .venv/installed-ros,train,play,cluster,view,dev,bench
	$(BIN)/pytest -m slow

bench: .venv/installed-ros,train,play,cluster,view,dev,bench
	$(BIN)/python -m benchmarks

docs: .venv/installed-ros
	$(BIN)/python docs/generate_parameters.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

# The name of the stamp lists the extras to install.
.venv/installed-%: setup.py constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$*]"
	touch $@
