#include "check/pairing.h"

#include "base/compare.h"

/* An activation, and the target that was found for it. */
typedef struct Request {
    uint32_t at, target;
} Request;

/* One direction of a constraint: a template that both arguments activate has two. */
typedef struct {
    Pairing *pairing;
    const Constraint *constraint;
    const Case *c;
    bool by_b;
} Direction;

/* The events that may hold an activation's target. `last` lies past the case while it is open. */
typedef struct {
    uint32_t first, last;
} Stretch;

static const Stretch NO_STRETCH = {1, 0};

static Stretch stretch_of(const Direction *direction, size_t nth) {
    const Request *requests = direction->pairing->activations.items;
    TargetScope scope = direction->constraint->kind.template->scope;
    uint32_t at = requests[nth].at, strict = direction->constraint->strict;
    if (scope == SCOPE_TRACE)
        return (Stretch){0, NOWHERE};
    if (!direction->by_b) {
        bool is_last = nth + 1 == direction->pairing->activations.count;
        return scope == SCOPE_CHAIN ? (Stretch){at + 1, at + 1}
               : scope == SCOPE_ALTERNATE
                   ? (Stretch){at + 1, is_last ? NOWHERE : requests[nth + 1].at}
                   : (Stretch){at + strict, NOWHERE};
    }
    if (at == 0 && (strict || scope == SCOPE_CHAIN))
        return NO_STRETCH;
    if (scope == SCOPE_CHAIN)
        return (Stretch){at - 1, at - 1};
    return (Stretch){scope == SCOPE_ALTERNATE && nth ? requests[nth - 1].at + !strict : 0,
                     at - strict};
}

/* The part of the stretch on one side of the activation, itself included. Where time runs forwards,
 * a window narrows it. */
static Stretch side_of(const Direction *direction, size_t nth, bool ahead) {
    const Case *c = direction->c;
    const Window *window = direction->constraint->window;
    uint32_t at = direction->pairing->activations.items[nth].at;
    Stretch whole = stretch_of(direction, nth);
    Stretch side = ahead ? (Stretch){larger(whole.first, at), smaller(whole.last, c->length - 1)}
                         : (Stretch){whole.first, smaller(whole.last, at)};
    if (!window || !c->in_order)
        return side;
    int64_t now = c->events[at].time;
    uint32_t opens = first_event_after(c, now + (ahead ? window->least : -window->most) - 1);
    uint32_t closed = first_event_after(c, now + (ahead ? window->most : -window->least));
    return closed == 0 ? NO_STRETCH
                       : (Stretch){larger(side.first, opens), smaller(side.last, closed - 1)};
}

static void search_side(const Direction *direction, bool ahead) {
    Pairing *pairing = direction->pairing;
    size_t count = pairing->activations.count;
    targets_begin(&pairing->targets, ahead);
    for (size_t i = 0; i < count; i++) {
        size_t nth = ahead ? count - 1 - i : i;
        Request *request = &pairing->activations.items[nth];
        Stretch side = side_of(direction, nth, ahead);
        if (request->target == NOWHERE)
            request->target = targets_find(&pairing->targets, request->at, side.first, side.last);
    }
}

static bool activates(const Constraint *constraint, int argument, const Case *c, uint32_t at) {
    return constraint_names(constraint, argument, c->events[at].activity) &&
           condition_holds(constraint->conditions[ROLE_ACTIVATION], c, at, at);
}

static void find_targets(const Direction *direction) {
    Pairing *pairing = direction->pairing;
    const Constraint *constraint = direction->constraint;
    pairing->activations.count = 0;
    for (uint32_t i = 0; i < direction->c->length; i++)
        if (activates(constraint, direction->by_b, direction->c, i))
            VEC_PUSH(pairing->activations, (Request){i, NOWHERE});
    if (pairing->activations.count == 0)
        return;
    targets_gather(&pairing->targets, constraint, !direction->by_b, direction->c);
    bool both_sides = constraint->kind.template->scope == SCOPE_TRACE;
    if (both_sides || direction->by_b)
        search_side(direction, false);
    if (both_sides || !direction->by_b)
        search_side(direction, true);
}

/* The event that ends an activation's hope of a target; past the case if there is none yet. */
static uint32_t last_chance(const Direction *direction, uint32_t activation, Stretch stretch) {
    const Case *c = direction->c;
    const Window *window = direction->constraint->window;
    if (!window || !c->in_order)
        return stretch.last;
    return smaller(stretch.last, first_event_after(c, c->events[activation].time + window->most));
}

/* The activation that is lost soonest, or else the first that fails. */
typedef struct {
    uint32_t activations;
    uint32_t at, lost; /* NOWHERE if none fails; the case's length if none is lost */
    int target_argument;
    Stretch stretch;
} Failure;

static void find_failure(const Direction *direction, Failure *failure) {
    find_targets(direction);
    size_t count = direction->pairing->activations.count;
    failure->activations += (uint32_t)count;
    for (size_t nth = 0; nth < count; nth++) {
        Request request = direction->pairing->activations.items[nth];
        if ((request.target != NOWHERE) != direction->constraint->kind.template->forbids)
            continue;
        Stretch stretch = stretch_of(direction, nth);
        uint32_t known = request.target != NOWHERE ? request.target
                                                   : last_chance(direction, request.at, stretch);
        uint32_t lost = smaller(larger(known, request.at), direction->c->length);
        if (lost < failure->lost || (lost == failure->lost && request.at < failure->at))
            *failure = (Failure){failure->activations, request.at, lost, !direction->by_b, stretch};
    }
}

static Failure judge_directions(Pairing *pairing, const Constraint *constraint, const Case *c) {
    Activation by = constraint->kind.template->activation;
    Failure failure = {.at = NOWHERE, .lost = c->length};
    if (by == ACTIVATED_BY_A || by == ACTIVATED_BY_BOTH)
        find_failure(&(Direction){pairing, constraint, c, false}, &failure);
    if (by == ACTIVATED_BY_B || by == ACTIVATED_BY_BOTH)
        find_failure(&(Direction){pairing, constraint, c, true}, &failure);
    return failure;
}

Outcome pairing_judge(Pairing *pairing, const Constraint *constraint, const Case *c) {
    Failure failure = judge_directions(pairing, constraint, c);
    if (failure.lost < c->length)
        return (Outcome){VERDICT_VIOLATED, failure.lost + 1, failure.activations};
    return (Outcome){failure.at == NOWHERE ? VERDICT_SATISFIED_SO_FAR : VERDICT_VIOLATED_SO_FAR, 0,
                     failure.activations};
}

/* Keeps the event whose time comes nearest to the window that opens at `start`. */
static void consider_answer(const Window *window, const Case *c, uint32_t start, uint32_t at,
                            Cause *cause) {
    int64_t gap = llabs(c->events[at].time - c->events[start].time);
    int64_t miss = gap > window->most    ? gap - window->most
                   : gap < window->least ? gap - window->least
                                         : 0;
    if (miss != 0 && (!cause->answer || llabs(miss) < llabs(cause->missed_by))) {
        cause->answer = at + 1;
        cause->missed_by = miss;
    }
}

/* Existence within a time of the case's start is a deadline too. */
static Cause missed_since_start(const Constraint *constraint, const Case *c) {
    Cause cause = {0};
    for (uint32_t i = 0; declare_asks_for_one(constraint->kind) && i < c->length; i++)
        if (activates(constraint, 0, c, i) || activates(constraint, 1, c, i))
            consider_answer(constraint->window, c, 0, i, &cause);
    return cause;
}

Cause pairing_cause(Pairing *pairing, const Constraint *constraint, const Case *c) {
    const DeclareTemplate *template = constraint->kind.template;
    if (template->activation == ACTIVATED_NEVER)
        return constraint->window ? missed_since_start(constraint, c) : (Cause){0};
    Failure failure = judge_directions(pairing, constraint, c);
    if (failure.at == NOWHERE)
        return (Cause){0};
    Cause cause = {.activation = failure.at + 1};
    if (!constraint->window || template->forbids)
        return cause;
    for (uint32_t i = failure.stretch.first; i <= smaller(failure.stretch.last, c->length - 1); i++)
        if (constraint_names(constraint, failure.target_argument, c->events[i].activity) &&
            condition_holds(constraint->conditions[ROLE_TARGET], c, failure.at, i))
            consider_answer(constraint->window, c, failure.at, i, &cause);
    return cause;
}

void pairing_free(Pairing *pairing) {
    free(pairing->activations.items);
    targets_free(&pairing->targets);
    *pairing = (Pairing){0};
}
