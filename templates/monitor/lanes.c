typedef struct {
    uint64_t rejects;
    uint64_t unsettled;
} ${name}_lanes;

${banks}
/* The worst verdict among some lanes of a word. */
static inline ${name}_verdict ${name}_judge_lanes(const ${name}_monitor *m, size_t word, uint64_t which) {
    const uint64_t fresh = m->started ? 0u : ~m->begun[word];
    ${name}_lanes all;
    ${name}_verdict verdict;
    ${choice}
    if ((all.rejects & ~all.unsettled & which) != 0u) {
        verdict = ${NAME}_VIOLATED;
    } else if (((all.rejects | fresh) & which) != 0u) {
        verdict = ${NAME}_VIOLATED_SO_FAR;
    } else if ((all.unsettled & which) != 0u) {
        verdict = ${NAME}_SATISFIED_SO_FAR;
    } else {
        verdict = ${NAME}_SATISFIED;
    }
    return verdict;
}

/* In halves, because a small processor would call its library for a 64-bit shift. */
static inline uint64_t ${name}_lane_bit(size_t lane) {
    const uint32_t bit = (uint32_t)lane % 32u;
    const uint32_t half = (uint32_t)1u << bit;
    return ((lane % 64u) < 32u) ? (uint64_t)half : ((uint64_t)half << 32u);
}

static ${name}_verdict ${name}_judge_lane(const ${name}_monitor *m, size_t lane) {
    return ${name}_judge_lanes(m, lane / 64u, ${name}_lane_bit(lane));
}

static void ${name}_reset_lane(${name}_monitor *m, size_t lane) {
    const size_t word = lane / 64u;
    const uint64_t others = ~${name}_lane_bit(lane);
    for (size_t i = 0u; m->started && (i < ${words}u); i++) {
        m->begun[i] = UINT64_MAX;
    }
    m->started = false;
    m->begun[word] &= others;
    ${reset}
}

