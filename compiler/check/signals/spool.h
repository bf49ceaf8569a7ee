/* The rows of a run, set aside for the reports, which learn only at the end which ones they need.
 * A long run goes to a temporary file. */
#ifndef CHECK_SIGNALS_SPOOL_H
#define CHECK_SIGNALS_SPOOL_H

#include "logic/vocabulary.h"

#include <stdio.h>

/* One step as it was read. */
typedef struct {
    size_t line;
    Number *signals;
    uint32_t *letter;
} Row;

Row row_new(const Vocabulary *vocabulary);
void row_free(Row *row);

typedef struct {
    const Vocabulary *vocabulary;
    size_t row_bytes, block_rows;
    unsigned char *block;
    size_t first, count; /* of the rows in the block */
    bool unsaved;
    FILE *file;
    int failure; /* the errno of the first read or write that failed */
} Spool;

Spool spool_new(const Vocabulary *vocabulary);
/* All rows are added before any is read. The derived variables are not kept. */
void spool_add(Spool *spool, const Row *row);
void spool_read(Spool *spool, size_t step, Row *row);
/* Whether every call so far has worked. */
bool spool_check(const Spool *spool, Error *error);
void spool_free(Spool *spool);

#endif
