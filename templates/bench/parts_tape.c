static inline bool bit_of(const Part *part, World *world, uint32_t wire, uint32_t at) {
    return (wire < 2 || plain_get(row_of(part, world, &part->gates[wire >> 1]), at)) ^ (wire & 1);
}

static inline uint32_t known_of(const Part *part, const World *world, uint32_t wire) {
    return part->gates[wire >> 1].late ? world->cells[wire >> 1].done : world->length;
}

/* The steps that are at least this old: in steps, counted from the last that was read. */
static inline void decide(const Part *part, World *world, uint32_t number, int64_t now, uint64_t age,
                          bool value) {
    const Gate *gate = &part->gates[number];
    Cell *cell = &world->cells[number];
    uint16_t *row = row_of(part, world, gate);
    cell->done = gate->timed ? plain_decide_aged(row, AT(world, part->times), part->tape_length - 1,
                                                 cell->done, cell->read, now, age, value)
                             : plain_decide(row, part->tape_length - 1, cell->done, cell->read,
                                            (uint32_t)age, value);
}

static bool read_until(const Part *part, World *world, uint32_t number, uint32_t known, int64_t now,
                       bool ended, uint32_t guesses) {
    const Gate *gate = &part->gates[number];
    const int64_t *times = AT(world, part->times);
    Cell *cell = &world->cells[number];
    bool agrees = true, is_open = gate->to == UINT64_MAX;
    uint64_t past = gate->to + (gate->timed && !is_open);
    while (cell->read != known) {
        uint32_t at = cell->read & (part->tape_length - 1);
        bool left = bit_of(part, world, gate->left, at), right = bit_of(part, world, gate->right, at);
        agrees &= !is_open || plain_test_guess(&cell->guess, left, right);
        if (gate->timed)
            decide(part, world, number, times[at], past, false);
        cell->read++;
        if (right)
            decide(part, world, number, times[at], gate->from, true);
        decide(part, world, number, times[at], left ? past : 0, false);
    }
    int64_t next = cell->read != world->length ? times[cell->read & (part->tape_length - 1)] : now;
    if (gate->timed)
        decide(part, world, number, next, past, false);
    if (is_open) {
        agrees &= plain_renew_guess(&cell->guess, guesses >> gate->guess & 1);
        decide(part, world, number, next, gate->from, cell->guess.holds);
    }
    if (ended)
        decide(part, world, number, next, 0, false);
    return agrees;
}

/* Gives the letter at the cursor, and sets the bits of it that are not known. */
static inline uint32_t late_letter(const Part *part, World *world, const Reader *reader,
                                   uint32_t cursor, uint32_t *unknown) {
    uint32_t letter = *unknown = 0, behind = world->length - cursor;
    for (uint32_t i = 0; i < reader->input_count; i++) {
        uint32_t wire = reader->inputs[i];
        if (part->lone_window && wire >> 1 == part->lone_window) {
            letter |= ((behind > world->ahead.unanswered) ^ (wire & 1)) << i;
            *unknown |= (uint32_t)(behind <= world->ahead.open) << i;
            continue;
        }
        letter |= (uint32_t)bit_of(part, world, wire, cursor & (part->tape_length - 1)) << i;
        *unknown |= (uint32_t)(behind <= world->length - known_of(part, world, wire)) << i;
    }
    return letter & ~*unknown;
}

static inline bool is_ready(const Reader *reader, uint32_t state, uint32_t letter, uint32_t unknown) {
    uint32_t bits = unknown;
    while (bits && __builtin_popcount(reader->late_inputs) <= MOST_TRIED_INPUTS &&
           next_state(reader, state, letter | bits) == next_state(reader, state, letter))
        bits = (bits - 1) & unknown;
    return !bits;
}

static void read_automata(Part *part, World *world, const plain_moment *now) {
    const Reader *judge = &part->judge, *counter = &part->counter;
    const plain_tally *copies = AT(world, part->copies);
    uint32_t unknown;
    for (; judge->late_inputs && world->judged != world->length; world->judged++) {
        uint32_t letter = late_letter(part, world, judge, world->judged, &unknown);
        if (!is_ready(judge, world->state, letter, unknown))
            break;
        world->state = next_state(judge, world->state, letter);
    }
    while (counter->late_inputs && world->counted != world->length) {
        uint32_t letter = late_letter(part, world, counter, world->counted, &unknown);
        bool ready = is_ready(counter, counter->start, letter, unknown);
        for (uint32_t i = 0; unknown && i < counter->open_count; i++)
            ready = ready && (copies[i].count == 0 || is_ready(counter, i, letter, unknown));
        if (!ready)
            break;
        world->counted++;
        spawn(part, world, letter, (plain_moment){now->step - (world->length - world->counted), 0});
    }
}

static bool read_tape(Part *part, World *world, const plain_moment *now, bool ended, uint32_t guesses) {
    bool agrees = true;
    if (ended)
        world->ahead.open = 0;
    for (uint32_t i = 0; !part->lone_window && i < part->gate_count; i++) {
        const Gate *gate = &part->gates[i];
        Cell *cell = &world->cells[i];
        if (!gate->late || !gate->used)
            continue;
        uint32_t known = plain_earlier(known_of(part, world, gate->left), known_of(part, world, gate->right));
        if (gate->kind == UNTIL)
            agrees &= read_until(part, world, i, known, now->time, ended, guesses);
        for (; gate->kind != UNTIL && cell->done != known; cell->done++) {
            uint32_t at = cell->done & (part->tape_length - 1);
            plain_put(row_of(part, world, gate), at,
                      apply(gate, cell, world, bit_of(part, world, gate->left, at),
                            bit_of(part, world, gate->right, at), cell->done,
                            ((int64_t *)AT(world, part->times))[at]));
        }
    }
    read_automata(part, world, now);
    return agrees;
}

static void read_worlds(Part *part, const plain_moment *now, bool ended) {
    uint32_t count = 1u << part->guess_count;
    if (count == 1) {
        read_tape(part, AT(part->worlds, 0), now, ended, 0);
        return;
    }
    char *next = part->spare;
    for (uint32_t guesses = 0; guesses < count; guesses++)
        for (uint32_t old = 0; old < count; old++) {
            World *world = memcpy(next + guesses * part->bytes, part->worlds + old * part->bytes, part->bytes);
            if (read_tape(part, world, now, ended, ended ? 0 : guesses))
                break;
        }
    part->spare = part->worlds;
    part->worlds = next;
}

