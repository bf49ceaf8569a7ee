#include "emit/cuda/kernels.h"

#include "base/c_text.h"
#include "emit/layer/paste.h"
#include "emit/layer/unrolled.h"
#include "emit/template.h"

#include <string.h>

enum { MOST_UNROLLED_LEVELS = 3, STEP_THREADS = 128 };

void cuda_paste(Text *out, const char *header, Names *pasted) {
    static const char FUNCTION[] = "static inline ", INCLUDE[] = "#include <";
    Text text = {0};
    paste_header(&text, header, false, pasted);
    for (const char *line = text_string(&text), *next; *line; line = next) {
        next = strchr(line, '\n') + 1;
        if (has_prefix(line, FUNCTION)) {
            text_add(out, "DEVICE ");
            line += strlen(FUNCTION);
        }
        if (!has_prefix(line, INCLUDE))
            text_add_bytes(out, line, (size_t)(next - line));
    }
    text_free(&text);
}

void cuda_add_templates(Text *out, const char *const *names) {
    for (; *names; names++) {
        text_add(out, out->length ? "\n" : "");
        template_fill(out, *names, NULL);
    }
}

/* The Python launcher reads these lines too. */
static void print_constants(Text *out, const CudaPlan *plan) {
    const Dfa *dfa = plan->layer->dfa;
    const Trellis *trellis = &plan->trellis;
    uint32_t levels = (uint32_t)trellis->levels.count;
    const struct {
        const char *name;
        uint32_t value;
        const char *meaning;
    } constants[] = {
        {"EXACT", plan->layer->semantics == SEMANTICS_EXACT, "else fuzzy"},
        {"UNROLLED", plan->unrolled, "whether one thread takes a sequence, where it can"},
        {"COLUMNS", dfa->vocabulary->width, "of a step's input"},
        {"STATE_COUNT", dfa->state_count, "state 0 is initial"},
        {"LEVEL_COUNT", levels, "one for each variable"},
        {"UNROLLED_LEVELS", levels <= MOST_UNROLLED_LEVELS ? levels : 1, "in a loop over them"},
        {"NODE_COUNT", trellis->node_count, "in all the levels"},
        {"WIDEST", trellis->widest, "nodes in one level"},
        {"WEIGHT_COUNT", trellis->weight_count, "one for each value of each variable"},
        {"WEIGHT_BITS", trellis->weight_bits, "of an arc"},
        {"MEMORIES", plan->memories ? plan->memories : 1, "letters that `stay` tells apart"},
        {"THREADS", plan->threads, "in a block that takes a sequence"},
        {"STAY_THREADS", plan->stay_threads, "the same with `stay`; never fewer"},
        {"STEP_THREADS", STEP_THREADS, "in a block that takes steps"},
        {"HELD_ARCS", plan->held_arcs, "in each thread's registers"},
        {"HELD_CHILDREN", plan->held_children, "likewise"},
        {"SHARED_SLOTS", plan->shared_slots, "for a level in shared memory"},
        {"STAGES_WEIGHTS", plan->staged_steps > 0, "whether weights go there too"},
        {"STAGED_STEPS", plan->staged_steps ? plan->staged_steps : 1, "and for how many steps"},
        {"SHARED_BYTES", plan->shared_bytes, "in all"},
        {"CELLS", plan->cells, "8 bytes of workspace each, for a step of a sequence"},
        {"STAY_CELLS", plan->stay_cells, "the same with `stay`; 0 if that cannot be had"},
    };
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        c_line(out, 0, "constexpr int %s = %u; /* %s */", constants[i].name, constants[i].value,
               constants[i].meaning);
}

static void print_levels(Text *out, const CudaPlan *plan) {
    uint32_t stride = 1;
    for (size_t i = 0; i < plan->trellis.levels.count; i++) {
        const TrellisLevel *level = &plan->trellis.levels.items[i];
        const Variable *variable = &plan->layer->dfa->vocabulary->variables.items[level->variable];
        bool remembered = plan->memories && variable_stays(variable);
        text_format(out, "{%u, %u, %u, %u, %s, %s, %u, %u, %u, %u, %u, %u, %u, %u}, /* ",
                    level->variable, variable->size, variable->column, level->first_weight,
                    variable_is_boolean(variable) ? "true" : "false",
                    variable->given ? "true" : "false", remembered ? stride : 0, level->node_count,
                    level->first_child, level->degree, level->first_arc, level->target_count,
                    level->first_crowd, level->crowd_count);
        c_add_comment_text(out, variable->name);
        text_add(out, " */\n");
        stride *= remembered ? variable->size : 1;
    }
}

static void print_table(Text *out, const char *declaration, const uint32_t *numbers, size_t count) {
    Text items = {0};
    c_add_numbers(&items, numbers, count);
    template_expand(out, "TABLE ${declaration}[] = {\n    ${items}\n};\n",
                    (Hole[]){{"declaration", declaration}, {"items", items.bytes}, {0}});
    text_free(&items);
}

static void print_tables(Text *out, const CudaPlan *plan) {
    const Dfa *dfa = plan->layer->dfa;
    const Trellis *trellis = &plan->trellis;
    uint32_t *accepting = allocate(dfa->state_count, sizeof *accepting);
    for (uint32_t state = 0; state < dfa->state_count; state++)
        accepting[state] = dfa->accepting[state];
    c_line(out, 0, "typedef %s Child;", trellis->widest <= UINT16_MAX ? "uint16_t" : "uint32_t");
    print_table(out, "uint8_t ACCEPTING", accepting, dfa->state_count);
    print_table(out, "Child CHILDREN", trellis->children.items, trellis->children.count);
    print_table(out, "uint32_t ARCS", trellis->arcs.items, trellis->arcs.count);
    free(accepting);
}

static void print_trellis(Text *out, const CudaPlan *plan) {
    Text constants = {0}, levels = {0}, crowds = {0}, tables = {0};
    print_constants(&constants, plan);
    print_levels(&levels, plan);
    for (size_t i = 0; i < plan->trellis.crowds.count; i++) {
        Crowd crowd = plan->trellis.crowds.items[i];
        c_line(&crowds, 0, "{%u, %u, %u},", crowd.node, crowd.first_arc, crowd.arc_count);
    }
    print_tables(&tables, plan);
    template_fill(out, "cuda/trellis.cuh",
                  (Hole[]){{"constants", constants.bytes},
                           {"levels", levels.bytes},
                           {"crowds", crowds.length ? crowds.bytes : "{}, /* none */"},
                           {"tables", tables.bytes},
                           {0}});
    Text *texts[] = {&constants, &levels, &crowds, &tables};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(texts[i]);
}

static void print_unrolled(Text *out, const CudaPlan *plan) {
    RoutineBodies bodies =
        plan->unrolled ? layer_routine_bodies(plan->layer) : (RoutineBodies){"", "", "", "", {0}};
    template_fill(out, "cuda/unrolled.cuh",
                  (Hole[]){{"step", bodies.step},
                           {"step_gradient", bodies.step_gradient},
                           {"judge", bodies.judge},
                           {"judge_gradient", bodies.judge_gradient},
                           {0}});
    arena_free(&bodies.arena);
}

void cuda_print_automaton(Text *out, const CudaPlan *plan) {
    print_trellis(out, plan);
    cuda_add_templates(out,
                       (const char *[]){"cuda/numbers.cuh", "cuda/sequence.cuh", "cuda/weights.cuh",
                                        "cuda/outcomes.cuh", "cuda/sweeps.cuh", NULL});
    text_add_char(out, '\n');
    print_unrolled(out, plan);
}
