static float elu(const layer *l, const float *input, int32_t channel, int32_t y, int32_t x) {
    float value = input[(channel * l->input.height + y) * l->input.width + x];
    return value > 0 ? value : decay(-value) - 1;
}
