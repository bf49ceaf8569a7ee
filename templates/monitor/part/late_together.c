if ((s->judged == s->counted) && ${ready}) {
    s->state = ${name}_rule_step_${part}(s->state, letter);
    s->judged++;
}
