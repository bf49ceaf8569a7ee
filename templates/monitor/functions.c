static inline bool ${name}_in_range(const ${name}_event *e) {
    ${range_check}
}

static void ${name}_take(${name}_monitor *m, const ${name}_event *event) {
    if (${name}_in_range(event)) {
        ${take}
    } else {
        m->out_of_range = true;
    }
}

${linkage}void ${name}_init(${name}_monitor *m) {
    ${name}_clear(m, sizeof(*m));
    ${start_clock}
}

${linkage}${name}_verdict ${name}_step(${name}_monitor *m, ${name}_event event) {
    ${name}_take(m, &event);
    return ${name}_current(m);
}

${linkage}${name}_verdict ${name}_current(const ${name}_monitor *m) {
    ${name}_verdict verdict;
    ${whole_verdict}
    return ${unless_out_of_range}verdict;
}

${linkage}bool ${name}_finish(const ${name}_monitor *m) {
    ${finish}
}

${linkage}bool ${name}_out_of_range(const ${name}_monitor *m) {
    return m->out_of_range;
}

${rule_tables}

${linkage}${name}_verdict ${name}_rule_verdict(const ${name}_monitor *m, size_t rule) {
    ${rule_verdict}
}

${linkage}void ${name}_reset_rule(${name}_monitor *m, size_t rule) {
    if (rule < ${NAME}_RULE_COUNT) {
        ${reset_rule}
    }
}

${linkage}const char *${name}_rule_name(size_t rule) {
    return (rule < ${NAME}_RULE_COUNT) ? ${name}_rule_names[rule] : "";
}

${linkage}const char *${name}_verdict_name(${name}_verdict verdict) {
    static const char names[] = "satisfied\0" "satisfied so far\0" "violated so far\0" "violated";
    static const uint8_t starts[4] = {0u, 10u, 27u, 43u};
    const size_t index = (size_t)verdict;
    return &names[starts[index % 4u]];
}

