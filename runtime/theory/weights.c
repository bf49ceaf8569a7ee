#include "theory/weights.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

#define TENSOR_DEVIATION 0.1
/* Places are 32 bits. */
#define MAX_WEIGHTS 1e9

/* A symbol's arguments, side by side in one vector. */
typedef struct {
    uint32_t arity;
    size_t widths[LTLFC_MAX_ARITY], starts[LTLFC_MAX_ARITY], total;
} Inputs;

static Inputs inputs_of(const Data *data, const ltlfc_symbol *symbol) {
    Inputs inputs = {.arity = symbol_inputs(symbol)};
    for (uint32_t i = 0; i < inputs.arity; i++) {
        inputs.widths[i] = domain_width(&data->domains[symbol->domains[i]]);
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

static void add_tensor_network(Weights *weights, const char *prefix, const Inputs *inputs, size_t k,
                               TensorWeights *at) {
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
    uint32_t *v = add_named(weights, arena_format(arena, "%s.V", prefix), 2, (size_t[]){k, n},
                            TENSOR_DEVIATION)
                      ->places;
    for (uint32_t i = 0; i < inputs->arity; i++)
        at->linear[i] = place_matrix(weights, v + inputs->starts[i], k, inputs->widths[i], n, 1);
    at->bias = add_vector(weights, arena_format(arena, "%s.b", prefix), k, TENSOR_DEVIATION);
    at->output = add_vector(weights, arena_format(arena, "%s.u", prefix), k, TENSOR_DEVIATION);
}

/* A layer list's tensors have PyTorch's names and starting values. A perceptron's count its layers
 * alone, and an affine function's need no number. */
static void name_net_tensors(Weights *weights, const char *prefix, const ltlfc_symbol *symbol,
                             size_t inputs, const SymbolWeights *at) {
    size_t count;
    const Tensor *tensors = net_tensors(at->net, &count);
    for (size_t t = 0; t < count; t++) {
        const Tensor *tensor = &tensors[t];
        const char *role = strchr(tensor->name, '.') + 1;
        size_t shape[MAX_TENSOR_RANK] = {0};
        for (uint32_t axis = 0; axis < tensor->rank; axis++)
            shape[axis] = tensor->shape[axis];
        shape[1] = t == 0 && inputs == 0 ? 0 : shape[1];
        bool listed = symbol->grounding == LTLFC_NET;
        const char *name = listed ? arena_format(&weights->arena, "%s.%s", prefix, tensor->name)
                           : count == 2
                               ? arena_format(&weights->arena, "%s.%s", prefix, role)
                               : arena_format(&weights->arena, "%s.%zu.%s", prefix, t / 2, role);
        NamedWeights *named = add_named(weights, name, tensor->rank, shape,
                                        listed     ? NAN
                                        : shape[1] ? 1 / sqrt((double)shape[1])
                                                   : 0);
        for (size_t i = 0; i < named->count; i++)
            named->places[i] = (uint32_t)(at->start + tensor->offset + i);
    }
}

/* One argument keeps its shape, for a convolution. Several make one vector. */
static bool add_net(Weights *weights, const char *prefix, const ltlfc_symbol *symbol,
                    size_t outputs, SymbolWeights *at, Error *error) {
    Inputs inputs = inputs_of(weights->data, symbol);
    at->input = inputs.arity == 1 ? weights->data->domains[symbol->domains[0]].samples.shape
                                  : (Shape){inputs.arity ? (uint32_t)inputs.total : 1, 1, 1};
    at->net =
        net_new(&(ltlfc_net){.description = symbol->layers}, at->input, (uint32_t)outputs, error);
    if (!at->net) {
        error_prefix(error, "%s: ", symbol->name);
        return false;
    }
    at->start = reserve(weights, 1, net_parameter_count(at->net));
    name_net_tensors(weights, prefix, symbol, inputs.total, at);
    return true;
}

static bool add_symbol(Weights *weights, const ltlfc_symbol *symbol, bool function,
                       SymbolWeights *at, Error *error) {
    if (!symbol_is_learned(symbol))
        return true;
    const Domain *domains = weights->data->domains;
    const char *prefix =
        arena_format(&weights->arena, "%s.%s", function ? "function" : "predicate", symbol->name);
    Inputs inputs = inputs_of(weights->data, symbol);
    double side = (double)(inputs.total + MAX_LANES * (size_t)inputs.arity);
    if ((double)weights->count +
            (symbol->grounding == LTLFC_TENSOR ? symbol->slices * side * side : 0) >
        MAX_WEIGHTS)
        return fail(
            error, STATUS_LIMIT,
            "with %s the theory passes the limit of %.0f weights; use narrower vectors, or = mlp",
            symbol->name, MAX_WEIGHTS);
    if (symbol->grounding == LTLFC_TENSOR) {
        add_tensor_network(weights, prefix, &inputs, symbol->slices, &at->tensor);
        return true;
    }
    size_t outputs = function ? domain_width(&domains[symbol->result])
                     : symbol->head == LTLFC_SIGMOID
                         ? 1
                         : domain_size(&domains[symbol->domains[symbol->arity - 1]]);
    return add_net(weights, prefix, symbol, outputs, at, error);
}

bool weights_init(Weights *weights, const Data *data, Error *error) {
    const ltlfc_theory *theory = data->theory;
    *weights = (Weights){.data = data};
    weights->domains = arena_allocate(&weights->arena, theory->domain_count + 1, sizeof(size_t));
    weights->functions =
        arena_allocate(&weights->arena, theory->function_count + 1, sizeof(SymbolWeights));
    weights->predicates =
        arena_allocate(&weights->arena, theory->predicate_count, sizeof(SymbolWeights));
    for (uint32_t d = 0; d < theory->domain_count; d++)
        weights->domains[d] =
            reserve(weights, 1, data->domains[d].learned_count * domain_width(&data->domains[d]));
    for (uint32_t f = 0; f < theory->function_count; f++)
        if (!add_symbol(weights, &theory->functions[f], true, &weights->functions[f], error))
            return false;
    for (uint32_t p = 0; p < theory->predicate_count; p++)
        if (!add_symbol(weights, &theory->predicates[p], false, &weights->predicates[p], error))
            return false;
    weights->values = allocate_large(weights->count + 1, sizeof(float), "the weights", error);
    weights->gradient = allocate_large(weights->count + 1, sizeof(float), "the gradient", error);
    return weights->values && weights->gradient;
}

/* The functions' and then the predicates'. */
static SymbolWeights *symbol_at(const Weights *weights, size_t index) {
    size_t functions = weights->data->theory->function_count;
    return index < functions ? &weights->functions[index] : &weights->predicates[index - functions];
}

static size_t symbol_count(const Weights *weights) {
    return weights->data
               ? weights->data->theory->function_count + weights->data->theory->predicate_count
               : 0;
}

void weights_free(Weights *weights) {
    for (size_t s = 0; s < symbol_count(weights); s++)
        net_free(symbol_at(weights, s)->net);
    free(weights->values);
    free(weights->gradient);
    free(weights->named.items);
    arena_free(&weights->arena);
    *weights = (Weights){0};
}

/* Each domain, tensor and net draws from a stream of its own. */
void weights_randomise(Weights *weights, uint64_t seed) {
    uint64_t stream = 0;
    for (; stream < weights->data->theory->domain_count; stream++) {
        const Domain *domain = &weights->data->domains[stream];
        Random random = random_seeded(seed, stream);
        for (size_t i = 0; i < domain->learned_count * domain_width(domain); i++)
            weights->values[weights->domains[stream] + i] = (float)random_uniform(&random);
    }
    for (size_t s = 0; s < symbol_count(weights); s++) {
        const SymbolWeights *at = symbol_at(weights, s);
        Random random = random_seeded(seed, stream + weights->named.count + s);
        if (at->net)
            net_initialise(at->net, weights->values + at->start, &random);
    }
    for (size_t t = 0; t < weights->named.count; t++) {
        const NamedWeights *named = &weights->named.items[t];
        Random random = random_seeded(seed, stream + t);
        if (isnan(named->deviation))
            continue;
        float *elements = allocate(named->count + 1, sizeof *elements);
        for (size_t i = 0; i < named->count; i++)
            elements[i] = (float)(named->deviation * random_normal(&random));
        weights_import(weights, named, elements);
        free(elements);
    }
}

void weights_import(Weights *weights, const NamedWeights *named, const float *elements) {
    size_t n = named->stored.shape[2];
    for (size_t i = 0; i < named->count; i++) {
        size_t mirror = named->symmetric ? i - i % (n * n) + i % n * n + i / n % n : i;
        weights->values[named->places[i]] = (elements[i] + elements[mirror]) / 2;
    }
}

void weights_export(const Weights *weights, const NamedWeights *named, float *elements) {
    for (size_t i = 0; i < named->count; i++)
        elements[i] = weights->values[named->places[i]];
}

void weights_place_constants(const Weights *weights) {
    for (uint32_t d = 0; d < weights->data->theory->domain_count; d++) {
        const Domain *domain = &weights->data->domains[d];
        const float *from = weights->values + weights->domains[d];
        size_t width = domain_width(domain);
        for (uint32_t row = 0; domain->learned_count > 0 && row < domain_size(domain); row++) {
            if (!domain->rows.items[row].learned)
                continue;
            float *to = memcpy((void *)domain->samples.items[row], from, width * sizeof *from);
            for (size_t i = 0; domain->standardised && i < width; i++)
                to[i] = domain_scale(domain, i).mean + to[i] / domain_scale(domain, i).scale;
            from += width;
        }
    }
}
