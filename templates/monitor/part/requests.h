/* Requests at neighbouring steps, evenly spaced in time. */
typedef struct {
    ${name}_moment first;
    uint32_t period;
    uint32_t count;
} ${name}_requests;

typedef struct {
    ${name}_queue queue;
    bool thinned; /* some requests between the oldest and the newest were dropped */
    bool overflowed;
} ${name}_backlog;

