/* Moves all the copies of the automaton, a tally at a time. */
static inline void ${name}_move_copies_${part}(${name}_tally *copies, ${name}_tally *failures, uint32_t letter) {
    ${name}_tally moved[${slots}];
    ${name}_clear(moved, sizeof(moved));
    for (uint32_t i = 0u; i != ${open}u; i++) {
        const uint32_t next = ${name}_copy_step_${part}(i, letter);
        const ${name}_verdict verdict = (${name}_verdict)${name}_copy_verdicts_${part}[next];
        if ((copies[i].count > 0u) && (verdict != ${NAME}_SATISFIED)) {
            ${name}_count((verdict == ${NAME}_VIOLATED) ? failures : &moved[next], copies[i].count, copies[i].last.step, ${copy_time});
        }
    }
    ${name}_copy(copies, moved, sizeof(moved));
}

/* Starts a copy for this step. At most steps the others stay where they are. */
static inline void ${name}_spawn_${part}(${name}_tally *copies, ${name}_tally *failures, uint32_t letter, uint64_t step, int64_t time) {
    const uint32_t next = ${name}_copy_step_${part}(${start}u, letter);
    const ${name}_verdict verdict = (${name}_verdict)${name}_copy_verdicts_${part}[next];
    bool moves = false;
    for (uint32_t i = 0u; i != ${open}u; i++) {
        moves = moves || ((copies[i].count > 0u) && (${name}_copy_step_${part}(i, letter) != i));
    }
    if (moves) {
        ${name}_move_copies_${part}(copies, failures, letter);
    }
    if (verdict != ${NAME}_SATISFIED) {
        ${name}_count_on((verdict == ${NAME}_VIOLATED) ? failures : &copies[next], 1u, step, time);
    }
}

