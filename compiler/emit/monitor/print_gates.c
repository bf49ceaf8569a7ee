/* The gates that have their value at once, and the memory of those that look back. */
#include "emit/monitor/part_printer.h"

#include <inttypes.h>
#include <string.h>

/* Past these, an expression goes on in a temporary. C99 promises 63 levels of brackets. */
enum { LONGEST_EXPRESSION = 4000, DEEPEST_EXPRESSION = 48 };

static const char *const JOINTS[] = {[GATE_AND] = "&&", [GATE_OR] = "||", [GATE_XOR] = "!="};

static const char *spell(const PartPrinter *own, Wire wire, LogicKind bare) {
    Arena *arena = &own->printer->arena;
    Spelling gate = own->spellings[wire_gate(wire)];
    bool is_bare = gate.top == GATE_TRUE || bare == GATE_TRUE || gate.top == bare;
    if (wire & 1 && !gate.negation)
        return arena_format(arena, gate.top == GATE_TRUE ? "!%s" : "!(%s)", gate.text);
    const char *text = wire & 1 ? gate.negation : gate.text;
    return is_bare ? text : arena_format(arena, "(%s)", text);
}

const char *spell_wire(const PartPrinter *own, Wire wire) {
    return spell(own, wire, GATE_TRUE);
}

const char *spell_operand(const PartPrinter *own, Wire wire) {
    return spell(own, wire, GATE_UNTIL);
}

static FormulaNode source_node(const PartPrinter *own, const LogicGate *gate) {
    return formula_node(&own->printer->plan->spec->formulas, gate->source);
}

static Spelling spell_fact(const PartPrinter *own, const LogicGate *gate, Formula defined) {
    Printer *printer = own->printer;
    FormulaNode node = source_node(own, gate);
    if (printer->facts[gate->source] && gate->source != defined)
        return (Spelling){.text =
                              arena_format(&printer->arena, "e->%s", printer->facts[gate->source])};
    if (node.op == OP_COMPARE)
        return (Spelling){.text = spell_expression(printer, node.expr)};
    const char *field = printer->fields[node.variable], **values = printer->values[node.variable];
    if (!values)
        return (Spelling){.text = arena_format(&printer->arena, "e->%s", field)};
    return (Spelling){arena_format(&printer->arena, "e->%s == %s", field, values[node.value]),
                      arena_format(&printer->arena, "e->%s != %s", field, values[node.value]),
                      GATE_FACT, 0};
}

static const char *let_of(const PartPrinter *own, const LogicGate *gate) {
    bool may_be_named = own->part && gate->kind > GATE_FACT && gate->source != NO_FORMULA;
    return may_be_named ? own->printer->plan->names[gate->source] : NULL;
}

static const char *gate_name(const PartPrinter *own, uint32_t number) {
    const LogicGate *gate = &own->network->gates.items[number];
    const char *kind = gate->kind == GATE_SINCE      ? "since"
                       : gate->kind == GATE_PREVIOUS ? "previous"
                                                     : "holds";
    return arena_format(&own->printer->arena, "%s_%s%u", kind, own->part ? "" : own->suffix,
                        number);
}

void print_gate_comment(Text *out, const PartPrinter *own, const LogicGate *gate) {
    if (gate->source != NO_FORMULA)
        print_comment(out, 0, "%s%s", gate->negates ? "The opposite of " : "",
                      spell_formula(own->printer, gate->source));
}

static void store(Text *out, PartPrinter *own, uint32_t number, Names *lets) {
    Arena *arena = &own->printer->arena;
    const LogicGate *gate = &own->network->gates.items[number];
    const char *let = let_of(own, gate), *name = gate_name(own, number);
    bool negated = let && gate->negates;
    if (let) {
        name = arena_format(arena, "let_%s", c_suffix(lets, let));
        print_comment(out, 0, "let %s = %s", let, spell_formula(own->printer, gate->source));
    } else if (gate->memory != MEMORY_NONE) {
        print_gate_comment(out, own, gate);
    }
    print_statement(out, 0, "const bool %s = %s;", name, spell_wire(own, 2 * number + negated));
    own->spellings[number] = negated ? (Spelling){arena_format(arena, "!%s", name), name, 0, 0}
                                     : (Spelling){.text = name};
}

/* Clang warns of two tests of one field that overlap. */
static bool tests_one_field_twice(const PartPrinter *own, const LogicGate *gate) {
    return own->spellings[wire_gate(gate->left)].top == GATE_FACT &&
           own->spellings[wire_gate(gate->right)].top == GATE_FACT &&
           source_node(own, network_gate(own->network, gate->left)).variable ==
               source_node(own, network_gate(own->network, gate->right)).variable &&
           ((gate->left | gate->right) & 1 || gate->kind != GATE_OR);
}

static Spelling spell_joint(const PartPrinter *own, const LogicGate *gate) {
    Arena *arena = &own->printer->arena;
    Spelling left = own->spellings[wire_gate(gate->left)];
    Spelling right = own->spellings[wire_gate(gate->right)];
    bool chains = gate->kind != GATE_XOR && left.top == gate->kind && !(gate->left & 1);
    uint32_t depth =
        left.depth + !chains > right.depth + 1 ? left.depth + !chains : right.depth + 1;
    const char *first = spell(own, gate->left, chains ? gate->kind : GATE_UNTIL);
    if (gate->kind == GATE_XOR && first[0] == '!')
        first = arena_format(arena, "(%s)", first);
    return (Spelling){
        arena_format(arena, "%s %s %s", first, JOINTS[gate->kind], spell_operand(own, gate->right)),
        NULL, gate->kind, depth};
}

static const char *spell_present_memory(const PartPrinter *own, uint32_t number) {
    const LogicGate *gate = &own->network->gates.items[number];
    return spell_memory_step(own, number,
                             (Feeding){spell_wire(own, gate->left), spell_wire(own, gate->right),
                                       "(uint32_t)m->now.step",
                                       gate->timed ? "m->now.time" : "(int64_t)m->now.step"});
}

void print_present_gates(Text *out, PartPrinter *own, Formula defined) {
    size_t count = own->network->gates.count;
    Names lets = {0};
    own->spellings = arena_allocate(&own->printer->arena, count, sizeof *own->spellings);
    own->spellings[0] = (Spelling){.text = "true", .negation = "false"};
    for (uint32_t i = 1; i < count; i++) {
        const LogicGate *gate = &own->network->gates.items[i];
        Spelling *spelling = &own->spellings[i];
        if (!gate->uses || gate->late)
            continue;
        if (gate->kind == GATE_FACT) {
            *spelling = spell_fact(own, gate, defined);
            continue;
        }
        if (gate->memory == MEMORY_NONE && tests_one_field_twice(own, gate))
            store(out, own, wire_gate(gate->left), &lets);
        *spelling = gate->memory ? (Spelling){.text = spell_present_memory(own, i)}
                                 : spell_joint(own, gate);
        if (gate->memory || gate->uses > 1 || let_of(own, gate) ||
            spelling->depth > DEEPEST_EXPRESSION || strlen(spelling->text) > LONGEST_EXPRESSION)
            store(out, own, i, &lets);
    }
    names_free(&lets);
}

const char *spell_memory_step(const PartPrinter *own, uint32_t number, Feeding in) {
    Arena *arena = &own->printer->arena;
    const LogicGate *gate = &own->network->gates.items[number];
    const char *prefix = own->printer->name, *name = gate_name(own, number);
    const char *operands = arena_format(arena, "%s, %s", in.left, in.right);
    switch (gate->memory) {
    case MEMORY_RING:
        operands = arena_format(
            arena, "%s, %s_delay(&s->%s_recent, s->%s_ring, %uu, &s->%s_run, %s, %s, %" PRIu64 "u)",
            in.left, prefix, name, name, gate->size - 1, name, in.step, operands, gate->from);
        __attribute__((fallthrough));
    case MEMORY_COUNTDOWN:
        return arena_format(arena, "%s_countdown(&s->%s, %s, %" PRIu64 "u)", prefix, name, operands,
                            gate->to - gate->from + 1);
    case MEMORY_AGE:
        return arena_format(arena, "%s_age(&s->%s, %s, %" PRIu64 "u)", prefix, name, operands,
                            gate->from);
    case MEMORY_NEWEST:
        return arena_format(arena, "%s_newest(&s->%s, %s, %s, %" PRIu64 "u)", prefix, name, in.time,
                            operands, gate->to);
    case MEMORY_OLDEST:
        return arena_format(arena, "%s_oldest(&s->%s, %s, %s, %" PRIu64 "u)", prefix, name, in.time,
                            operands, gate->from);
    case MEMORY_INTERVALS:
        return arena_format(
            arena, "%s_intervals(&s->%s, s->%s_items, %uu, %s, %s, %" PRIu64 "u, %" PRIu64 "u)",
            prefix, name, name, gate->size, in.time, operands, gate->from, gate->to);
    default:
        return gate->kind == GATE_SINCE
                   ? arena_format(arena, "%s_since(&s->%s, %s)", prefix, name, operands)
                   : arena_format(arena, "%s_previous(&s->%s, %s)", prefix, name, in.right);
    }
}

void print_gate_members(Text *out, const PartPrinter *own) {
    const char *prefix = own->printer->name;
    for (uint32_t i = 0; i < own->network->gates.count; i++) {
        const LogicGate *gate = &own->network->gates.items[i];
        if (gate->memory == MEMORY_NONE)
            continue;
        const char *name = gate_name(own, i);
        if (gate->memory == MEMORY_BIT)
            c_line(out, 0, "bool %s;", name);
        else if (gate->memory <= MEMORY_RING)
            c_line(out, 0, "%s %s;", gate->memory == MEMORY_AGE ? "uint32_t" : "int32_t", name);
        else
            c_line(out, 0, "%s_%s %s;", prefix,
                   gate->memory == MEMORY_INTERVALS ? "spans" : "stamp", name);
        if (gate->memory == MEMORY_RING) {
            c_line(out, 0, "uint32_t %s_run;", name);
            c_line(out, 0, "uint32_t %s_recent;", name);
            c_line(out, 0, "uint16_t %s_ring[%u];", name, gate->size / RING_WORD_BITS);
        } else if (gate->memory == MEMORY_INTERVALS) {
            c_line(out, 0, "%s_span %s_items[%u];", prefix, name, gate->size);
        }
    }
}

const char *spell_gate_overflows(const PartPrinter *own) {
    Text out = {0};
    for (uint32_t i = 0; i < own->network->gates.count; i++)
        if (own->network->gates.items[i].capacity > 0)
            text_format(&out, " || (s->%s.queue.count > %uu)", gate_name(own, i),
                        own->network->gates.items[i].capacity);
    return keep(own->printer, &out);
}
