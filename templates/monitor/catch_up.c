${replays}
/* The passes have moved the automata. This takes the rest of each rule over the same events, or if
 * the rule has not failed, over as few of them as it remembers. */
static void ${name}_catch_up(${name}_monitor *m, const ${name}_event *events, size_t count) {
    ${calls}
    m->now.step += count;
}

