/* Nothing has failed. If no copy from before the last events can outlive them, they are all that
 * matters; a huge count in each state shows whether one can. */
static bool ${name}_skip_${part}(${name}_monitor *m, const ${name}_event *events, size_t count) {
    const uint64_t huge = (uint64_t)1u << 32u;
    ${name}_state_${part} *const s = &m->rule_${part};
    ${name}_state_${part} saved;
    bool skipped = true;
    ${name}_copy(&saved, s, sizeof(saved));
    ${name}_clear(s, sizeof(saved));
    for (size_t i = 0u; i != ${open}u; i++) {
        s->copies[i].count = huge;
    }
    ${name}_replay_${part}(m, events, count - ${tail}u, count);
    ${name}_clear(&m->tallies[${tally}], sizeof(${name}_tally));
    for (size_t i = 0u; i != ${open}u; i++) {
        skipped = skipped && (s->copies[i].count < huge);
    }
    if (!skipped) {
        ${name}_copy(s, &saved, sizeof(saved));
    }
    return skipped;
}

