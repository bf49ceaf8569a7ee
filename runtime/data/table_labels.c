/* A table's labels, checked against one another and against the spec. */
#include "data/automaton.h"
#include "data/table_reader.h"

static int compare_claims(const void *left, const void *right) {
    const Claim *a = left, *b = right;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* Only a table that names each image can show one twice. */
static bool merge_claims(TableReader *reader, Error *error) {
    Assembly *assembly = &reader->assembly;
    size_t images = assembly->data->images.count, count = assembly->claims.count;
    if (count == 0)
        return true;
    qsort(assembly->claims.items, count, sizeof(Claim), compare_claims);
    const Claim **first =
        allocate(assembly->spec->classifier_count * images, sizeof(const Claim *));
    bool ok = true;
    for (const Claim *claim = assembly->claims.items; ok && count-- > 0; claim++) {
        const Claim **earlier = &first[claim->label.classifier * images + claim->label.image];
        if (!*earlier) {
            *earlier = claim;
            VEC_PUSH(reader->table->set.truth, claim->label);
        }
        ok = (*earlier)->label.reading == claim->label.reading ||
             fail(error, STATUS_INPUT, "%s:%u: %s is labelled %s here, but otherwise on line %u",
                  reader->path, claim->line, reader->images.list.items[claim->label.image],
                  claim->text, (*earlier)->line);
    }
    free(first);
    return ok;
}

/* A sequence may go without a label beside labelled steps, or beside labelled recordings. Among
 * labelled rows of images alone, it is likelier a slip. */
static bool check_presence(const TableReader *reader, Error *error) {
    const Dataset *data = reader->assembly.data;
    size_t unlabelled = 0, first = 0, count = data->sequences.count;
    for (size_t i = 0; i < count; i++)
        if (data->sequences.items[i].unlabelled && unlabelled++ == 0)
            first = i;
    if (unlabelled == 0 || reader->table->set.truth.count > 0 || data->marks.count > 0)
        return true;
    if (unlabelled == count)
        return fail(error, STATUS_INPUT,
                    "%s has no labels: add a label column, or give --assume-accepted if every "
                    "sequence follows the spec",
                    reader->path);
    return reader->columns.rows != ROWS_NAME_IMAGES ||
           fail(error, STATUS_INPUT,
                "%s:%zu: sequence %s has no label on any row; --assume-accepted gives it one",
                reader->path, reader->drafts.items[first].first_line,
                reader->table->names.list.items[first]);
}

static bool check_possible(const TableReader *reader, size_t index, const bool *possible,
                           Error *error) {
    const ltlfc_spec *spec = reader->assembly.spec;
    const Dataset *data = reader->assembly.data;
    Sequence sequence = data->sequences.items[index];
    const Draft *draft = &reader->drafts.items[index];
    const char *name = reader->table->names.list.items[index];
    bool by_length = sequence.unlabelled || possible[2 * sequence.length + sequence.accepted];
    uint32_t step = by_length ? NO_LABEL : sequence.length;
    if (by_length && (spec->given_count > 0 || data->marks.count > 0))
        step = first_impossible_step(spec, data, sequence);
    if (step < sequence.length)
        return fail(
            error, STATUS_INPUT,
            "%s:%zu: sequence %s: no trace has the verdict or state that stands at step %u, "
            "counting from 0",
            reader->path, draft->first_line, name, step);
    return step == NO_LABEL ||
           fail(error, STATUS_INPUT,
                "%s:%zu: sequence %s is labelled %s, but the spec %s every trace of %u step%s%s",
                reader->path, draft->label_line, name, sequence.accepted ? "accepted" : "rejected",
                sequence.accepted ? "rejects" : "accepts", sequence.length, plural(sequence.length),
                by_length ? " with its given values" : "");
}

bool settle_labels(TableReader *reader, Error *error) {
    const Dataset *data = reader->assembly.data;
    bool ok = merge_claims(reader, error) && check_presence(reader, error);
    bool *possible = possible_labels(&reader->assembly.spec->automaton, dataset_longest(data));
    for (size_t i = 0; ok && i < data->sequences.count; i++)
        ok = check_possible(reader, i, possible, error);
    free(possible);
    return ok;
}
