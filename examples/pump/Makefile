# make           build the guard with a simulated board, and `make run` to run it
# make cortex-m  cross-compile the guard into one object, and print its size

LTLFC ?= $(firstword $(wildcard ../../build/ltlfc) ltlfc)
BUILD ?= build
CROSS ?= arm-none-eabi-
CPU ?= cortex-m4
STRICT := -std=c99 -pedantic -Wall -Wextra -Wconversion -Werror -I$(BUILD)
GUARD := guard.c guard.h $(BUILD)/pump.c

.PHONY: run cortex-m clean

$(BUILD)/simulator: simulator.c $(GUARD)
	$(CC) $(STRICT) -O2 $(CFLAGS) $(filter %.c,$^) -o $@

# Writes pump.h too.
$(BUILD)/pump.c: pump.ltlf
	$(LTLFC) emit $< --target monitor --capacity 16 -o $(BUILD)

$(BUILD)/$(CPU).o: $(GUARD)
	$(CROSS)gcc $(STRICT) -Os -ffreestanding -mthumb -mcpu=$(CPU) -nostdlib -r $(filter %.c,$^) -o $@

run: $(BUILD)/simulator
	@$<

cortex-m: $(BUILD)/$(CPU).o
	$(CROSS)size $<

clean:
	rm -rf $(BUILD)
