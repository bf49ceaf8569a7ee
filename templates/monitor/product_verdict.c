if (m->apart) {
    ${worst}
} else {
    verdict = ${name}_judge(m, ${product}u);
}
