void ${name}_probabilities(${name}_workspace *workspace, const ${type} *input,
    float probabilities[${NAME}_SYMBOLS]) {
    const float *logits = logits_of(workspace, input);
    for (int i = 0; i < ${NAME}_SYMBOLS; i++) {
        float odds = decay(logits[i] < 0 ? -logits[i] : logits[i]);
        probabilities[i] = (logits[i] < 0 ? odds : 1) / (1 + odds);
    }
}

void ${name}_classify(${name}_workspace *workspace, const ${type} *input, bool holds[${NAME}_SYMBOLS]) {
    const float *logits = logits_of(workspace, input);
    for (int i = 0; i < ${NAME}_SYMBOLS; i++)
        holds[i] = logits[i] > 0;
}
