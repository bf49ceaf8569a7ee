/* Small rules are bit-sliced: each has one lane in a few 64-bit words, the planes, that hold the
 * bits of its state. A step is a polynomial in those bits, with & for times and ^ for plus. */
${when}
${banks}
static inline void ${name}_step_slices(uint64_t *planes, const ${facts} *e) {
    ${steps}
}

