#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "cli/bench_job.h"
#include "cli/bench_parts.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "cli/process.h"
#include "cli/toolchain.h"
#include "emit/layer/engines.h"
#include "emit/monitor/monitor.h"
#include "emit/template.h"
#include "logic/evaluate.h"

#include <link.h>
#include <string.h>

enum { MAX_LAYER_STATES = 4096, MAX_OBJECT_BYTES = 1 << 30, EVALUATED_EVENTS = 1024 };
static const Limits PRODUCT_EFFORT = {.max_states = 4 * MAX_LAYER_STATES, .max_memory_mb = 32};
static const double EVALUATOR_SECONDS = 0.05;

typedef struct {
    EmitOptions options;
    bool wants_layer;
    MonitorPlan plan;
    Dfa product;      /* where the plan has none */
    const Dfa *whole; /* one of those two, or NULL */
    Trace events;
    Bundle program;
    Text folder;
    json_t *monitor, *layer; /* the results; no layer if it cannot be had */
    Arena arena;
} Bench;

static const char *in_folder(Bench *bench, const char *name) {
    return arena_format(&bench->arena, "%s/%s", text_string(&bench->folder), name);
}

/* What an ELF object would occupy in memory, code and tables; else the size of the file. */
static size_t loaded_bytes(const Text *object) {
    const ElfW(Ehdr) *header = (const void *)object->bytes;
    if (object->length < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_shentsize != sizeof(ElfW(Shdr)) ||
        header->e_shoff + header->e_shnum * sizeof(ElfW(Shdr)) > object->length)
        return object->length;
    const ElfW(Shdr) *sections = (const void *)(object->bytes + header->e_shoff);
    size_t bytes = 0;
    for (size_t i = 0; i < header->e_shnum; i++)
        bytes += sections[i].sh_flags & SHF_ALLOC ? sections[i].sh_size : 0;
    return bytes;
}

/* Compiles `stem`.c by itself, as a user would, for its size and its compile time. */
static bool measure_code(Bench *bench, const char *stem, json_t *result, Error *error) {
    Bundle alone = {0};
    for (size_t i = 0; i < bench->program.files.count; i++) {
        const BundleFile *file = bench->program.files.items[i];
        if (has_prefix(file->path, stem))
            text_add(bundle_add(&alone, "%s", file->path), text_string(&file->contents));
    }
    const char *path = in_folder(bench, "object.o");
    double start = clock_seconds();
    bool ok = toolchain_build(&alone, PRODUCT_OBJECT, LINK_SHARED, path, error);
    json_object_set_new(result, "compile_seconds", json_real(clock_seconds() - start));
    Text object = {0};
    ok = ok && file_read(path, MAX_OBJECT_BYTES, &object, error);
    json_object_set_new(result, "code_bytes", json_integer((json_int_t)loaded_bytes(&object)));
    text_free(&object);
    bundle_free(&alone);
    return ok;
}

static double time_evaluator(const Spec *spec, const Trace *events) {
    Trace trace = {
        .length = EVALUATED_EVENTS, .values = events->values, .signals = events->signals};
    double start = clock_seconds(), best = 0;
    for (double before = start; before - start < EVALUATOR_SECONDS;) {
        spec_holds(spec, &trace);
        double after = clock_seconds();
        best = best == 0 || after - before < best ? after - before : best;
        before = after;
    }
    return 1e9 * best / EVALUATED_EVENTS;
}

static const char *describe_run(const MonitorPlan *plan) {
    static const char *const METHODS[] = {
        [PASS_SHIFT] = "shift",     [PASS_NIBBLES] = "nibbles", [PASS_PAIRS] = "pairs",
        [PASS_STREAMS] = "streams", [PASS_TABLES] = "tables",   [PASS_STEPS] = "steps",
    };
    if (bench_interprets_parts(plan) || !plan->has_fast_run)
        return bench_interprets_parts(plan) ? "windows" : "steps";
    if (plan->slices.bank_count + plan->borrowed.bank_count > 0)
        return "slices";
    return plan->passes.count > 1 ? "passes" : METHODS[plan->passes.items[0].kind];
}

/* The events steer clear of its final states, and the layer is made of it. */
static void find_whole(Bench *bench, const Spec *spec) {
    Error none;
    bench->whole = bench->plan.whole;
    if (!bench->whole && spec->rules.count == 1 &&
        translate_spec(spec, PRODUCT_EFFORT, &bench->product, &none))
        bench->whole = &bench->product;
}

static bool add_layer(Bench *bench, Error *error) {
    const Dfa *whole = bench->whole;
    if (!whole || whole->state_count > MAX_LAYER_STATES) {
        fprintf(
            stderr,
            "ltlfc: note: no layer is timed: the spec has no automaton within the limit of %d states\n",
            MAX_LAYER_STATES);
        return true;
    }
    bool unrolled;
    if (!emit_engines(bench->plan.spec, whole, &bench->options, &bench->program, &unrolled, error))
        return false;
    bench->layer = json_pack("{ss}", "method", unrolled ? "unrolled" : "table");
    return measure_code(bench, "layer", bench->layer, error);
}

static bool build_program(Bench *bench, Error *error) {
    monitor_print(&bench->plan, &bench->options, &bench->program);
    bench->monitor = json_pack("{ss}", "method", describe_run(&bench->plan));
    if (!measure_code(bench, "monitor", bench->monitor, error) ||
        (bench->wants_layer && !add_layer(bench, error)))
        return false;
    const MonitorPlan *plan = &bench->plan;
    if (bench_interprets_parts(plan))
        bench_print_interpreter(bundle_add(&bench->program, "interpreter.c"));
    Text fill = {0};
    monitor_print_fill(&fill, &bench->plan, &bench->options);
    template_fill(
        bundle_add(&bench->program, "main.c"), "bench/main.c",
        (Hole[]){
            {"fill", text_string(&fill)},
            {"failures", plan->failures == FAILURES_NONE ? "0" : "monitor_failures(monitor, rule)"},
            {"overflowed",
             plan->spec->vocabulary.has_clock ? "monitor_overflowed(monitor)" : "false"},
            {"interpreter", bench_interprets_parts(plan) ? "&parts_interpreter" : "NULL"},
            {"layer", bench->layer ? "&spec_automaton, &generated_engine" : "NULL, NULL"},
            {0}});
    text_free(&fill);
    return toolchain_build(&bench->program, PRODUCT_TRAINER, LINK_SHARED, in_folder(bench, "bench"),
                           error);
}

static double figure(const json_t *result, const char *key) {
    return json_number_value(json_object_get(result, key));
}

static const char *word(const json_t *result, const char *key) {
    return json_string_value(json_object_get(result, key));
}

static bool adopt(json_t *result, json_t *measured, const char *part, Error *error) {
    json_object_update(result, json_object_get(measured, part));
    if (!json_is_true(json_object_get(result, "agree")))
        return fail(error, STATUS_SYSTEM,
                    "the generated and the interpreted %s disagree: a bug in ltlfc or in the C "
                    "compiler",
                    part);
    json_object_set_new(
        result, "ratio",
        json_real(figure(result, "interpreted_ns") / figure(result, "generated_ns")));
    return true;
}

static bool run_program(Bench *bench, Error *error) {
    const Spec *spec = bench->plan.spec;
    bench->events = bench_events(&spec->vocabulary, bench->whole);
    bench_draw_signals(spec, &bench->events);
    const char *argv[] = {in_folder(bench, "bench"), in_folder(bench, "job"), NULL};
    Text printed = {0};
    bool ok = bench_job_write(argv[1], &bench->plan, &bench->events, error) &&
              process_capture(argv, &printed, error);
    json_t *measured = json_loads(text_string(&printed), 0, NULL);
    ok = ok && (measured || fail(error, STATUS_SYSTEM, "the benchmark printed no result")) &&
         adopt(bench->monitor, measured, "monitor", error) &&
         (!bench->layer || adopt(bench->layer, measured, "layer", error));
    if (ok)
        json_object_set_new(bench->monitor, "evaluator_ns",
                            json_real(time_evaluator(spec, &bench->events)));
    json_decref(measured);
    text_free(&printed);
    return ok;
}

static json_t *gather_results(const Bench *bench) {
    const Dfa *whole = bench->whole;
    return json_pack("{sI so? so? sO sO?}", "rules", (json_int_t)bench->plan.spec->rules.count,
                     "states", whole ? json_integer(whole->state_count) : NULL, "edges",
                     whole ? json_integer((json_int_t)dfa_count_edges(whole, SIZE_MAX)) : NULL,
                     "monitor", bench->monitor, "layer", bench->layer);
}

static void print_row(const char *title, const json_t *result) {
    printf("%-22s %10.2f %12.2f", title, figure(result, "generated_ns"),
           figure(result, "interpreted_ns"));
    if (json_object_get(result, "evaluator_ns"))
        printf(" %10.1f", figure(result, "evaluator_ns"));
    else
        printf(" %10s", "-");
    printf(" %6.2fx %11.0f %10.2f\n", figure(result, "ratio"), figure(result, "code_bytes"),
           figure(result, "compile_seconds"));
}

static void print_table(const json_t *results) {
    const json_t *monitor = json_object_get(results, "monitor");
    const json_t *layer = json_object_get(results, "layer");
    size_t rules = (size_t)figure(results, "rules"), states = (size_t)figure(results, "states");
    size_t edges = (size_t)figure(results, "edges");
    printf("%zu rule%s", rules, plural(rules));
    if (states > 0)
        printf(", %zu state%s, %zu edge%s", states, plural(states), edges, plural(edges));
    printf("\n\n%-22s %10s %12s %10s %7s %11s %10s\n", "ns per", "generated", "interpreted",
           "evaluator", "ratio", "code bytes", "compile s");
    print_row("event (monitor)", monitor);
    if (json_is_object(layer))
        print_row("training step (layer)", layer);
    printf("\nmonitor  NAME_run (%s) against %s; one NAME_step takes %.2f ns\n",
           word(monitor, "method"), word(monitor, "interpreter"), figure(monitor, "step_ns"));
    if (figure(monitor, "one_table_ns") > 0)
        printf("         one table for all the rules, with no verdict for each, takes %.2f ns\n",
               figure(monitor, "one_table_ns"));
    if (json_is_object(layer))
        printf("layer    %s; forward and backward, per step of %.0f sequences of %.0f steps\n",
               word(layer, "method"), figure(layer, "batch"), figure(layer, "steps"));
    if (json_is_true(json_object_get(layer, "rescaled")))
        puts("         an outcome is so unlikely that both engines had to rescale");
    puts("Generated and interpreted results agree.");
}

static void bench_free(Bench *bench) {
    json_decref(bench->monitor);
    json_decref(bench->layer);
    trace_free(&bench->events);
    dfa_free(&bench->product);
    bundle_free(&bench->program);
    monitor_plan_free(&bench->plan);
    arena_free(&bench->arena);
}

Status run_bench(const void *context, int argc, char **argv, Error *error) {
    (void)context;
    bool json = false, no_layer = false, no_failures = false;
    int style = STYLE_DEFAULT;
    uint64_t capacity = 0;
    const Option options[] = {
        {"style", NULL, "of the step (default: unrolled, until that is too large)",
         .choice = &style, .choices = STYLE_NAMES},
        {"no-failures", NULL, "time a monitor that counts none", .flag = &no_failures},
        {"capacity", "N", "as for emit", .count = &capacity, .least = 2, .most = MAX_CAPACITY},
        {"no-layer", NULL, "time only the monitor", .flag = &no_layer},
        {"json", NULL, "print one JSON object", .flag = &json},
        {0},
    };
    Input input;
    input_init(&input);
    CommandLine line = {
        .usage = "ltlfc bench SPEC [options]",
        .summary = "Builds the spec's monitor and layer with $CC and $CFLAGS, checks them against\n"
                   "interpreters of the same plan, and times both on random events.",
        .examples = "ltlfc bench -f 'G(request -> F grant)'\n"
                    "ltlfc bench model.decl --json\n",
        .tables = {options, input.options},
        .max_operands = 1,
    };
    bool ok = options_parse(&line, argc, argv, error) && input_read_only(&input, &line, error) &&
              input_parse(&input, WORLD_TIMED, error);
    Bench bench = {
        .options = {.name = "monitor",
                    .semantics = SEMANTICS_DEFAULT,
                    .style = (Style)style,
                    .monitor = {.failures = no_failures ? FAILURES_NONE : FAILURES_DEFAULT,
                                .capacity = capacity},
                    .limits = input.limits},
        .wants_layer = !no_layer};
    ok = ok && monitor_plan(&input.spec, &bench.options, &bench.plan, error);
    if (ok)
        find_whole(&bench, &input.spec);
    sigset_t before = signals_hold();
    ok = ok && scratch_create(&bench.folder, error) && build_program(&bench, error) &&
         run_program(&bench, error);
    scratch_remove(&bench.folder);
    signals_release(&before);
    if (ok) {
        json_t *results = gather_results(&bench);
        if (json)
            json_print(json_incref(results));
        else
            print_table(results);
        json_decref(results);
    }
    bench_free(&bench);
    input_free(&input);
    return ok ? STATUS_OK : error->status;
}
