/* What a grounding says, for a person. */
#include "analysis/grounding.h"
#include "logic/print.h"

enum { MAX_NAMED = 10, MAX_CLAUSES = 6 };

bool symmetry_moves(const Grounding *grounding, const Renaming *symmetry, uint32_t symbol) {
    return symmetry[symbol].symbol != grounding->merging[symbol].symbol ||
           symmetry[symbol].polarity != grounding->merging[symbol].polarity;
}

static bool leads_class(const Grounding *grounding, uint32_t symbol) {
    return grounding_image(grounding, grounding->merging, symbol) == symbol;
}

/* Gives one label to `start` and to everything that symmetries take it to. */
static void flood_orbit(const Grounding *grounding, uint32_t start, uint32_t *labels) {
    SymbolGroup stack = {0};
    labels[start] = start + 1;
    VEC_PUSH(stack, start);
    while (stack.count > 0) {
        uint32_t symbol = stack.items[--stack.count];
        for (size_t i = 0; i < grounding->symmetries.count; i++) {
            uint32_t image = grounding_image(grounding, grounding->symmetries.items[i], symbol);
            if (!labels[image])
                VEC_PUSH(stack, image);
            labels[image] = start + 1;
        }
    }
    free(stack.items);
}

static bool is_ever_negated(const Grounding *grounding, uint32_t symbol) {
    for (size_t i = 0; i < grounding->symmetries.count; i++)
        if (grounding->symmetries.items[i][symbol].polarity == POLARITY_NEGATED)
            return true;
    return false;
}

/* Symbols with the same label, from 1 to their number, form a group; those with 0 are in none. */
static uint32_t *label_symbols(const Grounding *grounding, Finding finding) {
    uint32_t count = grounding->symbol_count, *labels = allocate(count, sizeof *labels);
    bool *negated = allocate(count + 1, sizeof *negated);
    for (uint32_t i = 0; i < count; i++) {
        if (finding == FINDING_MERGED)
            labels[i] = grounding_image(grounding, grounding->merging, i) + 1;
        else if (finding == FINDING_FREE)
            labels[i] = grounding->merging[i].polarity == POLARITY_FREE;
        else if (!labels[i] && leads_class(grounding, i))
            flood_orbit(grounding, i, labels);
        negated[labels[i]] |= is_ever_negated(grounding, i);
    }
    for (uint32_t i = 0; i < count && finding == FINDING_NEGATED; i++)
        labels[i] = negated[labels[i]];
    free(negated);
    return labels;
}

SymbolGroups grounding_groups(const Grounding *grounding, Finding finding) {
    uint32_t count = grounding->symbol_count, *labels = label_symbols(grounding, finding);
    SymbolGroup *by_label = allocate(count + 1, sizeof *by_label);
    for (uint32_t symbol = 0; symbol < count; symbol++)
        if (labels[symbol])
            VEC_PUSH(by_label[labels[symbol]], symbol);
    SymbolGroups groups = {0};
    size_t least = finding == FINDING_MERGED || finding == FINDING_SWAPPED ? 2 : 1;
    for (uint32_t label = 1; label <= count; label++) {
        if (by_label[label].count >= least)
            VEC_PUSH(groups, by_label[label]);
        else
            free(by_label[label].items);
    }
    free(by_label);
    free(labels);
    return groups;
}

void symbol_groups_free(SymbolGroups *groups) {
    for (size_t i = 0; i < groups->count; i++)
        free(groups->items[i].items);
    free(groups->items);
    *groups = (SymbolGroups){0};
}

void print_ground_symbol(Text *out, const Grounding *grounding, uint32_t symbol, bool quote) {
    const GroundSymbol *self = &grounding->symbols[symbol];
    if (self->qualified)
        text_format(out, "%s = ", grounding->vocabulary->variables.items[self->variable].name);
    (quote ? print_value : text_add)(out, self->name);
}

static void print_group(Text *out, const Grounding *grounding, const SymbolGroup *group) {
    for (size_t i = 0; i < group->count; i++) {
        text_add(out, i == 0 ? "" : i + 1 == group->count || i == MAX_NAMED ? " and " : ", ");
        if (i == MAX_NAMED && i + 1 < group->count) {
            text_format(out, "%zu more", group->count - i);
            return;
        }
        print_ground_symbol(out, grounding, group->items[i], true);
    }
}

typedef struct {
    Text *out;
    size_t count;
} Clauses;

/* False once there are enough to read. */
static bool start_clause(Clauses *clauses) {
    if (clauses->count > 0 && clauses->count <= MAX_CLAUSES)
        text_add(clauses->out, clauses->count < MAX_CLAUSES ? "; " : "; and more");
    return clauses->count++ < MAX_CLAUSES;
}

static void print_finding(Clauses *clauses, const Grounding *grounding, Finding finding,
                          const char *verb) {
    SymbolGroups groups = grounding_groups(grounding, finding);
    for (size_t i = 0; i < groups.count && start_clause(clauses); i++) {
        print_group(clauses->out, grounding, &groups.items[i]);
        text_format(clauses->out, " can be %s", verb);
    }
    symbol_groups_free(&groups);
}

static SymbolGroup moved_by(const Grounding *grounding, const Renaming *symmetry) {
    SymbolGroup moved = {0};
    for (uint32_t symbol = 0; symbol < grounding->symbol_count; symbol++)
        if (leads_class(grounding, symbol) && symmetry_moves(grounding, symmetry, symbol))
            VEC_PUSH(moved, symbol);
    return moved;
}

static void print_readings(Text *out, const Grounding *grounding, const Renaming *symmetry,
                           const SymbolGroup *moved) {
    print_group(out, grounding, moved);
    text_add(out, " can be swapped at once for ");
    for (size_t i = 0; i < moved->count && i < MAX_NAMED; i++) {
        text_add(out, i == 0 ? "" : i + 1 == moved->count ? " and " : ", ");
        text_add(out, symmetry[moved->items[i]].polarity == POLARITY_NEGATED ? "!" : "");
        print_ground_symbol(out, grounding, grounding_image(grounding, symmetry, moved->items[i]),
                            true);
    }
    text_add(out, moved->count > MAX_NAMED ? ", ..." : "");
}

static bool is_plain_swap(const Renaming *symmetry, const SymbolGroup *moved) {
    return moved->count == 2 && symmetry[moved->items[0]].polarity == POLARITY_KEPT &&
           symmetry[moved->items[1]].polarity == POLARITY_KEPT;
}

static void print_symmetry(Text *out, const Grounding *grounding, const Renaming *symmetry,
                           const SymbolGroup *moved) {
    for (size_t i = 0; i < moved->count; i++) {
        if (grounding_image(grounding, symmetry, moved->items[i]) != moved->items[i]) {
            print_readings(out, grounding, symmetry, moved);
            return;
        }
    }
    print_group(out, grounding, moved);
    text_add(out, moved->count == 1 ? " can be negated" : " can be negated together");
}

/* Plain swaps that share symbols allow any order of those symbols, so they make one clause. */
static void print_plain_swaps(Clauses *clauses, const Grounding *grounding) {
    Grounding swaps = *grounding;
    swaps.symmetries.items = allocate(grounding->symmetries.count, sizeof(Renaming *));
    swaps.symmetries.count = 0;
    for (size_t i = 0; i < grounding->symmetries.count; i++) {
        Renaming *symmetry = grounding->symmetries.items[i];
        SymbolGroup moved = moved_by(grounding, symmetry);
        if (is_plain_swap(symmetry, &moved))
            swaps.symmetries.items[swaps.symmetries.count++] = symmetry;
        free(moved.items);
    }
    print_finding(clauses, &swaps, FINDING_SWAPPED, "swapped");
    free(swaps.symmetries.items);
}

void print_grounding(Text *out, const Grounding *grounding) {
    Clauses clauses = {.out = out};
    print_plain_swaps(&clauses, grounding);
    print_finding(&clauses, grounding, FINDING_MERGED, "merged");
    print_finding(&clauses, grounding, FINDING_FREE, "left free");
    for (size_t i = 0; i < grounding->symmetries.count; i++) {
        const Renaming *symmetry = grounding->symmetries.items[i];
        SymbolGroup moved = moved_by(grounding, symmetry);
        if (!is_plain_swap(symmetry, &moved) && start_clause(&clauses))
            print_symmetry(out, grounding, symmetry, &moved);
        free(moved.items);
    }
}
