#include "emit/monitor/slices.h"

#include "automata/reach.h"

enum {
    MAX_FACTORS = 7,     /* planes and inputs together: a polynomial has up to 2^7 terms */
    MAX_JOINT_KEY = 64,  /* letters, when the key is all that the rules read */
    MAX_MASKS = 1 << 21, /* in all banks; the rules past this are not sliced */
};

/* A variable outside the key. Values that the rule treats alike share a code of `bits` inputs. */
typedef struct {
    uint32_t variable, bits, code_count;
    const uint32_t *codes;    /* [value] */
    const uint32_t *examples; /* [code]: a value */
} Reading;

typedef struct {
    const Dfa *dfa;
    uint32_t rule;
    Digits tested;
    uint32_t start; /* the state with the code 0 */
    uint32_t code_count, planes, inputs, reading_count;
    const Reading *readings;
} Lane;

static uint32_t bits_for(uint32_t count) {
    uint32_t bits = 0;
    while ((1ull << bits) < count)
        bits++;
    return bits;
}

static bool is_entered(const Dfa *dfa, uint32_t state) {
    Diagram leaf = 2 * state + 1;
    for (uint32_t from = 0; from < dfa->state_count; from++)
        if (dfa->transitions[from] == leaf)
            return true;
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node))
        for (uint32_t value = 0; value < diagram_arity(dfa, node); value++)
            if (diagram_child(dfa, node, value) == leaf)
                return true;
    return false;
}

/* The initial state often exists only to reject the empty trace. Starting in a state that steps
 * the same way saves it, and with it a plane for many Declare templates. */
static uint32_t choose_start(const Dfa *dfa) {
    for (uint32_t state = 1; state < dfa->state_count; state++)
        if (dfa->transitions[state] == dfa->transitions[0])
            return is_entered(dfa, 0) ? 0 : state;
    return 0;
}

/* The start has the code 0, and the other states their own numbers, but for the last: it takes
 * the number that the start has left free. */
static uint32_t code_of(const Lane *lane, uint32_t state) {
    return state == lane->start ? 0 : state == lane->code_count ? lane->start : state;
}

static uint32_t state_of(const Lane *lane, uint32_t code) {
    return code == 0 ? lane->start : code == lane->start ? lane->code_count : code;
}

static Lane lane_of(const Dfa *dfa) {
    Lane lane = {.dfa = dfa, .start = choose_start(dfa)};
    lane.code_count = dfa->state_count - (lane.start != 0);
    return lane;
}

uint32_t slices_code(const Dfa *dfa, uint32_t state) {
    Lane lane = lane_of(dfa);
    return code_of(&lane, state);
}

uint32_t slices_state(const Dfa *dfa, uint32_t code) {
    Lane lane = lane_of(dfa);
    return code < lane.code_count ? state_of(&lane, code) : 0;
}

static bool treated_alike(const Dfa *dfa, uint32_t variable, uint32_t a, uint32_t b) {
    for (Diagram node = 0; node < diagram_end(dfa); node = diagram_after(dfa, node))
        if (diagram_variable(dfa, node) == variable &&
            diagram_child(dfa, node, a) != diagram_child(dfa, node, b))
            return false;
    return true;
}

/* Stops counting codes once there are too many to slice. */
static Reading read_variable(const Dfa *dfa, uint32_t variable, Arena *arena) {
    uint32_t size = dfa->vocabulary->variables.items[variable].size, count = 0, commonest = 0;
    uint32_t *codes = arena_allocate(arena, size, sizeof *codes);
    uint32_t *examples = arena_allocate(arena, size, sizeof *examples);
    uint32_t uses[(1 << MAX_FACTORS) + 1] = {0};
    for (uint32_t value = 0; value < size && count < COUNT_OF(uses); value++) {
        uint32_t code = 0;
        while (code < count && !treated_alike(dfa, variable, examples[code], value))
            code++;
        if (code == count)
            examples[count++] = value;
        codes[value] = code;
        if (++uses[code] > uses[commonest])
            commonest = code;
    }
    /* Values with the code 0 need no feed. */
    for (uint32_t value = 0; value < size; value++)
        codes[value] = codes[value] == commonest ? 0 : codes[value] == 0 ? commonest : codes[value];
    uint32_t first = examples[0];
    examples[0] = examples[commonest];
    examples[commonest] = first;
    return (Reading){variable, bits_for(count), count, codes, examples};
}

static Digits choose_key(const Lane *lanes, size_t count, Arena *arena) {
    const Vocabulary *vocabulary = lanes[0].dfa->vocabulary;
    const Dfa **automata = arena_allocate(arena, count, sizeof *automata);
    for (size_t i = 0; i < count; i++)
        automata[i] = lanes[i].dfa;
    Digits all = digits_tested(automata, count, arena);
    if (all.letter_count <= MAX_JOINT_KEY)
        return all;
    uint32_t *readers = arena_allocate(arena, vocabulary->variables.count, sizeof *readers);
    for (size_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < lanes[i].tested.count; k++)
            readers[lanes[i].tested.variables[k]]++;
    Digits key = {.letter_count = 1};
    for (uint32_t k = 0; k < all.count; k++) {
        const Variable *variable = &vocabulary->variables.items[all.variables[k]];
        if (!variable_is_boolean(variable) &&
            (key.count == 0 || readers[all.variables[k]] > readers[key.variables[0]]))
            key = (Digits){1, &all.variables[k], variable->size};
    }
    return key;
}

static bool in_key(const Digits *key, uint32_t variable) {
    for (uint32_t i = 0; i < key->count; i++)
        if (key->variables[i] == variable)
            return true;
    return false;
}

static bool choose_inputs(Lane *lane, const Digits *key, Arena *arena) {
    Reading *readings = arena_allocate(arena, MAX_FACTORS, sizeof *readings);
    lane->readings = readings;
    for (uint32_t i = 0; i < lane->tested.count; i++) {
        if (in_key(key, lane->tested.variables[i]))
            continue;
        Reading reading = read_variable(lane->dfa, lane->tested.variables[i], arena);
        lane->inputs += reading.bits;
        if (lane->planes + lane->inputs > MAX_FACTORS)
            return false;
        readings[lane->reading_count++] = reading;
    }
    return true;
}

/* The largest first, so that smaller rules fill the spare lanes of their words. */
static int compare_lanes(const void *a, const void *b) {
    const Lane *left = a, *right = b;
    if (left->planes != right->planes)
        return left->planes > right->planes ? -1 : 1;
    if (left->inputs != right->inputs)
        return left->inputs > right->inputs ? -1 : 1;
    return left->rule < right->rule ? -1 : 1;
}

typedef struct {
    const Lane *lanes;
    uint32_t count, planes, inputs;
} Word;

static Word fill_word(const Lane *lanes, size_t available) {
    Word word = {lanes, .planes = lanes[0].planes};
    for (; word.count < LANES && word.count < available; word.count++) {
        uint32_t inputs = lanes[word.count].inputs;
        if (word.planes + inputs > MAX_FACTORS)
            break;
        word.inputs = inputs > word.inputs ? inputs : word.inputs;
    }
    return word;
}

static bool same_shape(const Word *a, const Word *b) {
    return a->planes == b->planes && a->inputs == b->inputs;
}

/* Compilers step two words with one instruction if a bank has an even number. So a word that would
 * leave it odd takes the next one into its shape, or else, unless it is alone, an empty one. */
static uint32_t fill_words(const Lane *lanes, size_t count, uint32_t letters, Word *words) {
    uint32_t filled = 0;
    for (size_t done = 0, masks = 0; done < count;) {
        Word word = fill_word(lanes + done, count - done), partner = word;
        masks += (size_t)2 * letters * word.planes << (word.planes + word.inputs);
        if (masks > MAX_MASKS)
            break;
        done += word.count;
        partner.lanes += word.count;
        partner.count = 0;
        if (done < count) {
            Word next = fill_word(lanes + done, count - done);
            partner.count = next.inputs <= word.inputs ? next.count : 0;
            done += partner.count;
        }
        bool alone = partner.count == 0 && (filled == 0 || !same_shape(&words[filled - 1], &word));
        words[filled++] = word;
        if (!alone)
            words[filled++] = partner;
    }
    return filled;
}

/* False if some variable has no such code. */
static bool decode_inputs(const Lane *lane, uint32_t inputs, uint32_t *values) {
    for (uint32_t i = 0; i < lane->reading_count; i++) {
        const Reading *reading = &lane->readings[i];
        uint32_t code = inputs & ((1u << reading->bits) - 1);
        if (code >= reading->code_count)
            return false;
        values[reading->variable] = reading->examples[code];
        inputs >>= reading->bits;
    }
    return true;
}

static void define_steps(Functions *next, const Lane *lane, uint32_t place, const Digits *key,
                         uint32_t *values) {
    for (uint32_t inputs = 0; inputs < 1u << lane->inputs; inputs++) {
        if (!decode_inputs(lane, inputs, values))
            continue;
        for (uint32_t letter = 0; letter < key->letter_count; letter++) {
            digits_decode(key, lane->dfa->vocabulary, letter, values);
            for (uint32_t code = 0; code < lane->code_count; code++)
                functions_define(next, letter, inputs << next->outputs | code, place,
                                 code_of(lane, dfa_step(lane->dfa, state_of(lane, code), values)));
        }
    }
}

static void define_verdicts(Functions *verdicts, const Lane *lane, uint32_t place) {
    static const uint32_t OUTPUTS[] = {
        [VERDICT_SATISFIED] = 0,
        [VERDICT_SATISFIED_SO_FAR] = 1 << OUTPUT_UNSETTLED,
        [VERDICT_VIOLATED_SO_FAR] = 1 << OUTPUT_UNSETTLED | 1 << OUTPUT_REJECTS,
        [VERDICT_VIOLATED] = 1 << OUTPUT_REJECTS,
    };
    for (uint32_t code = 0; code < lane->code_count; code++)
        functions_define(verdicts, 0, code, place,
                         OUTPUTS[dfa_verdict(lane->dfa, state_of(lane, code))]);
}

typedef VEC(Feed) Feeds;

/* Feeds from `first` on belong to the same input and word as `feed`. */
static void merge_feed(Feeds *feeds, size_t first, Feed feed) {
    for (size_t i = first; i < feeds->count; i++)
        if (feeds->items[i].variable == feed.variable && feeds->items[i].value == feed.value) {
            feeds->items[i].lanes |= feed.lanes;
            return;
        }
    VEC_PUSH(*feeds, feed);
}

static void add_feeds(Feeds *feeds, const Word *word, uint32_t word_index, uint32_t input) {
    size_t first = feeds->count;
    for (uint32_t i = 0; i < word->count; i++) {
        const Lane *lane = &word->lanes[i];
        if (input >= lane->inputs)
            continue;
        const Reading *reading = lane->readings;
        uint32_t bit = input;
        while (bit >= reading->bits)
            bit -= reading++->bits;
        uint32_t size = lane->dfa->vocabulary->variables.items[reading->variable].size;
        for (uint32_t value = 0; value < size; value++)
            if (reading->codes[value] >> bit & 1)
                merge_feed(feeds, first,
                           (Feed){input, word_index, reading->variable, value, 1ull << i});
    }
}

static void plan_feeds(Bank *bank, const Word *words, Arena *arena) {
    Feeds feeds = {0};
    for (uint32_t input = 0; input < bank->inputs; input++)
        for (uint32_t w = 0; w < bank->word_count; w++)
            add_feeds(&feeds, &words[w], w, input);
    Feed *kept = arena_allocate(arena, feeds.count, sizeof *kept);
    for (size_t i = 0; i < feeds.count; i++)
        kept[i] = feeds.items[i];
    bank->feeds = kept;
    bank->feed_count = feeds.count;
    free(feeds.items);
}

static void plan_bank(Bank *bank, const Word *words, const Digits *key, uint32_t *places,
                      Arena *arena) {
    Functions next = functions_create(key->letter_count, bank->planes, bank->planes + bank->inputs,
                                      bank->word_count);
    Functions verdicts = functions_create(1, VERDICT_OUTPUTS, bank->planes, bank->word_count);
    uint32_t *values = allocate(words->lanes->dfa->vocabulary->variables.count, sizeof *values);
    for (uint32_t w = 0; w < bank->word_count; w++)
        for (uint32_t i = 0; i < words[w].count; i++, bank->rule_count++) {
            const Lane *lane = &words[w].lanes[i];
            define_steps(&next, lane, w * LANES + i, key, values);
            define_verdicts(&verdicts, lane, w * LANES + i);
            places[lane->rule] = (bank->first_word + w) * LANES + i;
        }
    free(values);
    bank->next = functions_to_polynomials(&next, arena);
    bank->verdict = functions_to_polynomials(&verdicts, arena);
    plan_feeds(bank, words, arena);
}

static size_t gather_lanes(const Dfa *automata, size_t count, Lane *lanes, Digits *key,
                           Arena *arena) {
    size_t small = 0, kept = 0;
    for (uint32_t rule = 0; rule < count; rule++) {
        const Dfa *dfa = &automata[rule];
        if (dfa->state_count == 0 || dfa->state_count > (1u << MAX_PLANES) + 1)
            continue;
        Lane lane = lane_of(dfa);
        lane.rule = rule;
        lane.tested = digits_tested(&dfa, 1, arena);
        lane.planes = lane.code_count > 1 ? bits_for(lane.code_count) : 1;
        if (lane.planes <= MAX_PLANES)
            lanes[small++] = lane;
    }
    if (small > 0)
        *key = choose_key(lanes, small, arena);
    for (size_t i = 0; i < small; i++)
        if (choose_inputs(&lanes[i], key, arena))
            lanes[kept++] = lanes[i];
    qsort(lanes, kept, sizeof *lanes, compare_lanes);
    return kept;
}

void slices_plan(const Dfa *automata, size_t count, Arena *arena, Slices *slices, uint32_t *lanes) {
    *slices = (Slices){0};
    for (size_t rule = 0; rule < count; rule++)
        lanes[rule] = NOT_SLICED;
    Lane *sorted = arena_allocate(arena, count, sizeof *sorted);
    size_t sliced = gather_lanes(automata, count, sorted, &slices->key, arena);

    Word *words = arena_allocate(arena, 2 * sliced, sizeof *words);
    slices->word_count = fill_words(sorted, sliced, slices->key.letter_count, words);

    Bank *banks = arena_allocate(arena, slices->word_count, sizeof *banks);
    slices->banks = banks;
    for (uint32_t first = 0, end; first < slices->word_count; first = end) {
        const Word *shape = &words[first];
        for (end = first + 1; end < slices->word_count; end++)
            if (!same_shape(&words[end], shape))
                break;
        Bank *bank = &banks[slices->bank_count++];
        *bank = (Bank){shape->planes, shape->inputs, end - first, .first_word = first,
                       .first_plane = slices->plane_count};
        plan_bank(bank, shape, &slices->key, lanes, arena);
        slices->plane_count += bank->planes * bank->word_count;
    }
}
