/* How events are read: their letters, and on the fast path, several fields with one load. */
#include "emit/monitor/printer.h"

#include <inttypes.h>

enum { WORD_BYTES = 8, HIGH_BIT = 128 };

static uint32_t size_of(const Printer *printer, uint32_t variable) {
    return printer->vocabulary->variables.items[variable].size;
}

/* How many digits, from this one on, are read together. */
static uint32_t count_weighed(const Printer *printer, const Digits *digits, uint32_t at) {
    uint32_t count = 0;
    for (uint64_t letters = 1; count < MOST_WEIGHED && at + count < digits->count; count++) {
        uint32_t variable = digits->variables[at + count];
        letters *= size_of(printer, variable);
        if (variable != digits->variables[at] + count || letters > MAX_WEIGHED_LETTERS)
            break;
    }
    return count >= LEAST_WEIGHED ? count : 1;
}

static const char *spell_weighed(Printer *printer, const uint32_t *variables, uint32_t count,
                                 uint32_t loaded) {
    const char *field = printer->fields[variables[0]];
    if (count == 1)
        return arena_format(&printer->arena, "(size_t)e->%s", field);
    uint64_t weights = 0, weight = 1;
    for (uint32_t i = count; i-- > 0; weight *= size_of(printer, variables[i]))
        weights |= weight << 8 * (WORD_BYTES - 1 - i);
    return arena_format(&printer->arena, "%s_weigh(e, offsetof(%s_event, %s), %uu, 0x%" PRIx64 "u)",
                        printer->name, printer->name, field, loaded, weights);
}

const char *spell_letter(Printer *printer, const Digits *digits, bool fast) {
    Text sum = {0};
    for (uint32_t at = 0, count, weight = digits->letter_count; at < digits->count; at += count) {
        count = fast ? count_weighed(printer, digits, at) : 1;
        for (uint32_t i = 0; i < count; i++)
            weight /= size_of(printer, digits->variables[at + i]);
        const char *digit = spell_weighed(printer, digits->variables + at, count, count);
        if (at + count == digits->count)
            text_add(&sum, digit);
        else
            text_format(&sum, "(%uu * %s) + ", weight, digit);
    }
    return digits->count > 0 ? keep(printer, &sum) : "0u";
}

uint32_t stride_bytes(const Printer *printer, const Pass *pass) {
    uint32_t bytes = pass->stride * (uint32_t)printer->vocabulary->variables.count;
    if (pass->kind == PASS_PAIRS)
        return bytes;
    return bytes <= LEAST_WEIGHED ? LEAST_WEIGHED : MOST_WEIGHED;
}

const char *spell_stride_letter(Printer *printer, const Pass *pass) {
    uint32_t fields = (uint32_t)printer->vocabulary->variables.count, variables[MOST_WEIGHED] = {0};
    for (uint32_t i = 0; i < pass->stride * fields; i++)
        variables[i] = i % fields;
    return spell_weighed(printer, variables, pass->stride * fields, stride_bytes(printer, pass));
}

static bool pass_weighs(const Printer *printer, const Pass *pass) {
    const Alphabet *alphabet = &pass->table.alphabet;
    for (uint32_t i = 0; i < alphabet->stage_count; i++)
        for (uint32_t at = 0; at < alphabet->stages[i].digits.count; at++)
            if (count_weighed(printer, &alphabet->stages[i].digits, at) > 1)
                return true;
    return pass->stride > 0;
}

/* Eight events of a few one-byte fields fill whole words.  */
static bool checks_by_word(const Printer *printer) {
    size_t count = printer->vocabulary->variables.count, ranges = 0;
    for (uint32_t v = 0; v < count; v++) {
        if (size_of(printer, v) > HIGH_BIT)
            return false;
        ranges += printer->values[v] != NULL;
    }
    return count <= WORD_BYTES && ranges > 0;
}

static const char *spell_excess(Printer *printer) {
    size_t count = printer->vocabulary->variables.count;
    Text words = {0}, out = {0};
    for (size_t word = 0; word < count; word++) {
        uint64_t slack = 0;
        for (size_t byte = 0; byte < WORD_BYTES; byte++)
            slack |= (uint64_t)(HIGH_BIT - size_of(printer, (word * WORD_BYTES + byte) % count))
                     << 8 * byte;
        text_format(&words, "%s%s_excess(&bytes[%zu], 0x%" PRIx64 "u)", word ? " | " : "",
                    printer->name, word * WORD_BYTES, slack);
    }
    print_statement(&out, 0, "const uint64_t excess = %s;", keep(printer, &words));
    return keep(printer, &out);
}

static const char *spell_packing(Printer *printer) {
    size_t count = printer->vocabulary->variables.count;
    for (uint32_t v = 0; v < count; v++)
        if (size_of(printer, v) > UINT8_MAX)
            return "sizeof(bool) == 1u";
    return arena_format(&printer->arena, "sizeof(%s_event) == %zuu", printer->name, count);
}

void print_reading(Text *out, Printer *printer) {
    const Passes *passes = &printer->plan->passes;
    bool weighs = false, takes_eight = false;
    for (size_t i = 0; i < passes->count; i++) {
        weighs |= pass_weighs(printer, &passes->items[i]);
        takes_eight |= passes->items[i].kind <= PASS_PAIRS;
    }
    bool by_word = takes_eight && checks_by_word(printer);
    if (weighs || by_word)
        print_template(out, printer, "bytes.c", (Hole[]){{"packed", spell_packing(printer)}, {0}});
    if (weighs)
        print_template(out, printer, "weigh.c", NULL);
    if (by_word)
        print_template(out, printer, "eight_at_once.c",
                       (Hole[]){{"excess", spell_excess(printer)}, {0}});
    else if (takes_eight)
        print_template(out, printer, "eight_in_turn.c", NULL);
}
