#include "compiled_monitors.h"

#include "base/c_text.h"
#include "base/template.h"
#include "cli/process.h"
#include "cli/toolchain.h"
#include "emit/monitor/monitor.h"
#include "testing.h"

#include <dlfcn.h>

static const char ADAPTER[] =
    "#include \"${n}.h\"\n"
    "${fill}\n"
    "static void ${n}_f(void *e, const uint32_t *v, const void *s) { ${n}_fill(e, v, s); }\n"
    "static void ${n}_i(void *m) { ${n}_init(m); }\n"
    "static int ${n}_s(void *m, const void *e) {\n"
    "    return (int)${n}_step(m, *(const ${n}_event *)e); }\n"
    "static int ${n}_r(void *m, const void *e, size_t c) { return (int)${n}_run(m, e, c); }\n"
    "static int ${n}_v(const void *m, size_t r) { return (int)${n}_rule_verdict(m, r); }\n"
    "static int ${n}_o(const void *m) { return ${n}_out_of_range(m); }\n"
    "static int ${n}_e(const void *m) { return ${n}_finish(m); }\n"
    "#if ${counts}\n"
    "static uint64_t ${n}_c(const void *m, size_t r, uint64_t *step, int64_t *time) {\n"
    "    const ${n}_moment last = ${n}_last_failure(m, r);\n"
    "    *step = last.step; *time = ${time}; return ${n}_failures(m, r); }\n"
    "#endif\n"
    "#if ${timed}\n"
    "static int ${n}_a(void *m, int64_t t) { return (int)${n}_advance(m, t); }\n"
    "static int ${n}_w(const void *m) { return ${n}_overflowed(m); }\n"
    "#endif\n"
    "typedef void (*${n}_any)(void);\n"
    "#define ANY(f) ((${n}_any)f)\n"
    "const struct { size_t e, m; int c; ${n}_any f[12]; } ${n} = {\n"
    "    sizeof(${n}_event), sizeof(${n}_monitor), ${N}_SEES_CONFLICTS,\n"
    "    {ANY(${n}_f), ANY(${n}_i), ANY(${n}_s), ANY(${n}_r), ANY(${n}_v), ANY(${n}_o),\n"
    "     ANY(${n}_e), ANY(${n}_reset_rule),\n"
    "#if ${counts}\n ANY(${n}_c),\n#else\n 0,\n#endif\n"
    "#if ${closes}\n ANY(${n}_close),\n#else\n 0,\n#endif\n"
    "#if ${timed}\n ANY(${n}_a), ANY(${n}_w)\n#endif\n"
    "}};\n"
    "#undef ANY\n";

static const char *name_of(MonitorSuite *suite, size_t number) {
    return arena_format(&suite->bundle.arena, "m%zu", number);
}

static void add_adapter(MonitorSuite *suite, const MonitorPlan *plan, const EmitOptions *options) {
    bool timed = plan->spec->vocabulary.has_clock;
    Text fill = {0};
    monitor_print_fill(&fill, plan, options);
    template_expand(&suite->bundle.files.items[0]->contents, ADAPTER,
                    (Hole[]){{"n", options->name},
                             {"N", c_capitals(&suite->bundle.arena, options->name)},
                             {"fill", text_string(&fill)},
                             {"counts", plan->failures != FAILURES_NONE ? "1" : "0"},
                             {"closes", plan->failures == FAILURES_ALL ? "1" : "0"},
                             {"timed", timed ? "1" : "0"},
                             {"time", timed ? "last.time" : "0"},
                             {0}});
    text_free(&fill);
}

static void case_free(MonitorCase *tested) {
    monitor_plan_free(&tested->plan);
    spec_free(&tested->spec);
    free(tested);
}

bool suite_add(MonitorSuite *suite, Spec spec, Style style, MonitorOptions options, Error *error) {
    MonitorCase *added = allocate(1, sizeof *added);
    EmitOptions emit = {name_of(suite, suite->cases.count), .style = style, .header_only = true,
                        .monitor = options, .limits = DEFAULT_LIMITS};
    added->spec = spec;
    if (!monitor_plan(&added->spec, &emit, &added->plan, error)) {
        case_free(added);
        return false;
    }
    if (suite->bundle.files.count == 0)
        bundle_add(&suite->bundle, "all.c");
    monitor_print(&added->plan, &emit, &suite->bundle);
    add_adapter(suite, &added->plan, &emit);
    VEC_PUSH(suite->cases, added);
    return true;
}

void suite_compile(MonitorSuite *suite) {
    Arena *arena = &suite->bundle.arena;
    const char *flags = getenv("CFLAGS");
    setenv("CFLAGS",
           arena_format(arena,
                        "%s -O0 -std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror",
                        flags ? flags : ""),
           true);
    Error error;
    assert_ok(scratch_create(&suite->folder, &error), error);
    const char *path = arena_format(arena, "%s/monitors.so", suite->folder.bytes);
    assert_ok(toolchain_build(&suite->bundle, PRODUCT_LIBRARY, LINK_SHARED, path, &error), error);
    suite->library = dlopen(path, RTLD_NOW);
    assert_non_null(suite->library);
    for (size_t i = 0; i < suite->cases.count; i++) {
        suite->cases.items[i]->code = dlsym(suite->library, name_of(suite, i));
        assert_non_null(suite->cases.items[i]->code);
    }
}

int suite_free(void **state) {
    MonitorSuite *suite = *state;
    for (size_t i = 0; i < suite->cases.count; i++)
        case_free(suite->cases.items[i]);
    if (suite->library)
        dlclose(suite->library);
    scratch_remove(&suite->folder);
    bundle_free(&suite->bundle);
    free(suite->cases.items);
    free(suite);
    return 0;
}

char *case_events(const MonitorCase *tested, const Trace *trace) {
    const Vocabulary *vocabulary = &tested->spec.vocabulary;
    char *events = allocate(trace->length, tested->code->event_bytes);
    for (size_t i = 0; i < trace->length; i++)
        tested->code->fill(events + i * tested->code->event_bytes,
                           trace->values + i * vocabulary->variables.count,
                           trace->signals ? trace->signals + i * vocabulary->signals.count : NULL);
    return events;
}

void *case_monitor(const MonitorCase *tested) {
    void *monitor = allocate(1, tested->code->monitor_bytes);
    tested->code->init(monitor);
    return monitor;
}
