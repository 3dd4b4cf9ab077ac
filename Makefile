PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist loadfile
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
KERNEL_TESTS := $(addprefix tests/,engine odds markov cycles strategies points validation/test_causes.py)

.PHONY: demo test check check-thorough check-bounds check-studies test-slow lint bench studies atlas

demo: .venv/installed
	$(BIN)/warchain exact --deck 3x4
	@echo
	$(BIN)/warchain loops --deck 3x4 --limit 5
	@echo
	$(BIN)/warchain simulate --games 1M

test: .venv/installed-dev .venv/installed-construct
	$(PYTEST)

check: check-thorough check-studies check-bounds

check-thorough: $(addprefix .venv/installed-,dev construct nbclient cluster storm browser)
	$(PYTEST) -m thorough

check-studies: .venv/installed-construct
	$(BIN)/python -m studies --quick
	$(BIN)/python -m studies --quick atlas

# The tests of kernels again, with more drawn cases, on kernels that check their indices.
check-bounds: .venv/installed-dev .venv/installed-construct
	NUMBA_BOUNDSCHECK=1 $(PYTEST) --hypothesis-profile thorough $(KERNEL_TESTS)

test-slow: .venv/installed-dev
	$(PYTEST) -n 0 -m slow

lint: .venv/installed-dev
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/installed-construct
	$(BIN)/python -m studies.benchmarks.speed $(if $(PEER),--peer "$(PEER)") $(BENCH)

studies: .venv/installed-construct
	$(BIN)/python -m studies

atlas: .venv/installed
	$(BIN)/python -m studies atlas --keep build/atlas

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("warchain needs Python 3.11 or later: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	@touch $@

.venv/installed-%: .venv/installed
	$(INSTALL) -e ".[$*]"
	@touch $@
