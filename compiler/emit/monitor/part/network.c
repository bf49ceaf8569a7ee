#include "emit/monitor/part/network.h"

/* A ring has no branches, and intervals do nothing at most steps: they win where each lasts long.
 */
enum { STEPS_PER_INTERVAL = 12 };
#define ROW_WANTED (NO_ROW - 1)

static Wire add_gate(Network *network, LogicGate gate) {
    gate.source = NO_FORMULA;
    gate.row = NO_ROW;
    if (gate.kind > GATE_FACT)
        gate.late = gate.kind == GATE_UNTIL || network_gate(network, gate.left)->late ||
                    network_gate(network, gate.right)->late;
    VEC_PUSH(network->gates, gate);
    return 2 * (uint32_t)(network->gates.count - 1);
}

/* C compilers warn of these. */
static Wire with_itself(LogicKind kind, Wire left, Wire right) {
    if (left == right)
        return kind == GATE_XOR ? WIRE_FALSE : left;
    return kind == GATE_AND ? WIRE_FALSE : WIRE_TRUE;
}

static Wire join(Network *network, LogicKind kind, Wire left, Wire right) {
    if (wire_gate(right) == 0 && wire_gate(left) != 0)
        return join(network, kind, right, left);
    if (wire_gate(left) != 0 && wire_gate(left) == wire_gate(right))
        return with_itself(kind, left, right);
    if (wire_gate(left) != 0)
        return add_gate(network, (LogicGate){.kind = kind, .left = left, .right = right});
    if (kind == GATE_XOR)
        return right ^ (left == WIRE_TRUE);
    return (left == WIRE_TRUE) == (kind == GATE_AND) ? right : left;
}

Wire network_and(Network *network, Wire left, Wire right) {
    return join(network, GATE_AND, left, right);
}

static Wire previous(Network *network, Wire operand) {
    return add_gate(network, (LogicGate){.kind = GATE_PREVIOUS, .right = operand});
}

Wire network_first_step(Network *network) {
    return previous(network, WIRE_TRUE) ^ 1;
}

/* An until or a since, with the window of `node`. */
static Wire span(Network *network, FormulaNode node, Wire left, Wire right) {
    bool next = node.op == OP_NEXT || node.op == OP_WEAK_NEXT || node.op == OP_LAST;
    LogicGate gate = {operator_looks_back(node.op) ? GATE_SINCE : GATE_UNTIL, left, right,
                      .from = next, .to = next ? 1 : UNBOUNDED};
    if (operator_has_window(node.op)) {
        gate.from = node.from;
        gate.to = node.to;
        gate.timed = node.timed && (node.from > 0 || node.to != UNBOUNDED);
    }
    if (right == WIRE_FALSE || (gate.to == 0 && !gate.timed))
        return right;
    return add_gate(network, gate);
}

static Wire lower(Network *network, FormulaNode node, Wire a, Wire b) {
    switch (node.op) {
    case OP_FALSE:
        return WIRE_FALSE;
    case OP_TRUE:
        return WIRE_TRUE;
    case OP_ATOM:
    case OP_COMPARE:
    case OP_MATCHES:
        return add_gate(network, (LogicGate){.kind = GATE_FACT});
    case OP_FIRST:
        return network_first_step(network);
    case OP_LAST:
        return span(network, node, WIRE_TRUE, WIRE_TRUE) ^ 1;
    case OP_NOT:
        return a ^ 1;
    case OP_YESTERDAY:
        return previous(network, a);
    case OP_WEAK_YESTERDAY:
        return previous(network, a ^ 1) ^ 1;
    case OP_NEXT:
    case OP_EVENTUALLY:
    case OP_EVENTUALLY_WITHIN:
    case OP_ONCE:
    case OP_ONCE_WITHIN:
        return span(network, node, WIRE_TRUE, a);
    case OP_WEAK_NEXT:
    case OP_ALWAYS:
    case OP_ALWAYS_WITHIN:
    case OP_HISTORICALLY:
    case OP_HISTORICALLY_WITHIN:
        return span(network, node, WIRE_TRUE, a ^ 1) ^ 1;
    case OP_AND:
        return join(network, GATE_AND, a, b);
    case OP_OR:
        return join(network, GATE_OR, a, b);
    case OP_XOR:
        return join(network, GATE_XOR, a, b);
    case OP_IMPLIES:
        return join(network, GATE_OR, a ^ 1, b);
    case OP_IFF:
        return join(network, GATE_XOR, a, b) ^ 1;
    case OP_UNTIL:
    case OP_UNTIL_WITHIN:
    case OP_SINCE:
    case OP_SINCE_WITHIN:
        return span(network, node, a, b);
    case OP_RELEASE:
        return span(network, node, a ^ 1, b ^ 1) ^ 1;
    case OP_WEAK_UNTIL:
        return span(network, node, b ^ 1, join(network, GATE_AND, a ^ 1, b ^ 1)) ^ 1;
    case OP_STRONG_RELEASE:
        return span(network, node, b, join(network, GATE_AND, a, b));
    }
    abort();
}

Wire *network_lower(Network *network, const Excerpt *excerpt, const char *const *names,
                    bool defined) {
    Wire *wires = allocate(excerpt->count, sizeof *wires);
    add_gate(network, (LogicGate){.kind = GATE_TRUE});
    for (uint32_t i = 0; i < excerpt->count; i++) {
        const Subformula *item = &excerpt->items[i];
        FormulaNode node = item->node;
        size_t before = network->gates.count;
        if (item->one_step && names[item->origin] && !(defined && i == excerpt_root(excerpt)))
            wires[i] = add_gate(network, (LogicGate){.kind = GATE_FACT});
        else
            wires[i] = lower(network, node, wires[node.left], wires[node.right]);
        LogicGate *gate = network_gate(network, wires[i]);
        bool is_named = gate->kind > GATE_FACT && !gate->late && names[item->origin];
        if (wire_gate(wires[i]) >= before || is_named) {
            gate->source = item->origin;
            gate->negates = wires[i] & 1;
        }
    }
    return wires;
}

Wire network_only_window(const Network *network, Wire wire) {
    bool *reached = allocate(2 * network->gates.count, sizeof *reached), fits = true;
    Wire window = WIRE_TRUE;
    reached[wire] = true;
    for (Wire at = wire | 1; at > WIRE_FALSE; at--) {
        const LogicGate *gate = network_gate(network, at);
        if (!reached[at] || !gate->late)
            continue;
        if (gate->kind == GATE_AND || gate->kind == GATE_OR) {
            reached[gate->left ^ (at & 1)] = reached[gate->right ^ (at & 1)] = true;
            continue;
        }
        fits &= window == WIRE_TRUE && gate->kind == GATE_UNTIL && !gate_guesses(gate) &&
                !network_gate(network, gate->left)->late &&
                !network_gate(network, gate->right)->late;
        window = at;
    }
    free(reached);
    return fits ? window : WIRE_TRUE;
}

Wire network_assume(Network *network, Wire wire, Wire value) {
    Wire *becomes = allocate((wire | 1) + 1, sizeof *becomes);
    for (Wire at = 0; at <= wire; at += 2) {
        LogicGate gate = *network_gate(network, at);
        bool joins = gate.kind == GATE_AND || gate.kind == GATE_OR;
        becomes[at] = !gate.late ? at
                      : joins    ? join(network, gate.kind, becomes[gate.left], becomes[gate.right])
                                 : value;
        becomes[at + 1] = becomes[at] ^ 1;
    }
    Wire result = becomes[wire];
    free(becomes);
    return result;
}

void network_use(Network *network, Wire wire, bool on_tape) {
    LogicGate *gate = network_gate(network, wire);
    gate->uses++;
    if (on_tape && gate->kind != GATE_TRUE)
        gate->row = ROW_WANTED;
}

static uint32_t ring_length(uint64_t least) {
    uint32_t length = RING_WORD_BITS;
    while (length < least)
        length *= 2;
    return length;
}

/* The word of the latest step is rewritten whole, so it holds none that is old. */
uint32_t history_length(uint64_t age) {
    return ring_length(age + (age < RECENT_BITS ? 1 : RING_WORD_BITS));
}

/* Times at most the window's width plus one apart share an interval. */
static uint64_t most_intervals(const LogicGate *gate) {
    return gate->to / (gate->to - gate->from + 2) + 1;
}

static Memory choose_memory(const LogicGate *gate) {
    if (gate->kind == GATE_PREVIOUS || (gate->from == 0 && gate->to == UNBOUNDED))
        return MEMORY_BIT;
    if (gate->from == 0)
        return gate->timed ? MEMORY_NEWEST : MEMORY_COUNTDOWN;
    bool has_stamps = gate->timed || !gate->late; /* a tape's steps are numbered in 32 bits */
    if (gate->to == UNBOUNDED)
        return has_stamps ? MEMORY_OLDEST : MEMORY_AGE;
    bool is_wide = gate->from >= most_intervals(gate) * STEPS_PER_INTERVAL;
    return gate->timed || (has_stamps && is_wide) ? MEMORY_INTERVALS : MEMORY_RING;
}

/* An overflow is looked for after the step, so there is room for all that one step can add. */
static void give_memory(LogicGate *gate, uint32_t capacity, uint32_t tape_length) {
    gate->memory = choose_memory(gate);
    if (gate->memory == MEMORY_RING)
        gate->size = history_length(gate->from);
    if (gate->memory != MEMORY_INTERVALS)
        return;
    uint64_t room = (uint64_t)capacity + (gate->late ? tape_length : 1);
    gate->capacity = gate->timed && most_intervals(gate) > room ? capacity : 0;
    gate->size = (uint32_t)(gate->capacity ? room : most_intervals(gate));
}

/* The most steps by which a used gate can lag behind the trace, apart from windows in time. */
static uint64_t longest_lag(Network *network) {
    uint64_t *lags = allocate(network->gates.count, sizeof *lags), longest = 0;
    for (size_t i = 0; i < network->gates.count; i++) {
        const LogicGate *gate = &network->gates.items[i];
        if (!gate->uses || !gate->late)
            continue;
        uint64_t left = lags[wire_gate(gate->left)], right = lags[wire_gate(gate->right)];
        lags[i] = left > right ? left : right;
        if (gate->kind == GATE_UNTIL && !gate->timed)
            lags[i] += gate_guesses(gate) ? gate->from : gate->to;
        network->tape_is_timed |= gate->kind == GATE_UNTIL && gate->timed;
        longest = lags[i] > longest ? lags[i] : longest;
    }
    free(lags);
    return longest;
}

/* Among the gates that are read from outside. */
static uint32_t find_lone_window(const Network *network) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < network->gates.count; i++) {
        const LogicGate *gate = &network->gates.items[i];
        if (!gate->uses || !gate->late)
            continue;
        if (found || gate->kind != GATE_UNTIL || gate->timed || gate_guesses(gate) ||
            network_gate(network, gate->left)->late || network_gate(network, gate->right)->late)
            return 0;
        found = i;
    }
    return found;
}

bool network_lay_out(Network *network, uint32_t capacity, Error *error) {
    LogicGate *gates = network->gates.items;
    network->lone_window = find_lone_window(network);
    gates[network->lone_window].row = NO_ROW;
    for (size_t i = network->gates.count; i-- > 0;)
        if (gates[i].uses && gates[i].kind > GATE_FACT) {
            bool on_tape = gates[i].late && i != network->lone_window;
            network_use(network, gates[i].left, on_tape);
            network_use(network, gates[i].right, on_tape);
        }
    for (size_t i = 0; i < network->gates.count; i++) {
        if (gates[i].row == ROW_WANTED)
            gates[i].row = network->row_count++;
        if (gates[i].uses && gate_guesses(&gates[i]))
            gates[i].guess = network->guess_count++;
    }
    uint64_t length = longest_lag(network) + 1;
    length += network->tape_is_timed ? capacity : 0;
    if (length > MAX_TAPE_LENGTH)
        return fail(error, STATUS_LIMIT, "has windows that reach more than %d steps ahead in all",
                    MAX_TAPE_LENGTH);
    if (network->guess_count > MAX_GUESSES)
        return fail(error, STATUS_LIMIT,
                    "has %u future operators with no upper bound inside windows or past "
                    "operators, and a monitor takes %d; bound some, or split the rule",
                    network->guess_count, MAX_GUESSES);
    network->tape_length = network->row_count > 0 || network->lone_window ? ring_length(length) : 0;
    for (size_t i = 0; i < network->gates.count; i++)
        if (gates[i].uses && (gates[i].kind == GATE_PREVIOUS || gates[i].kind == GATE_SINCE))
            give_memory(&gates[i], capacity, network->tape_length);
    return true;
}
