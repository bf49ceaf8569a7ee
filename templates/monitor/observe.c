${tables}
/* What the rules read of an event. */
typedef struct {
    ${fields}
} ${name}_facts;

${function}
