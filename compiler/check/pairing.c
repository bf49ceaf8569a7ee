/* Each activation searches a stretch of the case for its target. So that long cases stay cheap,
 * the candidates are sorted by the values that `same` compares, and a window narrows the stretch;
 * both only rule events out, and the whole condition then decides. */
#include "check/pairing.h"

#include <math.h>
#include <string.h>

#define NOWHERE UINT32_MAX

typedef struct Candidate {
    uint64_t key;
    uint32_t position;
} Candidate;

typedef struct {
    const Constraint *constraint;
    const Case *c;
    const Pairing *pairing;
} Search;

static const Value *read_reference(const Case *c, Reference reference, const uint32_t *positions) {
    return case_value(c, &c->events[positions[reference.role]], reference.attribute);
}

/* `positions` has the event of each Role. */
static bool holds(const Condition *condition, const Case *c, const uint32_t *positions) {
    if (!condition)
        return true;
    const Comparison *comparison = &condition->comparison;
    if (condition->kind == CONDITION_COMPARISON)
        return comparison_holds(comparison, read_reference(c, comparison->left, positions),
                                read_reference(c, comparison->right, positions));
    if (condition->kind == CONDITION_NOT)
        return !holds(condition->first, c, positions);
    bool decisive = condition->kind == CONDITION_ANY;
    for (const Condition *operand = condition->first; operand; operand = operand->next)
        if (holds(operand, c, positions) == decisive)
            return decisive;
    return !decisive;
}

/* The same for values that are equal. */
static uint64_t hash_value(const Value *value) {
    uint64_t bits = (uintptr_t)value;
    double number = value->number + 0.0; /* which turns -0 into 0 */
    if (fabs(number) < 0x1p53)
        memcpy(&bits, &number, sizeof bits);
    return bits ^ bits >> 32;
}

/* Hashes what the target condition needs to be equal in this event and its partner. False if the
 * condition fails whatever the partner. */
static bool add_to_key(const Condition *condition, const Case *c, Role role, uint32_t position,
                       uint64_t *key) {
    if (!condition_reads(condition, role == ROLE_TARGET ? ROLE_ACTIVATION : ROLE_TARGET))
        return holds(condition, c, (uint32_t[]){position, position});
    if (condition->kind == CONDITION_ALL) {
        for (const Condition *operand = condition->first; operand; operand = operand->next)
            if (!add_to_key(operand, c, role, position, key))
                return false;
    }
    const Comparison *comparison = &condition->comparison;
    if (condition->kind != CONDITION_COMPARISON || !condition_reads(condition, role))
        return true;
    Reference own = comparison->left.role == role ? comparison->left : comparison->right;
    const Value *value = case_value(c, &c->events[position], own.attribute);
    if (value && comparison->relation == RELATION_IS)
        *key = (*key ^ hash_value(value)) * 0x9e3779b97f4a7c15u;
    return value != NULL;
}

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

static void gather(Pairing *pairing, const Constraint *constraint, const Case *c) {
    bool by_b = constraint->kind.template->activation == ACTIVATED_BY_B;
    pairing->activations.count = pairing->candidates.count = 0;
    for (uint32_t i = 0; i < c->length; i++) {
        uint64_t key = 0;
        if (c->events[i].activity == constraint->activities[by_b] &&
            holds(constraint->conditions[ROLE_ACTIVATION], c, (uint32_t[]){i, i}))
            VEC_PUSH(pairing->activations, i);
        if (c->events[i].activity == constraint->activities[!by_b] &&
            add_to_key(constraint->conditions[ROLE_TARGET], c, ROLE_TARGET, i, &key))
            VEC_PUSH(pairing->candidates, (Candidate){key, i});
    }
    if (pairing->activations.count > 0 && pairing->candidates.count > 1)
        qsort(pairing->candidates.items, pairing->candidates.count, sizeof(Candidate),
              compare_candidates);
}

uint32_t first_event_after(const Case *c, int64_t time) {
    uint32_t low = 0, high = c->length;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (c->events[middle].time > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The first candidate that does not sort before `least`. */
static size_t first_candidate(const Pairing *pairing, Candidate least) {
    size_t low = 0, high = pairing->candidates.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_candidates(&pairing->candidates.items[middle], &least) >= 0)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool is_target(const Search *search, uint32_t activation, uint32_t candidate) {
    const Event *events = search->c->events;
    const Window *window = search->constraint->window;
    int64_t apart = window ? llabs(events[candidate].time - events[activation].time) : 0;
    return (!window || (apart >= window->least && apart <= window->most)) &&
           holds(search->constraint->conditions[ROLE_TARGET], search->c,
                 (uint32_t[]){activation, candidate});
}

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* The first target in from .. end - 1, which lies on one side of the activation. */
static uint32_t find_target(const Search *search, uint32_t activation, uint32_t from,
                            uint32_t end) {
    const Case *c = search->c;
    const Window *window = search->constraint->window;
    if (window && c->in_order) {
        int64_t now = c->events[activation].time;
        bool ahead = from >= activation;
        uint32_t opens = first_event_after(c, now + (ahead ? window->least : -window->most) - 1);
        from = opens > from ? opens : from;
        end = smaller(end, first_event_after(c, now + (ahead ? window->most : -window->least)));
    }
    uint64_t key = 0;
    if (!add_to_key(search->constraint->conditions[ROLE_TARGET], c, ROLE_ACTIVATION, activation,
                    &key))
        return NOWHERE;
    const Pairing *pairing = search->pairing;
    for (size_t i = first_candidate(pairing, (Candidate){key, from}); i < pairing->candidates.count;
         i++) {
        Candidate candidate = pairing->candidates.items[i];
        if (candidate.key != key || candidate.position >= end)
            break;
        if (is_target(search, activation, candidate.position))
            return candidate.position;
    }
    return NOWHERE;
}

/* The events that may hold an activation's target. `last` lies past the case while it is open. */
typedef struct {
    uint32_t first, last;
} Stretch;

static Stretch stretch_of(const Search *search, size_t nth) {
    const DeclareTemplate *template = search->constraint->kind.template;
    const uint32_t *activations = search->pairing->activations.items;
    uint32_t at = activations[nth];
    bool ahead = template->activation == ACTIVATED_BY_A;
    bool is_last = nth + 1 == search->pairing->activations.count;
    switch (template->scope) {
    case SCOPE_CHAIN:
        return ahead ? (Stretch){at + 1, at + 1} : at ? (Stretch){at - 1, at - 1} : (Stretch){1, 0};
    case SCOPE_ALTERNATE:
        return ahead ? (Stretch){at + 1, is_last ? NOWHERE : activations[nth + 1]}
                     : (Stretch){nth ? activations[nth - 1] + 1 : 0, at};
    case SCOPE_ONWARD:
        return ahead ? (Stretch){at, NOWHERE} : (Stretch){0, at};
    default:
        return (Stretch){0, NOWHERE};
    }
}

static uint32_t find_in_stretch(const Search *search, uint32_t activation, Stretch stretch) {
    uint32_t end = smaller(stretch.last, search->c->length - 1) + 1, found = NOWHERE;
    if (stretch.first < activation)
        found = find_target(search, activation, stretch.first, smaller(end, activation));
    if (found == NOWHERE && end > activation)
        found = find_target(search, activation,
                            stretch.first > activation ? stretch.first : activation, end);
    return found;
}

/* The event that ends an activation's hope of a target; past the case if there is none yet. */
static uint32_t last_chance(const Search *search, uint32_t activation, Stretch stretch) {
    const Case *c = search->c;
    const Window *window = search->constraint->window;
    if (!window || !c->in_order)
        return stretch.last;
    return smaller(stretch.last, first_event_after(c, c->events[activation].time + window->most));
}

Outcome pairing_judge(Pairing *pairing, const Constraint *constraint, const Case *c) {
    gather(pairing, constraint, c);
    Search search = {constraint, c, pairing};
    Outcome outcome = {VERDICT_SATISFIED_SO_FAR, 0, (uint32_t)pairing->activations.count};
    uint32_t lost = NOWHERE;
    for (size_t nth = 0; nth < outcome.activations && pairing->activations.items[nth] < lost;
         nth++) {
        uint32_t activation = pairing->activations.items[nth];
        Stretch stretch = stretch_of(&search, nth);
        uint32_t target = find_in_stretch(&search, activation, stretch);
        if ((target != NOWHERE) != constraint->kind.template->forbids)
            continue;
        outcome.verdict = VERDICT_VIOLATED_SO_FAR;
        uint32_t known = target != NOWHERE ? target : last_chance(&search, activation, stretch);
        lost = smaller(lost, known > activation ? known : activation);
    }
    if (lost < c->length)
        outcome = (Outcome){VERDICT_VIOLATED, lost + 1, outcome.activations};
    return outcome;
}

void pairing_free(Pairing *pairing) {
    free(pairing->activations.items);
    free(pairing->candidates.items);
    *pairing = (Pairing){0};
}
