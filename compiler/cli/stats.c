/* ltlfc stats: the size of a spec's minimal automaton, and how many traces it accepts. */
#include "automata/count.h"
#include "cli/commands.h"
#include "cli/input.h"

#include <inttypes.h>

enum { MAX_COUNTED_LENGTH = 10000 };

typedef struct {
    size_t rules, variables, states, accepting_states, nodes;
    uint64_t lengths;
    const char **accepted; /* [lengths], in decimal */
} Statistics;

static size_t count_nodes(const Dfa *dfa) {
    if (dfa->vocabulary->width == dfa->vocabulary->variables.count)
        return dfa->word_count / 3; /* only Booleans have nodes */
    size_t count = 0;
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node))
        count++;
    return count;
}

static void measure(const Spec *spec, const Dfa *dfa, Statistics *statistics) {
    statistics->rules = spec->rules.count;
    statistics->variables = spec->vocabulary.variables.count;
    statistics->states = dfa->state_count;
    for (uint32_t state = 0; state < dfa->state_count; state++)
        statistics->accepting_states += dfa->accepting[state];
    statistics->nodes = count_nodes(dfa);
}

/* Not through Jansson, whose integers end at 64 bits. */
static void print_json(const Statistics *statistics) {
    printf("{\"states\": %zu, \"accepting_states\": %zu, \"nodes\": %zu, \"rules\": %zu, "
           "\"variables\": %zu, \"accepted\": [",
           statistics->states, statistics->accepting_states, statistics->nodes, statistics->rules,
           statistics->variables);
    for (size_t i = 0; i < statistics->lengths; i++)
        printf("%s%s", i ? ", " : "", statistics->accepted[i]);
    puts("]}");
}

static void print_table(const Statistics *statistics) {
    printf("rules      %zu\nvariables  %zu\nstates     %zu (%zu accepting)\nnodes      %zu\n",
           statistics->rules, statistics->variables, statistics->states,
           statistics->accepting_states, statistics->nodes);
    if (statistics->lengths)
        puts("\nlength  accepted traces");
    for (size_t i = 0; i < statistics->lengths; i++)
        printf("%6zu  %s\n", i + 1, statistics->accepted[i]);
}

Status run_stats(const void *context, int argc, char **argv, Error *error) {
    (void)context;
    Statistics statistics = {0};
    bool json = false;
    const Option options[] = {
        {"count", "N", "count the accepted traces of each length from 1 to N",
         .count = &statistics.lengths, .most = MAX_COUNTED_LENGTH},
        {"json", NULL, "print one JSON object", .flag = &json},
        {0},
    };
    Input input;
    input_init(&input);
    CommandLine line = {
        .usage = "ltlfc stats SPEC [options]",
        .summary =
            "Prints the size of the spec's minimal automaton: its states, the sink included,\n"
            "and the decision nodes of its transitions. Counts of traces are exact.",
        .examples = "ltlfc stats -f 'G(request -> F grant)' --count 4\n"
                    "ltlfc stats model.decl --json\n",
        .tables = {options, input.options},
        .max_operands = 1,
    };
    Dfa dfa = {0};
    Arena arena = {0};
    bool ok = input_load(&input, &line, argc, argv, error) &&
              translate_spec(&input.spec, input.limits, &dfa, error);
    if (ok) {
        measure(&input.spec, &dfa, &statistics);
        statistics.accepted = arena_allocate(&arena, statistics.lengths, sizeof(char *));
        ok = dfa_count_traces(&dfa, (uint32_t)statistics.lengths, input.limits, &arena,
                              statistics.accepted, error);
    }
    if (ok)
        (json ? print_json : print_table)(&statistics);
    arena_free(&arena);
    dfa_free(&dfa);
    input_free(&input);
    return ok ? STATUS_OK : error->status;
}
