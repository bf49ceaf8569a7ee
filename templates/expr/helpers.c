static inline int64_t ${prefix}_int_negate(int64_t a) {
    return a == INT64_MIN ? a : -a;
}

static inline int64_t ${prefix}_int_abs(int64_t a) {
    return a < 0 && a != INT64_MIN ? -a : a;
}

static inline int64_t ${prefix}_int_add(int64_t a, int64_t b) {
    if (a == INT64_MIN || b == INT64_MIN || (b > 0 ? a > INT64_MAX - b : a < INT64_MIN - b))
        return INT64_MIN;
    return a + b;
}

static inline int64_t ${prefix}_int_subtract(int64_t a, int64_t b) {
    if (a == INT64_MIN || b == INT64_MIN || (b < 0 ? a > INT64_MAX + b : a < INT64_MIN + b))
        return INT64_MIN;
    return a - b;
}

static inline int64_t ${prefix}_int_multiply(int64_t a, int64_t b) {
    if (a == INT64_MIN || b == INT64_MIN)
        return INT64_MIN;
    const int64_t x = a < 0 ? -a : a, y = b < 0 ? -b : b;
    if ((x > INT32_MAX || y > INT32_MAX) && y != 0 && x > INT64_MAX / y)
        return INT64_MIN;
    return a * b;
}

static inline int64_t ${prefix}_int_divide(int64_t a, int64_t b) {
    return a == INT64_MIN || b == INT64_MIN || b == 0 ? INT64_MIN : a / b;
}

static inline int64_t ${prefix}_int_remainder(int64_t a, int64_t b) {
    return a == INT64_MIN || b == INT64_MIN || b == 0 ? INT64_MIN : a % b;
}

static inline int64_t ${prefix}_int_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t ${prefix}_int_max(int64_t a, int64_t b) {
    return a == INT64_MIN || (a > b && b != INT64_MIN) ? a : b;
}

static inline int ${prefix}_int_less(int64_t a, int64_t b) {
    return a != INT64_MIN && a < b;
}

static inline int ${prefix}_int_at_most(int64_t a, int64_t b) {
    return a != INT64_MIN && a <= b;
}

static inline int ${prefix}_int_greater(int64_t a, int64_t b) {
    return b != INT64_MIN && a > b;
}

static inline int ${prefix}_int_at_least(int64_t a, int64_t b) {
    return b != INT64_MIN && a >= b;
}

static inline int ${prefix}_int_equal(int64_t a, int64_t b) {
    return a != INT64_MIN && a == b;
}

static inline int ${prefix}_int_unequal(int64_t a, int64_t b) {
    return a != INT64_MIN && b != INT64_MIN && a != b;
}

static inline double ${prefix}_infinity(void) {
    const double largest = DBL_MAX;
    return largest + largest;
}

static inline double ${prefix}_nan(void) {
    return ${prefix}_infinity() * 0.0;
}

static inline double ${prefix}_int_to_real(int64_t a) {
    return a == INT64_MIN ? ${prefix}_nan() : (double)a;
}

static inline double ${prefix}_real_abs(double a) {
    return a < 0.0 ? -a : a;
}

/* Rounded by itself: fused with a sum, it would give other verdicts on other processors. */
static inline double ${prefix}_real_multiply(double a, double b) {
#if defined(__FP_FAST_FMA) || defined(__FMA__) || defined(__ARM_FEATURE_FMA)
    volatile
#endif
    double product = a * b;
    return product;
}

static inline double ${prefix}_real_divide(double a, double b) {
    return b < 0.0 || b > 0.0 ? a / b : ${prefix}_nan();
}

/* Exactly fmod: every subtraction is of numbers within a factor of two. */
static inline double ${prefix}_real_remainder(double a, double b) {
    const double divisor = b < 0.0 ? -b : b;
    double rest = a < 0.0 ? -a : a, part = divisor;
    if (!(divisor > 0.0 && rest <= DBL_MAX))
        return ${prefix}_nan();
    while (part + part <= rest)
        part += part;
    for (; divisor <= rest; part *= 0.5)
        rest -= part <= rest ? part : 0.0;
    return a < 0.0 ? -rest : rest;
}

static inline double ${prefix}_real_min(double a, double b) {
    return a < b ? a : a >= b ? b : a + b;
}

static inline double ${prefix}_real_max(double a, double b) {
    return a > b ? a : a <= b ? b : a + b;
}

static inline int ${prefix}_real_equal(double a, double b) {
    return a <= b && a >= b;
}

static inline int ${prefix}_real_unequal(double a, double b) {
    return a < b || a > b;
}
