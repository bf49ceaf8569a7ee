static inline void ${name}_judge_bank_${n}(const uint64_t *planes, size_t w, ${name}_lanes *lanes) {
    ${judge}
}

