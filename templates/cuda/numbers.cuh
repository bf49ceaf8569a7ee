/* Sweeps run in floats where that is safe, and else in wide numbers: mantissa * 2^exponent. One
 * scale for all the states would not do, since a likely state would swamp the others. Sums and
 * products let the mantissa wander, and `settled` brings it back to between 1 and 2. */
struct alignas(8) Wide {
    float mantissa;
    int exponent;
};

constexpr int EXPONENT_OF_ZERO = -(1 << 29), MOST_EXPONENT = 1 << 28;

/* 2^n for n up to 127; 0 where that is too small for a float. */
DEVICE float power_of_two(int n) {
    return __int_as_float(max(n + 127, 0) << 23);
}

DEVICE Wide operator*(Wide a, Wide b) {
    return {a.mantissa * b.mantissa, max(a.exponent + b.exponent, EXPONENT_OF_ZERO)};
}

/* The products are exact, so that fusing one into the sum cannot make a + b differ from b + a. */
DEVICE Wide operator+(Wide a, Wide b) {
    const int top = max(a.exponent, b.exponent);
    return {a.mantissa * power_of_two(a.exponent - top) +
                b.mantissa * power_of_two(b.exponent - top),
            top};
}

DEVICE Wide operator-(Wide a, Wide b) {
    return a + Wide{-b.mantissa, b.exponent};
}

DEVICE Wide settled(Wide x) {
    const int shift = (__float_as_int(x.mantissa) >> 23 & 255) - 127;
    if (shift == 128) /* not finite */
        return {x.mantissa, 0};
    if (shift == -127 || x.exponent < -MOST_EXPONENT)
        return {0.0f, EXPONENT_OF_ZERO};
    return {__int_as_float(__float_as_int(x.mantissa) - shift * (1 << 23)),
            min(x.exponent + shift, MOST_EXPONENT)};
}

DEVICE float settled(float x) {
    return x;
}

DEVICE Wide widen(float x) {
    return settled(fabsf(x) < 1e-30f ? Wide{x * 4294967296.0f, -32} : Wide{x, 0});
}

DEVICE Wide widen(Wide x) {
    return settled(x);
}

/* Stops short of infinity, which would turn into NaN on its way through a softmax. */
DEVICE float narrow(Wide x) {
    x = settled(x);
    return x.mantissa * power_of_two(min(x.exponent, 124));
}

/* Of settled numbers; 0 if `b` is 0. */
DEVICE Wide quotient(Wide a, Wide b) {
    return settled(
        Wide{b.mantissa == 0.0f ? 0.0f : a.mantissa / b.mantissa, a.exponent - b.exponent});
}

DEVICE Wide exponential(float x) {
    if (!(x > -1.8e8f))
        return widen(x < 0.0f ? 0.0f : x);
    x = fminf(x, 1.8e8f);
    const float twos = rintf(x * 1.44269504f);
    const float rest = fmaf(twos, 1.90465430e-9f, fmaf(twos, -0.693147182f, x));
    return settled(Wide{expf(rest), (int)twos});
}

/* Of a settled number. */
DEVICE float logarithm(Wide x) {
    const bool high = x.mantissa > 1.41421356f;
    return logf(high ? 0.5f * x.mantissa : x.mantissa) + (float)(x.exponent + high) * 0.693147181f;
}

DEVICE Wide from_lane_xor(Wide x, int mask) {
    return {__shfl_xor_sync(0xffffffffu, x.mantissa, mask),
            __shfl_xor_sync(0xffffffffu, x.exponent, mask)};
}

/* For decoding: a sum of these is the heavier one. */
struct Heaviest {
    Wide weight;
};

DEVICE Heaviest operator*(Heaviest a, Heaviest b) {
    return {a.weight * b.weight};
}

DEVICE Heaviest operator+(Heaviest a, Heaviest b) {
    const float lead = (a.weight - b.weight).mantissa;
    return lead >= 0.0f ? a : lead < 0.0f ? b : Heaviest{{lead, 0}};
}

DEVICE Heaviest settled(Heaviest x) {
    return {settled(x.weight)};
}

template <class Number> constexpr bool IS_FLOAT = sizeof(Number) == sizeof(float);

template <class Number> DEVICE Number number(Wide x) {
    if constexpr (IS_FLOAT<Number>)
        return narrow(x);
    else
        return Number{x};
}

template <class Number> DEVICE Number number(float x) {
    if constexpr (IS_FLOAT<Number>)
        return x;
    else
        return Number{widen(x)};
}
