/* Compares a step's signals as the spec does. */
static void derive(const ltlfc_number *signals, ltlfc_number *memory, bool first, uint32_t *givens) {
    (void)memory;
    (void)first;
    ${body}
}

