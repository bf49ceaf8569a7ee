/* Individualisation and refinement, as for a graph's automorphisms: single out points one by one
 * until all have their own colours, then ask at each level, from the deepest, which other points
 * could have stood in the chosen one's place. */
#include "analysis/symmetry.h"

#include <string.h>

typedef struct {
    Colour *colours;
    Colour digest;
    uint32_t chosen; /* the first point that shares its colour; NO_POINT at the last level */
} Level;

typedef struct {
    Board *board;
    size_t count; /* of points */
    Refiner *refiner;
    Checker *checker;
    VEC(Level) levels;
    uint32_t *orbits; /* a union-find forest over the points */
    uint32_t *candidate;
    Permutations found;
} Search;

/* What sorting costs for each point. */
enum { SORT_STEPS = 16 };

static int compare_points(const void *a, const void *b, void *colours) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    Colour of_left = ((const Colour *)colours)[left], of_right = ((const Colour *)colours)[right];
    return of_left != of_right ? (of_left < of_right ? -1 : 1) : (left > right) - (left < right);
}

static uint32_t *identity(size_t count) {
    uint32_t *points = allocate(count, sizeof *points);
    for (uint32_t point = 0; point < count; point++)
        points[point] = point;
    return points;
}

static uint32_t *sorted_by_colour(Search *search, Colour *colours) {
    uint32_t *points = identity(search->count);
    board_spend(search->board, SORT_STEPS * search->count);
    qsort_r(points, search->count, sizeof *points, compare_points, colours);
    return points;
}

static uint32_t first_alike(Search *search, Colour *colours) {
    uint32_t *points = sorted_by_colour(search, colours), first = NO_POINT;
    for (size_t i = 0; i + 1 < search->count; i++)
        if (colours[points[i]] == colours[points[i + 1]] && points[i] < first)
            first = points[i];
    free(points);
    return first;
}

/* Takes over the colours. */
static Level refined(Search *search, Colour *colours) {
    Level level = {.colours = colours};
    refine_colours(search->refiner, colours);
    for (size_t point = 0; point < search->count; point++)
        level.digest += colours[point];
    return level;
}

static Level single_out(Search *search, const Colour *colours, uint32_t point) {
    Colour *copy =
        memcpy(allocate(search->count, sizeof *copy), colours, search->count * sizeof *copy);
    copy[point] = colour_mix(copy[point], 0);
    return refined(search, copy);
}

static void choose_levels(Search *search) {
    const Board *board = search->board;
    Colour *colours = allocate(search->count, sizeof *colours);
    for (size_t point = 0; point < search->count; point++)
        colours[point] = colour_mix(board->symbols[board->points.items[point].symbol].first, 0);
    for (Level level = refined(search, colours);;
         level = single_out(search, level.colours, level.chosen)) {
        level.chosen = first_alike(search, level.colours);
        VEC_PUSH(search->levels, level);
        if (level.chosen == NO_POINT || board->steps_left < 0)
            return;
    }
}

/* Colours say that the candidate is well formed, but they are only hashes. */
static bool candidate_works(Search *search) {
    const Board *board = search->board;
    const Point *points = board->points.items;
    for (uint32_t point = 0; point < search->count; point++) {
        uint32_t image = search->candidate[point];
        if (board->symbols[points[point].symbol].first !=
                board->symbols[points[image].symbol].first ||
            search->candidate[board_opposite(board, point)] != board_opposite(board, image))
            return false;
    }
    if (!search->checker)
        search->checker = checker_new(search->board);
    return is_symmetry(search->checker, search->candidate);
}

/* Most symmetries of real specs are plain swaps, which are also the easiest to read. */
static bool try_swap(Search *search, uint32_t a, uint32_t b) {
    uint32_t not_a = board_opposite(search->board, a), not_b = board_opposite(search->board, b);
    for (uint32_t point = 0; point < search->count; point++)
        search->candidate[point] = point;
    search->candidate[a] = b;
    search->candidate[b] = a;
    search->candidate[not_a] = not_b;
    search->candidate[not_b] = not_a;
    return candidate_works(search);
}

static bool try_matching(Search *search, Colour *from, Colour *to) {
    uint32_t *sources = sorted_by_colour(search, from), *images = sorted_by_colour(search, to);
    for (size_t i = 0; i < search->count; i++)
        search->candidate[sources[i]] = images[i];
    free(sources);
    free(images);
    return candidate_works(search);
}

/* Looks for a symmetry that takes a level's colours to `colours` and its chosen point to `point`.
 * The budget bounds the depth, since each level costs more steps than there are levels. */
static bool try_image(Search *search, const Level *level, const Colour *colours, uint32_t point) {
    if (colours[point] != level->colours[level->chosen] || search->board->steps_left < 0)
        return false;
    const Level *next = level + 1;
    Level image = single_out(search, colours, point);
    bool found = false;
    if (image.digest == next->digest && next->chosen == NO_POINT) {
        found = try_matching(search, next->colours, image.colours);
    } else if (image.digest == next->digest) {
        for (size_t i = 0; !found && i < search->count; i++)
            found = try_image(search, next, image.colours,
                              (uint32_t)((next->chosen + i) % search->count));
    }
    free(image.colours);
    return found;
}

static uint32_t orbit_of(Search *search, uint32_t point) {
    while (search->orbits[point] != point)
        point = search->orbits[point] = search->orbits[search->orbits[point]];
    return point;
}

static void keep_candidate(Search *search) {
    for (uint32_t point = 0; point < search->count; point++) {
        uint32_t from = orbit_of(search, point), to = orbit_of(search, search->candidate[point]);
        search->orbits[from] = to;
    }
    VEC_PUSH(search->found, search->candidate);
    search->candidate = identity(search->count);
}

static void search_level(Search *search, const Level *level) {
    for (uint32_t point = 0; point < search->count && board_spend(search->board, 1); point++)
        if (level->colours[point] == level->colours[level->chosen] &&
            orbit_of(search, point) != orbit_of(search, level->chosen) &&
            (try_swap(search, level->chosen, point) ||
             try_image(search, level, level->colours, point)))
            keep_candidate(search);
}

/* One plain swap settles the answer, even if the full search then proves too long. */
static void try_first_swap(Search *search) {
    const Level *top = &search->levels.items[0];
    uint32_t point = top->chosen + 1;
    while (top->colours[point] != top->colours[top->chosen])
        point++;
    if (try_swap(search, top->chosen, point))
        keep_candidate(search);
}

Permutations find_symmetries(Board *board) {
    size_t count = board->points.count;
    Search search = {.board = board,
                     .count = count,
                     .refiner = refiner_new(board),
                     .orbits = identity(count),
                     .candidate = identity(count)};
    int64_t reserve = board->steps_left / 4;
    board->steps_left -= reserve;
    choose_levels(&search);
    for (size_t depth = search.levels.count - 1; depth-- > 0;)
        search_level(&search, &search.levels.items[depth]);
    if (board->steps_left < 0 && search.found.count == 0 &&
        search.levels.items[0].chosen != NO_POINT) {
        board->steps_left = reserve;
        try_first_swap(&search);
        board->steps_left = -1;
    }

    for (size_t depth = 0; depth < search.levels.count; depth++)
        free(search.levels.items[depth].colours);
    free(search.levels.items);
    free(search.orbits);
    free(search.candidate);
    refiner_free(search.refiner);
    if (search.checker)
        checker_free(search.checker);
    return search.found;
}
