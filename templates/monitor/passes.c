/* The fast path of ${name}_run trades tables for time, and is made for 64-bit processors. Define
 * ${NAME}_FAST_RUN as 0 or 1 to choose for yourself. */
#ifndef ${NAME}_FAST_RUN
#if defined(SIZE_MAX) && (SIZE_MAX > 0xFFFFFFFFu)
#define ${NAME}_FAST_RUN 1
#else
#define ${NAME}_FAST_RUN 0
#endif
#endif

#if ${NAME}_FAST_RUN

${passes}
/* False if an event is out of range. */
static bool ${name}_run_passes(${name}_monitor *m, const ${name}_event *events, size_t count) {
    ${body}
}

#endif

${linkage}${name}_verdict ${name}_run(${name}_monitor *m, const ${name}_event *events, size_t count) {
    size_t done = 0u;
#if ${NAME}_FAST_RUN
    if (${applies}) {
        if (!${name}_run_passes(m, events, count)) {
            m->out_of_range = true;
        }
        ${catch_up}
        done = count;
    }
#endif
    for (size_t i = done; i < count; i++) {
        ${name}_take(m, &events[i]);
    }
    return ${name}_current(m);
}
