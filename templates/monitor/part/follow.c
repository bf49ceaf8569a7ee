/* Starts a copy of the automaton for this step, and moves all the copies, a tally at a time. */
static inline void ${name}_move_copies_${part}(${name}_tally *copies, ${name}_tally *failures, uint32_t letter, uint64_t step, int64_t time) {
    ${name}_tally moved[${slots}];
    ${name}_clear(moved, sizeof(moved));
    ${name}_count(&copies[${fresh}], 1u, step, time);
    for (uint32_t i = 0u; i < ${slots}u; i++) {
        const uint32_t next = ${name}_copy_step_${part}((i == ${fresh}u) ? ${start}u : i, letter);
        const ${name}_verdict verdict = (${name}_verdict)${name}_copy_verdicts_${part}[next];
        if ((copies[i].count > 0u) && (verdict != ${NAME}_SATISFIED)) {
            ${name}_count((verdict == ${NAME}_VIOLATED) ? failures : &moved[next], copies[i].count, copies[i].last.step, ${copy_time});
        }
    }
    ${name}_copy(copies, moved, sizeof(moved));
}

/* At most steps the new copy is satisfied at once, and the others stay where they are. */
static inline void ${name}_spawn_${part}(${name}_tally *copies, ${name}_tally *failures, uint32_t letter, uint64_t step, int64_t time) {
    bool moves = ${name}_copy_verdicts_${part}[${name}_copy_step_${part}(${start}u, letter)] != (uint8_t)${NAME}_SATISFIED;
    for (uint32_t i = 0u; i != ${fresh}u; i++) {
        moves = moves || ((copies[i].count > 0u) && (${name}_copy_step_${part}(i, letter) != i));
    }
    if (moves) {
        ${name}_move_copies_${part}(copies, failures, letter, step, time);
    }
}

