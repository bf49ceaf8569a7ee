/* Predicates and functions, and what each grounding asks of their domains. */
#include "base/layers.h"
#include "syntax/ltn/reader.h"

#include <string.h>

enum { DEFAULT_SLICES = 10, DEFAULT_HIDDEN = 16 };

bool ltn_is_learned(const ltlfc_symbol *symbol) {
    return symbol->grounding <= LTLFC_NET;
}

static bool takes_at_most(LtnReader *reader, const LtnNode *grounding, size_t most) {
    return ltn_length(ltn_arguments(grounding)) <= most ||
           ltn_fail(reader, grounding, "%s takes at most %zu number%s", ltn_head(grounding)->text,
                    most, plural(most));
}

static bool read_perceptron(LtnReader *reader, const LtnNode *grounding, ltlfc_symbol *symbol) {
    const LtnNode *widths = ltn_arguments(grounding);
    Arena *arena = &reader->kb->arena;
    symbol->grounding = LTLFC_MLP;
    symbol->layers = widths ? "" : arena_format(arena, "dense %d, tanh", DEFAULT_HIDDEN);
    if (!takes_at_most(reader, grounding, KB_MAX_LAYERS))
        return false;
    for (uint32_t width; widths; widths = widths->next) {
        if (!ltn_count(reader, widths, 1, KB_MAX_WIDTH, &width))
            return false;
        symbol->layers = arena_format(arena, "%s%sdense %u, tanh", symbol->layers,
                                      *symbol->layers ? ", " : "", width);
    }
    return true;
}

static bool read_layer_list(LtnReader *reader, const LtnNode *grounding, ltlfc_symbol *symbol) {
    const LtnNode *list = ltn_arguments(grounding);
    if (!list || list->kind != LTN_NAME || list->next)
        return ltn_fail(reader, grounding,
                        "expected a net's name or a layer list, like %s(\"dense 16, relu\")",
                        ltn_head(grounding)->text);
    Layers layers;
    Error cause;
    symbol->grounding = LTLFC_NET;
    symbol->layers = list->text;
    return layers_parse(list->text, &layers, &cause) || ltn_fail_as(reader, list, &cause);
}

/* softmax(16, 8), softmax("dense 16, elu"), or either inside mlp() or net(). */
static bool read_classifier(LtnReader *reader, const LtnNode *grounding, ltlfc_symbol *symbol) {
    static const char *const BODIES[] = {"mlp", "net", NULL};
    if (symbol->arity < 2)
        return ltn_fail(reader, grounding,
                        "%s needs an input and then a domain of classes, like P(point, class)",
                        ltn_head(grounding)->text);
    const LtnNode *inner = ltn_arguments(grounding);
    uint32_t is_list = inner && inner->kind == LTN_NAME && strcmp(inner->text, "mlp") != 0;
    if (inner && !inner->next && !is_list && (inner->kind == LTN_CALL || inner->kind == LTN_NAME)) {
        if (!ltn_choose(reader, ltn_head(inner), BODIES, "net", &is_list))
            return false;
        grounding = inner;
    }
    KbDomain *classes = &reader->kb->domains.items[symbol->domains[symbol->arity - 1]];
    classes->about.classes = true;
    if (classes->about.late || classes->about.contents == LTLFC_VALUES)
        return ltn_fail(
            reader, grounding,
            "the classes decide the size of the net, so %s has to list them, like { 0..9 }",
            classes->about.name);
    return (is_list ? read_layer_list : read_perceptron)(reader, grounding, symbol);
}

static bool read_predicate_grounding(LtnReader *reader, const LtnNode *grounding,
                                     ltlfc_symbol *symbol) {
    enum { TENSOR, MLP, NET, SOFTMAX, SIGMOIDS, COSINE, EQUAL };
    static const char *const NAMES[] = {"tensor", "mlp",   "net",   "softmax", "sigmoids",
                                        "cosine", "equal", "given", NULL};
    const LtnNode *argument = ltn_arguments(grounding);
    uint32_t choice;
    double sharpness = 1;
    if (!ltn_choose(reader, ltn_head(grounding), NAMES, "grounding", &choice))
        return false;
    switch (choice) {
    case TENSOR:
        return takes_at_most(reader, grounding, 1) &&
               (!argument || ltn_count(reader, argument, 1, KB_MAX_WIDTH, &symbol->slices));
    case MLP:
        return read_perceptron(reader, grounding, symbol);
    case NET:
        return read_layer_list(reader, grounding, symbol);
    case SOFTMAX:
    case SIGMOIDS:
        symbol->head = choice == SOFTMAX ? LTLFC_SOFTMAX : LTLFC_SIGMOIDS;
        return read_classifier(reader, grounding, symbol);
    case EQUAL:
        if (!takes_at_most(reader, grounding, 1) ||
            (argument && !ltn_number(reader, argument, 1e-12, 1e12, &sharpness)))
            return false;
        symbol->grounding = LTLFC_EQUAL;
        symbol->sharpness = (float)sharpness;
        return true;
    default:
        symbol->grounding = choice == COSINE ? LTLFC_COSINE : LTLFC_GIVEN;
        return takes_at_most(reader, grounding, 0);
    }
}

/* A column is named after its function, unless the grounding names it. */
static bool read_column(LtnReader *reader, const LtnNode *grounding, ltlfc_symbol *symbol) {
    const LtnNode *listed = ltn_arguments(grounding);
    const ltlfc_domain *rows = kb_domain(reader->kb, symbol->domains[0]),
                       *result = kb_domain(reader->kb, symbol->result);
    symbol->grounding = LTLFC_COLUMN;
    if (symbol->arity != 1 || !rows->late || rows->contents > LTLFC_NAMES)
        return ltn_fail(
            reader, grounding,
            "a column is a function of one argument, whose domain is read from a table");
    for (const LtnNode *heading = listed; heading; heading = heading->next)
        if (!heading->text)
            return ltn_fail(reader, heading,
                            "expected a column's heading, in double quotes if it is not a name");
    const char **own = arena_allocate(&reader->kb->arena, 1, sizeof *own);
    *own = symbol->name;
    symbol->columns = listed ? ltn_headings(reader, listed, true) : (Headings){true, 1, own};
    size_t wanted = result->contents == LTLFC_VALUES ? result->width : 1;
    return symbol->columns.count == wanted ||
           ltn_fail(reader, grounding, "a term of %s takes %zu column%s, not %zu", result->name,
                    wanted, plural(wanted), symbol->columns.count);
}

static bool read_function_grounding(LtnReader *reader, const LtnNode *grounding,
                                    ltlfc_symbol *symbol) {
    enum { AFFINE, MLP, NET, SUM, DISTANCE, COLUMN };
    static const char *const NAMES[] = {"affine", "mlp", "net", "sum", "distance", "column", NULL};
    uint32_t choice;
    if (!ltn_choose(reader, ltn_head(grounding), NAMES, "grounding", &choice))
        return false;
    if (choice == MLP || choice == NET || choice == COLUMN)
        return (choice == MLP   ? read_perceptron
                : choice == NET ? read_layer_list
                                : read_column)(reader, grounding, symbol);
    if (choice != AFFINE)
        symbol->grounding = choice == SUM ? LTLFC_VECTOR_SUM : LTLFC_DISTANCE;
    return takes_at_most(reader, grounding, 0);
}

/* A width that only the data will show is checked by the trainer. */
static bool check_widths(LtnReader *reader, const LtnNode *node, const ltlfc_symbol *symbol) {
    const char *name = ltn_head(node)->text;
    if (symbol->grounding != LTLFC_VECTOR_SUM && symbol->arity != 2)
        return ltn_fail(reader, node, "%s compares two arguments, but %s has %u", name,
                        symbol->name, symbol->arity);
    if (symbol->grounding == LTLFC_DISTANCE && kb_domain(reader->kb, symbol->result)->width != 1)
        return ltn_fail(reader, node, "a distance is one number; write -> number");
    const ltlfc_domain *model = kb_domain(
        reader->kb, symbol->grounding == LTLFC_VECTOR_SUM ? symbol->result : symbol->domains[0]);
    for (uint32_t i = 0; i < symbol->arity; i++) {
        const ltlfc_domain *domain = kb_domain(reader->kb, symbol->domains[i]);
        if (domain->width && model->width && domain->width != model->width)
            return ltn_fail(reader, node,
                            "%s needs vectors of one width, but %s has %u and %s has %u", name,
                            model->name, model->width, domain->name, domain->width);
    }
    return true;
}

bool ltn_check_arguments(LtnReader *reader, const LtnNode *node, const ltlfc_symbol *symbol) {
    if (symbol->grounding == LTLFC_COLUMN)
        return true;
    uint32_t inputs = symbol->arity - (symbol->head != LTLFC_SIGMOID);
    bool takes_images = symbol->grounding != LTLFC_TENSOR && ltn_is_learned(symbol) && inputs == 1;
    for (uint32_t i = 0; i < inputs; i++) {
        const ltlfc_domain *domain = kb_domain(reader->kb, symbol->domains[i]);
        if (symbol->grounding == LTLFC_GIVEN && domain->contents == LTLFC_VALUES)
            return ltn_fail(reader, node, "%s has no constants to give facts about", domain->name);
        if (symbol->grounding == LTLFC_GIVEN)
            continue;
        if (domain->contents == LTLFC_IMAGES && !takes_images)
            return ltn_fail(
                reader, node,
                "an image of %s can only be the one input of a net, like = net(small) or = softmax(small); "
                "a function can turn it into a vector for %s",
                domain->name, symbol->name);
        if (!ltn_need_vectors(reader, symbol->domains[i]))
            return false;
    }
    return ltn_is_learned(symbol) || symbol->grounding == LTLFC_GIVEN ||
           check_widths(reader, node, symbol);
}

static bool read_domain_name(LtnReader *reader, const LtnNode *name, uint32_t *domain) {
    if (name->kind != LTN_NAME)
        return ltn_fail(reader, name, "expected the name of a domain");
    if (strcmp(name->text, "number") == 0 &&
        names_find(&reader->domains, "number") == NAME_ABSENT) {
        *domain = ltn_number_domain(reader);
        return true;
    }
    return ltn_look_up(reader, name, &reader->domains, "domain", domain);
}

static bool read_signature(LtnReader *reader, const LtnNode *statement, ltlfc_symbol *symbol) {
    for (const LtnNode *domain = ltn_arguments(statement->parts[0]); domain;
         domain = domain->next) {
        if (symbol->arity == KB_MAX_ARITY)
            return ltn_refuse(reader, domain, "the limit is %d arguments", KB_MAX_ARITY);
        if (!read_domain_name(reader, domain, &symbol->domains[symbol->arity++]))
            return false;
    }
    if (statement->kind == LTN_PREDICATE)
        return true;
    if (symbol->arity == 0)
        return ltn_fail(reader, ltn_head(statement->parts[0]),
                        "a function needs an argument; this could be a constant");
    return read_domain_name(reader, statement->parts[2], &symbol->result);
}

static bool check_result(LtnReader *reader, const LtnNode *result, const ltlfc_symbol *function) {
    if (function->grounding == LTLFC_COLUMN)
        return true;
    if (kb_domain(reader->kb, function->result)->contents == LTLFC_IMAGES)
        return ltn_fail(reader, result, "only a column can give an image");
    return ltn_need_vectors(reader, function->result);
}

bool ltn_read_symbol(LtnReader *reader, const LtnNode *statement) {
    bool function = statement->kind == LTN_FUNCTION;
    const LtnNode *name = ltn_head(statement->parts[0]), *grounding = statement->parts[1];
    if (names_find(function ? &reader->predicates : &reader->functions, name->text) != NAME_ABSENT)
        return ltn_fail(reader, name, "'%s' cannot be both a predicate and a function", name->text);
    if (!ltn_declare(reader, name, function ? &reader->functions : &reader->predicates,
                     function ? "function" : "predicate", KB_MAX_SYMBOLS))
        return false;
    ltlfc_symbol symbol = {
        .name = name->text,
        .declaration = ltn_excerpt(&reader->kb->arena, reader->source, statement->span),
        .grounding = function ? LTLFC_MLP : LTLFC_TENSOR,
        .slices = DEFAULT_SLICES,
        .layers = "linear",
    };
    if (!read_signature(reader, statement, &symbol) ||
        (grounding && !(function ? read_function_grounding
                                 : read_predicate_grounding)(reader, grounding, &symbol)) ||
        (function && !check_result(reader, statement->parts[2], &symbol)) ||
        !ltn_check_arguments(reader, grounding ? grounding : name, &symbol))
        return false;
    if (function)
        VEC_PUSH(reader->kb->functions, (KbSymbol){.about = symbol});
    else
        VEC_PUSH(reader->kb->predicates, (KbSymbol){.about = symbol});
    return true;
}
