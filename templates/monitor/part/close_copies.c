for (uint32_t i = 0u; i < ${slots}u; i++) {
    if ((s->copies[i].count > 0u) && (${name}_copy_verdicts_${part}[i] == (uint8_t)${NAME}_VIOLATED_SO_FAR)) {
        ${name}_count(failures, s->copies[i].count, s->copies[i].last.step, ${copy_time});
    }
}
${name}_clear(s->copies, sizeof(s->copies));
