static float weigh(const layer *l, const float *input, int32_t channel, int32_t top, int32_t left) {
    const shape s = l->input;
    int32_t rows = s.height - top < l->height ? s.height - top : l->height;
    int32_t columns = s.width - left < l->width ? s.width - left : l->width;
    float sum = l->biases[channel];
    for (int32_t source = 0; source < s.channels; source++) {
        const float *weights = l->weights + (channel * s.channels + source) * l->height * l->width;
        const float *plane = input + source * s.height * s.width;
        for (int32_t y = top < 0 ? -top : 0; y < rows; y++)
            for (int32_t x = left < 0 ? -left : 0; x < columns; x++)
                sum += weights[y * l->width + x] * plane[(top + y) * s.width + left + x];
    }
    return sum;
}
