const unsigned char *const values = (const unsigned char *)e;
uint64_t inputs[${inputs}][${words}];
size_t feed = 0u;
for (size_t i = 0u; i < ${inputs}u; i++) {
    for (size_t w = 0u; w < ${words}u; w++) {
        uint64_t lanes = 0u;
        while (feed < ${name}_feed_ends_${n}[i][w]) {
            const bool fed = values[${name}_feed_tests_${n}[feed][0]] == ${name}_feed_tests_${n}[feed][1];
            lanes |= ${name}_when(fed, ${name}_feed_lanes_${n}[feed]);
            feed++;
        }
        inputs[i][w] = lanes;
    }
}
