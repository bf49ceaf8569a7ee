#include "data/tracks.h"

#include "base/file.h"
#include "base/value.h"
#include "data/automaton.h"
#include "data/channels.h"
#include "data/words.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>

enum { MAX_TRACK_BYTES = 1 << 30, SPARE_BLANK_LINES = 3 };

const char *symbol_heading(const ltlfc_spec *spec, uint32_t stream, Arena *arena) {
    return spec->stream_count == 1 ? "symbol"
                                   : arena_format(arena, "%s_symbol", spec->streams[stream].name);
}

Tracks tracks_of(const ltlfc_spec *spec, Arena *arena) {
    Tracks tracks = {0};
    for (uint32_t g = 0; g < spec->given_count; g++)
        if (spec->givens[g].name)
            VEC_PUSH(tracks, (Track){TRACK_GIVEN, g, spec->givens[g].name});
    for (uint32_t i = 0; i < spec->signal_count; i++)
        VEC_PUSH(tracks, (Track){TRACK_SIGNAL, i, spec->signals[i].name});
    for (uint32_t s = 0; s < spec->stream_count; s++)
        VEC_PUSH(tracks, (Track){TRACK_SYMBOL, s, symbol_heading(spec, s, arena)});
    VEC_PUSH(tracks, (Track){TRACK_VERDICT, 0, "verdict"});
    VEC_PUSH(tracks, (Track){TRACK_STATE, 0, "state"});
    return tracks;
}

static bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value,
                          Error *error) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end > text && *end && strchr(".,", *end))
        end += 1 + strspn(end + 1, "0");
    return (end > text && !*end && errno == 0 && *value >= least && *value <= most) ||
           fail(error, STATUS_INPUT, "'%s' is not a whole number from %lld to %lld", text,
                (long long)least, (long long)most);
}

/* An empty cell is a real number with no value, as for a monitor. */
static bool parse_signal(ltlfc_signal_kind kind, const char *text, char separator,
                         ltlfc_number *value, Error *error) {
    if (kind == LTLFC_INT)
        return parse_integer(text, INT32_MIN, INT32_MAX, &value->integer, error);
    if (kind == LTLFC_TIME)
        return parse_integer(text, INT64_MIN + 1, INT64_MAX, &value->integer, error);
    value->real = NAN;
    if (*text && !missing_mark(text) && !parse_real(text, separator, &value->real))
        return fail(error, STATUS_INPUT, "'%s' is not a number", text);
    if (kind == LTLFC_FLOAT)
        value->real = (float)value->real;
    return true;
}

static bool parse_truth(const char *text, int64_t *value, Error *error) {
    bool holds = false, ok = parse_label(text, &holds, error);
    *value = holds;
    return ok;
}

static bool parse_symbol(const ltlfc_classifier *classifier, const char *text, int64_t *value,
                         Error *error) {
    Reading reading = 0;
    bool ok = parse_reading(classifier, text, &reading, error);
    *value = (int64_t)reading;
    return ok;
}

static bool parse_given(const ltlfc_spec *spec, const ltlfc_given *given, const char *text,
                        int64_t *value, Error *error) {
    if (!*text)
        return fail(error, STATUS_INPUT, "it is given, so every step needs a value");
    ltlfc_classifier values = {true, spec->automaton.variables[given->variable].size,
                               given->values};
    return given->values ? parse_symbol(&values, text, value, error)
                         : parse_truth(text, value, error);
}

static bool parse_value(const ltlfc_spec *spec, const Track *track, const char *text,
                        char separator, ltlfc_number *value, Error *error) {
    switch (track->kind) {
    case TRACK_GIVEN:
        return parse_given(spec, &spec->givens[track->index], text, &value->integer, error);
    case TRACK_SIGNAL:
        return parse_signal(spec->signals[track->index].kind, text, separator, value, error);
    case TRACK_SYMBOL:
        return parse_symbol(stream_classifier(spec, track->index), text, &value->integer, error);
    case TRACK_VERDICT:
        return parse_truth(text, &value->integer, error);
    default:
        return parse_integer(text, 0, spec->automaton.state_count - 1, &value->integer, error);
    }
}

bool track_parse(const ltlfc_spec *spec, const Track *track, const char *text, char separator,
                 Cell *cell, Error *error) {
    cell->known = *text || !track_is_label(track);
    if (!cell->known || parse_value(spec, track, text, separator, &cell->value, error))
        return true;
    if (track_is_label(track) && missing_mark(text)) {
        cell->known = false;
        return true;
    }
    if (track->kind != TRACK_SYMBOL)
        error_prefix(error, "%s: ", track->heading);
    return false;
}

/* Cuts the text at its next line's end, and trims blanks and a spreadsheet's quotes. */
static char *take_line(char **rest) {
    char *line = *rest, *end = line + strcspn(line, "\r\n");
    *rest = !*end ? NULL : end + 1 + (end[0] == '\r' && end[1] == '\n');
    line += strspn(line, " \t");
    while (end > line && isblank((unsigned char)end[-1]))
        end--;
    bool quoted = end - line >= 2 && *line == '"' && end[-1] == '"';
    end[-quoted] = '\0';
    return line + quoted;
}

static bool read_as_text(const char *path, Text *text, Error *error) {
    if (!path_has_extension(path, ".npy"))
        return file_read_text(path, MAX_TRACK_BYTES, text, error);
    Array array;
    bool ok = npy_read(path, &array, error) && array_make_floats(&array, error);
    for (size_t i = 0; ok && i < array_count(&array); i++)
        text_format(text, "%.9g\n", (double)((const float *)array.values)[i]);
    block_free(&array.block);
    return ok;
}

/* Blank lines at the end may be steps of which nothing is known, or no steps at all. The newline
 * after a filled line only ends it. */
static bool choose_length(const char *path, const char *const *lines, size_t count, Extent extent,
                          size_t *length, Error *error) {
    size_t filled = count;
    while (filled > 0 && count - filled < SPARE_BLANK_LINES && !*lines[filled - 1])
        filled--;
    size_t most = filled + 1 == count ? filled : count;
    *length = filled <= extent.rows && extent.rows <= most ? extent.rows : extent.steps;
    if (filled <= *length && *length <= most)
        return true;
    count -= filled < count;
    if (extent.rows == extent.steps)
        return fail(error, STATUS_INPUT, "%s has %zu line%s, but the recording has %zu step%s",
                    path, count, plural(count), extent.steps, plural(extent.steps));
    return fail(error, STATUS_INPUT,
                "%s has %zu line%s, but the recording has %zu samples, in %zu step%s", path, count,
                plural(count), extent.rows, extent.steps, plural(extent.steps));
}

bool track_read_file(const ltlfc_spec *spec, const Track *track, const char *path, Extent extent,
                     Cells *cells, Error *error) {
    Text text = {0};
    VEC(const char *) lines = {0};
    bool ok = read_as_text(path, &text, error);
    text_add_char(&text, '\0');
    for (char *rest = text.bytes; ok && rest;)
        VEC_PUSH(lines, take_line(&rest));
    size_t length = 0;
    ok = ok && choose_length(path, lines.items, lines.count, extent, &length, error);
    for (size_t i = 0; ok && i < length; i++) {
        Cell cell = {0};
        ok = track_parse(spec, track, lines.items[i], '\n', &cell, error);
        if (ok)
            VEC_PUSH(*cells, cell);
        else
            error_prefix(error, "%s:%zu: ", path, i + 1);
    }
    free(lines.items);
    text_free(&text);
    return ok;
}
