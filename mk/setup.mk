# First steps for a new user. Only the targets that say so install anything.

MNIST_URL ?= https://ossci-datasets.s3.amazonaws.com/mnist
MNIST_DOWNLOAD ?= $(BUILD)/mnist
# For benchmarks and experiments: the download, else a copy beside the repository.
MNIST ?= $(firstword $(wildcard $(MNIST_DOWNLOAD) $(SHARED)/data/mnist) $(MNIST_DOWNLOAD))
FASHION_MNIST ?= /usr/share/datasets/fashion-mnist
DEMO_IMAGES = $(firstword $(wildcard $(MNIST_DOWNLOAD)) $(FASHION_MNIST))

# A new make, so that it sees the packages that were just installed; parallel unless told.
SUBMAKE_FLAGS = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: demo mnist test

demo:
	@scripts/need-packages.sh build $(if $(wildcard $(DEMO_IMAGES)),,fashion)
	@$(MAKE) $(SUBMAKE_FLAGS) all
	$(LTLFC) build examples/response/response.ltlf -o $(BUILD)/response
	$(BUILD)/response train --images $(DEMO_IMAGES) --out $(BUILD)/demo

mnist:
	@scripts/need-packages.sh download
	@scripts/get-mnist.sh '$(MNIST_URL)' '$(MNIST_DOWNLOAD)'

test:
	@scripts/need-packages.sh build tests
	@$(MAKE) $(SUBMAKE_FLAGS) --output-sync test-unit test-cli
