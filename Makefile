PYTHON ?= python3
VENV ?= .venv
# Further requirements for pip, such as PINS=torch==2.13.0.
PINS ?=

BIN := $(VENV)/bin
LOWEST ?= $(VENV)/lowest
UV_INSTALL := $(LOWEST)/bin/uv pip install --quiet --python $(LOWEST)
# The demo downloads nothing.
PREDICT := $(BIN)/sfcw predict --kb starter --vectors none --offline

ifneq ($(wildcard ../shared/data),)
export SFCW_MIRROR ?= $(CURDIR)/../shared/data
endif

.PHONY: demo test check install bench lowest weights

demo: $(VENV)/has-base
	@$(PREDICT) --backend none "dog doctor" -d "a doctor who treats animals"
	@echo
	@$(PREDICT) --backend none "night school" -d "a school where adults study in the evening"
	@echo
	@$(PREDICT) --backend none "doomscroll" --pos v -d "read bad news for hours"
	@printf '\nWith fields from an LLM, replayed from a recording:\n\n'
	@$(PREDICT) --replay cache/demo.jsonl --notes none "hangry" -d "irritable because of hunger" --explain

test: $(VENV)/has-test
	$(BIN)/pytest

check: $(VENV)/has-check
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(VENV)/has-all

bench: $(VENV)/has-bench
	$(BIN)/python -m benchmarks

# The core tests, on the oldest version of each dependency that pyproject.toml allows and that has a wheel.
lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install --quiet --disable-pip-version-check uv
	$(UV_INSTALL) --resolution lowest-direct --only-binary :all: --no-binary sfcw --editable '.[parquet]'
	$(UV_INSTALL) hypothesis openpyxl psutil pytest
	$(LOWEST)/bin/pytest tests/core tests/tables

# All that is fitted or computed, or only some PARTS, as docs/architecture.md lists them.
weights: $(VENV)/has-all
	$(BIN)/python -m benchmarks.weights $(PARTS)

extras-base :=
extras-test := [dev]
extras-check := [dev,langchain,cluster,openhownet,spacy]
extras-bench := [dev,langchain,cluster,openhownet,spacy,bench]
extras-all := [dev,langchain,cluster,openhownet,spacy,parquet,plot,pandas,local]

# An environment that uv made is uv's to fill.
$(VENV)/has-%: pyproject.toml
ifeq ($(shell grep -s '^uv *=' $(VENV)/pyvenv.cfg),)
	@test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.$(extras-$*)' $(PINS)
	@touch $@
else
	@echo "Using $(VENV) as uv left it; if a package is missing, run: uv pip install -e '.$(extras-$*)'" >&2
endif
