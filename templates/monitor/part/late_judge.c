/* The automaton reads on for as long as what is not yet known makes no difference. */
bool reads = ${alone};
while (reads && (s->judged != s->length)) {
    ${letter}
    reads = ${ready};
    if (reads) {
        s->state = ${name}_rule_step_${part}(s->state, letter);
        s->judged++;
    }
}
