#include "check/signals/steps.h"

size_t steps_find(const StepWord *steps, size_t length, size_t start, bool wanted) {
    StepWord flip = wanted ? 0 : ~(StepWord)0;
    for (; start < length; start = (start | 63) + 1) {
        StepWord rest = (steps[start / 64] ^ flip) >> start % 64;
        if (rest) {
            start += (size_t)__builtin_ctzll(rest);
            break;
        }
    }
    return start < length ? start : length;
}

size_t steps_count(const StepWord *steps, size_t length, bool wanted) {
    size_t set = (size_t)__builtin_popcountll(steps[length / 64] & ~(~(StepWord)0 << length % 64));
    for (size_t i = 0; i < length / 64; i++)
        set += (size_t)__builtin_popcountll(steps[i]);
    return wanted ? set : length - set;
}

static StepWord reverse_word(StepWord word) {
    word = (word & 0x5555555555555555u) << 1 | (word >> 1 & 0x5555555555555555u);
    word = (word & 0x3333333333333333u) << 2 | (word >> 2 & 0x3333333333333333u);
    word = (word & 0x0f0f0f0f0f0f0f0fu) << 4 | (word >> 4 & 0x0f0f0f0f0f0f0f0fu);
    return __builtin_bswap64(word);
}

/* Step i becomes step length - 1 - i. */
static StepWord *reversed(const StepWord *steps, size_t length) {
    size_t words = steps_words(length), used = length % 64;
    StepWord *result = allocate(words, sizeof *result);
    for (size_t i = 0; i < words; i++) {
        StepWord later = reverse_word(steps[words - 1 - i]);
        StepWord earlier = i + 1 < words ? reverse_word(steps[words - 2 - i]) : 0;
        result[i] = earlier << used | later >> 1 >> (63 - used);
    }
    return result;
}

typedef enum { IN_STEPS, IN_TIME, IN_MIRRORED_TIME } Measure;

/* A look back runs on reversed sets, so its times are mirrored too. */
static inline uint64_t moment(const Timeline *times, Measure measure, size_t length, size_t step) {
    return measure == IN_STEPS  ? step
           : measure == IN_TIME ? (uint64_t)timeline_at(times, step)
                                : -(uint64_t)timeline_at(times, length - 1 - step);
}

/* Only the first goal in the window matters. It, the window's start and the end of the way all
 * move forwards with the step. Inlined, so that each measure has a loop of its own. */
__attribute__((always_inline)) static inline StepWord *sweep(StepSearch search, Measure measure,
                                                             size_t length) {
    StepWord *found = allocate(steps_words(length), sizeof *found), word = 0;
    const Timeline times = search.times ? *search.times : (Timeline){0};
    /* The next event may come at the same time as the last, but not at the same step. */
    uint64_t beyond = measure == IN_STEPS ? length : moment(&times, measure, length, length - 1);
    size_t start = 0, goal = steps_find(search.goal, length, 0, search.wanted);
    size_t way_end = search.way ? steps_find(search.way, length, 0, false) : length;
    for (size_t step = 0; step < length; step++) {
        uint64_t now = moment(&times, measure, length, step);
        if (measure == IN_STEPS)
            start = search.from < length - step ? step + search.from : length;
        start = start > step ? start : step;
        while (measure != IN_STEPS && search.from > 0 && start < length &&
               moment(&times, measure, length, start) - now < search.from)
            start++;
        if (goal < start)
            goal = steps_find(search.goal, length, start, search.wanted);
        if (way_end < step)
            way_end = steps_find(search.way, length, step, false);
        uint64_t then = goal < length ? moment(&times, measure, length, goal) : beyond;
        bool reached =
            (goal <= way_end) & (then - now <= search.to) & ((goal < length) | search.hopeful);
        word = (step % 64 ? word : 0) | (StepWord)reached << step % 64;
        found[step / 64] = word;
    }
    return found;
}

static StepWord *search_forwards(const StepSearch *search, size_t length) {
    return !search->times      ? sweep(*search, IN_STEPS, length)
           : search->backwards ? sweep(*search, IN_MIRRORED_TIME, length)
                               : sweep(*search, IN_TIME, length);
}

StepWord *steps_search(StepSearch search, size_t length) {
    if (!search.backwards)
        return search_forwards(&search, length);
    StepWord *way = search.way ? reversed(search.way, length) : NULL;
    StepWord *goal = reversed(search.goal, length);
    search.way = way;
    search.goal = goal;
    search.hopeful = false;
    StepWord *mirrored = search_forwards(&search, length), *found = reversed(mirrored, length);
    free(way);
    free(goal);
    free(mirrored);
    return found;
}
