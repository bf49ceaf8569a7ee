while ((failures != NULL) && (s->counted != s->length)) {
    ${letter}
    ${judging}
    bool ready = ${fresh_ready};
    for (uint32_t i = 0u; ready && (unknown != 0u) && (i != ${open}u); i++) {
        ready = (s->copies[i].count == 0u) || ${ready};
    }
    if (!ready) {
        break;
    }
    s->counted++;
    ${name}_spawn_${part}(s->copies, failures, letter, now->step - (behind - 1u), ${time});
}
