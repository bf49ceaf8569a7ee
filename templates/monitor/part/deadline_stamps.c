const bool asked = ${asked};
const bool comes = ${right};
${note}
s->wanted = ${name}_pick(asked, m->now.step + ${from}u, s->wanted);
s->came = ${name}_pick(comes, m->now.step, s->came);
/* This is the last chance for the request of an earlier step. */
const uint64_t step = m->now.step - ${to}u;
const bool misses = s->came ${fails_if} (step + ${from}u);
if (${fails}) {
    ${count}(failures, 1u, step, ${time});
}
