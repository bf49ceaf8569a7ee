/* The step under the prior that symbols stay, as a tape. Its positions are pairs of a state and the
 * letter just read. There can be very many, so the tape is written only when it is asked for. */
#ifndef SOFT_STAY_H
#define SOFT_STAY_H

#include "soft/letters.h"

#include <string.h>

/* What a sweep steps through. The tape's inputs are two factors of the prior for each variable, if
 * there is a prior; then the weights of the positions; then those of the values. */
typedef struct {
    ltlfc_tape step;
    uint32_t position_count;
    uint32_t first_position;  /* its slot */
    const uint32_t *state_of; /* each position; NULL if the positions are the states */
} Trellis;

/* Bounds on the tape, and on the words that writing it takes. */
typedef struct {
    size_t positions, slots, tape_words, words;
} StaySize;

/* Where a value is at least as likely to stay as to make any one change, its new weight is a share
 * of the total plus a share of its own. That takes time in proportion to the values, not their
 * square, and subtracts nothing. */
static inline bool tends_to_stay(const ltlfc_variable *variable, float stay) {
    return stay >= odds_of_change(variable, stay);
}

/* False if that is too large. */
static inline bool stay_size(const ltlfc_automaton *automaton, float stay, StaySize *size) {
    const uint64_t letters = count_letters(automaton, true),
                   others = count_letters(automaton, false);
    const uint64_t states = automaton->state_count, cells = states * letters;
    if (cells * others > MAX_STAY_PAIRS)
        return false;
    const uint64_t variables = automaton->variable_count;
    uint64_t instructions = variables * (letters + others) + 2 * cells;
    uint64_t operands = 2 * instructions + 2 * cells * others;
    for (uint32_t i = 0; i < variables; i++) {
        const ltlfc_variable *variable = &automaton->variables[i];
        if (is_remembered(variable)) {
            instructions += cells + cells / variable->size;
            operands += cells * (2 + (tends_to_stay(variable, stay) ? 4 : 2 * variable->size));
        }
    }
    size->positions = (size_t)cells;
    size->slots =
        (size_t)(2 + 2 * variables + cells + instructions) + automaton->circuit->weight_count;
    size->tape_words = (size_t)(3 * instructions + operands + cells);
    size->words = size->tape_words + (size_t)(4 * cells + 3 * states * others + 4 * letters +
                                              others + states + variables);
    return operands <= 512 * MAX_STAY_PAIRS;
}

typedef struct {
    const ltlfc_automaton *automaton;
    uint32_t letter_count;        /* of the remembered variables */
    uint32_t *words, length, run; /* the tape, and where its last run starts */
    uint32_t slot_count, first_weight;
    uint32_t *position; /* [state][letter]: its slot, or 0 if no edge leads there */
    uint32_t *mixed;    /* [state][letter]: the slot of what is about to read that letter */
    uint32_t *gathered; /* [state][letter]: the slot of what has read it */
    uint32_t *letter;   /* [variable] */
    uint32_t *terms;    /* the operands of the next instruction */
} StayWriter;

static inline uint32_t *take_words(uint32_t **spare, size_t count) {
    *spare += count;
    return memset(*spare - count, 0, count * sizeof **spare);
}

/* The slot of the sum of `count` products, whose factors are in `terms`. */
static inline uint32_t write_dot(StayWriter *writer, uint32_t count) {
    const uint32_t *terms = writer->terms;
    uint32_t *words = writer->words;
    if (count == 0 || (count == 1 && terms[1] == 1))
        return count ? terms[0] : 0;
    if (writer->run == UINT32_MAX || words[writer->run + 1] != 2 * count) {
        writer->run = writer->length;
        words[writer->length++] = LTLFC_DOT;
        words[writer->length++] = 2 * count;
        words[writer->length++] = 0;
    }
    words[writer->run + 2]++;
    for (uint32_t i = 0; i < 2 * count; i++)
        words[writer->length++] = LTLFC_SLOT * terms[i];
    return writer->slot_count++;
}

static inline void set_term(StayWriter *writer, size_t index, uint32_t a, uint32_t b) {
    writer->terms[2 * index] = a;
    writer->terms[2 * index + 1] = b;
}

static inline uint32_t write_product(StayWriter *writer, uint32_t a, uint32_t b) {
    set_term(writer, 0, a, b);
    return write_dot(writer, a != 0);
}

/* Position 0 is where a sequence starts. Returns how many there are. */
static inline uint32_t find_positions(StayWriter *writer, uint32_t *state_of) {
    const ltlfc_automaton *automaton = writer->automaton;
    uint32_t count = 0, letter = 0;
    writer->position[0] = 1;
    do {
        do {
            for (uint32_t state = 0; state < automaton->state_count; state++)
                writer->position[state_after(automaton, state, writer->letter) *
                                     writer->letter_count +
                                 letter] = 1;
        } while (next_letter(automaton, false, writer->letter));
        letter++;
    } while (next_letter(automaton, true, writer->letter));
    for (uint32_t cell = 0; cell < automaton->state_count * writer->letter_count; cell++) {
        if (writer->position[cell]) {
            state_of[count++] = cell / writer->letter_count;
            writer->position[cell] = writer->mixed[cell] = writer->slot_count++;
        }
    }
    return count;
}

/* The weight of each letter of the remembered variables, or of the others. */
static inline void write_letters(StayWriter *writer, bool remembered, uint32_t *slots) {
    const ltlfc_automaton *automaton = writer->automaton;
    uint32_t count = 1, weight = writer->first_weight;
    slots[0] = 1;
    for (uint32_t i = 0; i < automaton->variable_count; weight += automaton->variables[i++].size) {
        if (is_remembered(&automaton->variables[i]) != remembered)
            continue;
        for (uint32_t value = automaton->variables[i].size; value-- > 0;)
            for (uint32_t k = 0; k < count; k++)
                slots[value * count + k] = write_product(writer, weight + value, slots[k]);
        count *= automaton->variables[i].size;
    }
}

/* What changes into a value, from the slots in `before`; `kept` is that value, or none of them. */
static inline uint32_t write_arrivals(StayWriter *writer, const uint32_t *before, uint32_t size,
                                      uint32_t kept, uint32_t prior) {
    uint32_t count = 0;
    for (uint32_t value = 0; value < size; value++)
        if (before[value])
            set_term(writer, count++, before[value], prior + (value != kept));
    return write_dot(writer, count);
}

/* Applies one variable's prior to cells that differ in that variable alone. */
static inline void write_mixing(StayWriter *writer, uint32_t variable, float stay, uint32_t *cells,
                                size_t stride, uint32_t *before) {
    const ltlfc_variable *about = &writer->automaton->variables[variable];
    const uint32_t size = about->size, prior = 2 + 2 * variable;
    for (uint32_t value = 0; value < size; value++)
        before[value] = cells[value * stride];
    const uint32_t spread = write_arrivals(writer, before, size, size, prior);
    for (uint32_t value = 0; value < size; value++) {
        set_term(writer, 0, before[value], prior);
        set_term(writer, 1, spread, 1);
        cells[value * stride] = !before[value] ? spread
                                : tends_to_stay(about, stay)
                                    ? write_dot(writer, 2)
                                    : write_arrivals(writer, before, size, value, prior);
    }
}

/* Sums what reads the current letter, by the state that it leads to. `latest` and `earlier` chain
 * the ways into each state, which are numbered from 1. */
static inline void write_gathering(StayWriter *writer, uint32_t letter, const uint32_t *others,
                                   uint32_t *latest, uint32_t *earlier) {
    const ltlfc_automaton *automaton = writer->automaton;
    const uint32_t states = automaton->state_count, letters = writer->letter_count;
    uint32_t ways = 0;
    do {
        for (uint32_t state = 0; state < states; state++) {
            const uint32_t to = state_after(automaton, state, writer->letter);
            earlier[ways] = latest[to];
            latest[to] = ++ways;
        }
    } while (next_letter(automaton, false, writer->letter));
    for (uint32_t to = 0; to < states; latest[to++] = 0) {
        uint32_t count = 0;
        for (uint32_t way = latest[to]; way; way = earlier[way - 1])
            set_term(writer, count++, writer->mixed[(way - 1) % states * letters + letter],
                     others[(way - 1) / states]);
        writer->gathered[to * letters + letter] = write_dot(writer, count);
    }
}

/* `words` has the room that stay_size asks for. */
static inline Trellis stay_trellis(const ltlfc_automaton *automaton, float stay,
                                   const StaySize *size, uint32_t *words) {
    const uint32_t letters = (uint32_t)count_letters(automaton, true);
    const uint32_t other_count = (uint32_t)count_letters(automaton, false);
    const size_t states = automaton->state_count, cells = size->positions;
    uint32_t *spare = words + size->tape_words, *const state_of = take_words(&spare, cells);
    StayWriter writer = {.automaton = automaton, .letter_count = letters, .words = words};
    writer.run = UINT32_MAX;
    writer.position = take_words(&spare, cells);
    writer.mixed = take_words(&spare, cells);
    writer.gathered = take_words(&spare, cells);
    writer.letter = take_words(&spare, automaton->variable_count);
    writer.terms = take_words(&spare, 2 * (states * other_count + letters));
    uint32_t *const weights = take_words(&spare, letters), *const others =
                                                               take_words(&spare, other_count);
    uint32_t *const before = take_words(&spare, letters), *const latest =
                                                              take_words(&spare, states);

    Trellis trellis = {.first_position = 2 + 2 * automaton->variable_count, .state_of = state_of};
    writer.slot_count = trellis.first_position;
    trellis.position_count = find_positions(&writer, state_of);
    writer.first_weight = writer.slot_count;
    writer.slot_count += automaton->circuit->weight_count;
    write_letters(&writer, true, weights);
    write_letters(&writer, false, others);
    for (uint32_t i = 0, stride = 1; i < automaton->variable_count; i++) {
        if (!is_remembered(&automaton->variables[i]))
            continue;
        for (size_t cell = 0; cell < cells; cell++)
            if (cell / stride % automaton->variables[i].size == 0)
                write_mixing(&writer, i, stay, writer.mixed + cell, stride, before);
        stride *= automaton->variables[i].size;
    }
    for (uint32_t letter = 0; letter < letters; letter++) {
        write_gathering(&writer, letter, others, latest, spare);
        next_letter(automaton, true, writer.letter);
    }
    trellis.step.inner_length = writer.length;
    writer.run = UINT32_MAX;
    for (size_t cell = 0; cell < cells; cell++)
        writer.gathered[cell] =
            write_product(&writer, writer.gathered[cell], weights[cell % letters]);
    trellis.step.length = writer.length;
    for (size_t cell = 0; cell < cells; cell++)
        if (writer.position[cell])
            words[writer.length++] = LTLFC_SLOT * writer.gathered[cell];
    trellis.step.words = words;
    trellis.step.slot_count = writer.slot_count;
    return trellis;
}

#endif
