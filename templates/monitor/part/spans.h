/* A queue of intervals, and what it says until `lasts` has gone by since `since`. */
typedef struct {
    ${name}_queue queue;
    int64_t since;
    uint64_t lasts;
    bool holds;
} ${name}_spans;

typedef struct {
    int64_t first;
    int64_t last;
} ${name}_span;

