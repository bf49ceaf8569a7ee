${name}_verdict verdict = ${NAME}_VIOLATED;
if (!m->out_of_range && (rule < ${NAME}_RULE_COUNT)) {
    verdict = ${NAME}_SATISFIED;
    ${cases}
}
return verdict;
