#include "check/signals/plot.h"

#include "base/html.h"

enum { PIXELS = 960, LEFT = 84, RIGHT = 40, TITLE = 22, AXIS = 44, MOST_NAMED_LEVELS = 6 };
enum { SIGNAL_HEIGHT = 64, BOOLEAN_HEIGHT = 18, MARKS_HEIGHT = 12 };

/* The steps under one pixel of one strip. */
typedef struct {
    bool used, has_gap; /* a gap is a step with no value */
    double first, last, least, most;
} Pixel;

typedef struct {
    Plot plot;
    const Vocabulary *vocabulary;
    int64_t start;
    double span;   /* of the axis, in steps or the clock's unit */
    Pixel *pixels; /* [inputs][PIXELS + 1] */
    bool *failed;  /* [marks][PIXELS + 1] */
    int top;       /* of the next strip */
    Text svg;
} Drawing;

static int64_t place_of(const Drawing *drawing, size_t step, Row *row) {
    spool_read(drawing->plot.rows, step, row);
    const Vocabulary *vocabulary = drawing->vocabulary;
    return vocabulary->has_clock ? row->signals[vocabulary->clock].integer : (int64_t)step + 1;
}

static void note_value(Pixel *pixel, double value) {
    if (!isfinite(value))
        pixel->has_gap = true;
    else if (!pixel->used)
        *pixel = (Pixel){true, pixel->has_gap, value, value, value, value};
    else
        *pixel = (Pixel){true,
                         pixel->has_gap,
                         pixel->first,
                         value,
                         fmin(pixel->least, value),
                         fmax(pixel->most, value)};
}

static bool is_real(const Vocabulary *vocabulary, RunInput input) {
    return input.is_signal && signal_type(&vocabulary->signals.items[input.index]) == TYPE_REAL;
}

static void thin(Drawing *drawing) {
    const Plot *plot = &drawing->plot;
    Row row = row_new(drawing->vocabulary);
    uint64_t end = (uint64_t)place_of(drawing, plot->end - 1, &row);
    drawing->start = place_of(drawing, plot->first, &row);
    drawing->span = fmax(1, (double)(end - (uint64_t)drawing->start));
    for (size_t step = plot->first; step < plot->end; step++) {
        uint64_t along = (uint64_t)place_of(drawing, step, &row) - (uint64_t)drawing->start;
        size_t x = (size_t)fmin(PIXELS, (double)along / drawing->span * PIXELS + 0.5);
        for (size_t i = 0; i < plot->input_count; i++) {
            Number value = run_input_value(plot->inputs[i], &row);
            bool real = is_real(drawing->vocabulary, plot->inputs[i]);
            note_value(&drawing->pixels[i * (PIXELS + 1) + x],
                       real ? value.real : (double)value.integer);
        }
        for (size_t i = 0; i < plot->mark_count; i++)
            drawing->failed[i * (PIXELS + 1) + x] |= !steps_have(plot->marks[i].passes, step);
    }
    row_free(&row);
}

static void add_label(Text *svg, int x, int y, const char *style, const char *label) {
    text_format(svg, "<text x=\"%d\" y=\"%d\" class=\"%s\">", x, y, style);
    html_add_text(svg, label);
    text_add(svg, "</text>\n");
}

static void add_failed_pixels(Text *svg, const bool *failed, int top, int height,
                              const char *style) {
    text_format(svg, "<path class=\"%s\" d=\"", style);
    for (int x = 0, width; x <= PIXELS; x += width + 1) {
        for (width = 0; x + width <= PIXELS && failed[x + width];)
            width++;
        if (width > 0)
            text_format(svg, "M%d %dh%dv%dh-%dz", LEFT + x - 1, top, width + 1, height, width + 1);
    }
    text_add(svg, "\"/>\n");
}

/* Returns the top of its frame. */
static int begin_strip(Drawing *drawing, const char *name, int height) {
    int top = drawing->top + TITLE;
    add_label(&drawing->svg, LEFT, top - 5, "name", name);
    text_format(&drawing->svg,
                "<rect class=\"frame\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>\n", LEFT, top,
                PIXELS, height);
    drawing->top = top + height;
    return top;
}

typedef struct {
    double least, most;
    int top, height;
} Scale;

/* In halves, so that the widest range of doubles does not overflow. */
static int y_of(Scale scale, double value) {
    double range = scale.most / 2 - scale.least / 2;
    double share = range > 0 ? (scale.most / 2 - value / 2) / range : 0.5;
    return scale.top + 3 + (int)lround(share * (scale.height - 6));
}

/* Each value holds until the next. */
static void add_curve(Text *svg, const Pixel *pixels, Scale scale) {
    text_add(svg, "<path class=\"curve\" d=\"");
    bool joined = false;
    for (int x = 0, y = 0; x <= PIXELS; x++) {
        const Pixel *pixel = &pixels[x];
        const double values[] = {pixel->first, pixel->least, pixel->most, pixel->last};
        if (joined && (pixel->used || pixel->has_gap))
            text_format(svg, "H%d", LEFT + x);
        else if (pixel->used)
            text_format(svg, "M%d %dh0", LEFT + x, y = y_of(scale, pixel->first));
        for (size_t i = 0; pixel->used && i < COUNT_OF(values); i++)
            if (y_of(scale, values[i]) != y)
                text_format(svg, "V%d", y = y_of(scale, values[i]));
        joined = pixel->used || (joined && !pixel->has_gap);
    }
    text_add(svg, "\"/>\n");
}

static void add_level(Drawing *drawing, const Variable *variable, Scale scale, double level) {
    Text label = {0};
    if (variable)
        text_add(&label, variable->values[(size_t)level]);
    else
        text_format(&label, "%.6g", level);
    add_label(&drawing->svg, LEFT - 6, y_of(scale, level) + 4, "level", text_string(&label));
    text_free(&label);
}

static void add_input(Drawing *drawing, size_t number) {
    RunInput input = drawing->plot.inputs[number];
    const Pixel *pixels = &drawing->pixels[number * (PIXELS + 1)];
    const Variable *variable =
        input.is_signal ? NULL : &drawing->vocabulary->variables.items[input.index];
    bool boolean = variable && variable_is_boolean(variable);
    Scale scale = {boolean ? 0 : INFINITY, boolean ? 1 : -INFINITY,
                   .height = boolean ? BOOLEAN_HEIGHT : SIGNAL_HEIGHT};
    for (int x = 0; x <= PIXELS; x++) {
        scale.least = pixels[x].used ? fmin(scale.least, pixels[x].least) : scale.least;
        scale.most = pixels[x].used ? fmax(scale.most, pixels[x].most) : scale.most;
    }
    scale.top = begin_strip(drawing, run_input_name(drawing->vocabulary, input), scale.height);
    if (drawing->plot.mark_count == 1)
        add_failed_pixels(&drawing->svg, drawing->failed, scale.top, scale.height, "shade");
    add_curve(&drawing->svg, pixels, scale);
    if (boolean || scale.least > scale.most)
        return;
    double range = scale.most - scale.least;
    int parts = range == 0 ? 0 : variable && range < MOST_NAMED_LEVELS ? (int)range : 1;
    for (int i = 0; i <= parts; i++)
        add_level(drawing, variable, scale, i == parts ? scale.most : scale.least + i);
}

static void add_axis(Drawing *drawing) {
    const Vocabulary *vocabulary = drawing->vocabulary;
    /* Times since 1970 are too long to read, so the axis then counts from the first. */
    bool relative = fabs((double)drawing->start) >= 1e9;
    double start = relative ? 0 : (double)drawing->start;
    double step = fmax(1, html_tick_step(drawing->span, 8)), first = ceil(start / step) * step;
    for (int i = 0; first + i * step <= start + drawing->span; i++) {
        int x = LEFT + (int)lround((first + i * step - start) / drawing->span * PIXELS);
        text_format(&drawing->svg,
                    "<path class=\"tick\" d=\"M%d %dv5\"/>"
                    "<text x=\"%d\" y=\"%d\" class=\"along\">%.10g</text>\n",
                    x, drawing->top, x, drawing->top + 19, first + i * step);
    }
    Text label = {0};
    if (vocabulary->has_clock)
        text_format(&label, "%s in %s", vocabulary->signals.items[vocabulary->clock].name,
                    time_unit_name(vocabulary->unit));
    else
        text_add(&label, "step");
    if (relative)
        text_format(&label, ", after %lld", (long long)drawing->start);
    add_label(&drawing->svg, LEFT + PIXELS / 2, drawing->top + 37, "along", text_string(&label));
    text_free(&label);
}

void plot_add(Text *page, Plot plot) {
    Drawing drawing = {plot, plot.rows->vocabulary,
                       .pixels = allocate(plot.input_count * (PIXELS + 1), sizeof(Pixel)),
                       .failed = allocate(plot.mark_count * (PIXELS + 1), sizeof(bool))};
    thin(&drawing);
    Text title = {0};
    for (size_t i = 0; i < plot.mark_count; i++) {
        text_clear(&title);
        text_format(&title, "%s fails", plot.marks[i].name);
        int top = begin_strip(&drawing, text_string(&title), MARKS_HEIGHT);
        add_failed_pixels(&drawing.svg, &drawing.failed[i * (PIXELS + 1)], top, MARKS_HEIGHT,
                          "failed");
    }
    for (size_t i = 0; i < plot.input_count; i++)
        add_input(&drawing, i);
    add_axis(&drawing);
    text_format(page, "<svg class=\"plot\" role=\"img\" viewBox=\"0 0 %d %d\">\n%s</svg>\n",
                LEFT + PIXELS + RIGHT, drawing.top + AXIS, text_string(&drawing.svg));
    text_free(&title);
    text_free(&drawing.svg);
    free(drawing.pixels);
    free(drawing.failed);
}
