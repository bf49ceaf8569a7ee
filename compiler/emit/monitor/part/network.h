/* A formula as gates that compute its truth step by step, with no automaton.
 *
 * A gate that looks only back has its value at once. One that looks ahead is late: it works on a
 * tape of the latest steps, with a row of bits for each gate, and fills in its own row in order, as
 * far as the trace so far decides. What no bound decides, as in `G a` under a window, is guessed:
 * the monitor keeps a copy of the state for each guess, and drops a copy once it proves wrong. */
#ifndef EMIT_MONITOR_PART_NETWORK_H
#define EMIT_MONITOR_PART_NETWORK_H

#include "emit/monitor/part/excerpt.h"

/* Twice a gate's number, plus one for its negation. Gate 0 is true. */
typedef uint32_t Wire;
enum { WIRE_TRUE, WIRE_FALSE };

typedef enum {
    GATE_TRUE,
    GATE_FACT, /* an atom, a comparison, or a `let` about one step */
    GATE_AND,
    GATE_OR,
    GATE_XOR,
    GATE_PREVIOUS, /* of the right operand; false at the first step */
    GATE_SINCE,
    GATE_UNTIL,
} LogicKind;

/* What a gate keeps of the past. */
typedef enum {
    MEMORY_NONE,
    MEMORY_BIT,       /* Y, and S without bounds */
    MEMORY_COUNTDOWN, /* [0..b] in steps */
    MEMORY_AGE,       /* [a..] in steps, on a tape */
    MEMORY_RING,      /* [a..b] in steps: a delay of a bits, then a countdown */
    MEMORY_NEWEST,    /* [0..b] in time: one stamp */
    MEMORY_OLDEST,    /* any other [a..]: one stamp */
    MEMORY_INTERVALS, /* [a..b] in time, or a wide window in steps */
} Memory;

#define NO_ROW UINT32_MAX
#define NO_FORMULA UINT32_MAX

typedef struct {
    LogicKind kind;
    Wire left, right;
    uint64_t from, to;
    bool timed;
    Formula source; /* the spec's formula that it computes, or negates; or NO_FORMULA */
    bool negates;
    bool late;

    /* Set by network_lay_out: */
    uint32_t uses;
    uint32_t row; /* on the tape */
    Memory memory;
    uint32_t size;     /* bits of a ring, or intervals */
    uint32_t capacity; /* unless 0, more intervals than this are an overflow */
    uint32_t guess;    /* its bit among the guesses, for a late until with no upper end */
} LogicGate;

typedef struct {
    VEC(LogicGate) gates; /* operands first */
    uint32_t row_count, guess_count;
    uint32_t tape_length; /* a power of two; 0 if no late gate is used */
    bool tape_is_timed;   /* then no length is sure to be enough */
    /* The only late gate, if that is a bounded until in steps; else 0. What it decides is read at
     * once, so two counts stand in for its row, and its operands need none. */
    uint32_t lone_window;
} Network;

enum { RING_WORD_BITS = 16, RECENT_BITS = 32, MAX_GUESSES = 5, MAX_TAPE_LENGTH = 1 << 22 };

static inline uint32_t wire_gate(Wire wire) {
    return wire >> 1;
}

static inline LogicGate *network_gate(const Network *network, Wire wire) {
    return &network->gates.items[wire_gate(wire)];
}

static inline bool gate_guesses(const LogicGate *gate) {
    return gate->kind == GATE_UNTIL && gate->to == UNBOUNDED;
}

/* `names` has the `let` of each of the spec's formulas, or NULL. Gives a wire for each subformula,
 * to be freed. The whole formula is never a fact if it is `defined` here. */
Wire *network_lower(Network *network, const Excerpt *excerpt, const char *const *names,
                    bool defined);

/* The one late until that `wire` depends on, if only `and` and `or` lie between, its window has an
 * end and its operands are not late. The result is negated if `wire` prefers the until false. Else
 * WIRE_TRUE. */
Wire network_only_window(const Network *network, Wire wire);
/* What `wire` would be if that until had this value. */
Wire network_assume(Network *network, Wire wire, Wire value);
Wire network_and(Network *network, Wire left, Wire right);
Wire network_first_step(Network *network);

/* Says that the wire is read: at once, or from the tape. */
void network_use(Network *network, Wire wire, bool on_tape);
/* Finds the gates that those need, and gives them their memory. `capacity` is for windows in time.
 * The message of a failure continues "rule x ". */
bool network_lay_out(Network *network, uint32_t capacity, Error *error);
/* The bits in the ring of a history that reaches so many steps back: a power of two. */
uint32_t history_length(uint64_t age);

#endif
