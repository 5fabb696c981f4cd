# Each target first sets up .venv, and builds the cores again if their source has changed.

PYTHON ?= python3
EXTRAS ?= dev
ARGS ?=

BIN := .venv/bin
SOURCES := pyproject.toml setup.py $(shell find ext -type f)
MODULES := $(subst /,.,$(patsubst ext/%.pyx,%,$(filter %.pyx,$(SOURCES))))
DEV := .venv/installed-$(EXTRAS)

.PHONY: coasters setup test lint benchmark

coasters: .venv/installed
	$(BIN)/rctai generate --count 20 --out coasters --gallery $(ARGS)

setup: $(DEV)

test: $(DEV)
	$(BIN)/pytest $(ARGS)

lint: $(DEV)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(BIN):$$PATH" cython-lint ext
	$(BIN)/mypy
	$(BIN)/stubtest --mypy-config-file pyproject.toml --ignore-missing-stub $(MODULES)
	$(BIN)/lint-imports --no-cache

benchmark:
	$(MAKE) test EXTRAS=dev,bench,train,gym,emerald ARGS="--benchmark $(ARGS)"

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(DEV): $(SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$(EXTRAS)]"
	touch $@ .venv/installed
