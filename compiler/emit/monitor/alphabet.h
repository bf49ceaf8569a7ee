/* From decision diagrams to flat tables. Events that no state tells apart form a class, and the
 * class of an event is found a few variables at a time, so nothing lists 2^n letters. */
#ifndef EMIT_MONITOR_ALPHABET_H
#define EMIT_MONITOR_ALPHABET_H

#include "automata/dfa.h"

/* A few variables read as the digits of one number, a letter. The last is the lowest digit. */
typedef struct {
    uint32_t count;
    const uint32_t *variables; /* ascending */
    uint32_t letter_count;
} Digits;

/* One multiplication reads a letter from this many neighbouring one-byte fields, if there are few
 * enough letters that no partial sum carries into the next byte. */
enum { LEAST_WEIGHED = 4, MOST_WEIGHED = 8, MAX_WEIGHED_LETTERS = 256 };

/* Stores the letter's digits in `values`, which has a place for every variable. */
void digits_decode(const Digits *digits, const Vocabulary *vocabulary, uint32_t letter,
                   uint32_t *values);

/* The variables that any of the automata tests. letter_count stops growing at UINT32_MAX. */
Digits digits_tested(const Dfa *const *automata, size_t count, Arena *arena);

/* Refines the class so far, which starts as 0, by one more letter. */
typedef struct {
    Digits digits;
    uint32_t classes_before, classes_after;
    const uint32_t *classes; /* [classes_before][letter]; NULL if the letter is the class */
} Stage;

typedef struct {
    uint32_t stage_count, class_count;
    const Stage *stages;
} Alphabet;

typedef struct {
    Alphabet alphabet;
    uint32_t state_count;
    const uint32_t *next; /* [class][state] */
} Table;

/* One table for all the automata, whose states it numbers end to end. False if the table would be
 * too large to pay. */
bool table_build(const Dfa *const *automata, size_t count, Arena *arena, Table *table);

/* Gives each letter a column of its own, which saves a look-up, if one stage has at most
 * `max_letters` of them. */
void table_index_by_letter(Table *table, uint32_t max_letters, Arena *arena);

#endif
