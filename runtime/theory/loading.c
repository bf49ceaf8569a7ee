#include "theory/loading.h"

#include "base/random.h"
#include "data/standard.h"
#include "theory/files.h"
#include "theory/rows.h"

#include <math.h>
#include <string.h>

enum { MAX_FACTS = 10000000 };

typedef struct {
    RowReader rows;
    const char **paths[2]; /* by FilePart, then by reading; NULL where no file is to be read */
    const ltlfc_reading *reading;
    size_t fact_count;
} Loader;

static bool choose_paths(Loader *loader, const DataRequest *request, Error *error) {
    Data *data = loader->rows.data;
    const ltlfc_theory *theory = data->theory;
    for (FilePart part = PART_OF_TRAINING; part <= PART_OF_TEST; part++) {
        loader->paths[part] =
            arena_allocate(&data->arena, theory->reading_count + 1, sizeof(char *));
        if (!files_assign(theory, part ? "test" : "data", &request->files[part],
                          loader->paths[part], error))
            return false;
    }
    for (uint32_t r = 0; r < theory->reading_count; r++) {
        const ltlfc_reading *reading = &theory->readings[r];
        const char **path = &loader->paths[PART_OF_TRAINING][r];
        if (!reading->facts && theory_has_depth(theory) &&
            (*path || loader->paths[PART_OF_TEST][r]))
            return fail(
                error, STATUS_INPUT,
                "a theory with a depth is compiled for its constants, so %s cannot be replaced",
                reading->source);
        if (*path || !reading->late || reading->optional || request->predicting)
            continue;
        *path = reading->path;
        if (!*path)
            return fail(error, STATUS_INPUT,
                        "this theory reads $%s: name its file with --data %s=FILE", reading->source,
                        reading->source);
    }
    return true;
}

static bool read_domains(Loader *loader, Error *error) {
    const ltlfc_theory *theory = loader->rows.data->theory;
    const char **paths = loader->paths[loader->rows.part];
    for (uint32_t r = 0; r < theory->reading_count; r++)
        if (paths[r] && !theory->readings[r].facts &&
            !rows_read(&loader->rows, &theory->readings[r], paths[r], error))
            return false;
    return true;
}

static bool add_compiled_domains(Data *data, Error *error) {
    for (Domain *domain = data->domains; domain < data->domains + data->theory->domain_count;
         domain++) {
        const ltlfc_domain *spec = domain->spec;
        if (!domain->path && !spec->late && !rows_add_compiled(data, domain, error))
            return false;
    }
    return true;
}

static void find_named_rows(Data *data) {
    for (Domain *domain = data->domains; domain < data->domains + data->theory->domain_count;
         domain++) {
        const ltlfc_domain *spec = domain->spec;
        domain->named =
            arena_allocate(&data->arena, spec->constant_count + 1, sizeof *domain->named);
        for (uint32_t c = 0; c < spec->constant_count; c++)
            domain->named[c] = names_find(&domain->names[PART_OF_TRAINING], spec->constants[c]);
    }
}

static bool refuse_missing(const Domain *domain, uint32_t constant, const char *user,
                           Error *error) {
    return fail(error, STATUS_INPUT, "%s '%s', but %s has no such constant in %s", user,
                domain->spec->constants[constant], domain->spec->name,
                domain->path ? domain->path : "its table");
}

static bool add_compiled_facts(Loader *loader, uint32_t p, Error *error) {
    Data *data = loader->rows.data;
    const ltlfc_symbol *predicate = &data->theory->predicates[p];
    for (size_t f = 0; f < predicate->fact_count; f++) {
        Fact fact = {.stated = predicate->facts[f]};
        if (fact.stated.reading && loader->paths[PART_OF_TRAINING][fact.stated.reading - 1])
            continue;
        for (uint32_t i = 0; i < predicate->arity; i++) {
            const Domain *domain = &data->domains[predicate->domains[i]];
            uint32_t constant = predicate->fact_constants[f * predicate->arity + i];
            fact.rows[i] = domain->named[constant];
            if (fact.rows[i] == LTLFC_NONE)
                return refuse_missing(
                    domain, constant,
                    arena_format(&data->arena, "a fact of %s%s%s is about", predicate->name,
                                 fact.stated.reading ? " from " : "",
                                 fact.stated.reading
                                     ? data->theory->readings[fact.stated.reading - 1].source
                                     : ""),
                    error);
        }
        VEC_PUSH(data->facts[p], fact);
    }
    return true;
}

static bool on_fact(void *context, const uint32_t *constants, double low, double high,
                    Error *error) {
    Loader *loader = context;
    Data *data = loader->rows.data;
    const ltlfc_reading *reading = loader->reading;
    const ltlfc_symbol *predicate = &data->theory->predicates[reading->target];
    if (++loader->fact_count > MAX_FACTS)
        return fail(error, STATUS_LIMIT, "the limit is %d facts", MAX_FACTS);
    Fact fact = {.stated = {(float)(reading->negated ? 1 - high : low),
                            (float)(reading->negated ? 1 - low : high),
                            .negated = reading->negated},
                 .held_out = loader->rows.part == PART_OF_TEST};
    for (uint32_t i = 0; i < predicate->arity; i++) {
        const Domain *domain = &data->domains[predicate->domains[i]];
        fact.rows[i] =
            constants[i] +
            (reader_part_of(&loader->rows, domain) == PART_OF_TEST ? domain_own_size(domain) : 0);
    }
    VEC_PUSH(data->facts[reading->target], fact);
    return true;
}

static bool read_facts(Loader *loader, Error *error) {
    const Data *data = loader->rows.data;
    for (uint32_t r = 0; r < data->theory->reading_count; r++) {
        const ltlfc_reading *reading = loader->reading = &data->theory->readings[r];
        const char *path = loader->paths[loader->rows.part][r];
        if (!path || !reading->facts)
            continue;
        const ltlfc_symbol *predicate = &data->theory->predicates[reading->target];
        FactTable request = {reading_table(&loader->rows, reading, path, loader), predicate->name,
                             predicate->arity, .on_fact = on_fact};
        for (uint32_t i = 0; i < predicate->arity; i++) {
            const Domain *domain = &data->domains[predicate->domains[i]];
            request.domains[i] = (TableDomain){
                domain->spec->name, &domain->names[reader_part_of(&loader->rows, domain)]};
        }
        if (!fact_table_read(&request, error))
            return false;
    }
    return true;
}

static bool read_part(Loader *loader, FilePart part, Error *error) {
    Data *data = loader->rows.data;
    loader->rows.part = part;
    return read_domains(loader, error) &&
           (part == PART_OF_TEST || add_compiled_domains(data, error)) &&
           rows_resolve_cells(&loader->rows, error) &&
           (loader->rows.predicting || read_facts(loader, error));
}

/* The facts of a given predicate are its truth, so they have to agree. */
static bool finish_facts(Loader *loader, uint32_t p, Error *error) {
    Data *data = loader->rows.data;
    const ltlfc_symbol *predicate = &data->theory->predicates[p];
    if (!add_compiled_facts(loader, p, error))
        return false;
    facts_sort(&data->facts[p]);
    for (size_t f = 1; predicate->grounding == LTLFC_GIVEN && f < data->facts[p].count; f++) {
        const Fact *fact = &data->facts[p].items[f];
        if (memcmp(fact->rows, fact[-1].rows, sizeof fact->rows) == 0 &&
            (fact[-1].stated.high < fact->stated.low || fact->stated.high < fact[-1].stated.low))
            return fail(error, STATUS_INPUT, "the facts of %s about '%s' contradict each other",
                        predicate->name,
                        predicate->arity
                            ? domain_row_name(&data->domains[predicate->domains[0]], fact->rows[0])
                            : "");
    }
    return true;
}

static bool check_rules(const Data *data, Error *error) {
    const ltlfc_theory *theory = data->theory;
    for (uint32_t m = 0; m < theory->mention_count; m++) {
        const Domain *domain = &data->domains[theory->mentions[m].first];
        if (domain->named[theory->mentions[m].second] == LTLFC_NONE)
            return refuse_missing(domain, theory->mentions[m].second,
                                  "a rule has a free variable or a constant", error);
    }
    for (uint32_t i = 0; i < theory->diagonal_count; i++) {
        const Domain *a = &data->domains[theory->diagonals[i].first],
                     *b = &data->domains[theory->diagonals[i].second];
        bool in_test = domain_own_size(a) == domain_own_size(b);
        if (!in_test || domain_size(a) != domain_size(b))
            return fail(
                error, STATUS_INPUT,
                "a diagonal pairs off domains of one size, but %s has %u %srows and %s has %u",
                a->spec->name, in_test ? a->held_out_count : domain_own_size(a),
                in_test ? "test " : "", b->spec->name,
                in_test ? b->held_out_count : domain_own_size(b));
    }
    return true;
}

/* The compiler has checked the widths that it knew. */
static bool check_widths(const Data *data, const ltlfc_symbol *symbol, Error *error) {
    ltlfc_grounding grounding = symbol->grounding;
    if (grounding != LTLFC_COSINE && grounding != LTLFC_EQUAL && grounding != LTLFC_DISTANCE &&
        grounding != LTLFC_VECTOR_SUM)
        return true;
    const Domain *model =
        &data->domains[grounding == LTLFC_VECTOR_SUM ? symbol->result : symbol->domains[0]];
    for (uint32_t i = 0; i < symbol->arity; i++) {
        const Domain *domain = &data->domains[symbol->domains[i]];
        if (domain_width(domain) != domain_width(model))
            return fail(error, STATUS_INPUT,
                        "%s needs vectors of one width, but %s has %zu and %s has %zu",
                        symbol->name, model->spec->name, domain_width(model), domain->spec->name,
                        domain_width(domain));
    }
    return true;
}

static void note_empty_cells(const Data *data, uint32_t f) {
    const Rows *column = &data->columns[f];
    size_t empty = 0;
    for (size_t row = 0; row < column->count; row++)
        empty += column->items[row] == LTLFC_NONE;
    if (empty > 0)
        fprintf(
            stderr,
            "note: %s is empty in %zu of %zu rows, which a quantifier that reads it leaves out\n",
            data->theory->functions[f].name, empty, column->count);
}

static bool finish(Loader *loader, Error *error) {
    Data *data = loader->rows.data;
    const ltlfc_theory *theory = data->theory;
    for (uint32_t p = 0; p < theory->predicate_count; p++)
        if (!finish_facts(loader, p, error) || !check_widths(data, &theory->predicates[p], error))
            return false;
    for (uint32_t f = 0; f < theory->function_count; f++) {
        note_empty_cells(data, f);
        if (!check_widths(data, &theory->functions[f], error))
            return false;
    }
    return check_rules(data, error);
}

bool data_load(Data *data, const DataRequest *request, Error *error) {
    Loader loader = {
        .rows = {data, .encoding = request->encoding, .predicting = request->predicting}};
    data->has_held_out = request->files[PART_OF_TEST].count > 0;
    bool ok = choose_paths(&loader, request, error) &&
              read_part(&loader, PART_OF_TRAINING, error) &&
              read_part(&loader, PART_OF_TEST, error);
    free(loader.rows.cells.items);
    if (ok)
        find_named_rows(data);
    return ok && (request->predicting || finish(&loader, error));
}

/* Holding out. */

static bool can_hold_out(const Domain *domain) {
    return domain->spec->sampled && domain->learned_count == 0;
}

static void set_held_out(Domain *domain, uint32_t row, bool held_out) {
    domain->held_out_count += (uint32_t)held_out - domain->rows.items[row].held_out;
    domain->rows.items[row].held_out = held_out;
}

/* Domains of one size lose the same rows, so that diagonals stay paired. */
static void split_rows(Domain *domain, uint32_t count, uint64_t seed) {
    uint32_t size = domain_size(domain), *order = allocate(size, sizeof *order);
    Random random = random_seeded(seed, UINT64_MAX);
    for (uint32_t row = 0; row < size; row++)
        order[row] = row;
    random_shuffle(&random, order, size);
    for (uint32_t i = 0; i < count; i++)
        set_held_out(domain, order[i], true);
    free(order);
}

/* A value or an image that only held-out rows name must not reach the standardisation. */
static void follow_columns(Data *data, bool held_out) {
    for (uint32_t f = 0; f < data->theory->function_count; f++) {
        const ltlfc_symbol *function = &data->theory->functions[f];
        Domain *result = &data->domains[function->result];
        bool follows = !result->spec->sampled && result->spec->contents >= LTLFC_VALUES;
        for (uint32_t row = 0; follows && row < data->columns[f].count; row++)
            if (data->columns[f].items[row] != LTLFC_NONE &&
                data->domains[function->domains[0]].rows.items[row].held_out == held_out)
                set_held_out(result, data->columns[f].items[row], held_out);
    }
}

static void hold_out_facts(Data *data, uint32_t p) {
    const ltlfc_symbol *predicate = &data->theory->predicates[p];
    for (size_t f = 0; f < data->facts[p].count; f++) {
        Fact *fact = &data->facts[p].items[f];
        for (uint32_t i = 0; i < predicate->arity; i++)
            fact->held_out |=
                data->domains[predicate->domains[i]].rows.items[fact->rows[i]].held_out;
    }
}

bool data_hold_out(Data *data, double share, uint64_t seed, Error *error) {
    const ltlfc_theory *theory = data->theory;
    uint32_t largest = 0;
    for (uint32_t d = 0; d < theory->domain_count; d++)
        if (can_hold_out(&data->domains[d]) && domain_size(&data->domains[d]) > largest)
            largest = domain_size(&data->domains[d]);
    if (largest == 0 || theory_has_depth(theory))
        return fail(
            error, STATUS_INPUT,
            "--hold-out needs a domain of fixed vectors, and no depth; --test can name held-out facts");
    double count = round(share * largest);
    if (count < 1 || count >= largest)
        return fail(error, STATUS_INPUT, "--hold-out %g of %u rows leaves none to %s on", share,
                    largest, count < 1 ? "test" : "train");
    for (uint32_t d = 0; d < theory->domain_count; d++)
        if (can_hold_out(&data->domains[d]) && domain_size(&data->domains[d]) == largest)
            split_rows(&data->domains[d], (uint32_t)count, seed);
    follow_columns(data, true);
    follow_columns(data, false);
    for (uint32_t p = 0; p < theory->predicate_count; p++)
        hold_out_facts(data, p);
    return data->has_held_out = true;
}

/* One vector has no spread to measure. */
void data_standardise(Data *data) {
    for (Domain *domain = data->domains; domain < data->domains + data->theory->domain_count;
         domain++) {
        Rows chosen = {0};
        for (uint32_t row = 0; row < domain->samples.count; row++)
            if (!domain->rows.items[row].learned && !domain->rows.items[row].held_out)
                VEC_PUSH(chosen, row);
        domain->standardised = data->theory->standardise && chosen.count > 1;
        if (domain->standardised)
            domain->format = standard_measure(&domain->samples, chosen.items, chosen.count);
        free(chosen.items);
    }
}
