/* The trainer describes its nets and streams in these, once it has seen the data. */

/* The logits are the input of a last stage, which is not run. */
struct Stage {
    StageKind kind;
    bool relu;
    float rate;                  /* of dropout */
    int channels, height, width; /* of the input, with its border */
    int top, left;               /* the border */
    int window_height, window_width, stride;
    int outputs;                       /* channels */
    int parameters, values, gradients; /* where its own start */
};

struct Classifier {
    bool exclusive;
    int symbols, first_parameter, parameter_count;
};

template <int MOST_SYMBOLS> struct Stream {
    int classifier;
    uint32_t columns[MOST_SYMBOLS];
};

struct Given {
    int column, first_value, size; /* a Boolean has no column for false */
};
