/* Whether a filter has room for the prior. Define it alike for every file, or not at all. */
#ifndef ${NAME}_FILTER_STAYS
#define ${NAME}_FILTER_STAYS ${stays}
#endif

/* Follows one stream of any length. Its members are private, and it may be copied. */
typedef struct {
    double weights[${states} * (${NAME}_FILTER_STAYS ? ${letters} : 1)];
    double slots[${slots}];
    uint32_t letter[${variables}];
    uint32_t letter_count;
    float stay, forget;
} ${name}_filter;

void ${name}_filter_init(${name}_filter *filter);
/* stay    the odds that a learned variable keeps its value, below 1; 0 for no prior
 * forget  the share of a violation's probability that is dropped at each step, up to 1
 * If either is out of range, or the prior has no room, returns false and uses neither. */
bool ${name}_filter_init_with(${name}_filter *filter, float stay, float forget);

/* Takes one step's ${NAME}_COLUMNS probabilities, and returns the probability that the stream is
 * accepted if it ends here. If they are not probabilities, returns NaN and changes nothing. */
float ${name}_filter_step(${name}_filter *filter, const float *probs);
/* The probability that no continuation could be accepted. */
float ${name}_filter_violation(const ${name}_filter *filter);

