if ((count <= ${tail}u) || (${name}_rule_verdict(m, ${rule}u) == ${NAME}_VIOLATED) ||
    !${name}_skip_${part}(m, events, count)) {
    ${name}_replay_${part}(m, events, 0u, count);
}
