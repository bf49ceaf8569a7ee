/* Of the latest steps, how many still wait for their window ahead; and how many did before the
 * latest event closed any. */
typedef struct {
    uint32_t open;
    uint32_t unanswered;
} ${name}_window;

