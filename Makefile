PYTHON ?= python3
BIN := .venv/bin

TESTING := .venv/installed-ros,train,play,cluster,view,dev

# The tests start hundreds of processes, and without bytecode each would parse our source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo check test test-slow lint precompile bench docs

demo: .venv/installed-ros
	$(BIN)/mario run hybrid --level orchard --gif demo.gif

check: lint
	$(BIN)/pytest -n 2 --dist worksteal -m "not slow and not lengthy" --ignore test/ros --ignore test/cli

# Three workers keep two cores busy, since tests of ROS spend much of their time waiting.
test: $(TESTING)
	$(MAKE) --jobs 2 lint precompile
	$(BIN)/pytest -n 3 --dist worksteal

lint: $(TESTING)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# What nearly every test needs, so that it is compiled once, and not by each worker and node at the same time.
precompile: $(TESTING)
	$(BIN)/mario eval svp
	$(BIN)/mario eval hybrid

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
