if ((count > ${tail}u) && (${name}_rule_verdict(m, ${rule}u) != ${NAME}_VIOLATED)) {
    ${forget}
    ${name}_replay_${part}(m, events, count - ${tail}u, count);
} else {
    ${name}_replay_${part}(m, events, 0u, count);
}
