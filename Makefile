PYTHON ?= python3
PORT ?= 9092
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --no-compile --disable-pip-version-check --constraint ops/constraints.txt
CHECKED := tests/library/casing

.PHONY: demo test suite bounds lint kafka soak install

demo: install
	@$(BIN)/wordtide demo

test: bounds suite

# NumPy and SciPy would each start threads that spin, in each of hundreds of processes.
suite bounds soak: export OPENBLAS_NUM_THREADS := 1

suite: .venv/.dev
	$(BIN)/pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder --ignore $(CHECKED) $(PYTEST)

# It has no timeouts, so it gives way to whatever runs beside it.
bounds: .venv/.dev
	NUMBA_BOUNDSCHECK=1 nice -n 5 $(BIN)/pytest $(CHECKED)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy

kafka:
	@exec $(PYTHON) ops/kafka/broker.py $(PORT)

soak: install
	PYTHONPATH=ops/kafka $(BIN)/python ops/soak/soak.py $(SOAK)

install: .venv/.installed

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml ops/constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	@touch $@

.venv/.dev: pyproject.toml ops/constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[eval,test,lint]'
	@touch $@ .venv/.installed
