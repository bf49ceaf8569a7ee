/* An interpreter pays for each instruction and each branch, so a tree of additions and products
 * becomes one instruction, and instructions of one shape are put side by side. */
#include "emit/layer/tape.h"

#include "ltlfc_circuit.h"

typedef struct {
    uint32_t uses;
    bool is_operand;
    bool fused;     /* into the sum that is its only use */
    uint32_t level; /* the longest chain of instructions that ends here */
    uint32_t slot;
} Placement;

/* For results that nothing reads, which a walk backwards need not compute. */
#define LAST_LEVEL UINT32_MAX

typedef struct {
    uint32_t level, operation, arity;
    Wire result;
    size_t first_operand;
} Instruction;

typedef struct {
    const Gate *gates;
    Placement *wires;
    VEC(Instruction) instructions;
    VEC(Wire) operands;
    VEC(Wire) terms, pending; /* scratch */
} Recorder;

static void count_uses(Recorder *recorder, size_t wire_count, const Routine *routine) {
    for (size_t i = 0; i < routine->output_count; i++)
        recorder->wires[routine->outputs[i]].uses++;
    for (size_t wire = wire_count; wire-- > 0;) {
        const Gate *gate = &recorder->gates[wire];
        for (int i = 0; recorder->wires[wire].uses && i < gate_arity(gate); i++) {
            Placement *operand = &recorder->wires[gate->operands[i]];
            GateKind kind = recorder->gates[gate->operands[i]].kind;
            operand->is_operand = true;
            operand->fused = ++operand->uses == 1 && gate->kind == GATE_ADD &&
                             (kind == GATE_ADD || kind == GATE_MULTIPLY);
        }
    }
}

/* Appends the operands of the sum or product at `root`, and returns its operation. */
static ltlfc_operation gather_terms(Recorder *recorder, Wire root) {
    bool has_product = false;
    recorder->terms.count = 0;
    VEC_PUSH(recorder->pending, root);
    while (recorder->pending.count) {
        Wire wire = recorder->pending.items[--recorder->pending.count];
        const Gate *gate = &recorder->gates[wire];
        bool opened = wire == root || recorder->wires[wire].fused;
        if (opened && gate->kind == GATE_ADD) {
            VEC_PUSH(recorder->pending, gate->operands[1]);
            VEC_PUSH(recorder->pending, gate->operands[0]);
        } else {
            VEC_PUSH(recorder->terms, opened ? gate->operands[0] : wire);
            VEC_PUSH(recorder->terms, opened ? gate->operands[1] : WIRE_ONE);
            has_product |= opened;
        }
    }
    for (size_t i = 0; i < recorder->terms.count; i += has_product ? 1 : 2)
        VEC_PUSH(recorder->operands, recorder->terms.items[i]);
    return has_product ? LTLFC_DOT : LTLFC_SUM;
}

static void add_instruction(Recorder *recorder, Wire wire) {
    const Gate *gate = &recorder->gates[wire];
    Instruction instruction = {.result = wire, .first_operand = recorder->operands.count};
    if (gate->kind == GATE_ADD || gate->kind == GATE_MULTIPLY) {
        instruction.operation = gather_terms(recorder, wire);
    } else {
        instruction.operation = gate->kind == GATE_SUBTRACT ? LTLFC_DIFFERENCE : LTLFC_CHOICE;
        for (int i = 0; i < gate_arity(gate); i++)
            VEC_PUSH(recorder->operands, gate->operands[i]);
    }
    instruction.arity = (uint32_t)(recorder->operands.count - instruction.first_operand);
    for (size_t i = instruction.first_operand; i < recorder->operands.count; i++) {
        uint32_t level = recorder->wires[recorder->operands.items[i]].level + 1;
        instruction.level = level > instruction.level ? level : instruction.level;
    }
    recorder->wires[wire].level = instruction.level;
    if (!recorder->wires[wire].is_operand)
        instruction.level = LAST_LEVEL;
    VEC_PUSH(recorder->instructions, instruction);
}

static int by_level_and_shape(const void *left, const void *right) {
    const Instruction *a = left, *b = right;
    const uint32_t keys[][2] = {{a->level, b->level},
                                {a->operation, b->operation},
                                {a->arity, b->arity},
                                {a->result, b->result}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static void write_runs(Recorder *recorder, Tape *tape) {
    size_t count_at = 0;
    for (size_t i = 0; i < recorder->instructions.count; i++) {
        const Instruction *it = &recorder->instructions.items[i];
        if (i == 0 || it->operation != it[-1].operation || it->arity != it[-1].arity ||
            (it->level == LAST_LEVEL && it[-1].level != LAST_LEVEL)) {
            VEC_PUSH(tape->words, it->operation);
            VEC_PUSH(tape->words, it->arity);
            count_at = tape->words.count;
            VEC_PUSH(tape->words, 0);
        }
        tape->words.items[count_at]++;
        const Wire *operands = recorder->operands.items + it->first_operand;
        for (uint32_t j = 0; j < it->arity; j++)
            VEC_PUSH(tape->words, LTLFC_SLOT * recorder->wires[operands[j]].slot);
        recorder->wires[it->result].slot = tape->slot_count++;
        if (it->level != LAST_LEVEL)
            tape->inner_length = (uint32_t)tape->words.count;
    }
}

/* The circuit has no division, and no constants but 0 and 1. */
static Tape tape_record(const Circuit *circuit, const Routine *routine) {
    Recorder recorder = {.gates = circuit->gates.items,
                         .wires = allocate(circuit->gates.count, sizeof(Placement))};
    count_uses(&recorder, circuit->gates.count, routine);
    for (Wire wire = 0; wire < circuit->gates.count; wire++)
        if (recorder.wires[wire].uses && !recorder.wires[wire].fused &&
            gate_arity(&recorder.gates[wire]))
            add_instruction(&recorder, wire);
    if (recorder.instructions.count)
        qsort(recorder.instructions.items, recorder.instructions.count, sizeof(Instruction),
              by_level_and_shape);

    Tape tape = {.slot_count = 2};
    recorder.wires[WIRE_ONE].slot = 1;
    for (size_t i = 0; i < routine->input_count; i++)
        recorder.wires[routine->inputs[i]].slot = tape.slot_count++;
    write_runs(&recorder, &tape);
    tape.length = (uint32_t)tape.words.count;
    for (size_t i = 0; i < routine->output_count; i++)
        VEC_PUSH(tape.words, LTLFC_SLOT * recorder.wires[routine->outputs[i]].slot);

    free(recorder.wires);
    free(recorder.instructions.items);
    free(recorder.operands.items);
    free(recorder.terms.items);
    free(recorder.pending.items);
    return tape;
}

uint32_t tapes_record(const LayerPlan *plan, Tape *tapes) {
    const Routine *routines[TAPE_COUNT] = {&plan->step, &plan->step_gradient, &plan->judge,
                                           &plan->judge_gradient};
    uint32_t most = 0;
    for (size_t i = 0; i < TAPE_COUNT; i++) {
        tapes[i] = tape_record(&plan->circuit, routines[i]);
        most = tapes[i].slot_count > most ? tapes[i].slot_count : most;
    }
    return most;
}

void tapes_free(Tape *tapes) {
    for (size_t i = 0; i < TAPE_COUNT; i++)
        free(tapes[i].words.items);
}
