# The GPU's kernels. `make test` runs a few cases in an emulator; see docs/gpu.md.
#
# make test-emulated   every case there, and nvcc on every form where it is installed
# make test-cuda       every case on a GPU, and again under compute-sanitizer; needs nvcc
# make bench-cuda      the layer and the trainer on a GPU, beside PyTorch

CUDA_TESTS := $(wildcard tests/cli/test_cuda_*.py)
# Your own Python, if its PyTorch sees a GPU; else one that is made here, from PyPI.
CUDA_PEER := $(HOME)/.cache/ltlfc/peers/torch-cuda
sees_gpu = $(1) -c 'import sys, torch; sys.exit(not torch.cuda.is_available())' 2>/dev/null
CUDA_PYTHON ?= $(shell $(call sees_gpu,$(PYTHON)) && echo $(PYTHON) || echo $(CUDA_PEER)/bin/python)

.PHONY: test-emulated test-cuda bench-cuda need-gpu

test-emulated: $(LTLFC)
	TEST_GPU=emulated $(TEST_ENVIRONMENT) $(PYTEST) $(PYTEST_FLAGS) $(CUDA_TESTS)

need-gpu:
	@nvidia-smi -L || { echo 'No NVIDIA GPU here; make test-emulated needs none.' >&2; exit 2; }
	@scripts/need-packages.sh build gpu
	@$(MAKE) $(SUBMAKE_FLAGS) all
	@command -v $(CUDA_PYTHON) >/dev/null || \
	    { $(PYTHON) -m venv $(CUDA_PEER) && $(CUDA_PEER)/bin/pip install torch numpy setuptools; }

test-cuda: need-gpu
	@command -v nvcc >/dev/null || { echo 'These tests need nvcc on the PATH.' >&2; exit 2; }
	TEST_GPU=real $(TEST_ENVIRONMENT) $(PYTEST) $(PYTEST_FLAGS) -rs $(CUDA_TESTS)
	TEST_GPU=real LTLFC=$(abspath $(LTLFC)) $(CUDA_PYTHON) -B tests/python/test_cuda.py

bench-cuda: need-gpu
	@$(CUDA_PYTHON) -B tests/bench/cuda_layer.py $(LTLFC)
	@echo
	@$(CUDA_PYTHON) -B tests/bench/cuda_train.py $(LTLFC) $(MNIST)

# The layer's comparison includes a generated header, and the emulator's idea of CUDA's runtime.
$(BUILD)/lint/tests/cuda/compare_layer.tidy: $(BUILD)/lint/include/tested_cuda.h
$(BUILD)/lint/tests/cuda/compare_layer.tidy: INCLUDES += -Itests/cuda/emulator \
    -DTESTED_WIDTHS=1,1 -DTESTED_GIVENS=0
$(BUILD)/lint/include/tested_cuda.h: $(LTLFC)
	@$(LTLFC) emit -f 'G(a -> F b)' --target layer --cuda --name tested -o $(@D)
