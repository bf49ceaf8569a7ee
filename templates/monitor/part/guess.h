/* What is assumed of an until, at the first step that it has not read. */
typedef struct {
    bool open;
    bool holds;
} ${name}_guess;

