/* If a map that keeps every label sends two values to one, the spec cannot tell them apart; if it
 * reads no Boolean from p, then p does not matter. So every such map is a symmetry of what is left
 * once those values are merged and those Booleans dropped, and only permutations need a search. */
#include "analysis/grounding.h"

#include "analysis/symmetry.h"
#include "base/names.h"

#include <string.h>

#define NO_VALUE UINT32_MAX

/* The nodes that test a classifier's variables. */
typedef struct {
    const Dfa *dfa;
    VEC(Diagram) nodes;
    VEC(uint32_t) likes;  /* its variables that have only some of its symbols */
    uint32_t **values_of; /* by variable: each symbol's value in one of those, or NO_VALUE */
} Tests;

/* A given variable's values follow the symbols, each as a classifier by itself, so none can move.
 */
static uint32_t list_given(Grounding *grounding, uint32_t variable, uint32_t first) {
    uint32_t size = grounding->vocabulary->variables.items[variable].size;
    for (uint32_t symbol = first; symbol < first + size; symbol++)
        grounding->symbols[symbol] = (GroundSymbol){"", variable, symbol, false, false};
    return first + size;
}

/* Returns the first symbol of each variable. */
static uint32_t *list_symbols(Grounding *grounding) {
    const Vocabulary *vocabulary = grounding->vocabulary;
    uint32_t *starts = allocate(vocabulary->classifier_count + 1, sizeof *starts), given = 0;
    for (size_t i = 0; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        if (variable->given)
            given += variable->size;
        else if (variable_is_boolean(variable))
            starts[variable->classifier + 1]++;
        else if (!variable->classes)
            starts[variable->classifier + 1] = variable->size;
    }
    for (uint32_t i = 0; i < vocabulary->classifier_count; i++)
        starts[i + 1] += starts[i];
    grounding->symbol_count = starts[vocabulary->classifier_count];
    grounding->symbols = allocate(grounding->symbol_count + given, sizeof *grounding->symbols);

    uint32_t *symbol_of = allocate(vocabulary->variables.count, sizeof *symbol_of), booleans = 0;
    for (uint32_t i = 0, next = grounding->symbol_count; i < vocabulary->variables.count; i++) {
        const Variable *variable = &vocabulary->variables.items[i];
        if (variable->given) {
            symbol_of[i] = next;
            next = list_given(grounding, i, next);
            continue;
        }
        uint32_t first = starts[variable->classifier];
        symbol_of[i] = first + (variable_is_boolean(variable) ? booleans++ : 0);
        GroundSymbol *symbols = &grounding->symbols[symbol_of[i]];
        if (variable_is_boolean(variable))
            *symbols = (GroundSymbol){variable->name, i, first, true, false};
        else if (!symbols->name)
            for (uint32_t value = 0; value < variable->size; value++)
                symbols[value] = (GroundSymbol){variable->values[value], i, first, false, false};
    }
    free(starts);
    return symbol_of;
}

static void mark_shared_names(Grounding *grounding) {
    Names names = {0};
    uint32_t *uses = allocate(grounding->symbol_count, sizeof *uses);
    for (uint32_t i = 0; i < grounding->symbol_count; i++)
        uses[names_intern(&names, grounding->symbols[i].name)]++;
    for (uint32_t i = 0; i < grounding->symbol_count; i++) {
        GroundSymbol *symbol = &grounding->symbols[i];
        symbol->qualified = !symbol->boolean && uses[names_find(&names, symbol->name)] > 1;
    }
    free(uses);
    names_free(&names);
}

static int compare_behaviour(const Tests *tests, uint32_t a, uint32_t b) {
    for (size_t i = 0; i < tests->likes.count; i++) {
        const uint32_t *values = tests->values_of[tests->likes.items[i]];
        if ((values[a] == NO_VALUE) != (values[b] == NO_VALUE))
            return values[a] == NO_VALUE ? -1 : 1;
    }
    for (size_t i = 0; i < tests->nodes.count; i++) {
        Diagram node = tests->nodes.items[i];
        const uint32_t *values = tests->values_of[diagram_variable(tests->dfa, node)];
        if (values && values[a] == NO_VALUE)
            continue;
        Diagram of_a = diagram_child(tests->dfa, node, values ? values[a] : a);
        Diagram of_b = diagram_child(tests->dfa, node, values ? values[b] : b);
        if (of_a != of_b)
            return of_a < of_b ? -1 : 1;
    }
    return 0;
}

static int compare_values(const void *a, const void *b, void *tests) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int order = compare_behaviour(tests, left, right);
    return order ? order : (left > right) - (left < right);
}

static void merge_values(Tests *tests, uint32_t size, Renaming *merging) {
    uint32_t *values = allocate(size, sizeof *values);
    for (uint32_t value = 0; value < size; value++)
        values[value] = value;
    qsort_r(values, size, sizeof *values, compare_values, tests);
    for (uint32_t i = 0; i < size; i++) {
        bool repeats = i > 0 && compare_behaviour(tests, values[i - 1], values[i]) == 0;
        merging[values[i]].symbol = repeats ? merging[values[i - 1]].symbol : values[i];
    }
    free(values);
}

static uint32_t *invert_classes(Arena *arena, const Variable *variable, uint32_t symbols) {
    uint32_t *values = arena_allocate(arena, symbols, sizeof *values);
    memset(values, 0xff, symbols * sizeof *values);
    for (uint32_t value = 0; value < variable->size; value++)
        values[variable->classes[value]] = value;
    return values;
}

static void find_merging(const Dfa *dfa, const uint32_t *symbol_of, Grounding *grounding) {
    const Variable *variables = dfa->vocabulary->variables.items;
    Arena arena = {0};
    Tests *tests = arena_allocate(&arena, grounding->symbol_count, sizeof *tests);
    uint32_t **values_of =
        arena_allocate(&arena, dfa->vocabulary->variables.count, sizeof *values_of);
    for (uint32_t i = 0; i < dfa->vocabulary->variables.count; i++) {
        if (!variables[i].classes)
            continue;
        uint32_t symbols = variables[grounding->symbols[symbol_of[i]].variable].size;
        values_of[i] = invert_classes(&arena, &variables[i], symbols);
        VEC_PUSH(tests[symbol_of[i]].likes, i);
    }
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node))
        if (!variables[diagram_variable(dfa, node)].given)
            VEC_PUSH(tests[symbol_of[diagram_variable(dfa, node)]].nodes, node);
    grounding->merging = allocate(grounding->symbol_count, sizeof *grounding->merging);
    for (uint32_t i = 0; i < grounding->symbol_count; i++) {
        const GroundSymbol *symbol = &grounding->symbols[i];
        tests[i].dfa = dfa;
        tests[i].values_of = values_of;
        if (symbol->boolean)
            grounding->merging[i] =
                (Renaming){i - symbol->first, tests[i].nodes.count ? POLARITY_KEPT : POLARITY_FREE};
        else if (i == symbol->first)
            merge_values(&tests[i], variables[symbol->variable].size, &grounding->merging[i]);
        free(tests[i].nodes.items);
        free(tests[i].likes.items);
    }
    arena_free(&arena);
}

static bool keeps(const Grounding *grounding, const Renaming *map, uint32_t symbol) {
    return map[symbol].polarity == POLARITY_KEPT &&
           map[symbol].symbol == symbol - grounding->symbols[symbol].first;
}

static bool is_identity(const Grounding *grounding, const Renaming *map) {
    for (uint32_t symbol = 0; symbol < grounding->symbol_count; symbol++)
        if (!keeps(grounding, map, symbol))
            return false;
    return true;
}

static void lay_out_board(const Grounding *grounding, const uint32_t *symbol_of, Board *board) {
    const Vocabulary *vocabulary = grounding->vocabulary;
    uint32_t *first_point = allocate(grounding->symbol_count, sizeof *first_point);
    for (uint32_t i = 0; i < grounding->symbol_count; i++) {
        const GroundSymbol *symbol = &grounding->symbols[i];
        first_point[i] = keeps(grounding, grounding->merging, i) ? board->points.count : NO_POINT;
        if (first_point[i] != NO_POINT && symbol->boolean)
            VEC_PUSH(board->points, (Point){i, 0});
        if (first_point[i] != NO_POINT)
            VEC_PUSH(board->points, (Point){i, symbol->boolean ? 1 : i - symbol->first});
    }
    size_t count = vocabulary->variables.count;
    board->first_slot = allocate(count + 1, sizeof *board->first_slot);
    board->point_of = allocate(vocabulary->width + count, sizeof *board->point_of);
    for (uint32_t i = 0, slot = 0; i < count; board->first_slot[++i] = slot) {
        const Variable *variable = &vocabulary->variables.items[i];
        for (uint32_t value = 0, first = symbol_of[i]; value < variable->size; value++, slot++) {
            if (variable->given) {
                board->point_of[slot] = (uint32_t)board->points.count;
                VEC_PUSH(board->points, (Point){first + value, value});
            } else if (variable_is_boolean(variable)) {
                board->point_of[slot] =
                    first_point[first] == NO_POINT ? NO_POINT : first_point[first] + value;
            } else {
                board->point_of[slot] =
                    first_point[first + (variable->classes ? variable->classes[value] : value)];
            }
        }
    }
    free(first_point);
}

static Renaming *map_of(const Grounding *grounding, const Board *board,
                        const uint32_t *permutation) {
    size_t bytes = grounding->symbol_count * sizeof(Renaming);
    Renaming *map = memcpy(allocate(1, bytes), grounding->merging, bytes);
    for (size_t point = 0; point < board->points.count; point++) {
        Point from = board->points.items[point], to = board->points.items[permutation[point]];
        if (from.symbol >= grounding->symbol_count)
            break;
        const GroundSymbol *symbol = &grounding->symbols[from.symbol];
        bool negated = symbol->boolean && from.value != to.value;
        map[from.symbol] =
            (Renaming){to.symbol - symbol->first, negated ? POLARITY_NEGATED : POLARITY_KEPT};
    }
    for (uint32_t i = 0; i < grounding->symbol_count; i++)
        map[i] = map[grounding_image(grounding, grounding->merging, i)];
    return map;
}

void find_grounding(const Dfa *dfa, uint64_t budget, Grounding *grounding) {
    *grounding = (Grounding){.vocabulary = dfa->vocabulary};
    uint32_t *symbol_of = list_symbols(grounding);
    mark_shared_names(grounding);
    find_merging(dfa, symbol_of, grounding);
    Board board = {.dfa = dfa, .symbols = grounding->symbols, .steps_left = (int64_t)budget};
    lay_out_board(grounding, symbol_of, &board);

    Permutations found = find_symmetries(&board);
    grounding->complete = board.steps_left >= 0;
    for (size_t i = found.count; i-- > 0;) {
        if (grounding->symmetries.count * grounding->symbol_count < MAX_RENAMINGS)
            VEC_PUSH(grounding->symmetries, map_of(grounding, &board, found.items[i]));
        else
            grounding->complete = false;
        free(found.items[i]);
    }
    if (found.count > 0 || !is_identity(grounding, grounding->merging))
        grounding->answer = GROUNDABLE_NO;
    else
        grounding->answer = grounding->complete ? GROUNDABLE_YES : GROUNDABLE_UNKNOWN;
    free(found.items);
    free(board.points.items);
    free(board.first_slot);
    free(board.point_of);
    free(symbol_of);
}

void grounding_free(Grounding *grounding) {
    for (size_t i = 0; i < grounding->symmetries.count; i++)
        free(grounding->symmetries.items[i]);
    free(grounding->symmetries.items);
    free(grounding->merging);
    free(grounding->symbols);
    *grounding = (Grounding){0};
}

static void compose(const Grounding *grounding, const Renaming *first, const Renaming *then,
                    Renaming *result) {
    for (uint32_t i = 0; i < grounding->symbol_count; i++) {
        result[i] = then[grounding_image(grounding, first, i)];
        if (first[i].polarity == POLARITY_NEGATED)
            result[i].polarity =
                result[i].polarity == POLARITY_KEPT ? POLARITY_NEGATED : POLARITY_KEPT;
    }
}

static bool is_new_map(Names *seen, const Renaming *map, size_t width) {
    Text key = {0};
    for (size_t i = 0; i < width; i++)
        text_format(&key, "%x%c", map[i].symbol, "+-?"[map[i].polarity]);
    size_t known = seen->list.count;
    bool is_new = names_intern(seen, text_string(&key)) == known;
    text_free(&key);
    return is_new;
}

Renaming *grounding_maps(const Grounding *grounding, size_t most, size_t *count) {
    size_t width = grounding->symbol_count, found = 1;
    size_t skipped = is_identity(grounding, grounding->merging);
    size_t room = (most * width > MAX_RENAMINGS ? MAX_RENAMINGS / width : most) + skipped;
    Renaming *maps = allocate((room + 1) * width, sizeof *maps);
    Names seen = {0};
    is_new_map(&seen, memcpy(maps, grounding->merging, width * sizeof *maps), width);
    for (size_t from = 0; from < found; from++) {
        for (size_t i = 0; i < grounding->symmetries.count && found < room; i++) {
            compose(grounding, maps + from * width, grounding->symmetries.items[i],
                    maps + found * width);
            found += is_new_map(&seen, maps + found * width, width);
        }
    }
    names_free(&seen);
    *count = (found < room ? found : room) - skipped;
    return memmove(maps, maps + skipped * width, *count * width * sizeof *maps);
}
