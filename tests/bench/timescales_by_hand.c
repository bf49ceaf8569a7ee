/* Three Timescales patterns, monitored by hand. Like generated monitors they give a verdict at each
 * step, count the failures and remember the last. FROM and TO are the window's ends. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef FROM
#define FROM 300
#define TO 1000
#endif

enum { SATISFIED_SO_FAR = 1, VIOLATED_SO_FAR, VIOLATED };
enum { RING = 1024, INTERVALS = 4 }; /* enough for the benchmark's windows */

typedef struct {
    bool p, q, r, s;
} Event;

/* A stamp is a step, from FIRST on, so that 0 is too long ago for any window. */
enum { FIRST = 2 * RING };

typedef struct {
    uint64_t now, failures, last_failure;
    uint64_t oldest_p, latest_p, latest_s;
    uint64_t opens[INTERVALS], closes[INTERVALS];
    unsigned head, tail;
    bool asked[RING];
} Monitor;

static inline int count(Monitor *m, bool fails, uint64_t step, int otherwise) {
    if (fails) {
        m->failures++;
        m->last_failure = step;
    }
    return m->failures ? VIOLATED : otherwise;
}

/* G((s -> O[FROM..TO] p) & !(!s S[TO..] p)): the steps at which an s may come, as intervals. */
static inline int step_respond(Monitor *m, Event e) {
    uint64_t now = m->now++;
    if (e.p) {
        unsigned last = (m->tail - 1) % INTERVALS;
        if (m->head == m->tail || m->closes[last] + 1 < now + FROM) {
            last = m->tail++ % INTERVALS;
            m->opens[last] = now + FROM;
        }
        m->closes[last] = now + TO;
    }
    m->head += m->head != m->tail && m->closes[m->head % INTERVALS] < now;
    m->oldest_p = e.s ? 0 : m->oldest_p;
    m->oldest_p = e.p && !m->oldest_p ? now : m->oldest_p;
    bool unasked = e.s && (m->head == m->tail || m->opens[m->head % INTERVALS] > now);
    return count(m, unasked || (m->oldest_p && now - m->oldest_p >= TO), now, SATISFIED_SO_FAR);
}

/* G(r -> H[0..TO] !p) */
static inline int step_absent_before(Monitor *m, Event e) {
    uint64_t now = m->now++;
    m->latest_p = e.p ? now : m->latest_p;
    return count(m, e.r && now - m->latest_p <= TO, now, SATISFIED_SO_FAR);
}

/* G(p -> F[FROM..TO] s): an s answers every p that is old enough. */
static inline int step_future_respond(Monitor *m, Event e) {
    uint64_t now = m->now++;
    m->asked[now % RING] = e.p;
    m->latest_p = e.p ? now : m->latest_p;
    m->latest_s = e.s ? now : m->latest_s;
    bool fails = m->latest_s < now - TO + FROM && m->asked[(now - TO) % RING];
    bool waits = m->latest_p && m->latest_p + FROM > m->latest_s;
    return count(m, fails, now - TO, waits ? VIOLATED_SO_FAR : SATISFIED_SO_FAR);
}

/* Gives the sum of the verdicts. */
#define DRIVER(name)                                                        \
    uint64_t name(const Event *events, size_t length, uint64_t *failures);  \
    uint64_t name(const Event *events, size_t length, uint64_t *failures) { \
        Monitor m = {.now = FIRST};                                         \
        uint64_t sum = 0;                                                   \
        for (size_t i = 0; i < length; i++)                                 \
            sum += (uint64_t)step_##name(&m, events[i]);                    \
        failures[0] = m.failures;                                           \
        failures[1] = m.failures ? m.last_failure - FIRST + 1 : 0;          \
        return sum;                                                         \
    }

DRIVER(respond)
DRIVER(absent_before)
DRIVER(future_respond)
