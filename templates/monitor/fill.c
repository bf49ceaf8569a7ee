typedef union {
    int64_t integer;
    double real;
} ${name}_number;

${function}
