/* What `emit` and `build` can make. Each target adds its files to a bundle. */
#ifndef EMIT_TARGET_H
#define EMIT_TARGET_H

#include "base/bundle.h"
#include "syntax/source.h"
#include "translate/translate.h"

typedef enum {
    SEMANTICS_EXACT,
    SEMANTICS_PRODUCT,
    SEMANTICS_GODEL,
    SEMANTICS_LUKASIEWICZ,
    SEMANTICS_DEFAULT, /* none was asked for */
} Semantics;

typedef enum { STYLE_UNROLLED, STYLE_TABLE, STYLE_DEFAULT } Style;

/* Which failures of its rules a monitor counts. */
typedef enum {
    FAILURES_DEFAULT,
    FAILURES_NONE,
    FAILURES_KNOWN,
    FAILURES_ALL, /* also those that the end of the trace brings */
} Failures;

enum { MAX_CAPACITY = 1 << 20 };

typedef struct {
    const char *field_prefix; /* or NULL */
    Failures failures;
    uint64_t capacity; /* of a window in time; 0 for the default */
    bool announces;    /* it calls NAME_ON_COUNT, which the including file defines */
} MonitorOptions;

/* Indexed by Semantics and Style, up to the default, which is NULL. */
extern const char *const SEMANTICS_NAMES[];
extern const char *const STYLE_NAMES[];

typedef struct {
    const char *name; /* a C identifier; prefixes every name in the output */
    const char *net;  /* a net's name or a layer list; NULL for the default */
    Semantics semantics;
    Style style;
    bool header_only;
    bool no_layer; /* in a Python package */
    bool cuda;     /* a layer or a trainer also gets kernels for a GPU */
    MonitorOptions monitor;
    Limits limits;
    FILE *notes; /* for warnings and notes; NULL to drop them */
    FILE *plans; /* where to dump each plan, or NULL */
} EmitOptions;

typedef bool EmitSpec(const Spec *spec, const EmitOptions *options, Bundle *bundle, Error *error);

/* NAME.h and NAME.c. */
EmitSpec emit_monitor, emit_layer;
/* A monitor and a main.c that feeds it from standard input. */
EmitSpec emit_monitor_program;
/* A trainer's own C files, main.c among them; the runtime and a Makefile are added later. */
EmitSpec emit_trainer;
/* A Python package with its C sources, not yet compiled. */
EmitSpec emit_python;
/* As emit_trainer, for a Real Logic knowledge base. */
bool emit_theory_trainer(const Source *source, const EmitOptions *options, Bundle *bundle,
                         Error *error);

#endif
