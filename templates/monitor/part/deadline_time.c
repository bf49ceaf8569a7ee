const bool asked = ${asked};
const bool waits = ${left};
const bool comes = ${right};
${name}_retire(&s->backlog, s->requests, ${size}u, m->now.time, ${past}u, ${if_missing});
if (comes) {
    ${name}_retire(&s->backlog, s->requests, ${size}u, m->now.time, ${from}u, ${if_coming});
}
if (!waits) {
    ${name}_retire(&s->backlog, s->requests, ${size}u, m->now.time, 0u, ${if_missing});
}
if (asked && ${fails_at_once}) {
    ${name}_count(failures, 1u, m->now.step, m->now.time);
}
if (asked && ${stays_open}) {
    ${name}_request(&s->backlog, s->requests, ${size}u, &m->now, ${may_thin});
}
