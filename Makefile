PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
SET_UP := .venv/installed build/typing/salle
PYTEST := $(BIN)/python -m pytest --numprocesses auto --dist worksteal
# PettingZoo 1.25 refuses Python 3.13.
OLDEST := gymnasium==1.1.0 'pettingzoo==1.25.0; python_version < "3.13"' \
	'pettingzoo==1.26.0; python_version >= "3.13"'

.PHONY: study compiled test slow bounds check bench ecosystem release

study: $(SET_UP)
	$(BIN)/salle study duel

compiled: $(SET_UP)
	@echo "Compiling the engines, unless they are cached. The first time takes a few minutes."
	$(BIN)/python -m tests.precompile

test: compiled
	$(PYTEST) -m "not slow"

slow: compiled
	$(PYTEST) -m slow

bounds: $(SET_UP)
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m pytest tests/robustness/check_bounds.py

check: $(SET_UP)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd build/typing && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p salle
	cd build/typing && ../../$(BIN)/lint-imports --no-cache ../../pyproject.toml

# Other libraries' trainers, and then the oldest Gymnasium and PettingZoo that Salle accepts.
ecosystem: compiled
	$(INSTALL) --editable ".[examples]"
	$(PYTEST) tests/release/check_trainers.py
	$(BIN)/python -m pip install --quiet --no-deps --upgrade --target build/oldest $(OLDEST)
	PYTHONPATH=build/oldest $(PYTEST) tests/release/check_oldest.py \
		tests/envs/adapters tests/envs/test_wrappers.py \
		tests/training/sb3/test_vec_env.py

release: compiled
	$(PYTEST) --dist loadfile tests/release/check_install.py tests/release/check_commands.py

bench: $(SET_UP)
	$(INSTALL) --editable ".[bench]"
	$(BIN)/salle bench all

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Salle needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	@echo "Installing Salle and its libraries. The first time takes a minute or two."
	$(INSTALL) --editable ".[dev]"
	touch $@

# Editors, mypy and import-linter do not follow setuptools' package mapping, so they get the
# package as a tree of links. A folder's date changes when it gains or loses a file.
build/typing/salle: salle
	rm -rf $@ && mkdir -p $@
	cd $@ && ln -s ../../../salle/[!_]* ../../../salle/__*.py \
		../../../envs ../../../agents ../../../training ../../../eval .
