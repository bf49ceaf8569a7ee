/* A guard starts as the paths of a diagram that end in one state. Each path is widened, value by
 * value, for as long as it leads nowhere else; then cubes that the others cover are dropped. */
#include "automata/guards.h"

#include "base/compare.h"

#include <string.h>

/* Checking that other cubes cover one takes exponential time at worst: stop after this many
 * splits, or past this many cubes, and keep it. */
enum { COVER_BUDGET = 2000, MOST_CUBES_TO_PRUNE = 64, MOST_CUBES_TO_SORT = 1000 };
/* Many paths may widen into one cube, and a long path takes many visits to nodes to widen. These
 * keep the time in proportion to the cubes that the caller allows. */
enum { PATHS_PER_CUBE = 16, MOST_PATHS = 500000, VISITS_PER_CUBE = 1000 };

typedef struct {
    Diagram node;
    uint32_t value; /* the next to follow */
} Frame;

typedef VEC(Diagram) Stack;

typedef struct {
    const Dfa *dfa;
    uint32_t *node_marks, *state_marks, mark; /* what the current search has seen */
    Stack stack;
    size_t visits;
    VEC(uint32_t) found; /* the states that the last search reached */
    bool **allowed;      /* the cube in hand, by variable; NULL where any value will do */
    Arena scratch;
} Search;

typedef VEC(Cube) Cubes;

static uint32_t domain_size(const Search *search, uint32_t variable) {
    return search->dfa->vocabulary->variables.items[variable].size;
}

static Search search_begin(const Dfa *dfa) {
    return (Search){.dfa = dfa,
                    .node_marks = allocate(dfa->word_count, sizeof(uint32_t)),
                    .state_marks = allocate(dfa->state_count, sizeof(uint32_t)),
                    .allowed = allocate(dfa->vocabulary->variables.count, sizeof(bool *))};
}

static void search_end(Search *search) {
    free(search->node_marks);
    free(search->state_marks);
    free(search->stack.items);
    free(search->found.items);
    free(search->allowed);
    arena_free(&search->scratch);
}

/* Finds the states that the cube in hand leads to from `root`, stopping at `enough` of them. */
static void find_states(Search *search, Diagram root, size_t enough) {
    const Dfa *dfa = search->dfa;
    search->mark++;
    search->found.count = search->stack.count = 0;
    VEC_PUSH(search->stack, root);
    while (search->stack.count > 0 && search->found.count < enough) {
        Diagram at = search->stack.items[--search->stack.count];
        uint32_t *mark = diagram_is_leaf(at) ? &search->state_marks[diagram_state(at)]
                                             : &search->node_marks[diagram_offset(at)];
        search->visits++;
        if (*mark == search->mark)
            continue;
        *mark = search->mark;
        if (diagram_is_leaf(at)) {
            VEC_PUSH(search->found, diagram_state(at));
            continue;
        }
        const bool *allowed = search->allowed[diagram_variable(dfa, at)];
        for (uint32_t value = 0; value < diagram_arity(dfa, at); value++)
            if (!allowed || allowed[value])
                VEC_PUSH(search->stack, diagram_child(dfa, at, value));
    }
}

size_t dfa_count_edges(const Dfa *dfa, size_t enough) {
    Search search = search_begin(dfa);
    size_t count = 0;
    for (uint32_t state = 0; state < dfa->state_count && count < enough; state++) {
        find_states(&search, dfa->transitions[state], enough - count);
        count += search.found.count;
    }
    search_end(&search);
    return count;
}

static bool leads_to_one_state(Search *search, Diagram root) {
    find_states(search, root, 2);
    return search->found.count == 1;
}

/* Frees the variable if that keeps the cube in hand on its edge, else adds the values that do. */
static void widen(Search *search, Diagram root, uint32_t variable, bool only_variable) {
    bool *allowed = search->allowed[variable];
    search->allowed[variable] = NULL;
    if (leads_to_one_state(search, root))
        return;
    search->allowed[variable] = allowed;
    uint32_t size = domain_size(search, variable);
    for (uint32_t value = 0; value < size && size > 2 && !only_variable; value++) {
        if (!allowed[value]) {
            allowed[value] = true;
            allowed[value] = leads_to_one_state(search, root);
        }
    }
}

static int by_variable(const void *a, const void *b) {
    return compare_numbers(((const Literal *)a)->variable, ((const Literal *)b)->variable);
}

/* The widest cube around a path, all of whose frames have moved past the value they followed. */
static Cube widen_path(Search *search, const Frame *path, size_t length, Arena *arena) {
    const Dfa *dfa = search->dfa;
    Literal *literals = arena_allocate(arena, length, sizeof *literals);
    for (size_t i = 0; i < length; i++) {
        Diagram node = path[i].node, taken = diagram_child(dfa, node, path[i].value - 1);
        bool *allowed = arena_allocate(arena, diagram_arity(dfa, node), sizeof *allowed);
        for (uint32_t value = 0; value < diagram_arity(dfa, node); value++)
            allowed[value] = diagram_child(dfa, node, value) == taken;
        literals[i] = (Literal){diagram_variable(dfa, node), allowed};
        search->allowed[literals[i].variable] = allowed;
    }
    for (size_t i = 0; i < length; i++)
        widen(search, path[0].node, literals[i].variable, dfa->vocabulary->variables.count == 1);
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        Literal literal = literals[i];
        if (search->allowed[literal.variable])
            literals[kept++] = literal;
        search->allowed[literal.variable] = NULL;
    }
    qsort(literals, kept, sizeof *literals, by_variable);
    return (Cube){kept, literals};
}

typedef enum { APART, OVERLAPS, CONTAINS } Relation;

/* How `cube` relates to the cube in hand. On OVERLAPS, `partial` is a literal that cuts it. */
static Relation relate(const Search *search, Cube cube, Literal *partial) {
    Relation relation = CONTAINS;
    for (size_t i = 0; i < cube.count; i++) {
        Literal literal = cube.literals[i];
        const bool *held = search->allowed[literal.variable];
        bool inside = false, outside = false;
        for (uint32_t value = 0; value < domain_size(search, literal.variable); value++)
            if (!held || held[value])
                *(literal.allowed[value] ? &inside : &outside) = true;
        if (!inside)
            return APART;
        if (outside) {
            relation = OVERLAPS;
            *partial = literal;
        }
    }
    return relation;
}

/* Whether the cubes together contain the cube in hand. The budget bounds the recursion too. */
static bool covered(Search *search, const Cube *cubes, size_t count, int *budget) {
    Literal cut = {0};
    for (size_t i = 0; i < count; i++) {
        Literal partial;
        Relation relation = relate(search, cubes[i], &partial);
        if (relation == CONTAINS)
            return true;
        if (relation == OVERLAPS)
            cut = partial;
    }
    if (!cut.allowed || --*budget < 0)
        return false;
    uint32_t size = domain_size(search, cut.variable);
    bool *whole = search->allowed[cut.variable], *half = allocate(size, sizeof *half), ok = true;
    search->allowed[cut.variable] = half;
    for (int side = 0; ok && side < 2; side++) {
        for (uint32_t value = 0; value < size; value++)
            half[value] = (!whole || whole[value]) && cut.allowed[value] == side;
        ok = covered(search, cubes, count, budget);
    }
    search->allowed[cut.variable] = whole;
    free(half);
    return ok;
}

static bool is_redundant(Search *search, Cube cube, const Cube *others, size_t count) {
    for (size_t i = 0; i < cube.count; i++)
        search->allowed[cube.literals[i].variable] = (bool *)cube.literals[i].allowed;
    int budget = COVER_BUDGET;
    bool redundant = covered(search, others, count, &budget);
    for (size_t i = 0; i < cube.count; i++)
        search->allowed[cube.literals[i].variable] = NULL;
    return redundant;
}

/* Short cubes first, then by their variables. */
static int in_reading_order(const void *a, const void *b) {
    const Cube *left = a, *right = b;
    if (left->count != right->count)
        return left->count < right->count ? -1 : 1;
    for (size_t i = 0; i < left->count; i++) {
        int order = by_variable(&left->literals[i], &right->literals[i]);
        if (order != 0)
            return order;
    }
    return 0;
}

/* An insertion sort, which is stable on every C library, so the output is the same bytes. */
static void sort_cubes(Cube *cubes, size_t count) {
    for (size_t i = 1; i < count; i++) {
        Cube cube = cubes[i];
        size_t j = i;
        for (; j > 0 && in_reading_order(&cube, &cubes[j - 1]) < 0; j--)
            cubes[j] = cubes[j - 1];
        cubes[j] = cube;
    }
}

static size_t prune(Search *search, Cube *cubes, size_t count) {
    for (size_t i = count <= MOST_CUBES_TO_PRUNE ? count : 0; i-- > 0;) {
        Cube cube = cubes[i];
        cubes[i] = cubes[count - 1];
        if (is_redundant(search, cube, cubes, count - 1))
            count--;
        else
            cubes[count - 1] = cube;
    }
    if (count <= MOST_CUBES_TO_SORT)
        sort_cubes(cubes, count);
    return count;
}

typedef struct {
    Search search;
    Cubes *cubes_to; /* by target, for the state in hand */
    VEC(uint32_t) targets;
    VEC(Frame) path;
    size_t cubes_left, most_visits;
    Edges *edges;
} Builder;

static bool is_known(const Search *search, const Cubes *known, Cube cube) {
    for (size_t i = known->count; i-- > 0 && known->count - i <= MOST_CUBES_TO_PRUNE;) {
        bool same = in_reading_order(&cube, &known->items[i]) == 0;
        for (size_t j = 0; same && j < cube.count; j++)
            same = memcmp(cube.literals[j].allowed, known->items[i].literals[j].allowed,
                          domain_size(search, cube.literals[j].variable)) == 0;
        if (same)
            return true;
    }
    return false;
}

static bool add_path(Builder *builder, uint32_t target) {
    Search *search = &builder->search;
    if (search->visits > builder->most_visits)
        return false;
    Cubes *known = &builder->cubes_to[target];
    Cube cube = widen_path(search, builder->path.items, builder->path.count, &search->scratch);
    if (is_known(search, known, cube))
        return true;
    if (known->count == 0)
        VEC_PUSH(builder->targets, target);
    VEC_PUSH(*known, cube);
    return builder->cubes_left-- > 0;
}

static bool repeats_a_sibling(const Dfa *dfa, Diagram node, uint32_t value) {
    for (uint32_t earlier = 0; earlier < value; earlier++)
        if (diagram_child(dfa, node, earlier) == diagram_child(dfa, node, value))
            return true;
    return false;
}

static bool add_paths(Builder *builder, Diagram root) {
    const Dfa *dfa = builder->search.dfa;
    if (diagram_is_leaf(root))
        return add_path(builder, diagram_state(root));
    VEC_PUSH(builder->path, (Frame){root, 0});
    while (builder->path.count > 0) {
        Frame *top = &builder->path.items[builder->path.count - 1];
        if (top->value == diagram_arity(dfa, top->node)) {
            builder->path.count--;
        } else if (!repeats_a_sibling(dfa, top->node, top->value++)) {
            Diagram child = diagram_child(dfa, top->node, top->value - 1);
            if (!diagram_is_leaf(child))
                VEC_PUSH(builder->path, (Frame){child, 0});
            else if (!add_path(builder, diagram_state(child)))
                return false;
        }
    }
    return true;
}

static Cube keep_cube(const Search *search, Cube cube, Arena *arena) {
    Literal *literals = arena_allocate(arena, cube.count, sizeof *literals);
    for (size_t i = 0; i < cube.count; i++) {
        uint32_t variable = cube.literals[i].variable, size = domain_size(search, variable);
        bool *allowed = arena_allocate(arena, size, sizeof *allowed);
        literals[i] = (Literal){variable, memcpy(allowed, cube.literals[i].allowed, size)};
    }
    return (Cube){cube.count, literals};
}

static void finish_state(Builder *builder, uint32_t state) {
    Arena *arena = &builder->edges->arena;
    if (builder->targets.count > 1)
        qsort(builder->targets.items, builder->targets.count, sizeof(uint32_t), ascending_numbers);
    for (size_t i = 0; i < builder->targets.count; i++) {
        Cubes *found = &builder->cubes_to[builder->targets.items[i]];
        size_t count = prune(&builder->search, found->items, found->count);
        Cube *cubes = arena_allocate(arena, count, sizeof *cubes);
        for (size_t j = 0; j < count; j++)
            cubes[j] = keep_cube(&builder->search, found->items[j], arena);
        VEC_PUSH(builder->edges->list, (Edge){state, builder->targets.items[i], count, cubes});
        free(found->items);
        *found = (Cubes){0};
    }
    builder->targets.count = 0;
    arena_free(&builder->search.scratch);
}

static double count_paths(const Dfa *dfa) {
    double *below = allocate(dfa->word_count, sizeof *below), total = 0;
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node)) {
        for (uint32_t value = 0; value < diagram_arity(dfa, node); value++) {
            Diagram child = diagram_child(dfa, node, value);
            if (!repeats_a_sibling(dfa, node, value))
                below[diagram_offset(node)] +=
                    diagram_is_leaf(child) ? 1 : below[diagram_offset(child)];
        }
    }
    for (uint32_t state = 0; state < dfa->state_count; state++) {
        Diagram root = dfa->transitions[state];
        total += diagram_is_leaf(root) ? 1 : below[diagram_offset(root)];
    }
    free(below);
    return total;
}

bool dfa_edges(const Dfa *dfa, size_t max_cubes, Edges *edges, Error *error) {
    *edges = (Edges){0};
    Builder builder = {
        .search = search_begin(dfa),
        .cubes_to = allocate(dfa->state_count, sizeof(Cubes)),
        .cubes_left = max_cubes,
        .most_visits = VISITS_PER_CUBE * (max_cubes < MOST_PATHS ? max_cubes : MOST_PATHS) + 100000,
        .edges = edges,
    };
    double paths = count_paths(dfa);
    bool ok = paths <= MOST_PATHS && paths <= PATHS_PER_CUBE * (double)max_cubes;
    for (uint32_t state = 0; ok && state < dfa->state_count; state++) {
        ok = add_paths(&builder, dfa->transitions[state]);
        finish_state(&builder, state);
    }
    search_end(&builder.search);
    free(builder.cubes_to);
    free(builder.targets.items);
    free(builder.path.items);
    if (!ok)
        edges_free(edges);
    return ok ||
           fail(
               error, STATUS_LIMIT,
               "the automaton's guards are too long to write out: the limit is %zu terms, and fewer if they are wide",
               max_cubes);
}

void edges_free(Edges *edges) {
    free(edges->list.items);
    arena_free(&edges->arena);
    *edges = (Edges){0};
}
