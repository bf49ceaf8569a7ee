/* Test recordings along time: the input, the symbols read, and where the spec was lost. */
#include "base/html.h"
#include "data/automaton.h"
#include "data/words.h"
#include "train/report/report.h"

#include <math.h>

enum { MOST_TIMELINES = 6, LEAST_STEPS = 12, MOST_CHANNELS = 6, MOST_STREAMS = 4, MOST_KEYS = 24 };

/* In pixels. */
enum { MARGIN = 104, WIDTH = 840, SIGNAL_HEIGHT = 96, PICTURE = 40, BAND = 16, GAP = 5 };

static const char *const COLOURS[] = {"#c9ced6", "#4e79a7", "#f28e2b", "#59a14f",
                                      "#b07aa1", "#edc948", "#76b7b2", "#9c755f",
                                      "#ff9da7", "#2f4b7c", "#8cd17d", "#a05195"};

typedef struct {
    Text *page;
    const Training *training;
    const uint32_t *known; /* by frame, in the test's truth */
    Sequence sequence;
    int top; /* of the next row */
} Timeline;

typedef enum { AS_READ, AS_DECODED, AS_LABELLED } View;

static const char *colour_of(Reading reading) {
    return COLOURS[reading % COUNT_OF(COLOURS)];
}

static double x_of(const Timeline *line, double step) {
    return MARGIN + WIDTH * step / line->sequence.length;
}

static size_t frame_at(const Timeline *line, size_t step, uint32_t stream) {
    return line->sequence.first + step * line->training->spec->stream_count + stream;
}

static uint32_t image_at(const Timeline *line, size_t step, uint32_t stream) {
    return line->training->test.data.frames.items[frame_at(line, step, stream)];
}

/* False where there is no label. */
static bool reading_at(const Timeline *line, View view, size_t step, uint32_t stream,
                       Reading *reading) {
    const Training *training = line->training;
    size_t frame = frame_at(line, step, stream);
    if (view == AS_READ)
        *reading = predicted_reading(&training->predictions, stream, image_at(line, step, stream));
    else if (view == AS_DECODED)
        *reading = training->predictions.readings[frame];
    else if (line->known[frame] != NO_LABEL)
        *reading = training->test.truth.items[line->known[frame]].reading;
    return view != AS_LABELLED || line->known[frame] != NO_LABEL;
}

static void end_row(Timeline *line, const char *caption, int height) {
    text_format(line->page, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">", MARGIN - 8,
                line->top + height / 2 + 4);
    html_add_text(line->page, caption);
    text_add(line->page, "</text>\n");
    line->top += height + GAP;
}

/* The least and greatest value of a channel over some steps, each from the middle of its window. */
static void find_range(const Timeline *line, uint32_t stream, size_t channel, double from,
                       double to, float range[2]) {
    const Samples *images = &line->training->test.data.images;
    size_t window = images->shape.width, hop = line->training->source.windowing.hop;
    size_t own = hop > 0 && hop < window ? hop : window, skipped = (window - own) / 2;
    range[0] = INFINITY;
    range[1] = -INFINITY;
    size_t at = (size_t)(from * (double)own), end = line->sequence.length * own;
    do {
        float value = sample_value(images, image_at(line, at / own, stream),
                                   (skipped + at % own) * images->shape.channels + channel);
        range[0] = fminf(range[0], value);
        range[1] = fmaxf(range[1], value);
    } while (++at < end && (double)at <= to * (double)own);
}

/* Each channel has a lane, and each pixel spans the values that fall in it. */
static void add_signal(Timeline *line, uint32_t stream) {
    size_t channels = line->training->test.data.images.shape.channels;
    size_t shown = channels < MOST_CHANNELS ? channels : MOST_CHANNELS;
    double lane = (double)SIGNAL_HEIGHT / (double)shown, steps = line->sequence.length;
    for (size_t c = 0; c < shown; c++) {
        float whole[2], part[2];
        find_range(line, stream, c, 0, steps, whole);
        double scale = whole[1] > whole[0] ? (lane - 2) / ((double)whole[1] - whole[0]) : 0;
        double bottom = line->top + lane * (double)(c + 1) - 1;
        text_add(line->page, "<path class=\"wave\" d=\"");
        for (int x = 0; x < WIDTH; x++) {
            find_range(line, stream, c, steps * x / WIDTH, steps * (x + 1) / WIDTH, part);
            text_format(line->page, "%c%d %.1fV%.1f", x ? 'L' : 'M', MARGIN + x,
                        bottom - scale * (part[x % 2] - whole[0]),
                        bottom - scale * (part[1 - x % 2] - whole[0]));
        }
        text_add(line->page, "\"/>\n");
    }
}

static void add_pictures(Timeline *line, uint32_t stream) {
    size_t length = line->sequence.length, room = WIDTH / (PICTURE + 2);
    size_t count = length < room ? length : room;
    for (size_t i = 0; i < count; i++) {
        size_t step = (2 * i + 1) * length / (2 * count);
        text_format(line->page, "<image x=\"%.1f\" y=\"%d\" width=\"%d\" height=\"%d\" href=\"",
                    MARGIN + WIDTH * ((double)i + 0.5) / (double)count - PICTURE / 2.0, line->top,
                    PICTURE, PICTURE);
        report_add_picture(line->page, &line->training->test.data.images,
                           image_at(line, step, stream));
        text_add(line->page, "\"/>\n");
    }
}

static void add_run(Timeline *line, uint32_t stream, Reading reading, size_t from, size_t to) {
    Text name = {0};
    add_reading_text(&name, stream_classifier(line->training->spec, stream), reading);
    text_format(line->page,
                "<rect x=\"%.2f\" y=\"%d\" width=\"%.2f\" height=\"%d\" fill=\"%s\"><title>",
                x_of(line, (double)from), line->top, x_of(line, (double)(to - from)) - MARGIN, BAND,
                colour_of(reading));
    html_add_text(line->page, name.bytes);
    text_format(line->page, ", steps %zu to %zu</title></rect>", from, to - 1);
    text_free(&name);
}

/* Runs of one reading. Of steps narrower than half a pixel, only some are looked at. */
static void add_band(Timeline *line, uint32_t stream, View view, const char *caption) {
    size_t length = line->sequence.length, stride = length / (2 * (size_t)WIDTH) + 1;
    bool any = false;
    for (size_t from = 0, to; from < length; from = to) {
        Reading reading = 0, next = 0;
        bool shown = reading_at(line, view, from, stream, &reading);
        to = from + stride;
        while (shown && to < length && reading_at(line, view, to, stream, &next) && next == reading)
            to += stride;
        if (shown)
            add_run(line, stream, reading, from, to < length ? to : length);
        any |= shown;
    }
    if (any)
        end_row(line, caption, BAND);
}

static void add_stream(Timeline *line, uint32_t stream) {
    const Training *training = line->training;
    const Samples *images = &training->test.data.images;
    bool pictures = is_image(images->shape, images->floats);
    (pictures ? add_pictures : add_signal)(line, stream);
    end_row(line, training->spec->stream_count > 1 ? training->spec->streams[stream].name : "input",
            pictures ? PICTURE : SIGNAL_HEIGHT);
    add_band(line, stream, AS_READ, "read");
    if (training->predictions.readings)
        add_band(line, stream, AS_DECODED,
                 line->sequence.accepted || line->sequence.unlabelled ? "if accepted"
                                                                      : "if rejected");
    add_band(line, stream, AS_LABELLED, "labelled");
}

/* The step after which no end could save the symbols as read; the length if it is the end itself
 * that fails them, and NO_LABEL if they are accepted. */
static uint32_t find_loss(const Timeline *line) {
    const ltlfc_spec *spec = line->training->spec;
    const Dataset *data = &line->training->test.data;
    size_t width = trace_width(spec), first = line->sequence.first / spec->stream_count;
    Reading *trace = allocate(line->sequence.length * width, sizeof *trace);
    for (size_t t = 0; t < line->sequence.length; t++) {
        for (uint32_t s = 0; s < spec->stream_count; s++) {
            Reading reading = 0;
            reading_at(line, AS_READ, t, s, &reading);
            trace[t * width + s] = stream_cell(spec, s, reading);
        }
        for (uint32_t g = 0; g < spec->given_count; g++)
            trace[t * width + spec->stream_count + g] =
                data->givens.items[(first + t) * spec->given_count + g];
    }
    uint32_t step = trace_lost_at(spec, trace, line->sequence.length);
    free(trace);
    return step;
}

static void add_caption(const Timeline *line, size_t index, uint32_t lost) {
    const Training *training = line->training;
    Sequence sequence = line->sequence;
    text_add(line->page, "<figcaption><b>");
    if (index < training->test_names.list.count)
        html_add_text(line->page, training->test_names.list.items[index]);
    else
        text_format(line->page, "Sequence %zu", index + 1);
    text_format(line->page, "</b>: %u steps, %s. Probability of acceptance %.3g. As read, ",
                sequence.length,
                sequence.unlabelled ? "no label"
                : sequence.accepted ? "labelled accepted"
                                    : "labelled rejected",
                predicted_acceptance(&training->predictions, index));
    if (lost < sequence.length)
        text_format(line->page, "the spec is lost at step %u.", lost);
    else
        text_add(line->page,
                 lost == NO_LABEL ? "the spec holds." : "it ends before the spec is met.");
    text_add(line->page, "</figcaption>\n");
}

static void add_axis(Timeline *line, uint32_t lost) {
    uint32_t length = line->sequence.length, tick = 1;
    for (int i = 0; length / tick > 12; i++)
        tick = i % 3 == 1 ? tick / 2 * 5 : tick * 2;
    if (lost != NO_LABEL)
        text_format(line->page, "<path class=\"lost\" d=\"M%.1f 0V%d\"/>\n",
                    x_of(line, fmin(lost + 0.5, length)), line->top);
    for (uint32_t step = 0; step < length; step += tick)
        text_format(line->page, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%u</text>",
                    x_of(line, step + 0.5), line->top + 12, step);
    end_row(line, "step", BAND);
}

static void add_timeline(Text *page, const Training *training, const uint32_t *known,
                         size_t index) {
    Text drawing = {0};
    Timeline line = {&drawing, training, known, training->test.data.sequences.items[index], 0};
    uint32_t lost = find_loss(&line);
    for (uint32_t s = 0; s < training->spec->stream_count && s < MOST_STREAMS; s++)
        add_stream(&line, s);
    add_axis(&line, lost);
    line.page = page;
    text_add(page, "<figure class=\"timeline\">");
    add_caption(&line, index, lost);
    text_format(page, "<svg viewBox=\"0 0 %d %d\">\n%s</svg></figure>\n", MARGIN + WIDTH + 12,
                line.top, drawing.bytes);
    text_free(&drawing);
}

/* Booleans are coloured by which of them hold together. */
static void add_keys(Text *page, const ltlfc_classifier *classifier) {
    double count =
        classifier->exclusive ? classifier->symbol_count : exp2(classifier->symbol_count);
    Text name = {0};
    text_add(page, "<p class=\"keys\">");
    for (Reading reading = 0; (double)reading < count && reading < MOST_KEYS; reading++) {
        text_clear(&name);
        add_reading_text(&name, classifier, reading);
        text_format(page, "<span><i style=\"background:%s\"></i>", colour_of(reading));
        html_add_text(page, name.bytes);
        text_add(page, "</span> ");
    }
    text_add(page, "</p>\n");
    text_free(&name);
}

void report_add_timelines(Text *page, const Training *training) {
    const Dataset *data = &training->test.data;
    if (data->sequences.count == 0 ||
        (dataset_longest(data) < LEAST_STEPS && is_image(data->images.shape, data->images.floats)))
        return;
    text_add(page,
             "<h2>Timelines</h2>\n<p class=\"muted\">The first test sequences. A red line marks "
             "where the likeliest symbols, read one by one, break the spec.</p>\n");
    for (uint32_t c = 0; c < training->spec->classifier_count; c++)
        add_keys(page, &training->spec->classifiers[c]);
    uint32_t *known = labels_by_frame(data, &training->test.truth, training->spec);
    for (size_t i = 0; i < data->sequences.count && i < MOST_TIMELINES; i++)
        add_timeline(page, training, known, i);
    free(known);
}
