while (${read} != ${known}) {
    ${at}
    const bool left = ${left};
    const bool right = ${right};
    ${test_guess}
    ${read}++;
    if (right) {
        ${done} = ${name}_decide(${row}, ${mask}u, ${done}, ${read}, ${from}u, true);
    }
    ${done} = ${name}_decide(${row}, ${mask}u, ${done}, ${read}, left ? ${to}u : 0u, false);
}
${renew_guess}
if (ended) {
    ${done} = ${name}_decide(${row}, ${mask}u, ${done}, ${read}, 0u, false);
}
