/* Works backwards: a state's count for length n is a sum over its diagram of the counts for n - 1.
 * A node holds the mean of its children, which spares a factor for each variable that a path skips;
 * the leaves are first multiplied by the number of letters, so that every mean is whole. */
#include "automata/count.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Numbers are arrays of limbs, least significant first, in a base that prints directly. */
enum { BASE = 1000000000, BASE_DIGITS = 9 };
typedef uint32_t Limb;

static const double MAX_LIMB_OPERATIONS = 1e10;

typedef struct {
    const Dfa *dfa;
    size_t stride, width; /* the limbs of each number: allotted, and in use at this length */
    Limb *states, *leaves, *nodes;
} Counter;

static void multiply(Limb *number, size_t width, uint32_t factor) {
    uint64_t carry = 0;
    for (size_t i = 0; i < width; i++) {
        carry += (uint64_t)number[i] * factor;
        number[i] = (Limb)(carry % BASE);
        carry /= BASE;
    }
}

static void divide(Limb *number, size_t width, uint32_t divisor) {
    uint64_t rest = 0;
    for (size_t i = width; i-- > 0;) {
        rest = rest * BASE + number[i];
        number[i] = (Limb)(rest / divisor);
        rest %= divisor;
    }
}

static void add(Limb *sum, const Limb *term, size_t width) {
    Limb carry = 0;
    for (size_t i = 0; i < width; i++) {
        Limb limb = sum[i] + term[i] + carry;
        carry = limb >= BASE;
        sum[i] = carry ? limb - BASE : limb;
    }
}

static const char *in_decimal(Arena *arena, const Limb *number, size_t width) {
    while (width > 1 && number[width - 1] == 0)
        width--;
    char *digits = arena_allocate(arena, width * BASE_DIGITS + 1, 1);
    char *end = digits + sprintf(digits, "%" PRIu32, number[width - 1]);
    for (size_t i = width - 1; i-- > 0;)
        end += sprintf(end, "%0*" PRIu32, BASE_DIGITS, number[i]);
    return digits;
}

/* Nodes have three words or more, so a third of the offset tells them apart. */
static Limb *number_at(const Counter *counter, Diagram diagram) {
    if (diagram_is_leaf(diagram))
        return counter->leaves + diagram_state(diagram) * counter->stride;
    return counter->nodes + diagram_offset(diagram) / 3 * counter->stride;
}

static void multiply_by_letters(const Vocabulary *vocabulary, Limb *number, size_t width) {
    uint64_t factor = 1;
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        uint32_t size = vocabulary->variables.items[i].size;
        if (factor * size > UINT32_MAX) {
            multiply(number, width, (uint32_t)factor);
            factor = 1;
        }
        factor *= size;
    }
    multiply(number, width, (uint32_t)factor);
}

static void lengthen(Counter *counter) {
    const Dfa *dfa = counter->dfa;
    size_t bytes = counter->width * sizeof(Limb);
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        Limb *leaf = counter->leaves + state * counter->stride;
        memcpy(leaf, counter->states + state * counter->stride, bytes);
        multiply_by_letters(dfa->vocabulary, leaf, counter->width);
    }
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node)) {
        Limb *mean = number_at(counter, node);
        memcpy(mean, number_at(counter, diagram_child(dfa, node, 0)), bytes);
        for (uint32_t value = 1; value < diagram_arity(dfa, node); value++)
            add(mean, number_at(counter, diagram_child(dfa, node, value)), counter->width);
        divide(mean, counter->width, diagram_arity(dfa, node));
    }
    for (uint32_t state = 0; state < dfa->state_count; state++)
        memcpy(counter->states + state * counter->stride,
               number_at(counter, dfa->transitions[state]), bytes);
}

/* Enough for all the traces of a length, times the arity of a node. */
static size_t limbs_for(double digits_per_step, uint32_t length) {
    return (size_t)(digits_per_step * length / BASE_DIGITS) + 3;
}

bool dfa_count_traces(const Dfa *dfa, uint32_t lengths, Limits limits, Arena *arena,
                      const char **counts, Error *error) {
    if (lengths == 0)
        return true;
    double digits = 0;
    for (size_t i = 0; i < dfa->vocabulary->variables.count; i++)
        digits += log10(dfa->vocabulary->variables.items[i].size);
    Counter counter = {dfa, .stride = limbs_for(digits, lengths)};
    size_t numbers = 2 * (size_t)dfa->state_count + dfa->word_count / 3;
    double megabytes =
        (double)counter.stride * ((double)numbers * sizeof(Limb) + 5.0 * lengths) / 0x1p20;
    double operations = (double)counter.stride / 2 * lengths *
                        (dfa->word_count + dfa->state_count * (2 + digits / BASE_DIGITS));
    if (operations > MAX_LIMB_OPERATIONS)
        return fail(error, STATUS_LIMIT,
                    "counting traces up to length %" PRIu32 " would take minutes; lower --count",
                    lengths);
    if (megabytes > (double)limits.max_memory_mb)
        return fail(error, STATUS_LIMIT,
                    "counting traces up to length %" PRIu32
                    " needs %.0f MB; lower --count or raise --max-memory",
                    lengths, ceil(megabytes));
    counter.states = allocate_large(numbers * counter.stride, sizeof(Limb), "the counts", error);
    if (!counter.states)
        return false;
    counter.leaves = counter.states + dfa->state_count * counter.stride;
    counter.nodes = counter.leaves + dfa->state_count * counter.stride;
    for (uint32_t state = 0; state < dfa->state_count; state++)
        counter.states[state * counter.stride] = dfa->accepting[state];
    for (uint32_t length = 1; length <= lengths; length++) {
        counter.width = limbs_for(digits, length);
        lengthen(&counter);
        counts[length - 1] = in_decimal(arena, counter.states, counter.width);
    }
    free(counter.states);
    return true;
}
