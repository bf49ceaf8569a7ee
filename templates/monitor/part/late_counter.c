while ((failures != NULL) && (s->counted != s->length)) {
    const uint32_t at = s->counted & ${mask}u;
    ${letter}
    bool ready = true;
    for (uint32_t i = 0u; (unknown != 0u) && (i < ${slots}u); i++) {
        const bool fresh = i == ${fresh}u;
        ready = ready && ((!fresh && (s->copies[i].count == 0u)) || ${ready});
    }
    if (!ready) {
        break;
    }
    s->counted++;
    ${name}_spawn_${part}(s->copies, failures, letter, now->step - (s->length - s->counted), ${time});
}
