#include "theory/weights.h"

#include "base/random.h"
#include "theory/matrix.h"

#include <math.h>

#define TENSOR_DEVIATION 0.1

/* A symbol's arguments, side by side in one vector. */
typedef struct {
    uint32_t arity;
    size_t widths[LTLFC_MAX_ARITY], starts[LTLFC_MAX_ARITY], total;
} Inputs;

static Inputs inputs_of(const ltlfc_theory *theory, const ltlfc_symbol *symbol) {
    Inputs inputs = {.arity = symbol->arity};
    for (uint32_t i = 0; i < symbol->arity; i++) {
        inputs.widths[i] = theory->domains[symbol->domains[i]].width;
        inputs.starts[i] = inputs.total;
        inputs.total += inputs.widths[i];
    }
    return inputs;
}

static size_t reserve(Weights *weights, size_t rows, size_t width) {
    size_t start = weights->count;
    weights->count += rows * padded(width);
    return start;
}

/* The new tensor, until the next is added. */
static NamedWeights *add_named(Weights *weights, const char *name, uint32_t rank,
                               const size_t *shape, double deviation) {
    NamedWeights named = {
        .stored = {.name = name, .rank = rank}, .count = 1, .deviation = deviation};
    for (uint32_t axis = 0; axis < rank; axis++)
        named.count *= named.stored.shape[axis] = shape[axis];
    named.places = arena_allocate(&weights->arena, named.count + 1, sizeof *named.places);
    VEC_PUSH(weights->named, named);
    return &weights->named.items[weights->named.count - 1];
}

/* Reserves [rows][width] and maps it to elements that are `down` and `across` apart. */
static size_t place_matrix(Weights *weights, uint32_t *places, size_t rows, size_t width,
                           size_t down, size_t across) {
    size_t start = reserve(weights, rows, width);
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < width; i++)
            places[row * down + i * across] = (uint32_t)(start + row * padded(width) + i);
    return start;
}

static size_t add_vector(Weights *weights, const char *name, size_t width, double deviation) {
    return place_matrix(weights, add_named(weights, name, 1, &width, deviation)->places, 1, width,
                        0, 1);
}

static size_t add_domain(Weights *weights, const ltlfc_domain *domain) {
    const char *name = arena_format(&weights->arena, "domain.%s", domain->name);
    NamedWeights *named =
        add_named(weights, name, 2, (size_t[]){domain->constant_count, domain->width}, 0);
    named->uniform = true;
    size_t start = weights->count;
    for (uint32_t constant = 0, fixed = 0; constant < domain->constant_count; constant++) {
        uint32_t *places = named->places + (size_t)constant * domain->width;
        if (fixed < domain->fixed_count && domain->fixed[fixed] == constant) {
            memset(places, 0xff, domain->width * sizeof *places);
            fixed++;
        } else {
            place_matrix(weights, places, 1, domain->width, 0, 1);
        }
    }
    return start;
}

static double deviation_for(size_t inputs) {
    return inputs ? 1 / sqrt((double)inputs) : 0;
}

static void add_function(Weights *weights, const char *prefix, const Inputs *inputs, size_t width,
                         SymbolWeights *at) {
    uint32_t *places = add_named(weights, arena_format(&weights->arena, "%s.weight", prefix), 2,
                                 (size_t[]){width, inputs->total}, deviation_for(inputs->total))
                           ->places;
    for (uint32_t i = 0; i < inputs->arity; i++)
        at->linear[i] = place_matrix(weights, places + inputs->starts[i], inputs->widths[i], width,
                                     1, inputs->total);
    at->bias[0] = add_vector(weights, arena_format(&weights->arena, "%s.bias", prefix), width, 0);
}

static void add_first_layer(Weights *weights, const char *name, const Inputs *inputs, size_t units,
                            double deviation, SymbolWeights *at) {
    uint32_t *places =
        add_named(weights, name, 2, (size_t[]){units, inputs->total}, deviation)->places;
    for (uint32_t i = 0; i < inputs->arity; i++)
        at->linear[i] = place_matrix(weights, places + inputs->starts[i], units, inputs->widths[i],
                                     inputs->total, 1);
}

static void add_tensor_network(Weights *weights, const char *prefix, const Inputs *inputs, size_t k,
                               SymbolWeights *at) {
    Arena *arena = &weights->arena;
    size_t n = inputs->total;
    NamedWeights *w = add_named(weights, arena_format(arena, "%s.W", prefix), 3,
                                (size_t[]){k, n, n}, TENSOR_DEVIATION);
    w->symmetric = true;
    for (uint32_t i = 0; i < inputs->arity; i++) {
        for (uint32_t j = i; j < inputs->arity; j++) {
            at->pairs[i][j] = weights->count;
            for (size_t a = inputs->starts[i]; a < inputs->starts[i] + inputs->widths[i]; a++) {
                size_t b = inputs->starts[j], width = inputs->widths[j];
                place_matrix(weights, w->places + a * n + b, k, width, n * n, 1);
                for (size_t s = 0; i != j && s < k; s++)
                    for (size_t c = b; c < b + width; c++)
                        w->places[(s * n + c) * n + a] = w->places[(s * n + a) * n + c];
            }
        }
    }
    add_first_layer(weights, arena_format(arena, "%s.V", prefix), inputs, k, TENSOR_DEVIATION, at);
    at->bias[0] = add_vector(weights, arena_format(arena, "%s.b", prefix), k, TENSOR_DEVIATION);
    at->dense[1] = add_vector(weights, arena_format(arena, "%s.u", prefix), k, TENSOR_DEVIATION);
}

static void add_mlp(Weights *weights, const char *prefix, const Inputs *inputs,
                    const ltlfc_symbol *symbol, SymbolWeights *at) {
    for (uint32_t layer = 0; layer <= symbol->layer_count; layer++) {
        size_t units = layer < symbol->layer_count ? symbol->layers[layer] : 1;
        size_t below = layer ? symbol->layers[layer - 1] : inputs->total;
        const char *name = arena_format(&weights->arena, "%s.%u.weight", prefix, layer);
        if (layer == 0) {
            add_first_layer(weights, name, inputs, units, deviation_for(below), at);
        } else {
            uint32_t *places =
                add_named(weights, name, 2, (size_t[]){units, below}, deviation_for(below))->places;
            at->dense[layer] = place_matrix(weights, places, units, below, below, 1);
        }
        name = arena_format(&weights->arena, "%s.%u.bias", prefix, layer);
        at->bias[layer] = add_vector(weights, name, units, 0);
    }
}

static SymbolWeights *add_symbols(Weights *weights, const ltlfc_theory *theory, const char *kind,
                                  const ltlfc_symbol *symbols, size_t count) {
    SymbolWeights *all = arena_allocate(&weights->arena, count + 1, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        const ltlfc_symbol *symbol = &symbols[i];
        const char *prefix = arena_format(&weights->arena, "%s.%s", kind, symbol->name);
        Inputs inputs = inputs_of(theory, symbol);
        if (symbol->grounding == LTLFC_AFFINE)
            add_function(weights, prefix, &inputs, theory->domains[symbol->result].width, &all[i]);
        else if (symbol->grounding == LTLFC_TENSOR)
            add_tensor_network(weights, prefix, &inputs, symbol->layers[0], &all[i]);
        else if (symbol->grounding == LTLFC_MLP)
            add_mlp(weights, prefix, &inputs, symbol, &all[i]);
    }
    return all;
}

bool weights_init(Weights *weights, const ltlfc_theory *theory, Error *error) {
    *weights = (Weights){0};
    weights->domains = arena_allocate(&weights->arena, theory->domain_count + 1, sizeof(size_t));
    for (uint32_t d = 0; d < theory->domain_count; d++)
        weights->domains[d] = add_domain(weights, &theory->domains[d]);
    weights->functions =
        add_symbols(weights, theory, "function", theory->functions, theory->function_count);
    weights->predicates =
        add_symbols(weights, theory, "predicate", theory->predicates, theory->predicate_count);
    weights->values = allocate_large(weights->count + 1, sizeof(float), "the weights", error);
    weights->gradient = allocate_large(weights->count + 1, sizeof(float), "the gradient", error);
    return weights->values && weights->gradient;
}

void weights_free(Weights *weights) {
    free(weights->values);
    free(weights->gradient);
    free(weights->named.items);
    arena_free(&weights->arena);
    *weights = (Weights){0};
}

void weights_randomise(Weights *weights, uint64_t seed) {
    for (size_t t = 0; t < weights->named.count; t++) {
        const NamedWeights *named = &weights->named.items[t];
        Random random = random_seeded(seed, t);
        float *elements = allocate(named->count + 1, sizeof *elements);
        for (size_t i = 0; i < named->count; i++)
            elements[i] = (float)(named->uniform ? random_uniform(&random)
                                                 : named->deviation * random_normal(&random));
        weights_import(weights, named, elements);
        free(elements);
    }
}

void weights_import(Weights *weights, const NamedWeights *named, const float *elements) {
    size_t n = named->stored.shape[2];
    for (size_t i = 0; i < named->count; i++) {
        if (named->places[i] == NOT_LEARNED)
            continue;
        size_t mirror = named->symmetric ? i - i % (n * n) + i % n * n + i / n % n : i;
        weights->values[named->places[i]] = (elements[i] + elements[mirror]) / 2;
    }
}

void weights_export(const Weights *weights, const NamedWeights *named, float *elements) {
    for (size_t i = 0; i < named->count; i++)
        if (named->places[i] != NOT_LEARNED)
            elements[i] = weights->values[named->places[i]];
}
