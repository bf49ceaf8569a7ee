#include "emit/monitor/part/reader.h"

#include "translate/translate.h"

#include <string.h>

enum { MAX_TABLE_CELLS = 1 << 12, MAX_SHARPENED_STATES = 256, MAX_SHARPENED_CELLS = 1 << 16 };
enum { NODE_WORDS = 3 }; /* an input, and where each of its values leads */

static bool is_input(const Subformula *item, Duties duties) {
    Operator op = item->node.op;
    if (op == OP_TRUE || op == OP_FALSE || op == OP_NOT)
        return false;
    if (item->one_step || window_reach(item->node) > duties.longest_window)
        return true;
    return !duties.past && (!item->looks_ahead || operator_looks_back(op));
}

/* Writes the formula over Booleans for its inputs into `over`. False if there are too many. */
static bool abstract(const Excerpt *excerpt, uint32_t root, Duties duties, Reader *reader,
                     Spec *over, Formula *formula) {
    bool *needed = allocate(root + 1, sizeof *needed), fits = true;
    Formula *copies = allocate(root + 1, sizeof *copies);
    needed[root] = true;
    for (uint32_t i = root + 1; i-- > 0;) {
        FormulaNode node = excerpt->items[i].node;
        if (needed[i] && !is_input(&excerpt->items[i], duties)) {
            needed[node.left] |= operator_arity(node.op) >= 1;
            needed[node.right] |= operator_arity(node.op) == 2;
        }
    }
    for (uint32_t i = 0; fits && i <= root; i++) {
        if (!needed[i])
            continue;
        if (!is_input(&excerpt->items[i], duties)) {
            copies[i] = formula_copy(&over->formulas, excerpt->items[i].node, copies);
        } else if ((fits = reader->input_count < MAX_INPUTS)) {
            reader->places[reader->input_count++] = i;
            copies[i] = formula_atom(&over->formulas,
                                     vocabulary_add_boolean(&over->vocabulary, "input"), 1);
        }
    }
    *formula = copies[root];
    free(copies);
    free(needed);
    return fits;
}

static uint32_t *copy_words(const uint32_t *words, size_t count, Arena *arena) {
    uint32_t *copy = arena_allocate(arena, count, sizeof *copy);
    for (size_t i = 0; i < count; i++)
        copy[i] = words[i];
    return copy;
}

uint32_t reader_next(const Reader *reader, uint32_t state, uint32_t letter) {
    if (reader->next)
        return reader->next[state << reader->input_count | letter];
    Diagram at = reader->roots[state];
    while (!diagram_is_leaf(at)) {
        const uint32_t *node = reader->nodes + diagram_offset(at);
        at = node[1 + (letter >> node[0] & 1)];
    }
    return diagram_state(at);
}

static void adopt(Reader *reader, const Dfa *dfa, Arena *arena) {
    reader->state_count = dfa->state_count;
    reader->node_words = dfa->word_count;
    reader->roots = copy_words(dfa->transitions, dfa->state_count, arena);
    reader->nodes = copy_words(dfa->words, dfa->word_count, arena);
    reader->verdicts = arena_allocate(arena, dfa->state_count, sizeof *reader->verdicts);
    for (uint32_t state = 0; state < dfa->state_count; state++)
        reader->verdicts[state] = dfa_verdict(dfa, state);
    uint64_t cells = (uint64_t)dfa->state_count << reader->input_count;
    if (cells > MAX_TABLE_CELLS)
        return;
    uint32_t *next = arena_allocate(arena, cells, sizeof *next);
    for (uint32_t cell = 0; cell < cells; cell++)
        next[cell] = reader_next(reader, cell >> reader->input_count,
                                 cell & ((1u << reader->input_count) - 1));
    reader->next = next;
}

/* The inputs exclude each other in ways that translation did not know: a verdict is final if no
 * letters that can occur would change it. */
static void sharpen(Reader *reader, const Excerpt *excerpt) {
    uint32_t states = reader->state_count;
    if (reader->input_count > MAX_JOINT_CONDITIONS || states > MAX_SHARPENED_STATES ||
        states << reader->input_count > MAX_SHARPENED_CELLS)
        return;
    uint32_t letters = 1u << reader->input_count;
    bool *possible = allocate(letters, sizeof *possible), open[MAX_SHARPENED_STATES] = {0};
    reader->sharp = excerpt_outcomes(excerpt, reader->places, reader->input_count, possible);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t state = states; state-- > 0;)
            for (uint32_t letter = 0; letter < letters && !open[state]; letter++) {
                uint32_t next = reader_next(reader, state, letter);
                bool differs = verdict_accepts(reader->verdicts[next]) !=
                               verdict_accepts(reader->verdicts[state]);
                open[state] = possible[letter] && (open[next] || differs);
                changed |= open[state];
            }
    }
    for (uint32_t state = 0; state < states; state++)
        if (!open[state])
            reader->verdicts[state] =
                verdict_accepts(reader->verdicts[state]) ? VERDICT_SATISFIED : VERDICT_VIOLATED;
    free(possible);
}

static void connect(Reader *reader, const Excerpt *excerpt, const Network *network,
                    const Wire *wires) {
    reader->whole = true;
    for (uint32_t i = 0; i < reader->input_count; i++) {
        const Subformula *item = &excerpt->items[reader->places[i]];
        reader->sources[i] = item->origin;
        reader->inputs[i] = wires[reader->places[i]];
        reader->late_inputs |= (uint32_t)network_gate(network, reader->inputs[i])->late << i;
        reader->whole &= item->one_step;
    }
}

bool reader_build(const Excerpt *excerpt, const Network *network, const Wire *wires, uint32_t root,
                  const Rule *rule, Duties duties, Arena *arena, Reader *reader, Error *error) {
    Reader built = {0};
    Spec over = {.path = excerpt->spec->path};
    Rule own = {.name = rule->name, .line = rule->line};
    Dfa dfa = {0};
    bool ok = abstract(excerpt, root, duties, &built, &over, &own.formula) ||
              fail(error, STATUS_LIMIT,
                   "%s:%u: rule %s combines more than %d conditions and windows, which is a "
                   "monitor's limit; split it into several",
                   over.path, rule->line, rule->name, MAX_INPUTS);
    ok = ok && translate_rules(&over, &own, 1, duties.limits, &dfa, error) &&
         (dfa.state_count <= duties.most_states ||
          fail(error, STATUS_LIMIT,
               "%s:%u: beside its windows, rule %s has more than %u states, which is a monitor's "
               "limit; split it into several",
               over.path, rule->line, rule->name, duties.most_states));
    if (ok) {
        adopt(&built, &dfa, arena);
        sharpen(&built, excerpt);
        connect(&built, excerpt, network, wires);
        *reader = built;
    }
    dfa_free(&dfa);
    spec_free(&over);
    return ok;
}

bool reader_has_verdict(const Reader *reader, Verdict verdict) {
    for (uint32_t state = 0; state < reader->state_count; state++)
        if (reader->verdicts[state] == verdict)
            return true;
    return false;
}

/* Rows of `width` words, each to its new place. */
static void permute(uint32_t *rows, size_t width, const uint32_t *places, uint32_t count) {
    uint32_t *old = allocate(count * width, sizeof *old);
    memcpy(old, rows, count * width * sizeof *old);
    for (uint32_t row = 0; row < count; row++)
        memcpy(rows + places[row] * width, old + row * width, width * sizeof *old);
    free(old);
}

/* Every place in the diagrams that refers to a state or a node. */
static Diagram *reference_at(const Reader *reader, uint32_t index) {
    if (index < reader->state_count)
        return &reader->roots[index];
    index -= reader->state_count;
    return &reader->nodes[index / 2 * NODE_WORDS + 1 + index % 2];
}

void reader_put_open_first(Reader *reader) {
    uint32_t states = reader->state_count;
    uint32_t references = states + reader->node_words / NODE_WORDS * 2;
    uint32_t *places = allocate(states, sizeof *places);
    bool *open = allocate(states, sizeof *open);
    for (uint32_t i = 0; i < references; i++) {
        Diagram to = *reference_at(reader, i);
        if (diagram_is_leaf(to))
            open[diagram_state(to)] = !verdict_is_final(reader->verdicts[diagram_state(to)]);
    }
    for (uint32_t state = 0; state < states; state++)
        if (open[state])
            places[state] = reader->open_count++;
    for (uint32_t state = 0, place = reader->open_count; state < states; state++)
        if (!open[state])
            places[state] = place++;
    for (uint32_t i = 0; i < references; i++) {
        Diagram *to = reference_at(reader, i);
        *to = diagram_is_leaf(*to) ? 2 * places[diagram_state(*to)] + 1 : *to;
    }
    permute(reader->roots, 1, places, states);
    permute(reader->verdicts, 1, places, states);
    for (size_t cell = 0; reader->next && cell < (size_t)states << reader->input_count; cell++)
        reader->next[cell] = places[reader->next[cell]];
    if (reader->next)
        permute(reader->next, (size_t)1 << reader->input_count, places, states);
    reader->start = places[0];
    free(open);
    free(places);
}
