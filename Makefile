CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)
ENV := $(CURDIR)/.conda
RUN = "$(CONDA)" run $(if $(filter conda,$(notdir $(CONDA))),--no-capture-output) -p "$(ENV)"

.PHONY: env test lint bench model sample

env:
ifeq ($(CONDA),)
	$(error Sealane builds its environment with micromamba, mamba or conda, and found none. \
	Install one, for instance from https://mamba.readthedocs.io, then run make again)
endif
	@cmp -s environment.yml "$(ENV)/built-from.yml" || { \
	  rm -rf "$(ENV)" && "$(CONDA)" env create -y -q -p "$(ENV)" -f environment.yml && \
	  cp environment.yml "$(ENV)/built-from.yml"; }

test: env
	$(RUN) pytest

# mypy needs the root under its package name, and the checkout may have any.
lint: env
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	@mkdir -p build/named && ln -sfn "$(CURDIR)" build/named/sealane
	cd build/named && $(RUN) mypy --config-file sealane/pyproject.toml -p sealane.core -p sealane.ui -m sealane.launch

build/peers/ready: benchmarks/requirements.txt | env
	$(RUN) python -m venv --clear --system-site-packages build/peers
	$(RUN) build/peers/bin/pip install -q -r $<
	touch $@

# `make bench ONLY=routes` runs benchmarks/bench_routes.py alone.
bench: build/peers/ready
	for bench in benchmarks/bench_$(or $(ONLY),*).py; do $(RUN) build/peers/bin/python $$bench || exit; done

model: env
	$(RUN) python scripts/build_model.py

sample: env
	$(RUN) python scripts/build_sample.py
