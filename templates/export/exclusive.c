static int largest(const float *logits) {
    int best = 0;
    for (int i = 1; i < ${NAME}_SYMBOLS; i++)
        if (logits[i] > logits[best])
            best = i;
    return best;
}

void ${name}_probabilities(${name}_workspace *workspace, const ${type} *input,
    float probabilities[${NAME}_SYMBOLS]) {
    const float *logits = logits_of(workspace, input);
    float top = logits[largest(logits)], sum = 0;
    for (int i = 0; i < ${NAME}_SYMBOLS; i++) {
        probabilities[i] = decay(top - logits[i]);
        sum += probabilities[i];
    }
    for (int i = 0; i < ${NAME}_SYMBOLS; i++)
        probabilities[i] /= sum;
}

int ${name}_classify(${name}_workspace *workspace, const ${type} *input) {
    return largest(logits_of(workspace, input));
}
