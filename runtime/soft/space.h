/* The state of a sweep, and its place in the caller's workspace. */
#ifndef SOFT_SPACE_H
#define SOFT_SPACE_H

#include "soft/batch.h"
#include "soft/job.h"
#include "soft/stay.h"
#include "soft/wide.h"

/* What an answer leaves for its gradient, before the group's weights. */
typedef struct {
    lanes outcome[2]; /* of the plain method */
    Method method;
} Record;

typedef struct {
    Group group;
    const ltlfc_automaton *automaton;
    const ltlfc_circuit *circuit;
    const ltlfc_query *query;
    const ltlfc_routines *routines; /* NULL to interpret */
    Trellis trellis;
    size_t class_count; /* log-probabilities in a result: of the outcomes, or of the states */

    /* The group's own, if records are kept for all groups at once. */
    Record *record;
    lanes *p; /* [step][weight] */
    void *q;  /* [step + 1][position], as lanes or as Wide */

    char *records;
    size_t record_bytes; /* with those weights; 0 if groups take turns in one */
    lanes *x, *d_x;      /* [step][column] */
    lanes *results;      /* [step][class], or their gradient; or [step][variable] */
    lanes *d_p;          /* [weight] */
    Wide *wide_d_p;      /* [weight] */
    Wide *d;             /* [position], as lanes or as Wide */
    Wide *sums;          /* [class] */
    Wide *slots, *d_slots;
    uint32_t *runs; /* where each run of the step's tape starts */
    size_t run_count;
} Sweep;

INLINE bool has_gradient(const ltlfc_query *query) {
    return query->question <= LTLFC_STATES;
}

/* Hands out the workspace. Without one it only counts. */
typedef struct {
    char *start;
    size_t used;
    bool overflowed;
} Carver;

INLINE void *carve(Carver *carver, size_t rows, size_t columns, size_t size) {
    char *const at = carver->start ? carver->start + carver->used : NULL;
    const size_t room = SIZE_MAX / 2 - carver->used;
    if (columns && rows > room / size / columns)
        carver->overflowed = true;
    else
        carver->used += (rows * columns * size + sizeof(lanes) - 1) / sizeof(lanes) * sizeof(lanes);
    return at;
}

INLINE void carve_record(Sweep *sweep, Carver *carver, size_t positions) {
    const size_t steps = sweep->query->steps;
    sweep->record = carve(carver, 1, 1, sizeof(Record));
    sweep->p = carve(carver, steps, sweep->circuit->weight_count, sizeof(lanes));
    sweep->q =
        carve(carver, steps + 1, positions, sweep->circuit->exact ? sizeof(Wide) : sizeof(lanes));
}

INLINE void enter_group(Sweep *sweep, size_t first) {
    Carver carver = {sweep->records + first / LANES * sweep->record_bytes, 0, false};
    find_group(sweep->query, first, &sweep->group);
    if (sweep->record_bytes)
        carve_record(sweep, &carver, sweep->trellis.position_count);
}

INLINE void index_runs(Sweep *sweep) {
    const ltlfc_tape *tape = &sweep->trellis.step;
    sweep->run_count = 0;
    for (uint32_t at = 0; at < tape->length; at += 3 + tape->words[at + 1] * tape->words[at + 2])
        sweep->runs[sweep->run_count++] = at;
}

/* Returns the bytes of workspace that the job takes, or 0 if it cannot be done. */
VECTOR_CODE static size_t lay_out(const Job *job, Sweep *sweep) {
    const ltlfc_automaton *automaton = sweep->automaton = job->automaton;
    const ltlfc_circuit *circuit = sweep->circuit = automaton->circuit;
    const ltlfc_query *query = sweep->query = job->query;
    const ltlfc_routines *routines = automaton->routines[SIMD_SET];
    const bool stays = query->stay != 0.0f;
    StaySize size = {circuit->state_count, circuit->slot_count, circuit->step.length, 0};
    if ((!circuit->exact && (stays || !has_gradient(query))) ||
        !(query->stay >= 0.0f && query->stay <= 1.0f) ||
        (stays && !stay_size(automaton, query->stay, &size)))
        return 0;
    sweep->routines = routines && routines->lane_count == LANES && !stays ? routines : NULL;
    sweep->class_count = query->question == LTLFC_STATES ? circuit->state_count : 2;

    const size_t misalignment = (size_t)(-(uintptr_t)job->workspace % sizeof(lanes));
    Carver carver = {job->workspace ? (char *)job->workspace + misalignment : NULL, 0, false};
    sweep->records = carver.start;
    carve_record(sweep, &carver, size.positions);
    sweep->record_bytes = has_gradient(query) && !stays ? carver.used : 0;
    if (query->batch > LANES)
        carve(&carver, (query->batch - 1) / LANES, sweep->record_bytes, 1);
    sweep->x = carve(&carver, query->steps, automaton->width, sizeof(lanes));
    sweep->d_x = carve(&carver, query->steps, automaton->width, sizeof(lanes));
    sweep->d_p = carve(&carver, 1, circuit->weight_count, sizeof(lanes));
    sweep->wide_d_p = carve(&carver, 1, circuit->weight_count, sizeof(Wide));
    sweep->d = carve(&carver, 1, size.positions, sizeof(Wide));
    sweep->sums = carve(&carver, 1, sweep->class_count, sizeof(Wide));
    sweep->slots = carve(&carver, 1, size.slots, sizeof(Wide));
    sweep->d_slots = carve(&carver, 1, size.slots, sizeof(Wide));
    sweep->runs = carve(&carver, 1, size.slots, sizeof(uint32_t));
    uint32_t *const words = carve(&carver, 1, size.words, sizeof(uint32_t));
    const bool traces = query->question >= LTLFC_DECODE;
    sweep->results = carve(&carver, query->question == LTLFC_OUTCOME ? 1 : query->steps + 1,
                           traces ? automaton->variable_count : sweep->class_count, sizeof(lanes));
    if (job->task != TASK_MEASURE) {
        const Trellis states = {circuit->step, circuit->state_count, 2, NULL};
        sweep->trellis = stays ? stay_trellis(automaton, query->stay, &size, words) : states;
        index_runs(sweep);
    }
    return carver.overflowed ? 0 : carver.used + sizeof(lanes);
}

#endif
