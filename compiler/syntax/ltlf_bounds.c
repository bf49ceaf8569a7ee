/* Windows, in steps or in time, and the operators that take them. */
#include "base/options.h"
#include "logic/words.h"
#include "syntax/ltlf_reader.h"

#include <inttypes.h>
#include <string.h>

static const char AMOUNT[] = "0123456789.";

/* Written with the number or after it; "" if there is none. */
static const char *unit_of(Bound bound) {
    if (!bound.number.text)
        return "";
    const char *suffix = bound.number.text + strspn(bound.number.text, AMOUNT);
    return bound.unit.text && !*suffix ? bound.unit.text : suffix;
}

/* Exactly, digit by digit: `places` of them follow the point. False if a fraction is left. */
static bool scale_amount(const char *text, int places, uint64_t *ticks) {
    int weight = (int)strspn(text, "0123456789") + places; /* digits before the new point */
    for (*ticks = 0; weight > 0 || (*text >= '0' && *text <= '9') || *text == '.';) {
        text += *text == '.';
        unsigned digit = *text >= '0' && *text <= '9' ? (unsigned)(*text++ - '0') : 0;
        if (weight-- > 0)
            *ticks = *ticks > INT64_MAX / 10 ? UNBOUNDED : *ticks * 10 + digit;
        else if (digit)
            return false;
    }
    return true;
}

bool read_duration(Reader *reader, Bound bound, uint64_t *ticks) {
    const Vocabulary *vocabulary = &reader->spec->vocabulary;
    const char *text = bound.number.text;
    Span span = bound.number.span;
    TimeUnit unit;
    if (!find_time_unit(unit_of(bound), &unit))
        return reject(reader, bound.unit.text ? bound.unit.span : span,
                      "a time is a plain number and one of the units s, ms, us and ns");
    if (!vocabulary->has_clock)
        return reject(reader, span, "a time needs a clock; declare one, as in: time t in %s",
                      time_unit_name(unit));
    if (!scale_amount(text, 3 * ((int)vocabulary->unit - (int)unit), ticks))
        return reject(reader, span,
                      "the clock counts whole %s, and cannot measure this; give it a finer unit",
                      time_unit_name(vocabulary->unit));
    return *ticks <= INT64_MAX ||
           reject_past_limit(reader, span, "this time is past the limit of 64 bits");
}

static bool read_bound(Reader *reader, Bound bound, uint64_t *number) {
    Span span = bound.number.span;
    if (*unit_of(bound))
        return read_duration(reader, bound, number);
    if (!is_numeral(bound.number.text))
        return reject(reader, span, "steps are whole; a time needs its unit, as in 1.5s");
    return (parse_count(bound.number.text, number) && *number <= MAX_BOUND) ||
           reject_past_limit(reader, span, "this bound is past the limit of %d steps", MAX_BOUND);
}

bool read_bounds(Reader *reader, Bound from, const Bound *to, Span span, Bounds *bounds) {
    Bound last = to ? *to : from;
    *bounds = (Bounds){.to = UNBOUNDED, .numbered = true, .ranged = to != NULL};
    if (last.number.text && *unit_of(from) && !*unit_of(last))
        return reject(reader, last.number.span, "this end needs its unit too");
    if (!*unit_of(from) && *unit_of(last))
        from.unit = (Word){unit_of(last), last.number.span, false};
    bounds->timed = *unit_of(from);
    if (!read_bound(reader, from, &bounds->from) ||
        (last.number.text && !read_bound(reader, last, &bounds->to)))
        return false;
    return bounds->from <= bounds->to || reject(reader, span, "the smaller bound comes first");
}

static bool is_shift(Operator op) {
    return op == OP_NEXT || op == OP_WEAK_NEXT || op == OP_YESTERDAY || op == OP_WEAK_YESTERDAY;
}

/* Spot has these too, in a weak and a strong form. */
static bool is_spots_window(Operator op, Bounds bounds) {
    return (op == OP_EVENTUALLY || op == OP_ALWAYS) && !bounds.timed && bounds.to != UNBOUNDED;
}

static bool check_bounds(Reader *reader, Operator op, Bounds bounds, Span span) {
    const char *name = operator_spelling(op);
    if (op == OP_WEAK_UNTIL || op == OP_STRONG_RELEASE)
        return reject(reader, span, "%s takes no bounds; F, G, U, R, O, H and S do", name);
    if (is_shift(op) && (bounds.ranged || bounds.timed))
        return reject(reader, span, "%s takes one number, of steps; %s take a range", name,
                      operator_looks_back(op) ? "O and H" : "F and G");
    if (!is_shift(op) && !bounds.ranged)
        return reject(reader, span, "%s takes a range of steps, as in %s[1..3]", name, name);
    if (bounds.strong && op == OP_WEAK_NEXT)
        return reject(reader, span, "WX is weak and takes no '!'");
    return op == OP_NEXT || is_spots_window(op, bounds) || !bounds.strong ||
           reject(reader, span, "this window takes no '!'");
}

/* For the forms whose strength is in doubt. Notes them, so that a mix can be refused. */
static bool is_weak(Reader *reader, Bounds bounds, Span span) {
    Span *first = bounds.strong ? &reader->marked_next : &reader->plain_next;
    if (first->end == 0)
        *first = span;
    return !bounds.strong && reader->options.next == NEXT_WEAK;
}

/* Spot's weak F[a:b] also holds, and its strong G[a:b!] fails, if the trace ends before step b. */
static Formula spots_window(Reader *reader, Operator op, Bounds bounds, Span span,
                            Formula operand) {
    FormulaPool *pool = &reader->spec->formulas;
    Operator bounded = op == OP_ALWAYS ? OP_ALWAYS_WITHIN : OP_EVENTUALLY_WITHIN;
    Formula result = formula_bounded(pool, bounded, bounds.from, bounds.to, operand);
    bool in_doubt = bounds.strong || (bounds.colon && op == OP_EVENTUALLY);
    bool weak = in_doubt && is_weak(reader, bounds, span);
    if (op == OP_EVENTUALLY && !in_doubt && reader->options.next == NEXT_WEAK)
        caution(reader, span,
                "this needs its step to exist even with --next weak; for Spot's "
                "weak reading, write F[%" PRIu64 ":%" PRIu64 "]",
                bounds.from, bounds.to);
    if (op == OP_EVENTUALLY ? !weak : !bounds.strong)
        return result;
    Formula reaches = formula_bounded(pool, OP_EVENTUALLY_WITHIN, bounds.to, bounds.to,
                                      formula_constant(pool, OP_TRUE));
    return formula_binary(pool, weak ? OP_IMPLIES : OP_AND, reaches, result);
}

static Operator with_window(Operator op) {
    switch (op) {
    case OP_NEXT:
    case OP_EVENTUALLY:
        return OP_EVENTUALLY_WITHIN;
    case OP_WEAK_NEXT:
    case OP_ALWAYS:
        return OP_ALWAYS_WITHIN;
    case OP_YESTERDAY:
    case OP_ONCE:
        return OP_ONCE_WITHIN;
    case OP_WEAK_YESTERDAY:
    case OP_HISTORICALLY:
        return OP_HISTORICALLY_WITHIN;
    default:
        return op == OP_SINCE ? OP_SINCE_WITHIN : OP_UNTIL_WITHIN;
    }
}

static Formula window(FormulaPool *pool, Operator op, Bounds bounds, Formula left, Formula right) {
    if (op == OP_RELEASE) {
        left = formula_unary(pool, OP_NOT, left);
        right = formula_unary(pool, OP_NOT, right);
        return formula_unary(pool, OP_NOT, window(pool, OP_UNTIL, bounds, left, right));
    }
    return formula_intern(pool, (FormulaNode){with_window(op), left, right, bounds.timed,
                                              .from = bounds.from, .to = bounds.to});
}

bool apply_operator(Reader *reader, Operator op, Bounds bounds, Span span, Formula left,
                    Formula right, Formula *result) {
    FormulaPool *pool = &reader->spec->formulas;
    if ((bounds.numbered || bounds.strong) && !check_bounds(reader, op, bounds, span))
        return false;
    if (op == OP_NEXT && is_weak(reader, bounds, span))
        op = OP_WEAK_NEXT;
    if (!bounds.numbered)
        *result = formula_binary(pool, op, left, right);
    else if (is_spots_window(op, bounds))
        *result = spots_window(reader, op, bounds, span, left);
    else
        *result = window(pool, op, bounds, left, right);
    return true;
}
