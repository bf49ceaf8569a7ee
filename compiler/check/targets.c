/* Candidates are grouped by what `same` compares, and each group is a k-d tree with an axis for
 * each other comparison. A node knows the least and greatest value on each axis, which often
 * decides the condition for all below it. The position in the case is no axis: candidates are
 * admitted in the order in which the searches come to cover them, so a node only remembers its
 * newest.
 *
 * A search takes log n steps with one axis, and at most about n^(1 - 1/k) with k of them. */
#include "check/targets.h"

#include <math.h>
#include <string.h>

enum { LEAF_SIZE = 8 };

typedef struct Candidate {
    uint64_t key;
    uint32_t position;
    uint32_t number; /* among the candidates, in the order of the case */
} Candidate;

typedef enum { SORT_MISSING, SORT_TEXT, SORT_NUMBER, SORT_DATE } Sort;

/* Orders values so that equal ones are neighbours, and numbers and dates rise. */
typedef struct Coordinate {
    Sort sort;
    double number;
    int64_t identity; /* tells apart what the number does not */
} Coordinate;

/* The positions of the events with the least and the greatest value on an axis. */
typedef struct Range {
    uint32_t least, greatest;
} Range;

/* A node of a tree. What it knows is stored at its middle slot, which no other node shares. */
typedef struct {
    uint32_t from, end;
} Slots;

typedef enum { FOR_NONE, FOR_SOME, FOR_ALL } Share;

#define RESIZE(vector, wanted)                                                                   \
    do {                                                                                         \
        (vector).count = (wanted);                                                               \
        if ((vector).count > (vector).capacity) {                                                \
            (vector).capacity = (vector).count;                                                  \
            (vector).items = reallocate((vector).items, (vector).count, sizeof *(vector).items); \
        }                                                                                        \
    } while (0)

static const Value *value_at(const Case *c, uint32_t position, uint32_t attribute) {
    return case_value(c, &c->events[position], attribute);
}

bool condition_holds(const Condition *condition, const Case *c, uint32_t activation,
                     uint32_t target) {
    if (!condition)
        return true;
    if (condition->kind == CONDITION_COMPARISON) {
        const uint32_t at[] = {[ROLE_ACTIVATION] = activation, [ROLE_TARGET] = target};
        Reference left = condition->comparison.left, right = condition->comparison.right;
        return comparison_holds(&condition->comparison, value_at(c, at[left.role], left.attribute),
                                value_at(c, at[right.role], right.attribute));
    }
    if (condition->kind == CONDITION_NOT)
        return !condition_holds(condition->first, c, activation, target);
    bool decisive = condition->kind == CONDITION_ANY;
    for (const Condition *operand = condition->first; operand; operand = operand->next)
        if (condition_holds(operand, c, activation, target) == decisive)
            return decisive;
    return !decisive;
}

/* Of a comparison that relates the two events. */
static const Value *compared_value(const Comparison *comparison, Role role, const Case *c,
                                   uint32_t position) {
    Reference own = comparison->left.role == role ? comparison->left : comparison->right;
    return value_at(c, position, own.attribute);
}

/* Within a case, equal texts share one Value. */
static Coordinate coordinate_of(const Value *value) {
    if (!value)
        return (Coordinate){.sort = SORT_MISSING};
    int64_t identity = value_equals_by_number(*value) ? 0 : (int64_t)(intptr_t)value;
    if (isnan(value->number))
        return (Coordinate){SORT_TEXT, 0, identity};
    return (Coordinate){value->is_date ? SORT_DATE : SORT_NUMBER, value->number + 0.0, identity};
}

static int compare_coordinates(Coordinate a, Coordinate b) {
    if (a.sort != b.sort)
        return a.sort < b.sort ? -1 : 1;
    if (a.number != b.number)
        return a.number < b.number ? -1 : 1;
    return (a.identity > b.identity) - (a.identity < b.identity);
}

static Coordinate locate(const Targets *targets, size_t axis, uint32_t position) {
    const Condition *part = targets->axes[axis];
    if (!part)
        return (Coordinate){.identity = targets->c->events[position].time};
    if (!condition_reads(part, ROLE_ACTIVATION))
        return (Coordinate){.identity = condition_holds(part, targets->c, position, position)};
    return coordinate_of(compared_value(&part->comparison, ROLE_TARGET, targets->c, position));
}

/* Hashes what the condition needs to be equal in this event and its partner. False if the
 * condition fails whatever the partner. */
static bool add_to_key(const Condition *condition, const Case *c, Role role, uint32_t position,
                       uint64_t *key) {
    if (!condition_reads(condition, role == ROLE_TARGET ? ROLE_ACTIVATION : ROLE_TARGET))
        return condition_holds(condition, c, position, position);
    if (condition->kind == CONDITION_ALL) {
        for (const Condition *operand = condition->first; operand; operand = operand->next)
            if (!add_to_key(operand, c, role, position, key))
                return false;
    }
    if (condition->kind != CONDITION_COMPARISON || !condition_reads(condition, role))
        return true;
    const Value *value = compared_value(&condition->comparison, role, c, position);
    if (value && condition->comparison.relation == RELATION_IS) {
        Coordinate at = coordinate_of(value);
        uint64_t bits;
        memcpy(&bits, &at.number, sizeof bits);
        bits += (uint64_t)at.identity;
        *key = (*key ^ bits ^ bits >> 32) * 0x9e3779b97f4a7c15u;
    }
    return value != NULL;
}

/* A part is an axis if it reads only the target, or compares it with the activation. */
static void find_axes(Targets *targets, const Condition *part) {
    if (!condition_reads(part, ROLE_TARGET))
        return;
    if (part->kind != CONDITION_COMPARISON && condition_reads(part, ROLE_ACTIVATION)) {
        for (const Condition *operand = part->first; operand; operand = operand->next)
            find_axes(targets, operand);
    } else if (targets->axis_count < MAX_AXES) {
        targets->axes[targets->axis_count++] = part;
    }
}

static bool is_leaf(Slots slots) {
    return slots.end - slots.from <= LEAF_SIZE;
}

static uint32_t middle_of(Slots slots) {
    return slots.from + (slots.end - slots.from) / 2;
}

static Slots half_of(Slots slots, bool upper) {
    return upper ? (Slots){middle_of(slots), slots.end} : (Slots){slots.from, middle_of(slots)};
}

typedef struct {
    const Targets *targets;
    size_t axis;
} Sorting;

static int compare_on_axis(const void *left, const void *right, void *context) {
    const Sorting *by = context;
    const Coordinate *on_axis = by->targets->coordinates.items + by->axis;
    size_t stride = by->targets->axis_count;
    return compare_coordinates(on_axis[((const Candidate *)left)->number * stride],
                               on_axis[((const Candidate *)right)->number * stride]);
}

/* Splits along the next axis, after `sorted_by`, on which the candidates differ. */
static void build_tree(Targets *targets, Slots slots, size_t sorted_by) {
    if (is_leaf(slots))
        return;
    Candidate *first = &targets->candidates.items[slots.from];
    size_t count = slots.end - slots.from, axes = targets->axis_count, split = sorted_by;
    for (size_t turn = axes; turn > 0; turn--) {
        Sorting by = {targets, (sorted_by + turn) % axes};
        const Candidate *least = first, *greatest = first;
        for (const Candidate *each = first + 1; each < first + count; each++) {
            least = compare_on_axis(each, least, &by) < 0 ? each : least;
            greatest = compare_on_axis(each, greatest, &by) > 0 ? each : greatest;
        }
        targets->ranges.items[middle_of(slots) * axes + by.axis] =
            (Range){least->position, greatest->position};
        split = least != greatest ? by.axis : split;
    }
    if (split != sorted_by)
        qsort_r(first, count, sizeof *first, compare_on_axis, &(Sorting){targets, split});
    build_tree(targets, half_of(slots, false), split);
    build_tree(targets, half_of(slots, true), split);
}

static int compare_keys(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

/* The first slot whose key is above this one or, unless `past`, equal to it. */
static uint32_t find_slot(const Targets *targets, uint64_t key, bool past) {
    uint32_t low = 0, high = (uint32_t)targets->candidates.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        uint64_t found = targets->candidates.items[middle].key;
        if (found > key || (found == key && !past))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* A few candidates are one leaf, whatever their keys. */
static Slots group_of(const Targets *targets, uint64_t key) {
    Slots all = {0, (uint32_t)targets->candidates.count};
    return is_leaf(all) ? all
                        : (Slots){find_slot(targets, key, false), find_slot(targets, key, true)};
}

static void build_trees(Targets *targets) {
    if (targets->window && !targets->c->in_order)
        targets->axes[targets->axis_count++] = NULL;
    find_axes(targets, targets->condition);
    size_t count = targets->candidates.count, axes = targets->axis_count;
    Candidate *candidates = targets->candidates.items;
    RESIZE(targets->coordinates, count * axes);
    RESIZE(targets->ranges, count * axes);
    RESIZE(targets->newest, count);
    RESIZE(targets->slots, count);
    for (size_t i = 0; i < count * axes; i++)
        targets->coordinates.items[i] = locate(targets, i % axes, candidates[i / axes].position);
    qsort(candidates, count, sizeof *candidates, compare_keys);
    for (Slots group = {0}; group.end < count;) {
        group = group_of(targets, candidates[group.end].key);
        build_tree(targets, group, axes);
    }
    for (uint32_t slot = 0; slot < count; slot++)
        targets->slots.items[candidates[slot].number] = slot;
}

void targets_gather(Targets *targets, const Constraint *constraint, int argument, const Case *c) {
    targets->c = c;
    targets->condition = constraint->conditions[ROLE_TARGET];
    targets->window = constraint->window;
    targets->candidates.count = targets->slots.count = targets->axis_count = 0;
    for (uint32_t i = 0; i < c->length; i++) {
        uint64_t key = 0;
        if (constraint_names(constraint, argument, c->events[i].activity) &&
            add_to_key(targets->condition, c, ROLE_TARGET, i, &key))
            VEC_PUSH(targets->candidates, (Candidate){key, i, (uint32_t)targets->candidates.count});
    }
    if (targets->candidates.count > LEAF_SIZE)
        build_trees(targets);
}

void targets_begin(Targets *targets, bool ahead) {
    targets->ahead = ahead;
    targets->admitted = 0;
    for (size_t i = 0; i < targets->slots.count; i++)
        targets->newest.items[i] = NOWHERE;
}

static void admit_up_to(Targets *targets, uint32_t position) {
    for (size_t count = targets->slots.count; targets->admitted < count; targets->admitted++) {
        size_t number = targets->ahead ? count - 1 - targets->admitted : targets->admitted;
        uint32_t slot = targets->slots.items[number];
        Candidate candidate = targets->candidates.items[slot];
        if (targets->ahead ? candidate.position < position : candidate.position > position)
            return;
        for (Slots slots = group_of(targets, candidate.key); !is_leaf(slots);
             slots = half_of(slots, slot >= middle_of(slots)))
            targets->newest.items[middle_of(slots)] = candidate.position;
    }
}

/* One search. What it finds narrows it. */
typedef struct {
    const Targets *targets;
    uint32_t activation, found;
    int64_t first, last;
} Search;

static Share share_in_window(const Search *search, Range range) {
    const Event *events = search->targets->c->events;
    const Window *window = search->targets->window;
    int64_t low = events[range.least].time - events[search->activation].time;
    int64_t high = events[range.greatest].time - events[search->activation].time;
    int64_t nearest = low > 0 ? low : high < 0 ? -high : 0, farthest = -low > high ? -low : high;
    if (nearest > window->most || farthest < window->least)
        return FOR_NONE;
    return nearest >= window->least && farthest <= window->most ? FOR_ALL : FOR_SOME;
}

/* Whether a part that agrees at both ends of the range also agrees between them. */
static bool is_uniform(const Search *search, size_t axis, Range range) {
    const Targets *targets = search->targets;
    if (!condition_reads(targets->axes[axis], ROLE_ACTIVATION))
        return true;
    const Comparison *comparison = &targets->axes[axis]->comparison;
    Coordinate least = locate(targets, axis, range.least);
    Coordinate greatest = locate(targets, axis, range.greatest);
    if (least.sort != greatest.sort)
        return false;
    if (least.sort == SORT_MISSING || comparison_orders(comparison))
        return true;
    Coordinate own =
        coordinate_of(compared_value(comparison, ROLE_ACTIVATION, targets->c, search->activation));
    return compare_coordinates(least, greatest) == 0 || compare_coordinates(own, least) < 0 ||
           compare_coordinates(own, greatest) > 0;
}

/* For how many of a node's candidates the part holds. */
static Share share_of(const Search *search, const Condition *part, const Range *ranges) {
    const Targets *targets = search->targets;
    uint32_t at = search->activation;
    if (!condition_reads(part, ROLE_TARGET))
        return condition_holds(part, targets->c, at, at) ? FOR_ALL : FOR_NONE;
    for (size_t axis = 0; axis < targets->axis_count; axis++) {
        if (targets->axes[axis] != part)
            continue;
        bool holds = condition_holds(part, targets->c, at, ranges[axis].least);
        if (holds != condition_holds(part, targets->c, at, ranges[axis].greatest) ||
            !is_uniform(search, axis, ranges[axis]))
            return FOR_SOME;
        return holds ? FOR_ALL : FOR_NONE;
    }
    if (part->kind == CONDITION_COMPARISON)
        return FOR_SOME;
    if (part->kind == CONDITION_NOT)
        return (Share)(FOR_ALL - share_of(search, part->first, ranges));
    Share share = part->kind == CONDITION_ALL ? FOR_ALL : FOR_NONE;
    for (const Condition *operand = part->first; operand; operand = operand->next) {
        Share own = share_of(search, operand, ranges);
        share = (part->kind == CONDITION_ALL ? own < share : own > share) ? own : share;
    }
    return share;
}

static bool covers(const Search *search, uint32_t position) {
    return position >= search->first && position <= search->last;
}

/* Takes the candidate if it suits, and then looks only for nearer ones. */
static bool try_candidate(Search *search, uint32_t position) {
    const Targets *targets = search->targets;
    if ((targets->window && share_in_window(search, (Range){position, position}) != FOR_ALL) ||
        !condition_holds(targets->condition, targets->c, search->activation, position))
        return false;
    search->found = position;
    if (targets->ahead)
        search->last = (int64_t)position - 1;
    else
        search->first = (int64_t)position + 1;
    return true;
}

static void search_tree(Search *search, Slots slots) {
    const Targets *targets = search->targets;
    if (is_leaf(slots)) {
        for (uint32_t slot = slots.from; slot < slots.end; slot++)
            if (covers(search, targets->candidates.items[slot].position))
                try_candidate(search, targets->candidates.items[slot].position);
        return;
    }
    uint32_t newest = targets->newest.items[middle_of(slots)];
    if (!covers(search, newest) || try_candidate(search, newest))
        return;
    const Range *ranges = &targets->ranges.items[middle_of(slots) * targets->axis_count];
    bool by_time = targets->window && !targets->c->in_order;
    if ((by_time && share_in_window(search, ranges[0]) == FOR_NONE) ||
        share_of(search, targets->condition, ranges) == FOR_NONE)
        return;
    search_tree(search, half_of(slots, false));
    search_tree(search, half_of(slots, true));
}

uint32_t targets_find(Targets *targets, uint32_t activation, uint32_t first, uint32_t last) {
    Search search = {targets, activation, NOWHERE, first, last};
    uint64_t key = 0;
    if (first > last ||
        !add_to_key(targets->condition, targets->c, ROLE_ACTIVATION, activation, &key))
        return NOWHERE;
    admit_up_to(targets, targets->ahead ? first : last);
    search_tree(&search, group_of(targets, key));
    return search.found;
}

void targets_free(Targets *targets) {
    free(targets->candidates.items);
    free(targets->coordinates.items);
    free(targets->newest.items);
    free(targets->ranges.items);
    free(targets->slots.items);
    *targets = (Targets){0};
}
