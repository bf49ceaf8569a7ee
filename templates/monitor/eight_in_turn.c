static inline bool ${name}_eight_in_range(const ${name}_event *e) {
    return ${name}_in_range(&e[0]) && ${name}_in_range(&e[1]) && ${name}_in_range(&e[2]) &&
           ${name}_in_range(&e[3]) && ${name}_in_range(&e[4]) && ${name}_in_range(&e[5]) &&
           ${name}_in_range(&e[6]) && ${name}_in_range(&e[7]);
}

