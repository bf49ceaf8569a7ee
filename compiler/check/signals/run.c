#include "check/signals/run.h"

#include "base/compare.h"

RecordedRun run_new(const Spec *spec) {
    RecordedRun run = {.spec = spec, .deriver = deriver_new(&spec->vocabulary)};
    for (Formula formula = 0; formula < spec->formulas.nodes.count; formula++) {
        FormulaNode node = formula_node(&spec->formulas, formula);
        run.keeps_times |= node.timed;
        if (node.op == OP_ATOM || node.op == OP_COMPARE)
            VEC_PUSH(run.leaves, (Leaf){.formula = formula, .node = node});
    }
    run_clear(&run);
    return run;
}

static void take_time(RecordedRun *run, Number *clock, size_t line) {
    if (clock->integer < run->latest) {
        run->first_late_line = run->late_steps++ ? run->first_late_line : line;
        clock->integer = run->latest;
    }
    run->latest = clock->integer;
    if (run->keeps_times)
        timeline_add(&run->times, run->latest);
}

void run_warn_of_clock(const RecordedRun *run, const char *path, FILE *warnings) {
    if (run->late_steps > 0 && warnings)
        fprintf(warnings,
                "%s:%zu: warning: the clock runs backwards (at %zu step%s in all); such a step "
                "counts as happening at the latest time before it\n",
                path, run->first_late_line, run->late_steps, plural(run->late_steps));
}

void run_add_step(RecordedRun *run, Row *row) {
    const Vocabulary *vocabulary = &run->spec->vocabulary;
    const uint32_t *letter = row->letter;
    if (vocabulary->has_clock)
        take_time(run, &row->signals[vocabulary->clock], row->line);
    if (vocabulary->exprs.nodes.count > 0)
        deriver_step(&run->deriver, row->signals, row->letter);
    size_t step = run->length++;
    for (Leaf *leaf = run->leaves.items; leaf < run->leaves.items + run->leaves.count; leaf++) {
        bool holds = leaf->node.op == OP_ATOM ? letter[leaf->node.variable] == leaf->node.value
                                              : run->deriver.values[leaf->node.expr].integer != 0;
        leaf->steps.items[step / 64] |= (StepWord)holds << step % 64;
        if (step % 64 == 63)
            VEC_PUSH(leaf->steps, 0);
    }
}

static int compare_leaf(const void *formula, const void *leaf) {
    return ascending_numbers(formula, &((const Leaf *)leaf)->formula);
}

const StepWord *run_leaf(const RecordedRun *run, Formula formula) {
    const Leaf *leaf =
        bsearch(&formula, run->leaves.items, run->leaves.count, sizeof *leaf, compare_leaf);
    return leaf->steps.items;
}

size_t run_bytes(const RecordedRun *run) {
    return run->leaves.count * steps_words(run->length) * sizeof(StepWord) +
           timeline_bytes(&run->times);
}

void run_clear(RecordedRun *run) {
    for (size_t i = 0; i < run->leaves.count; i++) {
        run->leaves.items[i].steps.count = 0;
        VEC_PUSH(run->leaves.items[i].steps, 0);
    }
    timeline_free(&run->times);
    run->length = 0;
    run->latest = INT64_MIN;
    run->deriver.started = false;
}

void run_free(RecordedRun *run) {
    for (size_t i = 0; i < run->leaves.count; i++)
        free(run->leaves.items[i].steps.items);
    free(run->leaves.items);
    timeline_free(&run->times);
    deriver_free(&run->deriver);
    *run = (RecordedRun){0};
}
