/* Each activation forks a run of the automaton of G(marked -> q) in which it alone is marked. Forks
 * that meet in a state have one future, so only the oldest is kept, and the work is linear. */
#include "check/blame.h"

#include "automata/reach.h"
#include "logic/evaluate.h"

typedef struct {
    uint32_t state, activation;
} Fork;

struct Blamer {
    const Spec *spec;
    Encoder *encoder;
    Activations activations;
    bool has_obligation, is_built;
    Projection automaton;
    uint32_t unmarked; /* the state of the run in which no step is marked */
    VEC(Fork) forks;   /* oldest first */
    size_t *visited;   /* by state: the last step at which a fork was there */
    size_t steps_taken;
    uint32_t *step;
};

Blamer *blamer_create(const Spec *spec, Formula rule, Activations activations, Encoder *encoder,
                      Limits limits) {
    Blamer *blamer = allocate(1, sizeof *blamer);
    *blamer = (Blamer){.spec = spec,
                       .encoder = encoder,
                       .activations = activations,
                       .step = allocate(spec->vocabulary.variables.count, sizeof(uint32_t))};
    FormulaNode top = formula_node(&spec->formulas, rule);
    if (top.op == OP_AND && activations.count == 2) /* the Response of a Succession */
        top = formula_node(&spec->formulas, top.left);
    FormulaNode body = formula_node(&spec->formulas, top.left);
    blamer->has_obligation =
        top.op == OP_ALWAYS && body.op == OP_IMPLIES && body.left == activations.formulas[0];
    blamer->is_built =
        blamer->has_obligation && project_obligation(spec, body.right, limits, &blamer->automaton);
    if (blamer->is_built)
        blamer->visited = allocate(blamer->automaton.dfa.state_count, sizeof(size_t));
    return blamer;
}

static bool holds_at_step(const Blamer *blamer, Formula formula) {
    FormulaNode node = formula_node(&blamer->spec->formulas, formula);
    if (node.op == OP_ATOM)
        return blamer->step[node.variable] == node.value;
    return formula_holds(blamer->spec, formula, &(Trace){.length = 1, .values = blamer->step});
}

static void advance(Blamer *blamer, uint32_t event, bool activated) {
    const Projection *automaton = &blamer->automaton;
    if (activated)
        VEC_PUSH(blamer->forks, (Fork){blamer->unmarked, event});
    blamer->unmarked = projection_step(automaton, blamer->unmarked, blamer->step, false);
    blamer->steps_taken++;
    size_t kept = 0;
    for (size_t i = 0; i < blamer->forks.count; i++) {
        Fork fork = blamer->forks.items[i];
        fork.state = projection_step(automaton, fork.state, blamer->step, fork.activation == event);
        if (blamer->visited[fork.state] != blamer->steps_taken)
            blamer->forks.items[kept++] = fork;
        blamer->visited[fork.state] = blamer->steps_taken;
    }
    blamer->forks.count = kept;
}

static uint32_t oldest_failing(const Blamer *blamer, Verdict least) {
    for (size_t i = 0; i < blamer->forks.count; i++)
        if (dfa_verdict(&blamer->automaton.dfa, blamer->forks.items[i].state) >= least)
            return blamer->forks.items[i].activation;
    return 0;
}

uint32_t blame_activation(Blamer *blamer, const Case *c, uint32_t lost_at) {
    if (blamer->has_obligation && !blamer->is_built)
        return 0;
    const Activations *activations = &blamer->activations;
    uint32_t end = lost_at ? lost_at : c->length, first = 0, latest = 0;
    blamer->forks.count = blamer->unmarked = 0;
    for (uint32_t event = 1; event <= end; event++) {
        encode_event(blamer->encoder, c, &c->events[event - 1], blamer->step);
        bool obliges = holds_at_step(blamer, activations->formulas[0]);
        if (obliges ||
            (activations->count == 2 && holds_at_step(blamer, activations->formulas[1]))) {
            first = first ? first : event;
            latest = event;
        }
        if (blamer->is_built)
            advance(blamer, event, obliges);
    }
    uint32_t blamed = oldest_failing(blamer, VERDICT_VIOLATED);
    /* Precedence is lost at its activation. So are obligations that contradict each other. */
    if (!blamed && lost_at && latest == lost_at)
        blamed = latest;
    if (!blamed)
        blamed = oldest_failing(blamer, VERDICT_VIOLATED_SO_FAR);
    return blamed ? blamed : first; /* in Responded Existence all fail alike */
}

void blamer_free(Blamer *blamer) {
    if (!blamer)
        return;
    projection_free(&blamer->automaton);
    free(blamer->forks.items);
    free(blamer->visited);
    free(blamer->step);
    free(blamer);
}
