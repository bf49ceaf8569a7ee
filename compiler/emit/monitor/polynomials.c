#include "emit/monitor/polynomials.h"

#include <string.h>

Functions functions_create(uint32_t letters, uint32_t outputs, uint32_t factors, uint32_t words) {
    size_t rows = (size_t)1 << factors;
    return (Functions){letters,
                       outputs,
                       (uint32_t)rows,
                       words,
                       allocate(rows * letters * outputs * words, sizeof(uint64_t)),
                       allocate(rows * words, sizeof(uint64_t))};
}

static uint64_t *cells_at(const Functions *f, uint32_t letter, uint32_t output, uint32_t row) {
    return f->cells + (((size_t)letter * f->outputs + output) * f->rows + row) * f->words;
}

void functions_define(Functions *f, uint32_t letter, uint32_t row, uint32_t lane,
                      uint32_t outputs) {
    f->defined[row * f->words + lane / LANES] |= 1ull << lane % LANES;
    for (uint32_t output = 0; output < f->outputs; output++)
        cells_at(f, letter, output, row)[lane / LANES] |= (uint64_t)(outputs >> output & 1)
                                                          << lane % LANES;
}

/* The Moebius transform. A coefficient depends only on rows whose bits are a subset of its own,
 * and those can occur if it can; so the others are free, and we make them 0. */
static void to_coefficients(const Functions *f, uint64_t *cells) {
    for (uint32_t bit = 1; bit < f->rows; bit *= 2)
        for (uint32_t row = bit; row < f->rows; row = (row + 1) | bit)
            for (uint32_t word = 0; word < f->words; word++)
                cells[row * f->words + word] ^= cells[(row ^ bit) * f->words + word];
    for (uint32_t i = 0; i < f->rows * f->words; i++)
        cells[i] &= f->defined[i];
}

static bool is_needed(const Functions *f, Term term) {
    for (uint32_t letter = 0; letter < f->letters; letter++)
        for (uint32_t word = 0; word < f->words; word++)
            if (cells_at(f, letter, term.output, term.factors)[word])
                return true;
    return term.factors == 0;
}

Polynomials functions_to_polynomials(Functions *f, Arena *arena) {
    Term *terms = arena_allocate(arena, f->outputs * f->rows, sizeof *terms);
    uint32_t count = 0;
    for (uint32_t output = 0; output < f->outputs; output++) {
        for (uint32_t letter = 0; letter < f->letters; letter++)
            to_coefficients(f, cells_at(f, letter, output, 0));
        for (uint32_t row = 0; row < f->rows; row++)
            if (is_needed(f, (Term){output, row}))
                terms[count++] = (Term){output, row};
    }
    uint64_t *masks = arena_allocate(arena, (size_t)f->letters * count * f->words, sizeof *masks);
    for (size_t i = 0; i < (size_t)f->letters * count; i++) {
        Term term = terms[i % count];
        memcpy(masks + i * f->words, cells_at(f, (uint32_t)(i / count), term.output, term.factors),
               f->words * sizeof *masks);
    }
    free(f->cells);
    free(f->defined);
    return (Polynomials){count, terms, masks};
}
