PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

# Without bytecode, each process that the tests start would compile pbem again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow lint bench install

demo: $(INSTALLED)
	$(BIN)/pbem demo --language en --language es --imap --out demo-out

# A file's tests go to one worker, which then plays their common start only once.
test: $(INSTALLED)
	$(BIN)/pytest -q -n auto --dist loadfile

test-slow: $(INSTALLED)
	$(BIN)/pytest -q -n auto -m slow

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,postgresql]'
	touch $@
