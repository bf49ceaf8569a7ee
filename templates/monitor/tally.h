/* A number of steps, and the latest of them. */
typedef struct {
    uint64_t count;
    ${name}_moment last;
} ${name}_tally;

