/* The automaton as a trellis. A step has a level for each variable, and each node of a level has an
 * arc for each value, to a node of the next. The first level's nodes are the states, and the last
 * level's arcs lead to the states of the next step. */
struct Level {
    int variable, size, column, first_weight;
    bool boolean, given;
    int memory_stride; /* of its digit in the letter that `stay` remembers; 0 if it has none */
    int node_count, first_child;
    int degree, first_arc; /* arcs into each node of the next level, but for the crowded ones */
    int target_count, first_crowd, crowd_count;
};

/* A node with so many arcs into it that a warp sums them. */
struct Crowd {
    int node, first_arc, arc_count;
};

${constants}

TABLE Level LEVELS[] = {
    ${levels}
};

TABLE Crowd CROWDS[] = {
    ${crowds}
};

/* CHILDREN is [level][value][node]. ARCS is [level][degree][target], then the crowds' lists: a
 * source << WEIGHT_BITS | the weight's number. Short rows end in arcs with an extra weight, which
 * is 0, and a crowded node's row holds CROWDED. */
constexpr uint32_t CROWDED = 0xffffffffu;

${tables}
