static float mean(const layer *l, const float *input, int32_t channel, int32_t top, int32_t left) {
    const shape s = l->input;
    float sum = 0;
    for (int32_t y = top; y < top + l->height; y++)
        for (int32_t x = left; x < left + l->width; x++)
            sum += input[(channel * s.height + y) * s.width + x];
    return sum / (float)(l->height * l->width);
}
