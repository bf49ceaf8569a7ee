/* The number of the likeliest symbol. */
int ${name}_classify(${name}_workspace *workspace, const ${type} *input);
