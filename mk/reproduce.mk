# The experiments of docs/results.md.
#
# make reproduce          the paper: 20 formulas x 3 data sets x 2 methods x 10 seeds
# make reproduce-beyond   the rest; make reproduce-NAME runs one of EXPERIMENTS
# make -s reproduce-jobs  the targets of `reproduce`, one a line, for GNU parallel or Slurm
#
# A run is one process on one thread, and leaves one file, RUNS/TRAINER/WORD+WORD+SEED.json.
# Each WORD stands for the options in RUN.WORD. An interrupted make goes on where it stopped.

REPRODUCE ?= $(BUILD)/reproduce
SEEDS ?= 1 2 3 4 5 6 7 8 9 10
FEW_SEEDS ?= $(wordlist 1,3,$(SEEDS))
FORMULAS ?= $(sort $(basename $(notdir $(wildcard examples/paper/*.ltlf))))
TRAINERS := $(REPRODUCE)/trainers
RUNS := $(REPRODUCE)/runs
DIGITS := $(REPRODUCE)/mnist

PAPER_DRAWING := --images $(DIGITS) --sampling all --lengths 1..4 --allow-trivial
RUN.complete := $(PAPER_DRAWING) --split 50
RUN.restricted := $(PAPER_DRAWING) --split 40 --swap-images
RUN.non-exclusive := $(RUN.complete)
RUN.automaton := --recipe paper
RUN.lstm := --recipe paper --head lstm

STREAM_DRAWING := --sampling uniform --lengths 2..10 --sequences 800 --epochs 50 --test-every 50
RUN.streams := --images $(DIGITS) $(STREAM_DRAWING)
RUN.to-20 := --images $(DIGITS) --lengths 2..20 --epochs 20 --test-every 20
RUN.to-50 := --images $(DIGITS) --lengths 2..50 --epochs 20 --test-every 20
RUN.short := --images $(DIGITS) --test-every 20
RUN.skewed := --images $(DIGITS) --test-every 20 --sampling uniform --frequencies 9,1
RUN.half-rare := $(RUN.streams) --frequencies 1,9,1,9,9,1,9,1
RUN.one-common := $(RUN.streams) --frequencies 1,1,1,1,1,1,1,9
RUN.labelled-0 :=
RUN.labelled-1 := --labelled 1
RUN.labelled-2 := --labelled 2
RUN.plain := --recipe plain
RUN.robust := --recipe robust
RUN.no-augmentation := --augmentation 0
RUN.no-balance := --balance 0
RUN.no-self-training := --self-training 0
RUN.no-decay := --decay 0
RUN.no-restarts := --restarts 1

# $(call runs,TRAINERS,WORDS,MORE WORDS,SEEDS) is every combination.
runs = $(foreach t,$(1),$(foreach a,$(2),$(foreach b,$(3),$(4:%=$(RUNS)/$(t)/$(a)+$(b)+%.json))))
stream_specs = $(foreach set,set1 set2,$(1:%=$(set)-%))
PARTS := no-decay no-augmentation no-balance no-self-training no-restarts

RUNS.paper = $(call runs,$(FORMULAS:%=%.exclusive),complete restricted,automaton lstm,$(SEEDS)) \
             $(call runs,$(FORMULAS:%=%.boolean),non-exclusive,automaton lstm,$(SEEDS))
RUNS.streams = $(call runs,$(call stream_specs,8),streams,robust,$(SEEDS)) \
               $(call runs,$(call stream_specs,6 4 2),streams,robust,$(FEW_SEEDS))
RUNS.ten-symbols = $(call runs,ten-symbols,to-20,robust,$(SEEDS)) \
                   $(call runs,ten-symbols,to-50,robust,$(FEW_SEEDS))
RUNS.parts = $(call runs,set1-8,streams,robust $(PARTS) plain,$(FEW_SEEDS)) \
             $(call runs,ten-symbols,to-20,robust $(PARTS) plain,$(FEW_SEEDS))
RUNS.skew = $(call runs,response,skewed,robust plain,$(FEW_SEEDS)) \
            $(call runs,set1-8,one-common half-rare,robust plain,$(FEW_SEEDS))
RUNS.formulas = $(call runs,$(FORMULAS:%=%.exclusive),complete,robust plain,$(FEW_SEEDS)) \
                $(call runs,$(FORMULAS:%=%.boolean),non-exclusive,robust plain,$(FEW_SEEDS))
RUNS.labelled = $(call runs,not-co-existence,short,labelled-0 labelled-1 labelled-2,$(SEEDS))
EXPERIMENTS := streams ten-symbols parts skew formulas labelled

.PHONY: reproduce reproduce-beyond reproduce-jobs reproduce-trainers $(EXPERIMENTS:%=reproduce-%)

reproduce: $(RUNS.paper)
	@$(file >$(REPRODUCE)/paper.list,$^)
	@$(PYTHON) -B scripts/reproduce/paper.py $(REPRODUCE)/paper.list $(REPRODUCE)

reproduce-jobs:
	@$(foreach run,$(RUNS.paper),$(info $(run)))

# What the jobs share. Make it first, before spreading them.
reproduce-trainers: $(FORMULAS:%=$(TRAINERS)/%.exclusive) $(FORMULAS:%=$(TRAINERS)/%.boolean) $(DIGITS)

reproduce-beyond: $(EXPERIMENTS:%=reproduce-%)

define experiment_rule
reproduce-$(1): $$(RUNS.$(1))
	@$$(PYTHON) -B scripts/reproduce/table.py $(if $(filter formulas,$(1)),--pool) $$^
endef
$(foreach name,$(EXPERIMENTS),$(eval $(call experiment_rule,$(name))))

# Unzipped once: inflating MNIST would take a third of every run.
$(DIGITS):
	@test -d $(MNIST) || { echo 'No MNIST in $(MNIST): run make mnist, or set MNIST.' >&2; exit 2; }
	@mkdir -p $@.tmp
	@for file in $(MNIST)/*ubyte*; do \
	    gzip -cdf "$$file" > $@.tmp/$$(basename "$$file" .gz) || exit; done
	@mv $@.tmp $@

PAPER_BUILD = $(LTLFC) build --net paper --semantics product -o $@

$(TRAINERS)/%.exclusive: examples/paper/%.ltlf $(LTLFC)
	@mkdir -p $(@D)
	$(PAPER_BUILD) $<

$(TRAINERS)/%.boolean: examples/paper/%.ltlf $(LTLFC)
	@mkdir -p $(@D)
	sed 's/^oneof .*/bool a, b/' $< | $(PAPER_BUILD) -

define trainer_rule
$$(TRAINERS)/%: examples/$(1)/%.ltlf $$(LTLFC)
	@mkdir -p $$(@D)
	$$(LTLFC) build $$< -o $$@
endef
$(foreach folder,paper three-streams ten-symbols,$(eval $(call trainer_rule,$(folder))))

run_words = $(subst +, ,$*)
run_options = $(foreach word,$(run_words),$(RUN.$(word))) --seed $(lastword $(run_words))

define run_rule
$$(RUNS)/$(1)/%.json: $$(TRAINERS)/$(1) | $$(DIGITS)
	@mkdir -p $$(@D)
	@echo RUN $(1) $$(run_words)
	@$$< train $$(run_options) --threads 1 --json >$$@.tmp 2>$$@.log || { cat $$@.log >&2; exit 1; }
	@mv $$@.tmp $$@ && rm $$@.log
endef
TRAINER_NAMES := $(foreach name,$(FORMULAS),$(name).exclusive $(name).boolean) \
                 response not-co-existence ten-symbols $(call stream_specs,2 4 6 8)
$(foreach name,$(sort $(TRAINER_NAMES)),$(eval $(call run_rule,$(name))))
