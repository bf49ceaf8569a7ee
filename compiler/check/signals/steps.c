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

/* A look back runs on reversed sets, so its times are mirrored too. */
static inline uint64_t moment(const StepSearch *search, size_t length, size_t step) {
    if (!search->times)
        return step;
    return search->backwards ? -(uint64_t)timeline_at(search->times, length - 1 - step)
                             : (uint64_t)timeline_at(search->times, step);
}

/* Only the first goal in the window matters. It, the window's start and the end of the way all
 * move forwards with the step. */
static StepWord *search_forwards(const StepSearch *search, size_t length) {
    StepWord *found = allocate(steps_words(length), sizeof *found);
    size_t start = 0, goal = steps_find(search->goal, length, 0, search->wanted);
    size_t way_end = search->way ? steps_find(search->way, length, 0, false) : length;
    /* The next event may come at the same time as the last, but not at the same step. */
    uint64_t beyond = search->times ? moment(search, length, length - 1) : length;
    for (size_t step = 0; step < length; step++) {
        uint64_t now = moment(search, length, step);
        start = start > step ? start : step;
        while (start < length && moment(search, length, start) - now < search->from)
            start++;
        if (goal < start)
            goal = steps_find(search->goal, length, start, search->wanted);
        if (way_end < step)
            way_end = steps_find(search->way, length, step, false);
        uint64_t then = goal < length ? moment(search, length, goal) : beyond;
        bool reached =
            (goal <= way_end) & (then - now <= search->to) & ((goal < length) | search->hopeful);
        found[step / 64] |= (StepWord)reached << step % 64;
    }
    return found;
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
