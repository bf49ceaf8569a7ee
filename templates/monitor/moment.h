/* A step of the trace. The first is 1. */
typedef struct {
    uint64_t step;
    ${time}
} ${name}_moment;

