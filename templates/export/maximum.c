static float maximum(const layer *l, const float *input, int32_t channel, int32_t top, int32_t left) {
    const shape s = l->input;
    float most = 0;
    for (int32_t y = top; y < top + l->height; y++) {
        for (int32_t x = left; x < left + l->width; x++) {
            bool inside = y >= 0 && y < s.height && x >= 0 && x < s.width;
            float value = inside ? input[(channel * s.height + y) * s.width + x] : 0;
            if (value > most || (y == top && x == left))
                most = value;
        }
    }
    return most;
}
