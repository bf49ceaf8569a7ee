/* Whether each symbol is more likely true than false. */
void ${name}_classify(${name}_workspace *workspace, const ${type} *input, bool holds[${NAME}_SYMBOLS]);
