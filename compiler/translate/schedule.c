#include "translate/schedule.h"

/* The operands of a conjunction, however it is bracketed, each once; or else the term itself. */
static Numbers conjuncts_of(Terms *terms, Term term) {
    Budget *budget = terms->budget;
    Numbers stack = {0}, conjuncts = {0};
    PairMap seen = {0};
    (void)BUDGET_PUSH(budget, stack, term);
    while (stack.count && !budget->stop) {
        uint32_t unused;
        term = stack.items[--stack.count];
        if (pair_map_get(&seen, term, 0, &unused))
            continue;
        pair_map_put(budget, &seen, term, 0, 0);
        FormulaNode node = term_node(terms, term);
        if (node.op == OP_AND && !term_is_negated(term) && term_is_composite(terms, term))
            (void)(BUDGET_PUSH(budget, stack, node.right) && BUDGET_PUSH(budget, stack, node.left));
        else
            (void)BUDGET_PUSH(budget, conjuncts, term);
    }
    BUDGET_FREE(budget, stack);
    pair_map_free(budget, &seen);
    return conjuncts;
}

static void add_factor(Terms *terms, Term term, uint32_t rule, Factors *factors) {
    if (term != TERM_TRUE)
        (void)BUDGET_PUSH(terms->budget, *factors, (Factor){.term = term, .rule = rule});
}

/* Adds G of the clauses, with those that share variables under one G, in their written order. */
static void add_relations(Terms *terms, const Numbers *clauses, uint32_t rule, Factors *factors) {
    Factors linked = {0};
    for (uint32_t i = 0; i < clauses->count; i++) /* each is its own rule, to find it again */
        (void)BUDGET_PUSH(terms->budget, linked, (Factor){clauses->items[i], .rule = i});
    schedule_factors(terms, &linked);
    uint32_t *clusters = allocate(clauses->count, sizeof *clusters);
    Term *relations = allocate(clauses->count, sizeof *relations);
    for (size_t i = 0; i < linked.count; i++) {
        clusters[linked.items[i].rule] = linked.items[i].cluster;
        relations[i] = TERM_TRUE;
    }
    for (size_t i = 0; i < linked.count; i++)
        relations[clusters[i]] = term_and(terms, relations[clusters[i]], clauses->items[i]);
    for (size_t i = 0; i < linked.count; i++)
        add_factor(terms, term_always(terms, relations[i]), rule, factors);
    free(clusters);
    free(relations);
    BUDGET_FREE(terms->budget, linked);
}

/* G(a & b) is G a & G b. Clauses that see only a few steps make up transition relations, which are
 * cheaper to build whole than as products. */
static void split_always(Terms *terms, Term always, uint32_t rule, Factors *factors) {
    Numbers clauses = conjuncts_of(terms, term_not(term_node(terms, always).right));
    size_t bounded = 0;
    for (size_t i = 0; i < clauses.count; i++) {
        if (term_traits(terms, clauses.items[i]).unbounded)
            add_factor(terms, term_always(terms, clauses.items[i]), rule, factors);
        else
            clauses.items[bounded++] = clauses.items[i];
    }
    clauses.count = bounded;
    add_relations(terms, &clauses, rule, factors);
    BUDGET_FREE(terms->budget, clauses);
}

void split_conjunction(Terms *terms, Term term, uint32_t rule, Factors *factors) {
    Numbers conjuncts = conjuncts_of(terms, term);
    for (size_t i = 0; i < conjuncts.count; i++)
        (term_is_always(terms, conjuncts.items[i]) ? split_always : add_factor)(
            terms, conjuncts.items[i], rule, factors);
    BUDGET_FREE(terms->budget, conjuncts);
}

/* An atom in a factor. A factor's uses are adjacent, and an atom's are chained. */
typedef struct {
    uint32_t factor, atom;
    uint32_t next; /* the atom's next use, plus one */
} Use;

typedef struct {
    uint32_t first_use, atoms;
    uint32_t unseen; /* atoms that no scheduled factor has */
    uint32_t leader; /* union-find: another factor of its cluster, or itself */
    bool filter;     /* it rules letters out and remembers nothing, so it never adds states */
    bool scheduled;
} Candidate;

typedef struct {
    Budget *budget;
    VEC(Candidate) candidates; /* by factor */
    VEC(Use) uses;
    PairMap atom_numbers; /* by variable and value */
    PairMap first_users;  /* by variable */
    Numbers chains;       /* by atom: its first use, plus one; 0 once it has been seen */
    VEC(uint64_t) queue;  /* a binary heap of ranks, with the least on top */
} Scheduler;

static uint32_t leader_of(Scheduler *scheduler, uint32_t factor) {
    Candidate *candidates = scheduler->candidates.items;
    while (candidates[factor].leader != factor)
        factor = candidates[factor].leader = candidates[candidates[factor].leader].leader;
    return factor;
}

static void add_use(Scheduler *scheduler, uint32_t factor, FormulaNode node) {
    Budget *budget = scheduler->budget;
    uint32_t atom, other;
    if (!pair_map_get(&scheduler->atom_numbers, node.variable, node.value, &atom)) {
        atom = (uint32_t)scheduler->chains.count;
        pair_map_put(budget, &scheduler->atom_numbers, node.variable, node.value, atom);
        (void)BUDGET_PUSH(budget, scheduler->chains, 0);
    }
    if (budget->stop ||
        !BUDGET_PUSH(budget, scheduler->uses, (Use){factor, atom, scheduler->chains.items[atom]}))
        return;
    scheduler->chains.items[atom] = (uint32_t)scheduler->uses.count;
    Candidate *candidates = scheduler->candidates.items;
    candidates[factor].unseen = ++candidates[factor].atoms;
    if (pair_map_get(&scheduler->first_users, node.variable, 0, &other))
        candidates[leader_of(scheduler, factor)].leader = leader_of(scheduler, other);
    else
        pair_map_put(budget, &scheduler->first_users, node.variable, 0, factor);
}

static void add_candidate(Scheduler *scheduler, Terms *terms, Term term) {
    uint32_t factor = (uint32_t)scheduler->candidates.count;
    Term body = term_is_always(terms, term) ? term_node(terms, term).right : term;
    Candidate candidate = {.first_use = (uint32_t)scheduler->uses.count,
                           .leader = factor,
                           .filter = !term_traits(terms, body).temporal};
    Numbers nodes = {0};
    if (BUDGET_PUSH(scheduler->budget, scheduler->candidates, candidate))
        term_list_nodes(terms, term, &nodes);
    for (size_t i = 0; i < nodes.count; i++)
        if (term_node(terms, nodes.items[i]).op == OP_ATOM)
            add_use(scheduler, factor, term_node(terms, nodes.items[i]));
    BUDGET_FREE(scheduler->budget, nodes);
}

/* Lower goes sooner: filters, then by the share of atoms unseen, then in the order of the text. */
static uint64_t rank_of(const Scheduler *scheduler, uint32_t factor) {
    Candidate candidate = scheduler->candidates.items[factor];
    uint64_t share = candidate.atoms ? (uint64_t)candidate.unseen * 1024 / candidate.atoms : 0;
    return (candidate.filter ? 0 : 1 + share) << 32 | factor;
}

static void enqueue(Scheduler *scheduler, uint32_t factor) {
    uint64_t rank = rank_of(scheduler, factor);
    if (!BUDGET_PUSH(scheduler->budget, scheduler->queue, rank))
        return;
    uint64_t *heap = scheduler->queue.items;
    size_t at = scheduler->queue.count - 1;
    for (; at > 0 && heap[(at - 1) / 2] > rank; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = rank;
}

static uint32_t dequeue(Scheduler *scheduler) {
    uint64_t *heap = scheduler->queue.items;
    size_t count = --scheduler->queue.count, at = 0;
    uint64_t least = heap[0], last = heap[count];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (heap[child] >= last)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return (uint32_t)least;
}

static void see_atom(Scheduler *scheduler, uint32_t atom) {
    uint32_t *chain = &scheduler->chains.items[atom];
    for (; *chain; *chain = scheduler->uses.items[*chain - 1].next) {
        uint32_t factor = scheduler->uses.items[*chain - 1].factor;
        scheduler->candidates.items[factor].unseen--;
        if (!scheduler->candidates.items[factor].scheduled)
            enqueue(scheduler, factor);
    }
}

static int by_cluster_then_turn(const void *a, const void *b) {
    const Factor *left = a, *right = b;
    int cluster = compare_numbers(left->cluster, right->cluster);
    return cluster ? cluster : compare_numbers(left->turn, right->turn);
}

size_t cluster_size(const Factors *factors, size_t first) {
    size_t end = first;
    while (end < factors->count && factors->items[end].cluster == factors->items[first].cluster)
        end++;
    return end - first;
}

void schedule_factors(Terms *terms, Factors *factors) {
    if (factors->count < 2)
        return;
    Budget *budget = terms->budget;
    Scheduler scheduler = {.budget = budget};
    for (size_t i = 0; i < factors->count && !budget->stop; i++)
        add_candidate(&scheduler, terms, factors->items[i].term);
    for (uint32_t i = 0; i < factors->count && !budget->stop; i++)
        enqueue(&scheduler, i);
    for (uint32_t turn = 0; scheduler.queue.count && !budget->stop;) {
        uint32_t next = dequeue(&scheduler);
        Candidate *candidate = &scheduler.candidates.items[next];
        if (candidate->scheduled)
            continue; /* under an earlier, better rank */
        candidate->scheduled = true;
        factors->items[next].cluster = leader_of(&scheduler, next);
        factors->items[next].turn = turn++;
        for (uint32_t i = 0; i < candidate->atoms && !candidate->filter; i++)
            see_atom(&scheduler, scheduler.uses.items[candidate->first_use + i].atom);
    }
    qsort(factors->items, factors->count, sizeof *factors->items, by_cluster_then_turn);
    BUDGET_FREE(budget, scheduler.candidates);
    BUDGET_FREE(budget, scheduler.uses);
    BUDGET_FREE(budget, scheduler.chains);
    BUDGET_FREE(budget, scheduler.queue);
    pair_map_free(budget, &scheduler.atom_numbers);
    pair_map_free(budget, &scheduler.first_users);
}
