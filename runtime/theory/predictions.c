#include "theory/predictions.h"

#include "base/csv.h"
#include "theory/results.h"

#include <string.h>

enum { MOST_OPTIONS = 1000 };

/* A relation gets a column for each constant of a second domain that is part of the theory. */
static bool can_predict(const Data *data, const ltlfc_symbol *symbol, bool function,
                        uint32_t domain) {
    if (symbol->arity == 0 || symbol->domains[0] != domain || symbol->grounding == LTLFC_GIVEN)
        return false;
    if (function || symbol->arity != 2)
        return symbol->arity == 1 && symbol_is_learned(symbol);
    const Domain *options = &data->domains[symbol->domains[1]];
    bool listed = !options->path && !options->spec->late && options->spec->contents != LTLFC_VALUES;
    return symbol->head != LTLFC_SIGMOID || (listed && domain_size(options) <= MOST_OPTIONS);
}

static bool has_predictions(const Data *data, uint32_t domain) {
    const ltlfc_theory *theory = data->theory;
    bool any = false;
    for (uint32_t p = 0; p < theory->predicate_count; p++)
        any |= can_predict(data, &theory->predicates[p], false, domain);
    for (uint32_t f = 0; f < theory->function_count; f++)
        any |= can_predict(data, &theory->functions[f], true, domain);
    return any;
}

static bool choose_domain(const Data *data, const char *name, uint32_t *chosen, Error *error) {
    size_t count = 0;
    Text names = {0};
    for (uint32_t d = 0; d < data->theory->domain_count; d++) {
        const Domain *domain = &data->domains[d];
        if (!domain->path || !has_predictions(data, d))
            continue;
        text_format(&names, "%s%s", names.length ? ", " : "", domain->spec->name);
        if (!name || strcmp(name, domain->spec->name) == 0)
            *chosen = d, count++;
    }
    if (names.length == 0)
        error_set(
            error, STATUS_INPUT,
            "no learned predicate or function takes just a row of --data; `query --data` evaluates relations and rules");
    else if (count != 1)
        error_set(error, STATUS_INPUT, "choose the rows to score with --domain, from %s",
                  names.bytes);
    text_free(&names);
    return count == 1;
}

static bool add_column(Predictions *predictions, World *world, uint32_t index, bool function,
                       Error *error) {
    const Data *data = world->shop.data;
    const ltlfc_symbol *symbol =
        &(function ? data->theory->functions : data->theory->predicates)[index];
    if (!can_predict(data, symbol, function, (uint32_t)(predictions->domain - data->domains)))
        return true;
    Prediction column = {symbol, symbol->arity == 2 ? &data->domains[symbol->domains[1]] : NULL,
                         function, .width = 1};
    column.width = function         ? domain_width(&data->domains[symbol->result])
                   : column.options ? domain_size(column.options)
                                    : 1;
    const Grid grid = {symbol->arity, {domain_size(predictions->domain), (uint32_t)column.width}};
    column.values =
        (function ? probe_function : probe_predicate)(world, index, grid_tuples(&grid), error);
    VEC_PUSH(predictions->columns, column);
    return column.values != NULL;
}

bool predictions_make(Predictions *predictions, World *world, const char *domain, Error *error) {
    uint32_t chosen = 0;
    if (!choose_domain(world->shop.data, domain, &chosen, error))
        return false;
    *predictions = (Predictions){.domain = &world->shop.data->domains[chosen]};
    for (uint32_t p = 0; p < world->theory->predicate_count; p++)
        if (!add_column(predictions, world, p, false, error))
            return false;
    for (uint32_t f = 0; f < world->theory->function_count; f++)
        if (!add_column(predictions, world, f, true, error))
            return false;
    return true;
}

void predictions_release(Predictions *predictions) {
    for (size_t i = 0; i < predictions->columns.count; i++)
        free(predictions->columns.items[i].values);
    free(predictions->columns.items);
}

static const char *truest_class(const Prediction *column, uint32_t row) {
    const float *truths = column->values + row * column->width;
    uint32_t best = 0;
    for (uint32_t i = 1; i < column->width; i++)
        best = truths[i] > truths[best] ? i : best;
    return domain_row_name(column->options, best);
}

/* P, or P(class), or f[2]. */
static void spell_heading(Text *out, const Prediction *column, size_t i) {
    text_clear(out);
    text_add(out, column->symbol->name);
    if (column->options)
        text_format(out, "(%s)", domain_row_name(column->options, (uint32_t)i));
    else if (column->width > 1)
        text_format(out, "[%zu]", i + 1);
}

static void add_header(Text *out, const Predictions *predictions) {
    Text heading = {0};
    text_add(out, "scored_row");
    for (const Prediction *column = predictions->columns.items;
         column < predictions->columns.items + predictions->columns.count; column++) {
        if (column->symbol->head == LTLFC_SOFTMAX) {
            text_add_char(out, ',');
            csv_add_cell(out, column->symbol->name);
        }
        for (size_t i = 0; i < column->width; i++) {
            spell_heading(&heading, column, i);
            text_add_char(out, ',');
            csv_add_cell(out, heading.bytes);
        }
    }
    text_add(out, "\n");
    text_free(&heading);
}

void predictions_add_csv(Text *out, const Predictions *predictions) {
    add_header(out, predictions);
    for (uint32_t row = 0; row < domain_size(predictions->domain); row++) {
        csv_add_cell(out, domain_row_name(predictions->domain, row));
        for (const Prediction *column = predictions->columns.items;
             column < predictions->columns.items + predictions->columns.count; column++) {
            if (column->symbol->head == LTLFC_SOFTMAX) {
                text_add_char(out, ',');
                csv_add_cell(out, truest_class(column, row));
            }
            for (size_t i = 0; i < column->width; i++)
                text_format(out, column->function ? ",%.7g" : ",%.6f",
                            (double)column->values[row * column->width + i]);
        }
        text_add_char(out, '\n');
    }
}

static json_t *row_json(const Predictions *predictions, uint32_t row) {
    json_t *values = json_object();
    Text heading = {0};
    for (const Prediction *column = predictions->columns.items;
         column < predictions->columns.items + predictions->columns.count; column++) {
        if (column->symbol->head == LTLFC_SOFTMAX)
            json_object_set_new(values, column->symbol->name,
                                json_string(truest_class(column, row)));
        for (size_t i = 0; i < column->width; i++) {
            float value = column->values[row * column->width + i];
            spell_heading(&heading, column, i);
            json_object_set_new(values, heading.bytes,
                                column->function ? json_real(value) : json_truth(value));
        }
    }
    text_free(&heading);
    return values;
}

void predictions_add_json(Text *out, const Predictions *predictions) {
    json_t *rows = json_object();
    for (uint32_t row = 0; row < domain_size(predictions->domain); row++)
        json_object_set_new(rows, domain_row_name(predictions->domain, row),
                            row_json(predictions, row));
    text_add_json_line(
        out, json_pack("{ss so}", "scored_domain", predictions->domain->spec->name, "rows", rows),
        JSON_REAL_PRECISION(7));
}
