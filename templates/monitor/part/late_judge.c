/* The automaton reads on for as long as what is not yet known makes no difference. */
while (s->judged != s->length) {
    const uint32_t at = s->judged & ${mask}u;
    ${letter}
    if (!${ready}) {
        break;
    }
    s->state = ${name}_rule_step_${part}(s->state, letter);
    s->judged++;
}
