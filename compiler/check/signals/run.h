/* A recorded run, boiled down as it is read to what formulas can see of it: a bit for each step
 * and each atom or comparison, and the times if some window needs them. */
#ifndef CHECK_SIGNALS_RUN_H
#define CHECK_SIGNALS_RUN_H

#include "check/signals/spool.h"
#include "check/signals/steps.h"
#include "logic/derive.h"
#include "logic/spec.h"

enum { MAX_RUN_STEPS = 1 << 30 };

typedef struct {
    Formula formula;
    FormulaNode node;
    VEC(StepWord) steps;
} Leaf;

typedef struct {
    const Spec *spec;
    size_t length;
    VEC(Leaf) leaves; /* in the order of their formulas */
    bool keeps_times;
    Timeline times;
    int64_t latest;                     /* time */
    size_t late_steps, first_late_line; /* where the clock ran backwards, in any run so far */
    Deriver deriver;
} RecordedRun;

RecordedRun run_new(const Spec *spec);
/* Holds the row's clock if it runs backwards, and fills in its derived variables. */
void run_add_step(RecordedRun *run, Row *row);
void run_warn_of_clock(const RecordedRun *run, const char *path, FILE *warnings);
/* Where this atom or comparison holds. */
const StepWord *run_leaf(const RecordedRun *run, Formula formula);
size_t run_bytes(const RecordedRun *run);
/* Begins another run of the same spec. */
void run_clear(RecordedRun *run);
void run_free(RecordedRun *run);

#endif
