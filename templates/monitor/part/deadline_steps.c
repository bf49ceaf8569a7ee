const bool asked = ${asked};
${before}
${name}_until(&s->window, ${left}, ${right}, ${from}u, ${to}u);
/* So many of the latest steps asked for nothing. */
const uint32_t idle = ${name}_only(!asked, s->idle + 1u);
${note}
${fail}
s->idle = (idle < s->window.open) ? idle : s->window.open;
