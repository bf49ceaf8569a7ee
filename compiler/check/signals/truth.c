#include "check/signals/truth.h"

#include "base/tuples.h"

#include <string.h>

/* A formula under one outlook. Its operands are earlier parts. */
typedef struct TruthPart {
    Formula formula;
    Outlook outlook;
    VEC(uint32_t) operands; /* as operands_of lists them */
    uint32_t last_user;
} Part;

typedef struct {
    Formula formula;
    Outlook outlook;
} Operand;

typedef VEC(Operand) Operands;

static Outlook opposite(Outlook outlook) {
    return outlook == OUTLOOK_SURE       ? OUTLOOK_POSSIBLE
           : outlook == OUTLOOK_POSSIBLE ? OUTLOOK_SURE
                                         : outlook;
}

/* `^` and `<->` need each side under both outlooks. An NFA's operands are its guards. */
static void operands_of(const Spec *spec, Operand whole, Operands *operands) {
    FormulaNode node = formula_node(&spec->formulas, whole.formula);
    Outlook same = whole.outlook, other = opposite(same);
    operands->count = 0;
    if (operator_arity(node.op) >= 1)
        VEC_PUSH(*operands,
                 (Operand){node.left, node.op == OP_NOT || node.op == OP_IMPLIES ? other : same});
    if (operator_arity(node.op) == 2)
        VEC_PUSH(*operands, (Operand){node.right, same});
    if (node.op == OP_XOR || node.op == OP_IFF) {
        VEC_PUSH(*operands, (Operand){node.left, other});
        VEC_PUSH(*operands, (Operand){node.right, other});
    }
    const Nfa *nfa = node.op == OP_MATCHES ? &spec->nfas.items[node.nfa] : NULL;
    for (uint32_t i = 0; nfa && i < nfa_edge_count(nfa); i++)
        VEC_PUSH(*operands, (Operand){nfa->edges[i].guard, same});
}

static int compare_parts(const void *first, const void *second) {
    const Part *a = first, *b = second;
    if (a->formula != b->formula)
        return a->formula < b->formula ? -1 : 1;
    return (int)a->outlook - (int)b->outlook;
}

static void collect_parts(TruthPlan *plan, Operand root, Operands *operands) {
    Tuples seen = {.width = 2};
    tuples_intern(&seen, (uint32_t[]){root.formula, root.outlook});
    for (uint32_t i = 0; i == 0 || i < seen.count; i++) {
        Operand at = {tuples_at(&seen, i)[0], (Outlook)tuples_at(&seen, i)[1]};
        VEC_PUSH(plan->parts, (Part){.formula = at.formula, .outlook = at.outlook});
        operands_of(plan->spec, at, operands);
        for (size_t k = 0; k < operands->count; k++)
            tuples_intern(&seen,
                          (uint32_t[]){operands->items[k].formula, operands->items[k].outlook});
    }
    tuples_free(&seen);
    qsort(plan->parts.items, plan->parts.count, sizeof(Part), compare_parts);
}

TruthPlan truth_plan(const Spec *spec, Formula formula, Outlook outlook) {
    TruthPlan plan = {.spec = spec};
    Operands operands = {0};
    collect_parts(&plan, (Operand){formula, outlook}, &operands);
    Part *parts = plan.parts.items;
    for (uint32_t i = 0; i < plan.parts.count; i++) {
        operands_of(spec, (Operand){parts[i].formula, parts[i].outlook}, &operands);
        for (size_t k = 0; k < operands.count; k++) {
            Part key = {.formula = operands.items[k].formula, .outlook = operands.items[k].outlook};
            Part *operand = bsearch(&key, parts, i, sizeof key, compare_parts);
            operand->last_user = i;
            VEC_PUSH(parts[i].operands, (uint32_t)(operand - parts));
        }
    }
    free(operands.items);
    return plan;
}

/* One part being evaluated. */
typedef struct {
    const RecordedRun *run;
    size_t length;
    const Part *part;
    FormulaNode node;
    StepWord *const *truths; /* by part */
} Job;

static const StepWord *operand(const Job *job, size_t which) {
    return which < job->part->operands.count ? job->truths[job->part->operands.items[which]] : NULL;
}

static StepWord *connect(const Job *job) {
    size_t words = steps_words(job->length);
    StepWord *out = allocate(words, sizeof *out);
    const StepWord *a = operand(job, 0), *b = operand(job, 1);
    const StepWord *other_a = operand(job, 2), *other_b = operand(job, 3);
    for (size_t i = 0; i < words; i++) {
        switch (job->node.op) {
        case OP_NOT:
            out[i] = ~a[i];
            break;
        case OP_AND:
            out[i] = a[i] & b[i];
            break;
        case OP_OR:
            out[i] = a[i] | b[i];
            break;
        case OP_IMPLIES:
            out[i] = ~a[i] | b[i];
            break;
        case OP_XOR:
            out[i] = (a[i] & ~other_b[i]) | (~other_a[i] & b[i]);
            break;
        default:
            out[i] = (a[i] & b[i]) | (~other_a[i] & ~other_b[i]);
        }
    }
    return out;
}

static StepWord *read_leaf(const Job *job) {
    size_t words = steps_words(job->length), last = job->length - 1;
    StepWord *out = allocate(words, sizeof *out);
    Operator op = job->node.op;
    if (op == OP_ATOM || op == OP_COMPARE)
        memcpy(out, run_leaf(job->run, job->part->formula), words * sizeof *out);
    else if (op == OP_TRUE)
        memset(out, 0xff, words * sizeof *out);
    else if (op == OP_FIRST)
        out[0] = 1;
    else if (op == OP_LAST && job->part->outlook != OUTLOOK_SURE)
        out[last / 64] = (StepWord)1 << last % 64;
    return out;
}

/* Every temporal operator is a search for a witness, or for a counterexample that must fail. */
static StepWord *search(const Job *job) {
    FormulaNode node = job->node;
    bool one_step = node.op == OP_NEXT || node.op == OP_WEAK_NEXT || node.op == OP_YESTERDAY ||
                    node.op == OP_WEAK_YESTERDAY;
    bool refutes = operator_is_universal(node.op), windowed = operator_has_window(node.op);
    StepSearch search = {
        .wanted = !refutes,
        .from = windowed ? node.from : one_step,
        .to = windowed   ? node.to
              : one_step ? 1
                         : UNBOUNDED,
        .times = node.timed ? &job->run->times : NULL,
        .backwards = operator_looks_back(node.op),
        .hopeful = job->part->outlook == (refutes ? OUTLOOK_SURE : OUTLOOK_POSSIBLE),
    };
    size_t words = steps_words(job->length);
    StepWord *way = allocate(words, sizeof *way), *goal = allocate(words, sizeof *goal);
    const StepWord *a = operand(job, 0), *b = operand(job, 1);
    for (size_t i = 0; b && i < words; i++) {
        /* a R b is !(!a U !b), a W b is !(!b U !(a | b)), and a M b is b U (a & b). */
        bool weak = node.op == OP_WEAK_UNTIL, strong = node.op == OP_STRONG_RELEASE;
        way[i] = node.op == OP_RELEASE ? ~a[i] : weak ? ~b[i] : strong ? b[i] : a[i];
        goal[i] = weak ? a[i] | b[i] : strong ? a[i] & b[i] : b[i];
    }
    search.way = b ? way : NULL;
    search.goal = b ? goal : a;
    StepWord *out = steps_search(search, job->length);
    for (size_t i = 0; refutes && i < words; i++)
        out[i] = ~out[i];
    free(way);
    free(goal);
    return out;
}

/* Follows the set of states that the run can have reached. */
static StepWord *match(const Job *job) {
    const Nfa *nfa = &job->run->spec->nfas.items[job->node.nfa];
    uint32_t *both = allocate(2 * (size_t)nfa->state_count, sizeof *both);
    uint32_t *now = both, *next = both + nfa->state_count;
    size_t *entered = allocate(nfa->state_count, sizeof *entered), count = 1;
    for (size_t step = 0; step < job->length && count > 0; step++) {
        size_t next_count = 0;
        for (size_t i = 0; i < count; i++)
            for (uint32_t e = nfa->first_edge[now[i]]; e < nfa->first_edge[now[i] + 1]; e++) {
                uint32_t to = nfa->edges[e].to;
                if (entered[to] <= step && steps_have(operand(job, e), step)) {
                    entered[to] = step + 1;
                    next[next_count++] = to;
                }
            }
        uint32_t *spare = now;
        now = next;
        next = spare;
        count = next_count;
    }
    StepWord *out = allocate(steps_words(job->length), sizeof *out);
    for (size_t i = 0; i < count && job->part->outlook != OUTLOOK_SURE; i++)
        out[0] |= nfa->accepting[now[i]] || job->part->outlook == OUTLOOK_POSSIBLE;
    free(both);
    free(entered);
    return out;
}

static StepWord *evaluate(const Job *job) {
    Operator op = job->node.op;
    if (op == OP_MATCHES)
        return match(job);
    if (operator_arity(op) == 0)
        return read_leaf(job);
    return operator_looks_ahead(op) || operator_looks_back(op) ? search(job) : connect(job);
}

StepWord *truth_in_run(const TruthPlan *plan, const RecordedRun *run, size_t length) {
    StepWord **truths = allocate(plan->parts.count, sizeof *truths);
    for (uint32_t i = 0; i < plan->parts.count; i++) {
        const Part *part = &plan->parts.items[i];
        FormulaNode node = formula_node(&plan->spec->formulas, part->formula);
        truths[i] = evaluate(&(Job){run, length, part, node, truths});
        for (size_t k = 0; k < part->operands.count; k++) {
            uint32_t used = part->operands.items[k];
            if (plan->parts.items[used].last_user == i) {
                free(truths[used]);
                truths[used] = NULL;
            }
        }
    }
    StepWord *whole = truths[plan->parts.count - 1];
    free(truths);
    return whole;
}

void truth_plan_free(TruthPlan *plan) {
    for (size_t i = 0; i < plan->parts.count; i++)
        free(plan->parts.items[i].operands.items);
    free(plan->parts.items);
    *plan = (TruthPlan){0};
}

TruthReach truth_reach(const TruthPlan *plan) {
    TruthReach reach = {0};
    for (size_t i = 0; i < plan->parts.count; i++) {
        FormulaNode node = formula_node(&plan->spec->formulas, plan->parts.items[i].formula);
        uint64_t end = node.to == UNBOUNDED ? node.from : node.to;
        uint64_t *farthest = node.timed ? &reach.time : &reach.steps;
        if (operator_has_window(node.op) && end > *farthest)
            *farthest = end;
    }
    return reach;
}
