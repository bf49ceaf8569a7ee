#include "theory/fixed.h"

#include <math.h>
#include <string.h>

static double product_of(const float *x, const float *y, size_t width) {
    double sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += (double)x[i] * y[i];
    return sum;
}

double vector_distance(const float *x, const float *y, size_t width) {
    double sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += ((double)x[i] - y[i]) * ((double)x[i] - y[i]);
    return sqrt(sum);
}

/* A cell's two vectors. */
typedef struct {
    const float *vectors[2];
    size_t width;
} Pair;

static Pair pair_at(const Table *table, const uint32_t *rows) {
    return (Pair){
        {space_vector(table->arguments[0], rows[0]), space_vector(table->arguments[1], rows[1])},
        table->arguments[0]->width};
}

static double distance_at(const Table *table, const uint32_t *rows) {
    Pair pair = pair_at(table, rows);
    return vector_distance(pair.vectors[0], pair.vectors[1], pair.width);
}

/* Adds `own` times an argument's vector, and `other` times the other's, to its gradient. */
static void add_mixture(const Table *table, const uint32_t *rows, int i, double own, double other) {
    Pair pair = pair_at(table, rows);
    float *gradient = space_gradient(table->arguments[i], rows[i]);
    for (size_t d = 0; gradient && d < pair.width; d++)
        gradient[d] += (float)(own * pair.vectors[i][d] + other * pair.vectors[1 - i][d]);
}

/* Equal vectors get no gradient. */
static void distance_backward(const Table *table, const uint32_t *rows, double gradient) {
    double distance = distance_at(table, rows);
    for (int i = 0; distance > 0 && i < 2; i++)
        add_mixture(table, rows, i, gradient / distance, -gradient / distance);
}

/* Cut off below at 0, and 0 beside a zero vector. */
static float cosine_at(const Table *table, const uint32_t *rows) {
    Pair pair = pair_at(table, rows);
    const float *x = pair.vectors[0], *y = pair.vectors[1];
    double product = product_of(x, y, pair.width),
           lengths = sqrt(product_of(x, x, pair.width) * product_of(y, y, pair.width));
    return product <= 0 ? 0 : product >= lengths ? 1 : (float)(product / lengths);
}

static void cosine_backward(const Table *table, const uint32_t *rows, ltlfc_atom atom) {
    Pair pair = pair_at(table, rows);
    const double squares[2] = {product_of(pair.vectors[0], pair.vectors[0], pair.width),
                               product_of(pair.vectors[1], pair.vectors[1], pair.width)};
    for (int i = 0; atom.truth > 0 && i < 2; i++)
        add_mixture(table, rows, i, -atom.gradient * atom.truth / squares[i],
                    atom.gradient / sqrt(squares[0] * squares[1]));
}

/* The middle of its fact's interval, or false where there is no fact. */
static float given_at(const Table *table, const uint32_t *rows) {
    const Data *data = table->shop->data;
    const Fact *fact = facts_find(&data->facts[table->symbol - data->theory->predicates], rows,
                                  table->symbol->arity);
    return fact ? (fact->stated.low + fact->stated.high) / 2 : 0;
}

float fixed_truth(const Table *predicate, const uint32_t *rows) {
    if (predicate->symbol->grounding == LTLFC_GIVEN)
        return given_at(predicate, rows);
    if (predicate->symbol->grounding == LTLFC_COSINE)
        return cosine_at(predicate, rows);
    return expf(-predicate->symbol->sharpness * (float)distance_at(predicate, rows));
}

static void predicate_forward(Table *table) {
    for (size_t cell = 0; cell < table_cells(table); cell++)
        table->shown->atoms[cell].truth = fixed_truth(table, table_rows(table, cell));
}

static void predicate_backward(Table *table) {
    for (size_t cell = 0; cell < table_cells(table); cell++) {
        ltlfc_atom atom = table->shown->atoms[cell];
        if (atom.gradient != 0 && table->symbol->grounding == LTLFC_COSINE)
            cosine_backward(table, table_rows(table, cell), atom);
        else if (atom.gradient != 0)
            distance_backward(table, table_rows(table, cell),
                              -table->symbol->sharpness * atom.truth * atom.gradient);
    }
}

const Grounding FIXED_PREDICATE = {.forward = predicate_forward, .backward = predicate_backward};

static double arithmetic_at(const Table *table, const uint32_t *rows, double *slopes) {
    double x[LTLFC_MAX_ARITY];
    for (uint32_t i = 0; i < table->symbol->arity; i++)
        x[i] = space_number(table->arguments[i], rows[i]);
    return table->symbol->arithmetic(x, slopes);
}

/* A slope has no value at a corner, where 0 will do. */
static void arithmetic_backward(const Table *table, const uint32_t *rows, float gradient) {
    double slopes[LTLFC_MAX_ARITY];
    arithmetic_at(table, rows, slopes);
    for (uint32_t i = 0; i < table->symbol->arity; i++) {
        float *to = table->arguments[i]->domain->spec->numbered
                        ? NULL
                        : space_gradient(table->arguments[i], rows[i]);
        if (to && !isnan(slopes[i]))
            *to += gradient * (float)slopes[i];
    }
}

static void add_vector(float *to, const float *from, size_t width) {
    for (size_t d = 0; to && d < width; d++)
        to[d] += from[d];
}

static void function_forward(Table *table) {
    for (size_t cell = 0; cell < table_cells(table); cell++) {
        const uint32_t *rows = table_rows(table, cell);
        float *result = memset(space_term(table->result, table->shown->rows[cell]), 0,
                               table->result->width * sizeof(float));
        if (table->symbol->grounding == LTLFC_DISTANCE)
            *result = (float)distance_at(table, rows);
        else if (table->symbol->grounding == LTLFC_ARITHMETIC)
            *result = (float)arithmetic_at(table, rows, (double[LTLFC_MAX_ARITY]){0});
        for (uint32_t i = 0;
             table->symbol->grounding == LTLFC_VECTOR_SUM && i < table->symbol->arity; i++)
            add_vector(result, space_vector(table->arguments[i], rows[i]), table->result->width);
    }
}

static void function_backward(Table *table) {
    for (size_t cell = 0; cell < table_cells(table); cell++) {
        const uint32_t *rows = table_rows(table, cell);
        const float *gradient = space_gradient(table->result, table->shown->rows[cell]);
        if (table->symbol->grounding == LTLFC_DISTANCE)
            distance_backward(table, rows, *gradient);
        else if (table->symbol->grounding == LTLFC_ARITHMETIC)
            arithmetic_backward(table, rows, *gradient);
        for (uint32_t i = 0;
             table->symbol->grounding == LTLFC_VECTOR_SUM && i < table->symbol->arity; i++)
            add_vector(space_gradient(table->arguments[i], rows[i]), gradient,
                       table->result->width);
    }
}

const Grounding FIXED_FUNCTION = {.forward = function_forward, .backward = function_backward};
