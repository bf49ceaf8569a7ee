while (${read} != ${known}) {
    ${at}
    const bool left = ${left};
    const bool right = ${right};
    ${test_guess}
    ${done} = ${name}_decide_aged(${row}, s->times, ${mask}u, ${done}, ${read}, s->times[at], ${past}u, false);
    ${read}++;
    if (right) {
        ${done} = ${name}_decide_aged(${row}, s->times, ${mask}u, ${done}, ${read}, s->times[at], ${from}u, true);
    }
    if (!left) {
        ${done} = ${name}_decide(${row}, ${mask}u, ${done}, ${read}, 0u, false);
    }
}
const int64_t ${next} = (${read} != s->length) ? s->times[${read} & ${mask}u] : now->time;
${done} = ${name}_decide_aged(${row}, s->times, ${mask}u, ${done}, ${read}, ${next}, ${past}u, false);
${renew_guess}
if (ended) {
    ${done} = ${name}_decide(${row}, ${mask}u, ${done}, ${read}, 0u, false);
}
