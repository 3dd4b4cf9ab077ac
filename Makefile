PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test test-slow lint bench studies

demo: .venv/installed
	$(BIN)/warchain exact --deck 3x4
	@echo
	$(BIN)/warchain loops --deck 3x4 --limit 5
	@echo
	$(BIN)/warchain simulate --games 1M

test: .venv/installed-dev
	$(BIN)/python -m pytest -q

test-slow: .venv/installed-dev
	$(BIN)/python -m pytest -q --slow

lint: .venv/installed-dev
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy

bench: .venv/installed
	$(BIN)/python benchmarks/speed.py $(if $(PEER),--peer "$(PEER)") $(BENCH)

studies: .venv/installed
	$(BIN)/python studies/tie_rate/run.py
	$(BIN)/python studies/points/run.py
	$(BIN)/python studies/shuffling/run.py

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("warchain needs Python 3.11 or later: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	@touch $@

.venv/installed-%: .venv/installed
	$(INSTALL) -e ".[$*]"
	@touch $@
