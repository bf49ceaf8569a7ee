/* Which items of an array are in use, going round its end. */
typedef struct {
    uint32_t first;
    uint32_t count;
} ${name}_queue;

