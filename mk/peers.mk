# The peers that benchmarks and interoperability tests run beside us, from conda-forge.
# Point SPOT_BIN or TORCH_PYTHON at your own copies to skip the download.

PEERS ?= $(HOME)/.cache/ltlfc/peers
SPOT_BIN ?= $(PEERS)/spot/bin
TORCH_PYTHON ?= $(PEERS)/torch/bin/python
GENERATED ?= generated

.PHONY: need-spot need-torch need-torch-extras

need-spot:
	@test -x $(SPOT_BIN)/ltlf2dfa || scripts/install-peer.sh $(PEERS)/spot spot=2.16

need-torch:
	@command -v $(TORCH_PYTHON) >/dev/null || \
	    scripts/install-peer.sh $(PEERS)/torch pytorch-cpu numpy safetensors packaging pip setuptools

# A pretrained backbone, two builders of packages, and a rival layer, which only PyPI has.
has_modules = $(TORCH_PYTHON) -c 'import importlib.util as u, sys; \
    sys.exit(not all(map(u.find_spec, sys.argv[1:])))' $(1)
need-torch-extras: need-torch
	@$(call has_modules,timm build) || scripts/install-peer.sh $(PEERS)/torch timm python-build uv
	@$(call has_modules,torch_struct) || $(TORCH_PYTHON) -m pip install -q --no-deps torch-struct==0.5

.PHONY: test-spot

test-spot: $(LTLFC) need-spot
	SPOT_BIN=$(SPOT_BIN) $(TEST_ENVIRONMENT) $(PYTEST) $(PYTEST_FLAGS) tests/peers
