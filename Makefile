# Each target sets up what it needs in .venv. Only Python 3.11 or later and make must be there.
PYTHON ?= python3
# For check-install: versions that uv can find, or interpreters' paths.
PYTHONS ?= 3.11 3.13
BIN := .venv/bin
# With UV_TORCH_BACKEND=cpu in the environment, torch comes without its 3 GB of GPU libraries.
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --constraint constraints.txt

.PHONY: install demo test lint check-install check-upgrade stack stack-stop pins

install: .venv/installed

demo: .venv/installed
	$(BIN)/conceptatlas demo

# The order of sets is the same in every run. The tests' own processes get another: see tests/conftest.py.
test: .venv/installed-dev
	PYTHONHASHSEED=0 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-install: $(BIN)/uv
	$(BIN)/python -m scripts.release.check_install $(PYTHONS)

check-upgrade: .venv/installed-dev
	$(BIN)/pytest tests/released_manual.py $(ARGS)

stack: .venv/installed-dev
	$(BIN)/python -m scripts.services.stack start

stack-stop: .venv/installed-dev
	$(BIN)/python -m scripts.services.stack stop

pins: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		pyproject.toml --output-file constraints.txt

$(BIN)/uv:
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q api platform ml graphdb
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable '.[dev]'
	touch $@
