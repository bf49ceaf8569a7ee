#include "theory/data.h"

#include "base/decimal.h"
#include "data/standard.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum { MAX_ROWS = 10000000, MAX_VECTOR_WIDTH = 4096, DEFAULT_IMAGE_SIDE = 28 };

void data_init(Data *data, const ltlfc_theory *theory) {
    *data = (Data){.theory = theory};
    data->domains = arena_allocate(&data->arena, theory->domain_count + 1, sizeof(Domain));
    data->facts = arena_allocate(&data->arena, theory->predicate_count, sizeof(Facts));
    data->columns = arena_allocate(&data->arena, theory->function_count + 1, sizeof(Rows));
    for (uint32_t d = 0; d < theory->domain_count; d++) {
        const ltlfc_domain *spec = &theory->domains[d];
        Domain *domain = &data->domains[d];
        domain->spec = spec;
        domain->samples.floats = spec->contents != LTLFC_IMAGES;
        if (spec->width)
            domain->samples.shape = (Shape){spec->width, 1, 1};
        domain->source.image = spec->image[0]
                                   ? (Shape){spec->image[2], spec->image[0], spec->image[1]}
                                   : (Shape){0, DEFAULT_IMAGE_SIDE, DEFAULT_IMAGE_SIDE};
    }
}

void data_free(Data *data) {
    for (uint32_t d = 0; data->theory && d < data->theory->domain_count; d++) {
        Domain *domain = &data->domains[d];
        free(domain->rows.items);
        free(domain->numbers.items);
        names_free(&domain->names[PART_OF_TRAINING]);
        names_free(&domain->names[PART_OF_TEST]);
        names_free(&domain->features);
        samples_free(&domain->samples);
        input_source_free(&domain->source);
        standard_free(&domain->format);
    }
    for (uint32_t p = 0; data->theory && p < data->theory->predicate_count; p++)
        free(data->facts[p].items);
    for (uint32_t f = 0; data->theory && f < data->theory->function_count; f++)
        free(data->columns[f].items);
    arena_free(&data->arena);
    *data = (Data){0};
}

const char *domain_row_name(const Domain *domain, uint32_t row) {
    uint32_t own = domain_own_size(domain);
    return row < own ? domain->names[PART_OF_TRAINING].list.items[row]
                     : domain->names[PART_OF_TEST].list.items[row - own];
}

bool domain_add_row(Domain *domain, FilePart part, const char *name, Error *error) {
    size_t known = domain->names[part].list.count;
    if (domain->rows.count == MAX_ROWS)
        return fail(error, STATUS_LIMIT, "%s is past the limit of %d rows", domain->spec->name,
                    MAX_ROWS);
    if (name && names_intern(&domain->names[part], name) != known)
        return fail(error, STATUS_INPUT, "%s already has a constant '%s'", domain->spec->name,
                    name);
    VEC_PUSH(domain->rows, (RowFlags){.held_out = part == PART_OF_TEST});
    domain->held_out_count += part == PART_OF_TEST;
    if (name && domain->spec->numbered)
        VEC_PUSH(domain->numbers, strtod(name, NULL));
    return true;
}

/* The number that was written, rather than the float nearest to it: a guard may ask for x = 0.1. */
static double as_written(float value) {
    Text digits = {0};
    text_add_float(&digits, value);
    double number = strtod(digits.bytes, NULL);
    text_free(&digits);
    return number;
}

bool domain_add_vector(Data *data, Domain *domain, const float *vector, size_t width,
                       Error *error) {
    if (width > MAX_VECTOR_WIDTH)
        return fail(error, STATUS_LIMIT, "a vector may have %d numbers at most", MAX_VECTOR_WIDTH);
    if (vector && domain_width(domain) == 0)
        domain->samples.shape = (Shape){(uint32_t)width, 1, 1};
    if (vector && width != domain_width(domain))
        return fail(error, STATUS_INPUT,
                    "this row has %zu feature%s, but the vectors of %s have %zu", width,
                    plural(width), domain->spec->name, domain_width(domain));
    float *kept = arena_allocate(&data->arena, domain_width(domain), sizeof *kept);
    if (vector)
        memcpy(kept, vector, width * sizeof *kept);
    VEC_PUSH(domain->samples, kept);
    domain->rows.items[domain->rows.count - 1].learned = !vector;
    domain->learned_count += !vector;
    if (domain_width(domain) == 1 && !domain->spec->numbered)
        VEC_PUSH(domain->numbers, vector ? as_written(*vector) : NAN);
    return true;
}

static int compare_rows(const uint32_t *a, const uint32_t *b, uint32_t arity) {
    for (uint32_t i = 0; i < arity; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

/* By their rows, and then so that no result depends on the C library's sort. */
static int compare_facts(const void *left, const void *right) {
    const Fact *a = left, *b = right;
    int order = compare_rows(a->rows, b->rows, LTLFC_MAX_ARITY);
    const float keys[2][3] = {{a->held_out, a->stated.low, a->stated.high},
                              {b->held_out, b->stated.low, b->stated.high}};
    for (size_t i = 0; order == 0 && i < COUNT_OF(keys[0]); i++)
        order = (keys[0][i] > keys[1][i]) - (keys[0][i] < keys[1][i]);
    return order
               ? order
               : strcmp(a->stated.name ? a->stated.name : "", b->stated.name ? b->stated.name : "");
}

void facts_sort(Facts *facts) {
    if (facts->count > 0)
        qsort(facts->items, facts->count, sizeof(Fact), compare_facts);
}

const Fact *facts_find(const Facts *facts, const uint32_t *rows, uint32_t arity) {
    size_t low = 0, high = facts->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_rows(facts->items[middle].rows, rows, arity) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < facts->count && compare_rows(facts->items[low].rows, rows, arity) == 0
               ? &facts->items[low]
               : NULL;
}

static uLong add_domain(uLong crc, const Domain *domain) {
    for (uint32_t row = 0; row < domain_size(domain); row++) {
        RowFlags flags = domain->rows.items[row];
        if (flags.held_out)
            continue;
        crc = crc32_z(crc, (const Bytef *)&row, sizeof row);
        if (!flags.learned && domain_width(domain))
            crc = crc32_z(crc, domain->samples.items[row], sample_bytes(&domain->samples));
    }
    for (size_t c = 0; c < domain->samples.shape.channels; c++) {
        PixelScale scale = domain_scale(domain, c);
        crc = crc32_z(crc, (const Bytef *)&scale, sizeof scale);
    }
    return crc;
}

uint32_t data_fingerprint(const Data *data) {
    const ltlfc_theory *theory = data->theory;
    uLong crc = 0;
    for (uint32_t d = 0; d < theory->domain_count; d++)
        crc = add_domain(crc, &data->domains[d]);
    for (uint32_t f = 0; f < theory->function_count; f++)
        if (data->columns[f].count > 0)
            crc = crc32_z(crc, (const Bytef *)data->columns[f].items,
                          domain_own_size(&data->domains[theory->functions[f].domains[0]]) *
                              sizeof(uint32_t));
    for (const Facts *facts = data->facts; facts < data->facts + theory->predicate_count; facts++) {
        for (const Fact *fact = facts->items; fact && fact < facts->items + facts->count; fact++) {
            if (fact->held_out)
                continue;
            crc = crc32_z(crc, (const Bytef *)fact->rows, sizeof fact->rows);
            crc = crc32_z(crc, (const Bytef *)(const float[]){fact->stated.low, fact->stated.high},
                          2 * sizeof(float));
        }
    }
    return (uint32_t)crc;
}
