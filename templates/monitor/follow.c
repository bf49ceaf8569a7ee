/* Steps some of the automata. No path through the nodes reads a variable twice. */
static void ${name}_follow(${name}_monitor *m, const ${facts} *e, size_t first, size_t end) {
    ${values}
    for (size_t i = first; i < end; i++) {
        size_t at = ${name}_roots[(size_t)${name}_firsts[i] + m->state[i]];
        while (at >= ${bias}u) {
            const size_t node = at - ${bias}u;
            at = ${name}_nodes[node + 1u + values[${name}_nodes[node]]];
        }
        m->state[i] = (${state_type})at;
    }
}

