#include "check/signals/spool.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 18 };

Row row_new(const Vocabulary *vocabulary) {
    return (Row){.signals = allocate(vocabulary->signals.count, sizeof(Number)),
                 .letter = allocate(vocabulary->variables.count, sizeof(uint32_t))};
}

void row_free(Row *row) {
    free(row->signals);
    free(row->letter);
}

static size_t value_bytes(const Variable *variable) {
    return variable_is_derived(variable) ? 0 : variable->size <= 256 ? 1 : sizeof(uint32_t);
}

Spool spool_new(const Vocabulary *vocabulary) {
    size_t bytes = sizeof(size_t) + vocabulary->signals.count * sizeof(Number);
    for (size_t i = 0; i < vocabulary->variables.count; i++)
        bytes += value_bytes(&vocabulary->variables.items[i]);
    size_t rows = BLOCK_BYTES / bytes + 1;
    return (Spool){vocabulary, bytes, rows, .block = allocate(rows, bytes), .unsaved = true};
}

static void save_block(Spool *spool) {
    spool->file = spool->file ? spool->file : tmpfile();
    bool saved =
        spool->file &&
        fwrite(spool->block, spool->row_bytes, spool->count, spool->file) == spool->count &&
        fflush(spool->file) == 0;
    if (!saved && !spool->failure)
        spool->failure = errno;
}

void spool_add(Spool *spool, const Row *row) {
    const Vocabulary *vocabulary = spool->vocabulary;
    if (spool->count == spool->block_rows) {
        save_block(spool);
        spool->first += spool->count;
        spool->count = 0;
    }
    unsigned char *at = spool->block + spool->count++ * spool->row_bytes;
    at = mempcpy(at, &row->line, sizeof row->line);
    at = mempcpy(at, row->signals, vocabulary->signals.count * sizeof(Number));
    for (size_t i = 0; i < vocabulary->variables.count; i++)
        for (size_t k = 0; k < value_bytes(&vocabulary->variables.items[i]); k++)
            *at++ = (unsigned char)(row->letter[i] >> 8 * k);
}

static void load_block(Spool *spool, size_t step) {
    if (spool->unsaved)
        save_block(spool);
    spool->unsaved = false;
    spool->first = step - step % spool->block_rows;
    spool->count = spool->block_rows;
    if (!spool->failure && pread(fileno(spool->file), spool->block, spool->count * spool->row_bytes,
                                 (off_t)(spool->first * spool->row_bytes)) < 0)
        spool->failure = errno;
}

void spool_read(Spool *spool, size_t step, Row *row) {
    const Vocabulary *vocabulary = spool->vocabulary;
    if (step - spool->first >= spool->count)
        load_block(spool, step);
    const unsigned char *at = spool->block + (step - spool->first) * spool->row_bytes;
    memcpy(&row->line, at, sizeof row->line);
    memcpy(row->signals, at + sizeof row->line, vocabulary->signals.count * sizeof(Number));
    at += sizeof row->line + vocabulary->signals.count * sizeof(Number);
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        row->letter[i] = 0;
        for (size_t k = 0; k < value_bytes(&vocabulary->variables.items[i]); k++)
            row->letter[i] |= (uint32_t)*at++ << 8 * k;
    }
}

bool spool_check(const Spool *spool, Error *error) {
    return !spool->failure ||
           fail(error, STATUS_SYSTEM, "cannot keep the rows in a temporary file: %s",
                strerror(spool->failure));
}

void spool_free(Spool *spool) {
    if (spool->file)
        fclose(spool->file);
    free(spool->block);
    *spool = (Spool){0};
}
