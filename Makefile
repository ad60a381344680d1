PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: study test check bench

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

bench: .venv/installed
	$(INSTALL) --editable ".[bench]"
	$(BIN)/salle bench all

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Salle needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	@echo "Installing Salle and its libraries. The first time takes a minute or two."
	$(INSTALL) --editable ".[dev]"
	touch $@
