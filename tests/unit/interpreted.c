#include "interpreted.h"

#include "emit/layer/tables.h"
#include "soft/interpreter.h"
#include "soft/library.h"
#include "testing.h"

Interpreted *interpret(Spec spec, Semantics semantics) {
    Interpreted *it = allocate(1, sizeof *it);
    Error error;
    LayerPlan plan;
    it->spec = spec;
    assert_ok(translate_spec(&it->spec, DEFAULT_LIMITS, &it->dfa, &error), error);
    EmitOptions options = {.semantics = semantics, .style = STYLE_DEFAULT};
    assert_ok(layer_plan(&it->dfa, &options, &plan, &error), error);
    it->by_edges = plan.guards != NULL;
    tables_pack(&it->tables, &plan);
    it->automaton = allocate(ltlfc_open_tables(it->tables.bytes, it->tables.length, NULL), 1);
    assert_true(ltlfc_open_tables(it->tables.bytes, it->tables.length, it->automaton) > 0);
    it->engine = soft_interpreter(it->automaton);
    layer_plan_free(&plan);
    return it;
}

void interpreted_free(Interpreted *it) {
    text_free(&it->tables);
    free(it->automaton);
    dfa_free(&it->dfa);
    spec_free(&it->spec);
    free(it);
}
