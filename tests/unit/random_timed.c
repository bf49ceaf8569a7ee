#include "random_timed.h"

#include "logic/derive.h"
#include "parsing.h"

#define PICK(writer, choices) (choices)[random_below((writer)->random, COUNT_OF(choices))]

typedef struct {
    Random *random;
    TimedShape shape;
    Text text;
} Writer;

static uint32_t below(Writer *writer, uint32_t bound) {
    return random_below(writer->random, bound);
}

TimedShape random_timed_shape(Random *random) {
    TimedShape shape = {.size = 5};
    shape.booleans = 1 + random_below(random, 3);
    shape.oneofs = random_below(random, 3);
    shape.signals = random_below(random, 2);
    shape.clock = random_below(random, 2);
    shape.patterns = random_below(random, 4) == 0;
    shape.rules = 1 + random_below(random, 3);
    shape.bound = 1 + random_below(random, 6);
    return shape;
}

static void write_input(Writer *writer, bool of_signals) {
    static const char *const SIGNALS[] = {"d0", "d1", "f0", "i0", "i1"};
    if (!of_signals || (writer->shape.oneofs && below(writer, 12) == 0))
        text_format(&writer->text, "n%u", below(writer, writer->shape.oneofs));
    else
        text_add(&writer->text,
                 writer->shape.clock && below(writer, 12) == 0 ? "t" : PICK(writer, SIGNALS));
}

static void write_term(Writer *writer, uint32_t size, bool of_signals) {
    static const char *const CONSTANTS[] = {"0", "1", "2", "3", "-1", "0.1", "1.5", "4000000000"};
    static const char *const SIGNS[] = {" + ", " - ", " * ", " / ", " % "};
    static const char *const UNARY[] = {"abs(", "abs(", "-(", "sqrt(", "sin(", "cos("};
    static const char *const BINARY[] = {"min(", "max(", "prev(", "prev("};
    if (size == 0 && below(writer, 3) == 0) {
        text_add(&writer->text, PICK(writer, CONSTANTS));
        return;
    }
    if (size == 0) {
        write_input(writer, of_signals);
        return;
    }
    uint32_t form = below(writer, 6), right = form == 0 ? 0 : below(writer, size);
    text_add(&writer->text, form == 0   ? PICK(writer, UNARY)
                            : form == 1 ? PICK(writer, BINARY)
                                        : "(");
    write_term(writer, size - 1 - right, of_signals);
    if (form > 0) {
        text_add(&writer->text, form == 1 ? ", " : PICK(writer, SIGNS));
        write_term(writer, right, of_signals);
    }
    text_add(&writer->text, ")");
}

static void write_comparison(Writer *writer, bool of_signals, bool has_terms) {
    static const char *const RELATIONS[] = {" < ", " <= ", " > ", " >= ", " = ", " != "};
    static const char *const THRESHOLDS[] = {"(0)", "(1)", "(2)", "-1", "0.1", "1.5"};
    uint32_t form = below(writer, has_terms ? 5 : 3);
    text_add(&writer->text, "(");
    if (form < 3)
        write_input(writer, of_signals);
    else
        write_term(writer, 1 + below(writer, 3), of_signals);
    text_add(&writer->text, form == 0 ? " in { 0, 2..3 }" : PICK(writer, RELATIONS));
    if (form >= 3)
        write_term(writer, below(writer, 2), of_signals);
    else if (form > 0)
        text_add(&writer->text, PICK(writer, THRESHOLDS));
    text_add(&writer->text, ")");
}

/* A term may look back, which a pattern's step may not. */
static void write_atom(Writer *writer, bool has_terms) {
    uint32_t kind = below(writer, 4);
    if ((kind == 0 && writer->shape.oneofs) || (kind >= 2 && writer->shape.signals))
        write_comparison(writer, kind >= 2, has_terms);
    else
        text_format(&writer->text, "p%u", below(writer, writer->shape.booleans));
}

static void write_window(Writer *writer) {
    uint32_t from = below(writer, 2) ? 0 : below(writer, writer->shape.bound + 1);
    uint32_t to = from + below(writer, writer->shape.bound + 1), form = below(writer, 8);
    const char *unit = writer->shape.clock && below(writer, 2) ? "ms" : "";
    if (form == 0)
        text_format(&writer->text, "[%u%s..]", from, unit);
    else if (form > 2)
        text_format(&writer->text, "[%u%s%u%s]", from, form == 3 ? "," : "..", to, unit);
}

static void write_formula(Writer *writer, uint32_t size) {
    static const char *const CONNECTIVES[] = {" & ", " | ", " -> ", " <-> "};
    static const char *const CONSTANTS[] = {"true", "first", "last"};
    static const char *const SHIFTS[][2] = {{"Y", "WY"}, {"X", "WX"}};
    static const char *const WINDOWS[][2] = {{"O", "H"}, {"F", "G"}};
    Text *text = &writer->text;
    bool ahead = !writer->shape.past_only && below(writer, 2);
    if (size == 0) {
        if (below(writer, 16) == 0)
            text_add(text, CONSTANTS[below(writer, 2 + ahead)]);
        else
            write_atom(writer, true);
        return;
    }
    uint32_t form = below(writer, 10), right = form < 5 ? below(writer, size) : size - 1;
    text_add(text, "(");
    if (form < 5)
        write_formula(writer, size - 1 - right);
    if (form < 3)
        text_add(text, PICK(writer, CONNECTIVES));
    else if (form < 5)
        text_add(text, ahead ? " U" : " S");
    else if (form < 8)
        text_add(text, PICK(writer, WINDOWS[ahead]));
    else
        text_add(text, form == 8 ? "!" : PICK(writer, SHIFTS[ahead]));
    if (form >= 3 && form < 8)
        write_window(writer);
    else if (form == 9 && below(writer, 2))
        text_format(text, "[%u]", below(writer, writer->shape.bound + 1));
    text_add(text, " ");
    write_formula(writer, right);
    text_add(text, ")");
}

static void write_pattern(Writer *writer, uint32_t size) {
    static const char *const JOINS[] = {"; ", "; ", "; ", " | ", " | ", " && ", " & ", " : "};
    static const char *const REPEATS[] = {"[*]", "[*]", "[+]", "[*2]", "[*0..2]", "[*2..]"};
    if (size == 0) {
        text_add(&writer->text, below(writer, 3) ? "" : "!");
        write_atom(writer, false);
        return;
    }
    bool repeats = below(writer, 2);
    uint32_t right = repeats ? 0 : below(writer, size);
    text_add(&writer->text, "{");
    write_pattern(writer, size - 1 - right);
    if (!repeats) {
        text_add(&writer->text, PICK(writer, JOINS));
        write_pattern(writer, right);
    }
    text_format(&writer->text, "}%s", repeats ? PICK(writer, REPEATS) : "");
}

static void write_rule(Writer *writer, uint32_t index) {
    uint32_t size = writer->shape.size ? 1 + below(writer, writer->shape.size) : 0;
    text_format(&writer->text, "rule r%u: ", index);
    if (writer->shape.patterns && !writer->shape.past_only && below(writer, 2)) {
        text_add(&writer->text, "matches { ");
        write_pattern(writer, size);
        text_add(&writer->text, below(writer, 2) ? "; [*] }" : " }");
    } else {
        text_add(&writer->text, writer->shape.past_only || below(writer, 2) ? "G " : "");
        write_formula(writer, size);
    }
    text_add(&writer->text, "\n");
}

Spec random_timed_spec(Random *random, TimedShape shape) {
    Writer writer = {.random = random, .shape = shape};
    for (uint32_t i = 0; i < shape.booleans; i++)
        text_format(&writer.text, "bool p%u\n", i);
    for (uint32_t i = 0; i < shape.oneofs; i++)
        text_format(&writer.text, "oneof n%u { 0..3 }\n", i);
    text_add(&writer.text, shape.signals ? "double d0, d1\nfloat f0\nint i0, i1\n" : "");
    text_add(&writer.text, shape.clock ? "time t in ms\n" : "");
    for (uint32_t i = 0; i < shape.rules; i++)
        write_rule(&writer, i);
    Spec spec = spec_from(writer.text.bytes);
    text_free(&writer.text);
    return spec;
}

static Number random_value(Random *random, SignalKind kind) {
    static const double REALS[] = {0.1, 1.5, -0.5, 2.25, 1e30, -1e308, INFINITY, NAN};
    static const int64_t INTEGERS[] = {INT32_MIN, INT32_MAX, 65536, -7};
    int64_t small = (int64_t)random_below(random, 6) - 2;
    bool is_odd = random_below(random, 4) == 0;
    if (kind == SIGNAL_INT)
        return (Number){.integer =
                            is_odd ? INTEGERS[random_below(random, COUNT_OF(INTEGERS))] : small};
    double real = is_odd ? REALS[random_below(random, COUNT_OF(REALS))] : (double)small;
    return (Number){.real = kind == SIGNAL_FLOAT ? (float)real : real};
}

Trace random_timed_trace(Random *random, const Vocabulary *vocabulary, size_t length) {
    static const int64_t TICKS[] = {0, 1, 1, 1, 2, 2, 3, 9};
    size_t width = vocabulary->variables.count, count = vocabulary->signals.count;
    Trace trace = {length, allocate(length * width, sizeof(uint32_t)),
                   count ? allocate(length * count, sizeof(Number)) : NULL};
    uint32_t calm = 1 + random_below(random, 2) * random_below(random, 12);
    int64_t now = random_below(random, 3);
    for (size_t step = 0; step < length; step++) {
        for (size_t i = step * width; i < (step + 1) * width; i++)
            trace.values[i] =
                step > 0 && random_below(random, calm)
                    ? trace.values[i - width]
                    : random_below(random, vocabulary->variables.items[i % width].size);
        for (size_t i = step * count; i < (step + 1) * count; i++) {
            SignalKind kind = vocabulary->signals.items[i % count].kind;
            if (kind == SIGNAL_TIME)
                trace.signals[i].integer = now;
            else
                trace.signals[i] = step > 0 && random_below(random, calm)
                                       ? trace.signals[i - count]
                                       : random_value(random, kind);
        }
        now += TICKS[random_below(random, COUNT_OF(TICKS))];
    }
    trace_derive(vocabulary, &trace);
    return trace;
}
