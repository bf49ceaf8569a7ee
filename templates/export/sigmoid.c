static float sigmoid(const layer *l, const float *input, int32_t channel, int32_t y, int32_t x) {
    float value = input[(channel * l->input.height + y) * l->input.width + x];
    float odds = decay(value < 0 ? -value : value);
    return (value < 0 ? odds : 1) / (1 + odds);
}
