const bool asked = ${asked};
const bool waits = ${left};
const bool comes = ${right};
/* Of the latest steps, how many have this window open: before this event, without those that it
 * answers, and without those that it closes. The latest `idle` asked for nothing. */
const uint32_t before = s->open + 1u;
const uint32_t unanswered = ${unanswered};
const uint32_t open = ${name}_only(waits, (unanswered < ${to}u) ? unanswered : ${to}u);
const uint32_t idle = ${name}_only(!asked, s->idle + 1u);
${name}_put(s->ring, (uint32_t)m->now.step & ${mask}u, asked);
${keep_time}
${fail}
s->open = open;
s->idle = (idle < open) ? idle : open;
