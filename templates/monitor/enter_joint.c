/* This pass runs ${count} automata as one. Finds their joint state by bisection. */
static size_t ${name}_enter_${n}(const ${name}_monitor *m) {
    size_t low = 0u;
    size_t high = ${states}u;
    while ((high - low) > 1u) {
        const size_t middle = (low + high) / 2u;
        size_t k = 0u;
        while (((k + 1u) < ${count}u) && (${name}_joint_${n}[middle][k] == m->state[${first}u + k])) {
            k++;
        }
        if (${name}_joint_${n}[middle][k] <= m->state[${first}u + k]) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static void ${name}_leave_${n}(${name}_monitor *m, size_t state) {
    for (size_t k = 0u; k < ${count}u; k++) {
        m->state[${first}u + k] = ${name}_joint_${n}[state][k];
    }
}

