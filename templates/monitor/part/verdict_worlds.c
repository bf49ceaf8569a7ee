${name}_verdict verdict = (${name}_verdict)${name}_rule_verdicts_${part}[s->state];
bool is_final = (verdict == ${NAME}_SATISFIED) || (verdict == ${NAME}_VIOLATED);
for (size_t i = 1u; i < ${worlds}u; i++) {
    is_final = is_final && (${name}_rule_verdicts_${part}[s[i].state] == (uint8_t)verdict);
}
if (failures->count > 0u) {
    verdict = ${NAME}_VIOLATED;
} else if (!is_final) {
    verdict = ${so_far};
} else {
    /* It is the same whatever the guess. */
}
return verdict;
