static ${name}_verdict ${name}_judge(const ${name}_monitor *m, size_t automaton) {
    const size_t first = ${name}_firsts[automaton];
    return (${name}_verdict)${name}_verdicts[first + m->state[automaton]];
}

