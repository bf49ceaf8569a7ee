#include "automata/guards.h"

#include "logic/print.h"

static void print_negated_atom(Text *out, const Vocabulary *vocabulary, uint32_t variable,
                               uint32_t value) {
    Text atom = {0}, bare = {0};
    print_atom(&atom, vocabulary, variable, value);
    if (variable_is_derived(&vocabulary->variables.items[variable])) {
        text_format(out, "!%s", atom.bytes);
        text_free(&atom);
        return;
    }
    print_value(&bare, vocabulary->variables.items[variable].values[value]);
    if (atom.length > bare.length)
        print_name(out, vocabulary->variables.items[variable].name);
    text_format(out, "%s%s", atom.length > bare.length ? " != " : "!", text_string(&bare));
    text_free(&atom);
    text_free(&bare);
}

/* Names the values that are allowed, or those that are not if they are fewer. */
static void print_literal(Text *out, const Vocabulary *vocabulary, Literal literal, bool alone) {
    const Variable *variable = &vocabulary->variables.items[literal.variable];
    if (variable_is_boolean(variable)) {
        text_add(out, literal.allowed[1] ? "" : "!");
        print_atom(out, vocabulary, literal.variable, 1);
        return;
    }
    uint32_t count = 0, printed = 0;
    for (uint32_t value = 0; value < variable->size; value++)
        count += literal.allowed[value];
    bool listed = 2 * count <= variable->size, bracketed = listed && count > 1 && !alone;
    text_add(out, bracketed ? "(" : "");
    for (uint32_t value = 0; value < variable->size; value++) {
        if (literal.allowed[value] != listed)
            continue;
        text_add(out, printed++ == 0 ? "" : listed ? " | " : " & ");
        (listed ? print_atom : print_negated_atom)(out, vocabulary, literal.variable, value);
    }
    text_add(out, bracketed ? ")" : "");
}

void print_guard(Text *out, const Vocabulary *vocabulary, const Edge *edge) {
    for (size_t i = 0; i < edge->count; i++) {
        Cube cube = edge->cubes[i];
        text_add(out, i > 0 ? " | " : "");
        text_add(out, cube.count == 0 ? "true" : "");
        for (size_t j = 0; j < cube.count; j++) {
            text_add(out, j > 0 ? " & " : "");
            print_literal(out, vocabulary, cube.literals[j], cube.count == 1);
        }
    }
}
