# `make run` and `make test` install whatever is missing first.
PYTHON ?= python3
BIN := .venv/bin
SCREEN := $(if $(filter Linux,$(shell uname)),env -u WAYLAND_DISPLAY xvfb-run -a -s "-screen 0 1920x1200x24")

.PHONY: run test wheel lint bench pictures system test-system

run: system .venv/installed
	$(BIN)/ectviz $(FILES)

test: test-system .venv/installed-dev
	$(SCREEN) $(BIN)/pytest $(ARGS)

wheel: test-system .venv/installed
	$(SCREEN) sh scripts/check-wheel

lint: test-system .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: test-system .venv/installed-dev
	$(SCREEN) $(BIN)/python -m benchmarks $(ARGS)

pictures: test-system .venv/installed
	$(SCREEN) $(BIN)/python docs/make_pictures.py

system:
	@sh scripts/system-packages

test-system:
	@sh scripts/system-packages xvfb xauth

.venv/installed: pyproject.toml constraints.txt | system
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	sh scripts/install-torch $(BIN)/python
	$(BIN)/pip install -c constraints.txt -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -c constraints.txt -e ".[dev]"
	touch $@
