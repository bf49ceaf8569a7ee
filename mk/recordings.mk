# Learning from real recordings; see docs/results.md.
#
# make reproduce-recordings                       every task
# make reproduce-recordings TASKS='hapt clips'    some; METHODS and RECORDING_SEEDS choose likewise
# make reproduce-recordings VALIDATE=1            tests on held-out training data, for tuning
#
# A run is one process on one thread, and leaves one file. An interrupted make goes on from there.

TASKS ?= hapt ludb signs speech fashion fashion-lenet5 mnist clips addition ltlzinc
METHODS ?= %
RECORDING_SEEDS ?= 1 2 3 4 5
RECORDINGS ?= $(BUILD)/recordings$(if $(VALIDATE),-validation)

METHODS.hapt := spec labels
METHODS.ludb := few few-alone labels
METHODS.clips := spec labels
METHODS.addition := $(foreach digits,1 2 4 15 100,spec-$(digits) bare-$(digits)) labels
METHODS.ltlzinc := few few-alone labels
STREAM_TASKS := signs speech fashion fashion-lenet5 mnist
LENET5_TASKS := addition fashion-lenet5

recording_methods = $(filter $(METHODS),$(or $(METHODS.$(1)),spec plain labels))
recording_seeds = $(wordlist 1,$(if $(filter addition,$(1)),3,10),$(RECORDING_SEEDS))
recording_data = $(RECORDINGS)/data/$(firstword $(subst -, ,$(1)))
recording_spec = $(if $(filter $(STREAM_TASKS),$(1)),three-streams/set1-8,recordings/$(1))
RECORDING_RUNS = $(foreach task,$(TASKS),$(foreach method,$(call recording_methods,$(task)),\
    $(patsubst %,$(RECORDINGS)/runs/$(task)+$(method)+%.json,$(call recording_seeds,$(task)))))

.PHONY: reproduce-recordings

reproduce-recordings: $(RECORDING_RUNS)
	@$(PYTHON) -B scripts/reproduce/recordings.py table $^

$(RECORDINGS)/data/%: | need-torch
	@rm -rf $@.tmp
	$(TORCH_PYTHON) -B scripts/reproduce/prepare.py $* $@.tmp $(SHARED)/data $(MNIST) \
	    $(FASHION_MNIST) $(if $(VALIDATE),--validate)
	@mv $@.tmp $@

define recording_rules
$$(RECORDINGS)/trainers/$(1): examples/$(call recording_spec,$(1)).ltlf $$(LTLFC)
	@mkdir -p $$(@D)
	$$(LTLFC) build $$< $(if $(filter $(LENET5_TASKS),$(1)),--net lenet5) -o $$@

$$(RECORDINGS)/runs/$(1)+%.json: $$(RECORDINGS)/trainers/$(1) | $(call recording_data,$(1))
	@mkdir -p $$(@D)
	@echo RUN $(1) $$(subst +, ,$$*)
	@$$(PYTHON) -B scripts/reproduce/recordings.py run $$< $(call recording_data,$(1)) $(1)+$$* \
	    >$$@.tmp 2>$$@.log || { cat $$@.log >&2; exit 1; }
	@mv $$@.tmp $$@ && rm $$@.log
endef
$(foreach task,$(TASKS),$(eval $(call recording_rules,$(task))))
