const ltlfc_automaton *ltlfc_layer_automaton(void) {
    return &compiled_automaton;
}

#ifndef LTLFC_SHARED_SWEEP
size_t soft_sweep(const Job *job) {
    const int set = set_for(job);
    return SIMD_FOR(set, perform)(job);
}
#endif
