/* For a rule G p: at how many steps p is known to have failed, and the latest of those steps, which
 * is when p was asked for. Counting goes on after the rule is violated. For a rule of another
 * shape, and until the first failure, both give 0. */
${linkage}uint64_t ${name}_failures(const ${name}_monitor *m, size_t rule);
${linkage}${name}_moment ${name}_last_failure(const ${name}_monitor *m, size_t rule);
