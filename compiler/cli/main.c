#include "base/commands.h"
#include "cli/commands.h"

#include <stddef.h>

static const Command COMMANDS[] = {
    {"build", "compile a spec into a trainer, a monitor or a Python package", run_build},
    {"emit", "write a spec as C source: a monitor, a layer or a trainer", run_emit},
    {"check", "check a trace or an event log against a spec", run_check},
    {"explain", "say what a spec means, and what is wrong with it", run_explain},
    {"equiv", "say whether two specs agree, or where they differ", run_equiv},
    {"show", "print the minimal automaton as dot, svg, hoa or json", run_show},
    {"stats", "count the automaton's states and accepted traces", run_stats},
    {"bench", "time generated against interpreted code on a spec", run_bench},
    {"templates", "list the Declare templates and their formulas", run_templates},
    {NULL, NULL, NULL},
};

int main(int argc, char **argv) {
    const Program ltlfc = {
        .name = "ltlfc",
        .summary = "Compiles temporal logic to C. A SPEC is a .ltlf, .decl or .ltn file, - for\n"
                   "standard input, or -f 'FORMULA'.",
        .commands = COMMANDS,
        .epilogue = "Examples:\n"
                    "  ltlfc explain -f 'G(request -> F grant)'\n"
                    "  ltlfc emit door.ltlf --target monitor -o src\n"
                    "  ltlfc build -f 'G(a -> F b)' --exclusive -o response && ./response train\n"
                    "  ltlfc check model.decl log.xes.gz\n",
    };
    return program_run(&ltlfc, argc, argv);
}
