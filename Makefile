PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
OLDEST := gymnasium==1.1.0 pettingzoo==1.25.0

.PHONY: study test check bench ecosystem release

study: .venv/installed
	$(BIN)/salle study duel

test: .venv/installed
	$(BIN)/python -m pytest

# mypy and import-linter do not follow setuptools' package mapping, so they get a tree of links.
check: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/typing && mkdir -p build/typing/salle
	cd build/typing/salle && ln -s ../../../salle/*.py ../../../salle/py.typed ../../../salle/play \
		../../../envs ../../../agents ../../../training ../../../eval .
	cd build/typing && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p salle
	cd build/typing && ../../$(BIN)/lint-imports --no-cache --config ../../pyproject.toml

# Other libraries' trainers, and then the oldest Gymnasium and PettingZoo that Salle accepts.
ecosystem: .venv/installed
	$(INSTALL) --editable ".[examples]"
	$(BIN)/python -m pytest tests/release/check_trainers.py
	$(BIN)/python -m pip install --quiet --no-deps --upgrade --target build/oldest $(OLDEST)
	PYTHONPATH=build/oldest $(BIN)/python -m pytest tests/release/check_oldest.py \
		tests/envs/test_gymnasium.py tests/envs/test_pettingzoo.py tests/envs/test_wrappers.py \
		tests/envs/skirmish/test_forms.py tests/training/test_vec_env.py

release: .venv/installed
	$(BIN)/python -m pytest tests/release/check_install.py tests/release/check_commands.py

bench: .venv/installed
	$(INSTALL) --editable ".[bench]"
	$(BIN)/salle bench all

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Salle needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	@echo "Installing Salle and its libraries. The first time takes a minute or two."
	$(INSTALL) --editable ".[dev]"
	touch $@
