/* An interpreter of a monitor's parts, as fast as we know how to write it. It calls the helpers that
 * generated code calls, and it is handed every atom and comparison ready made, which generated code
 * must work out. compiler/cli/bench_parts.c writes what it reads, and part/part.h explains it. */
#include "bench/bench.h"

#include "base/memory.h"

#include <string.h>

typedef struct {
    uint64_t step;
    int64_t time;
} plain_moment;

${helpers}
enum { TRUE_GATE, FACT, AND, OR, XOR, PREVIOUS, SINCE, UNTIL };
enum { NO_MEMORY, BIT, COUNTDOWN, AGE, RING, NEWEST, OLDEST, INTERVALS };
enum { NO_COUNTING, INVARIANT, DEADLINE, INSTANCES };
enum { SATISFIED, SATISFIED_SO_FAR, VIOLATED_SO_FAR, VIOLATED, MOST_TRIED_INPUTS = 6 };

typedef struct {
    uint32_t kind, memory, used, late, timed, left, right, row, size, guess, fact;
    uint64_t from, to;
    size_t store; /* where its ring or intervals lie in a world */
} Gate;

typedef struct {
    bool bit;
    uint32_t age, run, recent, done, read;
    int32_t count;
    plain_stamp stamp;
    plain_spans spans;
    plain_guess guess;
} Cell;

typedef struct {
    uint32_t input_count, late_inputs, state_count, start, open_count, is_dense;
    const uint32_t *inputs, *verdicts, *table, *nodes;
} Reader;

/* A part's state under one guess. Its arrays follow it. */
typedef struct {
    uint32_t state, length, judged, counted, idle, recent;
    plain_window window, ahead;
    plain_tally failures;
    plain_backlog backlog;
    Cell cells[];
} World;

typedef struct {
    uint32_t rule, is_told, judges, counting, holds, window, asked, size, may_rest;
    uint32_t row_count, guess_count, tape_length, lone_window, gate_count, present_count;
    Gate *gates;
    uint32_t *present; /* the gates that have work to do at once */
    bool *values;
    Reader judge, counter;
    size_t copies, waiting, rows, times, bytes; /* in a world */
    char *worlds, *spare;
    plain_tally *moved;
} Part;

struct BenchParts {
    uint32_t count, fact_count;
    Part *parts;
    bool *facts; /* [event][fact] */
    int64_t *times;
    plain_moment now;
    Arena arena;
};

#define AT(world, offset) ((void *)((char *)(world) + (offset)))

static inline bool value_of(const Part *part, uint32_t wire) {
    return part->values[wire >> 1] ^ (wire & 1);
}

static inline bool apply(const Gate *gate, Cell *cell, World *world, bool left, bool right,
                         uint32_t step, int64_t time) {
    uint32_t width = (uint32_t)(gate->to - gate->from + 1);
    switch (gate->memory) {
    case NO_MEMORY:
        return gate->kind == AND ? left & right : gate->kind == OR ? left | right : left ^ right;
    case BIT:
        return gate->kind == SINCE ? plain_since(&cell->bit, left, right)
                                   : plain_previous(&cell->bit, right);
    case COUNTDOWN:
        return plain_countdown(&cell->count, left, right, width);
    case AGE:
        return plain_age(&cell->age, left, right, (uint32_t)gate->from);
    case RING:
        return plain_countdown(&cell->count, left,
                               plain_delay(&cell->recent, AT(world, gate->store), gate->size - 1,
                                           &cell->run, step, left, right, (uint32_t)gate->from),
                               width);
    case NEWEST:
        return plain_newest(&cell->stamp, time, left, right, gate->to);
    case OLDEST:
        return plain_oldest(&cell->stamp, gate->timed ? time : step, left, right, gate->from);
    default:
        return plain_intervals(&cell->spans, AT(world, gate->store), gate->size,
                               gate->timed ? time : step, left, right, gate->from, gate->to);
    }
}

static inline uint32_t next_state(const Reader *reader, uint32_t state, uint32_t letter) {
    if (reader->is_dense)
        return reader->table[state << reader->input_count | letter];
    uint32_t at = reader->table[state];
    while (at % 2 == 0)
        at = reader->nodes[at / 2 + 1 + (letter >> reader->nodes[at / 2] & 1)];
    return at / 2;
}

static void move_copies(Part *part, World *world, uint32_t letter) {
    const Reader *reader = &part->counter;
    plain_tally *copies = AT(world, part->copies);
    memset(part->moved, 0, reader->open_count * sizeof *copies);
    for (uint32_t i = 0; i < reader->open_count; i++) {
        uint32_t next = next_state(reader, i, letter);
        if (copies[i].count > 0 && reader->verdicts[next] != SATISFIED)
            plain_count(reader->verdicts[next] == VIOLATED ? &world->failures : &part->moved[next],
                        copies[i].count, copies[i].last.step, copies[i].last.time);
    }
    memcpy(copies, part->moved, reader->open_count * sizeof *copies);
}

static void spawn(Part *part, World *world, uint32_t letter, plain_moment asked) {
    const Reader *reader = &part->counter;
    plain_tally *copies = AT(world, part->copies);
    uint32_t next = next_state(reader, reader->start, letter);
    bool moves = false;
    for (uint32_t i = 0; !moves && i < reader->open_count; i++)
        moves = copies[i].count > 0 && next_state(reader, i, letter) != i;
    if (moves)
        move_copies(part, world, letter);
    if (reader->verdicts[next] != SATISFIED)
        plain_count_on(reader->verdicts[next] == VIOLATED ? &world->failures : &copies[next], 1,
                       asked.step, asked.time);
}

static void await_time(const Part *part, World *world, const Gate *window, const plain_moment *now) {
    bool wanted = !(part->window & 1), left = value_of(part, window->left);
    bool right = value_of(part, window->right), is_met = right && window->from == 0;
    plain_tally *missing = wanted ? &world->failures : NULL, *coming = wanted ? NULL : &world->failures;
    plain_requests *items = AT(world, part->waiting);
    plain_retire(&world->backlog, items, part->size, now->time, window->to + 1, missing);
    if (right)
        plain_retire(&world->backlog, items, part->size, now->time, window->from, coming);
    if (!left)
        plain_retire(&world->backlog, items, part->size, now->time, 0, missing);
    if (value_of(part, part->asked) && left && !is_met)
        plain_request(&world->backlog, items, part->size, now, window->from == 0);
    else if (value_of(part, part->asked) && is_met != wanted)
        plain_count(&world->failures, 1, now->step, now->time);
}

static inline void slide(const Part *part, plain_window *window, const Gate *gate) {
    plain_until(window, value_of(part, gate->left), value_of(part, gate->right), (uint32_t)gate->from,
                (uint32_t)gate->to);
}

static void await_steps(const Part *part, World *world, const Gate *gate, uint64_t step) {
    bool wanted = !(part->window & 1), asked = value_of(part, part->asked);
    plain_window *window = &world->window;
    uint32_t before = window->open + 1, idle = plain_only(!asked, world->idle + 1);
    uint16_t *ring = AT(world, part->waiting);
    slide(part, window, gate);
    uint32_t least = wanted ? window->open : window->unanswered;
    world->recent = plain_remember(world->recent, asked);
    ring[(step & (part->size - 1)) / 16] = (uint16_t)world->recent;
    for (uint32_t age = wanted ? window->unanswered : before; age > (least > idle ? least : idle); age--) {
        uint32_t at = (step - age + 1) & (part->size - 1);
        if (plain_recall(world->recent, ring[at / 16], at, age - 1))
            plain_count(&world->failures, 1, step - age + 1, 0);
    }
    world->idle = idle < window->open ? idle : window->open;
}

static inline uint16_t *row_of(const Part *part, World *world, const Gate *gate) {
    return AT(world, part->rows + gate->row * (part->tape_length / 8));
}

static inline uint32_t present_letter(const Part *part, const Reader *reader) {
    uint32_t letter = 0;
    for (uint32_t i = 0; i < reader->input_count; i++)
        letter |= (uint32_t)value_of(part, reader->inputs[i]) << i;
    return letter;
}

static inline void write_step(Part *part, World *world, const bool *facts, const plain_moment *now) {
    uint32_t at = world->length & (part->tape_length - 1);
    for (uint32_t k = 0; k < part->present_count; k++) {
        uint32_t i = part->present[k];
        const Gate *gate = &part->gates[i];
        part->values[i] = gate->kind == FACT ? facts[gate->fact]
                                             : apply(gate, &world->cells[i], world,
                                                     value_of(part, gate->left), value_of(part, gate->right),
                                                     (uint32_t)now->step, now->time);
        if (gate->row != UINT32_MAX)
            plain_put(row_of(part, world, gate), at, part->values[i]);
    }
    if (!value_of(part, part->holds))
        plain_count(&world->failures, 1, now->step, now->time);
    if (part->counting == DEADLINE && part->gates[part->window >> 1].timed)
        await_time(part, world, &part->gates[part->window >> 1], now);
    else if (part->counting == DEADLINE)
        await_steps(part, world, &part->gates[part->window >> 1], now->step);
    if (part->judge.state_count > 0 && !part->judge.late_inputs)
        world->state = next_state(&part->judge, world->state, present_letter(part, &part->judge));
    if (part->counting == INSTANCES && !part->counter.late_inputs)
        spawn(part, world, present_letter(part, &part->counter), *now);
    if (part->tape_length > 0) {
        ((int64_t *)AT(world, part->times))[at] = now->time;
        world->length++;
    }
    if (part->lone_window)
        slide(part, &world->ahead, &part->gates[part->lone_window]);
}

${tape}
static void step_part(Part *part, const bool *facts, const plain_moment *now) {
    uint32_t verdict = part->may_rest ? part->judge.verdicts[((World *)AT(part->worlds, 0))->state]
                                      : VIOLATED_SO_FAR;
    if (verdict == SATISFIED || verdict == VIOLATED)
        return;
    for (uint32_t i = 0; i < 1u << part->guess_count; i++)
        write_step(part, AT(part->worlds, i * part->bytes), facts, now);
    if (part->tape_length > 0)
        read_worlds(part, now, false);
}

static void run(BenchParts *self, size_t start, size_t count) {
    for (Part *part = self->parts; part < self->parts + self->count; part++)
        memset(part->worlds, 0, part->bytes << part->guess_count);
    for (size_t i = 0; i < count; i++) {
        self->now = (plain_moment){i + 1, self->times[start + i]};
        for (Part *part = self->parts; part < self->parts + self->count; part++)
            step_part(part, self->facts + (start + i) * self->fact_count, &self->now);
    }
}

static uint64_t least_failures(const Part *part) {
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < 1u << part->guess_count; i++) {
        const World *world = AT(part->worlds, i * part->bytes);
        least = world->failures.count < least ? world->failures.count : least;
    }
    return least;
}

static uint64_t failures(const BenchParts *self, size_t rule) {
    for (const Part *part = self->parts; part < self->parts + self->count; part++)
        if (part->rule == rule && part->is_told)
            return least_failures(part);
    return 0;
}

static bool finish(BenchParts *self) {
    bool accepted = true;
    for (Part *part = self->parts; part < self->parts + self->count; part++) {
        if (part->tape_length > 0)
            read_worlds(part, &self->now, true);
        const World *world = AT(part->worlds, 0);
        bool waits = world->idle < world->window.open || world->backlog.queue.count > 0;
        if (part->judge.state_count > 0)
            accepted &= part->judge.verdicts[world->state] <= SATISFIED_SO_FAR;
        else if (part->judges)
            accepted &= world->failures.count == 0 && !(waits && !(part->window & 1));
    }
    return accepted;
}

${loading}
const BenchInterpreter parts_interpreter = {create, run, failures, finish, destroy};
