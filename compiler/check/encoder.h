/* How a log's events become a spec's steps. */
#ifndef CHECK_ENCODER_H
#define CHECK_ENCODER_H

#include "check/log_request.h"
#include "logic/model.h"

/* A variable and one of its values. */
typedef struct {
    uint32_t variable, value;
} Setting;

/* An activity that the spec names. */
typedef struct {
    VEC(Setting) settings;
    EventTests tests; /* a model's Booleans that matter at it; the others stay false */
    bool seen;
} KnownActivity;

/* The first text of a `oneof` variable's attribute that is none of its values. */
typedef struct {
    const char *text;
    size_t line;
} Stray;

typedef struct {
    LogNeeds needs;
    const Vocabulary *vocabulary;
    uint32_t *idle; /* the step at which no atom holds */
    size_t activity_count;
    KnownActivity *activities; /* [activity_count] */
    bool of_model;
    size_t declared_count; /* unless of a model: the variables that are not derived from signals */
    const Value **values;  /* unless of a model: each variable's, or NULL for a Boolean */
    Stray *strays;         /* unless of a model: [variable] */
    Arena arena;
} Encoder;

/* Fills in an empty spec with the model's rules. Borrows the model and the spec. */
void encoder_for_model(Encoder *encoder, const Model *model, Spec *spec);
/* A Boolean holds at an event whose activity has its name, or whose attribute of that name is
 * true. A `oneof` variable takes the attribute of its name or, failing that, the activity; it gains
 * a last value in `spec`, for whatever it does not list. */
void encoder_for_spec(Encoder *encoder, Spec *spec);

/* Writes a value for every variable. */
void encode_event(Encoder *encoder, const Case *c, const Event *event, uint32_t *step);

/* After reading: whether the log had nothing that could stand for this activity of the spec. */
bool encoder_misses_activity(const Encoder *encoder, uint32_t activity);

void encoder_free(Encoder *encoder);

#endif
