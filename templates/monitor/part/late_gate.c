while (${done} != ${known}) {
    const uint32_t at = ${done} & ${mask}u;
    ${value}
    ${name}_put(${row}, at, value);
    ${done}++;
}
