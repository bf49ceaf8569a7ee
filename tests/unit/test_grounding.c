/* The search for maps that keep every label, against trying every map on every letter. */
#include "analysis/grounding.h"
#include "parsing.h"
#include "random_spec.h"
#include "testing.h"
#include "translate/translate.h"

#include <string.h>

enum { MOST_SYMBOLS = 8, MOST_VARIABLES = 4, ALL_MAPS = 5000 };

typedef struct {
    Spec spec;
    Dfa dfa;
    Grounding grounding;
} Case;

static void analyse(Case *test, uint64_t budget) {
    Error error;
    assert_ok(translate_spec(&test->spec, DEFAULT_LIMITS, &test->dfa, &error), error);
    find_grounding(&test->dfa, budget, &test->grounding);
}

static void case_free(Case *test) {
    grounding_free(&test->grounding);
    dfa_free(&test->dfa);
    spec_free(&test->spec);
}

/* Counts through every choice of digits; false after the last. */
static bool advance(uint32_t *digits, const uint32_t *bases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (++digits[i] < bases[i])
            return true;
        digits[i] = 0;
    }
    return false;
}

/* A free Boolean is read as the constant in its `symbol`. */
static void rename_letter(const Case *test, const Renaming *map, const uint32_t *letter,
                          uint32_t *renamed) {
    const Grounding *grounding = &test->grounding;
    const Variable *variables = test->spec.vocabulary.variables.items;
    for (uint32_t i = 0; i < grounding->symbol_count; i++) {
        const GroundSymbol *symbol = &grounding->symbols[i];
        if (symbol->boolean && map[i].polarity == POLARITY_FREE)
            renamed[symbol->variable] = map[i].symbol % 2;
        else if (symbol->boolean)
            renamed[symbol->variable] =
                letter[grounding->symbols[grounding_image(grounding, map, i)].variable] ^
                (map[i].polarity == POLARITY_NEGATED);
        for (size_t v = 0; !symbol->boolean && v < test->spec.vocabulary.variables.count; v++)
            if (variables[v].classifier == variables[symbol->variable].classifier &&
                letter[v] == i - symbol->first)
                renamed[v] = map[i].symbol;
    }
}

/* Runs the automaton on every trace and on its image, side by side. */
static bool keeps_labels(const Case *test, const Renaming *map) {
    const Dfa *dfa = &test->dfa;
    size_t states = dfa->state_count, width = dfa->vocabulary->variables.count, count = 1;
    uint32_t sizes[MOST_VARIABLES], letter[MOST_VARIABLES] = {0}, renamed[MOST_VARIABLES];
    for (size_t i = 0; i < width; i++)
        sizes[i] = dfa->vocabulary->variables.items[i].size;
    bool *seen = allocate(states * states, sizeof *seen), same = true;
    size_t *queue = allocate(states * states + 1, sizeof *queue);
    for (size_t head = 0; same && head < count; head++) {
        do {
            rename_letter(test, map, letter, renamed);
            size_t left = dfa_step(dfa, queue[head] / states, letter);
            size_t right = dfa_step(dfa, queue[head] % states, renamed);
            same = dfa->accepting[left] == dfa->accepting[right];
            if (!seen[left * states + right])
                queue[count++] = left * states + right;
            seen[left * states + right] = true;
        } while (same && advance(letter, sizes, width));
    }
    free(seen);
    free(queue);
    return same;
}

/* Whether the maps agree on all that the spec can tell. */
static bool alike(const Grounding *grounding, const Renaming *any, const Renaming *listed) {
    for (uint32_t i = 0; i < grounding->symbol_count; i++) {
        if (listed[i].polarity == POLARITY_FREE)
            continue;
        if (any[i].polarity != listed[i].polarity ||
            grounding->merging[grounding_image(grounding, any, i)].symbol != listed[i].symbol)
            return false;
    }
    return true;
}

static uint32_t classifier_size(const Grounding *grounding, uint32_t symbol) {
    uint32_t size = 0;
    for (uint32_t i = 0; i < grounding->symbol_count; i++)
        size += grounding->symbols[i].first == grounding->symbols[symbol].first;
    return size;
}

static void compare_with_every_map(const Case *test) {
    const Grounding *grounding = &test->grounding;
    size_t width = grounding->symbol_count, count, keeping = 0;
    Renaming *maps = grounding_maps(grounding, ALL_MAPS, &count), map[MOST_SYMBOLS] = {{0}};
    for (size_t i = 0; i < count; i++)
        assert_true(keeps_labels(test, maps + i * width));

    uint32_t sizes[MOST_SYMBOLS], bases[MOST_SYMBOLS], digits[MOST_SYMBOLS] = {0};
    for (uint32_t i = 0; i < width; i++) {
        sizes[i] = classifier_size(grounding, i);
        bases[i] = grounding->symbols[i].boolean ? 2 * sizes[i] + 2 : sizes[i];
    }
    do {
        for (size_t i = 0; i < width; i++)
            map[i] = digits[i] < 2 * sizes[i]
                         ? (Renaming){digits[i] % sizes[i], (Polarity)(digits[i] / sizes[i])}
                         : (Renaming){digits[i] % 2, POLARITY_FREE};
        if (!keeps_labels(test, map))
            continue;
        keeping++;
        bool listed = alike(grounding, map, grounding->merging);
        for (size_t i = 0; !listed && i < count; i++)
            listed = alike(grounding, map, maps + i * width);
        assert_true(listed);
    } while (advance(digits, bases, width));
    assert_true(grounding->complete);
    assert_int_equal(grounding->answer, keeping > 1 ? GROUNDABLE_NO : GROUNDABLE_YES);
    assert_int_equal(count > 0, keeping > 1);
    free(maps);
}

/* Random formulas are seldom symmetric, so this joins one to its images under a random renaming.
 * The Booleans must be the first variables. */
static void symmetrise(Random *random, Spec *spec, uint32_t booleans) {
    enum { POWERS = 12 }; /* a multiple of the order of every renaming of this size */
    uint32_t of_boolean[] = {0, 1, 2}, of_value[] = {0, 1, 2, 3},
             negated = random_below(random, 2) ? random_below(random, 8) : 0;
    const Variable *last = &spec->vocabulary.variables.items[spec->vocabulary.variables.count - 1];
    random_shuffle(random, of_boolean, booleans);
    random_shuffle(random, of_value, last->size);
    FormulaPool *pool = &spec->formulas;
    size_t count = pool->nodes.count;
    Formula *images = allocate(count, sizeof *images), rule = spec->rules.items[0].formula;
    FormulaNode *nodes =
        memcpy(allocate(count, sizeof *nodes), pool->nodes.items, count * sizeof *nodes);
    Operator join = random_below(random, 2) ? OP_AND : OP_OR;
    for (int power = 1; power < POWERS; power++) {
        for (size_t i = 0; i < count; i++) {
            FormulaNode *node = &nodes[i];
            if (node->op == OP_ATOM && node->variable < booleans) {
                node->value ^= negated >> node->variable & 1;
                node->variable = of_boolean[node->variable];
                images[i] = formula_atom(pool, node->variable, 1);
                images[i] = node->value ? images[i] : formula_unary(pool, OP_NOT, images[i]);
                continue;
            }
            if (node->op == OP_ATOM &&
                spec->vocabulary.variables.items[node->variable].classifier == last->classifier)
                node->value = of_value[node->value];
            images[i] = formula_copy(pool, *node, images);
        }
        spec->rules.items[0].formula =
            formula_binary(pool, join, spec->rules.items[0].formula, images[rule]);
    }
    free(nodes);
    free(images);
}

static void agrees_with_trying_every_map(void **state) {
    (void)state;
    static const SpecShape SHAPES[] = {
        {.booleans = 2},
        {.booleans = 3},
        {.oneofs = 1, .values = 4},
        {.oneofs = 2, .values = 3},
        {.booleans = 2, .oneofs = 1, .values = 3},
    };
    Random random = random_seeded(6, 0);
    size_t groundable = 0, symmetric = 0;
    for (size_t round = 0; round < 500; round++) {
        SpecShape shape = SHAPES[round % COUNT_OF(SHAPES)];
        Case test = {.spec = random_spec(&random, shape)};
        if (shape.oneofs && random_below(&random, 2)) {
            Variable sibling =
                test.spec.vocabulary.variables.items[shape.booleans + shape.oneofs - 1];
            sibling.name = "y";
            vocabulary_add(&test.spec.vocabulary, sibling);
        }
        VEC_PUSH(test.spec.rules,
                 (Rule){.name = "r", .formula = random_formula(&random, &test.spec, 7, false)});
        if (random_below(&random, 3))
            symmetrise(&random, &test.spec, shape.booleans);
        analyse(&test, GROUNDING_BUDGET);
        compare_with_every_map(&test);
        groundable += test.grounding.answer == GROUNDABLE_YES;
        symmetric += test.grounding.symmetries.count > 0;
        case_free(&test);
    }
    assert_true(groundable > 50 && symmetric > 50);
}

static void assert_finds(const char *text, const char *findings, size_t maps) {
    Case test = {.spec = spec_from(text)};
    analyse(&test, GROUNDING_BUDGET);
    Text printed = {0};
    print_grounding(&printed, &test.grounding);
    assert_string_equal(text_string(&printed), findings);
    assert_true(test.grounding.complete);
    assert_int_equal(test.grounding.answer, maps ? GROUNDABLE_NO : GROUNDABLE_YES);
    size_t count;
    free(grounding_maps(&test.grounding, MAX_GROUNDING_MAPS, &count));
    assert_int_equal(count, maps);
    text_free(&printed);
    case_free(&test);
}

static void names_what_can_happen_to_symbols(void **state) {
    (void)state;
    assert_finds("oneof x { a, b } Response[a, b]", "", 0);
    assert_finds("oneof x { a, b } Not Co-Existence[a, b]", "a and b can be swapped", 1);
    assert_finds("oneof x { a, b } Choice[a, b]", "a and b can be merged", 1);
    assert_finds("oneof x { 0..3 } G(0 -> F 1)", "2 and 3 can be merged", 1);
    assert_finds("oneof x { a, b, c } F a & F(b | c)",
                 "a and b can be swapped; b and c can be merged", 2);
    assert_finds("oneof x { a, b, c } G((a -> WX b) & (b -> WX c) & (c -> WX a))",
                 "a, b and c can be swapped at once for b, c and a", 2);
    assert_finds("bool p, q F p", "q can be left free", 1);
    assert_finds("F p & F !p", "p can be negated", 1);
    assert_finds("G(p -> q)", "p and q can be swapped at once for !q and !p", 1);
    assert_finds("oneof x { 0, 1 } oneof y { 0, 1 } F x = 0", "y = 0 and y = 1 can be merged", 1);
}

/* Swapping 0 and 1 in x alone would keep every label, but x and y have one classifier. */
static void streams_share_their_map(void **state) {
    (void)state;
    assert_finds("oneof x, y { 0, 1 } F x = 0 & F x = 1 & y = 0", "", 0);
    assert_finds("oneof x { 0, 1 } oneof y { a, b } F x = 0 & F x = 1 & a",
                 "0 and 1 can be swapped", 1);
}

static void settles_large_alphabets_within_the_budget(void **state) {
    (void)state;
    assert_finds("oneof s { a, b, c, d, e, f, g, h, i, j } G(a -> F b) & G(c -> X d) & (!e W f) & "
                 "G(g -> !X h) & G(i -> X(!i U j)) & G(b -> !X e) & G(h -> !X j)",
                 "", 0);
    assert_finds("oneof x, y, z { 0..7 } G(x = 0 -> F y = 1) & G(y = 2 | z = 3 -> !F x = 3) & "
                 "G(x = 4 -> X y = 5) & G(x = 6 | y = 5 -> !X z = 7)",
                 "", 0);
    assert_finds("oneof d { 0..9 } F 0 & F 1 & F 2 & F 3 & F 4 & F 5 & F 6 & F 7 & F 8 & F 9",
                 "0, 1, 2, 3, 4, 5, 6, 7, 8 and 9 can be swapped", MAX_GROUNDING_MAPS);
    assert_finds("G(a -> F b) & G(c -> F d) & G(e -> F f)",
                 "a, b, c, d, e and f can be swapped at once for c, d, e, f, a and b; "
                 "c, d, e and f can be swapped at once for e, f, c and d",
                 5);
}

/* Every corner of a hexagon and of two triangles looks alike, so only the search parts them. */
static void parts_symbols_that_only_look_alike(void **state) {
    (void)state;
    static const int NEXT_CORNER[] = {1, 2, 3, 4, 5, 0, 7, 8, 6, 10, 11, 9};
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(NEXT_CORNER); i++)
        text_format(&text, "rule !(p%zu & p%d)\n", i, NEXT_CORNER[i]);
    Case test = {.spec = spec_from(text_string(&text))};
    analyse(&test, GROUNDING_BUDGET);
    size_t count;
    free(grounding_maps(&test.grounding, MAX_GROUNDING_MAPS, &count));
    assert_int_equal(count, 12 * (6 * 6 * 2) - 1);
    SymbolGroups orbits = grounding_groups(&test.grounding, FINDING_SWAPPED);
    assert_int_equal(orbits.count, 2);
    symbol_groups_free(&orbits);
    text_free(&text);
    case_free(&test);
}

static void is_unknown_past_the_budget(void **state) {
    (void)state;
    static const char *const SPECS[] = {"G(a -> F b)", "F a & F b", "bool a, b, c G(a -> F b)"};
    static const Groundable ANSWERS[] = {GROUNDABLE_UNKNOWN, GROUNDABLE_UNKNOWN, GROUNDABLE_NO};
    for (size_t i = 0; i < COUNT_OF(SPECS); i++) {
        Case test = {.spec = spec_from(SPECS[i])};
        analyse(&test, 2);
        assert_false(test.grounding.complete);
        assert_int_equal(test.grounding.answer, ANSWERS[i]);
        case_free(&test);
    }
}

/* However early the search stops, what it then says is true. */
static void is_never_wrong_on_a_small_budget(void **state) {
    (void)state;
    for (uint64_t budget = 0; budget < 20000; budget += 1 + budget / 8) {
        Case test = {.spec = spec_from("G(a -> F b) & G(c -> F d)")};
        analyse(&test, budget);
        assert_int_not_equal(test.grounding.answer, GROUNDABLE_YES);
        for (size_t i = 0; i < test.grounding.symmetries.count; i++)
            assert_true(keeps_labels(&test, test.grounding.symmetries.items[i]));
        case_free(&test);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_trying_every_map),
        cmocka_unit_test(names_what_can_happen_to_symbols),
        cmocka_unit_test(streams_share_their_map),
        cmocka_unit_test(settles_large_alphabets_within_the_budget),
        cmocka_unit_test(parts_symbols_that_only_look_alike),
        cmocka_unit_test(is_unknown_past_the_budget),
        cmocka_unit_test(is_never_wrong_on_a_small_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
