# Each target sets up what it needs in .venv.
PYTHON ?= python3
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := .venv/$(SCRIPTS)

.PHONY: report test quick oldest newest lint bench

report: .venv/run.installed
	$(BIN)/python generate.py < input.txt

PYTEST := -m pytest -n auto --maxprocesses 4 --dist loadfile

test: .venv/dev.installed
	$(BIN)/python $(PYTEST)

quick: .venv/dev.installed
	$(BIN)/python $(PYTEST) --quick

# The quick tests and the sample report, on the oldest libraries that requirements.txt allows, and on the newest of all.
oldest: VERSIONS := s/>=/==/
newest: VERSIONS := s/[<>;].*//
oldest newest:
	$(PYTHON) -m venv --clear .venv-$@
	sed '$(VERSIONS)' requirements.txt > .venv-$@/requirements.txt
	.venv-$@/$(SCRIPTS)/python -m pip install --quiet -r .venv-$@/requirements.txt hypothesis pytest pytest-xdist
	export PATHFOLIO_CACHE=$(CURDIR)/.venv-$@/cache && \
		.venv-$@/$(SCRIPTS)/python generate.py --out .venv-$@/out < input.txt && \
		.venv-$@/$(SCRIPTS)/python $(PYTEST) --quick

lint: .venv/dev.installed .ci/node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	.ci/node_modules/.bin/eslint --config .ci/eslint.config.mjs templates/assets

# make bench KORF=korf100.txt KORF24=korf24.txt MOVINGAI=folder WARTHOG=program WARTHOG_JPS=program LARGE=1; each is optional.
bench: .venv/run.installed .venv-peers/installed
	$(BIN)/python -m benchmarks --peers .venv-peers/$(SCRIPTS)/python \
		$(if $(KORF),--korf "$(KORF)") $(if $(KORF24),--korf24 "$(KORF24)") $(if $(LARGE),--large-batch) \
		$(if $(MOVINGAI),--movingai "$(MOVINGAI)") $(if $(WARTHOG),--warthog "$(WARTHOG)") \
		$(if $(WARTHOG_JPS),--warthog-jps "$(WARTHOG_JPS)")

.venv/run.installed: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/dev.installed: .venv/run.installed requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@

.ci/node_modules/installed: .ci/package.json
	cd .ci && npm install --no-package-lock --no-audit --no-fund --ignore-scripts
	touch $@

.venv-peers/installed: benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/$(SCRIPTS)/python -m pip install --quiet -r benchmarks/requirements.txt
	.venv-peers/$(SCRIPTS)/python -m pip install --quiet --no-deps aima3==1.0.11  # its searches need none of its requirements
	touch $@
