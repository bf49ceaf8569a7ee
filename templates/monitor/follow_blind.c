/* Steps some of the automata. None of them depends on the event. */
static void ${name}_follow(${name}_monitor *m, const ${facts} *e, size_t first, size_t end) {
    (void)e;
    for (size_t i = first; i < end; i++) {
        m->state[i] = ${name}_roots[(size_t)${name}_firsts[i] + m->state[i]];
    }
}

