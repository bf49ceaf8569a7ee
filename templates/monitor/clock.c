${linkage}${name}_verdict ${name}_advance(${name}_monitor *m, int64_t now) {
    m->now.time = (now > m->now.time) ? now : m->now.time;
    ${advance}
    return ${name}_current(m);
}

${linkage}bool ${name}_overflowed(const ${name}_monitor *m) {
    bool any = false;
    ${overflowed}
    return any;
}

