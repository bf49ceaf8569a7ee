const bool asked = ${asked};
const bool comes = ${right};
/* The ring says which of the latest steps asked. This step is the last chance for `due`. */
const uint64_t due = m->now.step - ${to}u;
const uint32_t at = (uint32_t)due & ${mask}u;
const bool was_asked = ${name}_get(s->ring, at);
${name}_put(s->ring, (uint32_t)m->now.step & ${mask}u, asked);
${keep_time}
s->wanted = ${name}_pick(asked, m->now.step + ${from}u, s->wanted);
s->came = ${name}_pick(comes, m->now.step, s->came);
if (${name}_only(was_asked, (s->came ${fails_if} (due + ${from}u)) ? 1u : 0u) != 0u) {
    ${count}(failures, 1u, due, ${time});
}
