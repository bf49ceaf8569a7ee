# make           build the controller with a simulated board, and `make run` to run it
# make cortex-m  cross-compile the controller into one object, and print its size

LTLFC ?= $(firstword $(wildcard ../../build/ltlfc) ltlfc)
BUILD ?= build
CROSS ?= arm-none-eabi-
CPU ?= cortex-m4
STRICT := -std=c99 -pedantic -Wall -Wextra -Wconversion -Werror -I$(BUILD)
CONTROLLER := controller.c controller.h $(BUILD)/door.c

.PHONY: run cortex-m clean

$(BUILD)/simulator: simulator.c $(CONTROLLER)
	$(CC) $(STRICT) -O2 $(CFLAGS) $(filter %.c,$^) -o $@

# Writes door.h too.
$(BUILD)/door.c: door.ltlf
	$(LTLFC) emit $< --target monitor -o $(BUILD)

$(BUILD)/$(CPU).o: $(CONTROLLER)
	$(CROSS)gcc $(STRICT) -Os -ffreestanding -mthumb -mcpu=$(CPU) -nostdlib -r $(filter %.c,$^) -o $@

run: $(BUILD)/simulator
	@$<

cortex-m: $(BUILD)/$(CPU).o
	$(CROSS)size $<

clean:
	rm -rf $(BUILD)
