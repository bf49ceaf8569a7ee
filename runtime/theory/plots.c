#include "theory/plots.h"

#include "base/html.h"

#include <string.h>

enum {
    SIDE = 320,
    LEFT = 58,
    TOP = 8,
    BELOW = 40,
    CELLS = 40,
    MOST_POINTS = 1500,
    MOST_PLOTS = 12,
    MOST_CLASSES = 64
};

static const char *const COLOURS[] = {"#2b6cd4", "#e08a00", "#1f9d6b", "#d1405a", "#8456c9",
                                      "#8a6240", "#d463b8", "#6b7683", "#9aa81c", "#1aa7bd"};

typedef struct {
    double low[2], high[2];
} Frame;

typedef struct {
    Text figures;
    size_t count;
    const Results *results;
    World *world;
} Plotter;

static Frame empty_frame(void) {
    return (Frame){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

static void include_point(Frame *frame, double x, double y) {
    *frame = (Frame){{fmin(frame->low[0], x), fmin(frame->low[1], y)},
                     {fmax(frame->high[0], x), fmax(frame->high[1], y)}};
}

static void add_margin(Frame *frame) {
    for (int axis = 0; axis < 2; axis++) {
        double span = frame->high[axis] - frame->low[axis],
               margin = span > 0 ? 0.05 * span : 1 + 0.05 * fabs(frame->low[axis]);
        frame->low[axis] -= margin;
        frame->high[axis] += margin;
    }
}

static double share_along(const Frame *frame, int axis, double value) {
    return (value - frame->low[axis]) / (frame->high[axis] - frame->low[axis]);
}

static void open_plot(Text *out) {
    text_format(out, "<figure><svg class=\"plot\" width=\"%d\" height=\"%d\" role=\"img\">\n",
                LEFT + SIDE + TOP, TOP + SIDE + BELOW);
}

/* A held-out point is hollow. */
static void add_point(Text *out, const Frame *frame, double x, double y, const char *colour,
                      bool held_out) {
    text_format(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\" stroke=\"%s\"/>\n",
                LEFT + SIDE * share_along(frame, 0, x), TOP + SIDE * (1 - share_along(frame, 1, y)),
                held_out ? "#fff" : colour, held_out ? colour : "#fff");
}

/* Three to seven round numbers along an axis. */
static void add_ticks(Text *out, const Frame *frame, int axis) {
    double span = frame->high[axis] - frame->low[axis], step = pow(10, floor(log10(span / 3)));
    step *= span / step > 15 ? 5 : span / step > 7 ? 2 : 1;
    double first = ceil(frame->low[axis] / step);
    for (int i = 0; i <= span / step && (first + i) * step <= frame->high[axis]; i++) {
        double value = (first + i) * step + 0.0, along = SIDE * share_along(frame, axis, value);
        text_format(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%g</text>",
                    axis ? LEFT - 5 : LEFT + along, axis ? TOP + SIDE + 4 - along : TOP + SIDE + 15,
                    axis ? "end" : "middle", value);
    }
}

/* Leaves the caption open. */
static void close_plot(Text *out, const Frame *frame, const char *across, const char *up) {
    text_format(
        out,
        "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"var(--rule)\"/>\n",
        LEFT, TOP, SIDE, SIDE);
    add_ticks(out, frame, 0);
    add_ticks(out, frame, 1);
    text_format(out, "\n<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">", LEFT + SIDE / 2,
                TOP + SIDE + BELOW - 6);
    html_add_text(out, across);
    text_format(out,
                "</text><text transform=\"translate(12 %d) rotate(-90)\" text-anchor=\"middle\">",
                TOP + SIDE / 2);
    html_add_text(out, up);
    text_add(out, "</text>\n</svg><figcaption>");
}

static void add_key(Text *out, const char *colour, const char *name) {
    text_format(out, " <span style=\"color:%s\">&#9679;</span>&nbsp;", colour);
    html_add_text(out, name);
}

/* A predicate over a plane: of its points alone, or of a point and one of several classes. */
typedef struct {
    uint32_t predicate, domain;
    const Domain *points, *classes; /* the second may be NULL */
    uint32_t outputs;
    bool by_winner; /* a softmax shows its truest class; anything else, one output's truth */
    Frame frame;
    size_t stride;  /* between the rows that are drawn */
    size_t count;   /* of those */
    float *truths;  /* [count][outputs] */
    float *surface; /* [CELLS][CELLS][outputs]; NULL unless the predicate is learned */
} Plane;

static void plane_tuple(const void *context, size_t index, uint32_t *rows) {
    const Plane *plane = context;
    rows[0] = (uint32_t)(index / plane->outputs * plane->stride);
    rows[1] = (uint32_t)(index % plane->outputs);
}

static bool probe_surface(World *world, Plane *plane, Error *error) {
    world_open_domain(world, plane->domain);
    uint32_t rows[CELLS * CELLS];
    for (size_t cell = 0; cell < COUNT_OF(rows); cell++) {
        rows[cell] = world_add_row(world, plane->domain);
        for (uint32_t output = 0; output < plane->outputs; output++)
            ltlfc_need_atoms(&world->shown, plane->predicate, (uint32_t[]){rows[cell], output});
    }
    if (!world_prepare(world, error))
        return false;
    for (size_t cell = 0; cell < COUNT_OF(rows); cell++) {
        const size_t places[2] = {cell % CELLS, cell / CELLS};
        for (int axis = 0; axis < 2; axis++)
            space_term(&world->shop.spaces[plane->domain], rows[cell])[axis] =
                (float)(plane->frame.low[axis] +
                        ((double)places[axis] + 0.5) / CELLS *
                            (plane->frame.high[axis] - plane->frame.low[axis]));
    }
    world_forward(world);
    plane->surface = allocate(COUNT_OF(rows) * plane->outputs, sizeof(float));
    for (size_t i = 0; i < COUNT_OF(rows) * plane->outputs; i++)
        plane->surface[i] =
            world_atom(world, plane->predicate,
                       (uint32_t[]){rows[i / plane->outputs], (uint32_t)(i % plane->outputs)})
                ->truth;
    return true;
}

/* Also gives how sure it is, from 0 to 1. */
static const char *colour_of(const Plane *plane, const float *truths, uint32_t output,
                             double *certainty) {
    for (uint32_t other = 0; plane->by_winner && other < plane->outputs; other++)
        output = truths[other] > truths[output] ? other : output;
    *certainty = plane->by_winner ? truths[output] : fabs(2.0 * truths[output] - 1);
    return COLOURS[plane->by_winner ? output % COUNT_OF(COLOURS) : truths[output] <= 0.5f];
}

static void add_plane_caption(Text *out, const Plane *plane, const char *predicate,
                              uint32_t output) {
    html_add_text(out, predicate);
    if (plane->classes && !plane->by_winner) {
        text_add(out, " of ");
        html_add_text(out, domain_row_name(plane->classes, output));
    }
    text_add(out, ":");
    for (uint32_t i = 0; i < (plane->by_winner ? plane->outputs : 2); i++)
        add_key(out, COLOURS[i % COUNT_OF(COLOURS)],
                plane->by_winner ? domain_row_name(plane->classes, i)
                : i              ? "false"
                                 : "true");
    if (plane->stride > 1)
        text_format(out, ". One row in %zu is drawn", plane->stride);
    text_add(out, "</figcaption></figure>\n");
}

static const char *feature_name(const ltlfc_theory *theory, const Plane *plane, size_t axis) {
    if (plane->points->features.list.count == 2)
        return plane->points->features.list.items[axis];
    for (const ltlfc_reading *reading = theory->readings;
         reading && reading < theory->readings + theory->reading_count; reading++)
        if (!reading->facts && reading->target == plane->domain && reading->values.count == 2)
            return reading->values.names[axis];
    return axis ? "second feature" : "first feature";
}

static void draw_plane(Plotter *plotter, const Plane *plane, uint32_t output) {
    const ltlfc_theory *theory = plotter->results->theory;
    const size_t cell_side = SIDE / CELLS;
    Text *out = &plotter->figures;
    double certainty;
    open_plot(out);
    for (size_t cell = 0; plane->surface && cell < (size_t)CELLS * CELLS; cell++) {
        const char *colour =
            colour_of(plane, plane->surface + cell * plane->outputs, output, &certainty);
        text_format(out, "<path d=\"M%zu %zuh%zuv-%zuh-%zu\" fill=\"%s\" opacity=\"%.2f\"/>",
                    LEFT + cell % CELLS * cell_side, TOP + SIDE - cell / CELLS * cell_side,
                    cell_side, cell_side, cell_side, colour, 0.25 * certainty);
    }
    for (size_t i = 0; i < plane->count; i++) {
        const float *point = plane->points->samples.items[i * plane->stride];
        add_point(out, &plane->frame, point[0], point[1],
                  colour_of(plane, plane->truths + i * plane->outputs, output, &certainty),
                  plane->points->rows.items[i * plane->stride].held_out);
    }
    close_plot(out, &plane->frame, feature_name(theory, plane, 0), feature_name(theory, plane, 1));
    add_plane_caption(out, plane, theory->predicates[plane->predicate].name, output);
    plotter->count++;
}

static bool add_plane(Plotter *plotter, uint32_t p, Error *error) {
    const Data *data = plotter->results->data;
    const ltlfc_symbol *predicate = &data->theory->predicates[p];
    if (symbol_inputs(predicate) != 1 || plotter->count >= MOST_PLOTS)
        return true;
    Plane plane = {p,
                   predicate->domains[0],
                   &data->domains[predicate->domains[0]],
                   predicate->arity == 2 ? &data->domains[predicate->domains[1]] : NULL,
                   .by_winner = predicate->head == LTLFC_SOFTMAX,
                   .frame = empty_frame()};
    size_t size = domain_size(plane.points);
    plane.outputs = plane.classes ? domain_size(plane.classes) : 1;
    if (domain_width(plane.points) != 2 || !plane.points->samples.floats || size == 0 ||
        plane.outputs > MOST_CLASSES)
        return true;
    plane.stride = (size + MOST_POINTS - 1) / MOST_POINTS;
    plane.count = (size + plane.stride - 1) / plane.stride;
    plane.truths = probe_predicate(
        plotter->world, p, (TupleSource){plane.count * plane.outputs, plane_tuple, &plane}, error);
    for (size_t row = 0; row < size; row++)
        include_point(&plane.frame, sample_value(&plane.points->samples, row, 0),
                      sample_value(&plane.points->samples, row, 1));
    add_margin(&plane.frame);
    bool ok = plane.truths &&
              (!symbol_is_learned(predicate) || probe_surface(plotter->world, &plane, error));
    for (uint32_t output = 0;
         ok && output < (plane.by_winner ? 1 : plane.outputs) && plotter->count < MOST_PLOTS;
         output++)
        draw_plane(plotter, &plane, output);
    free(plane.truths);
    free(plane.surface);
    return ok;
}

/* Estimates against the column, of which a perfect fit would lie on the diagonal. */
static void draw_regression(Plotter *plotter, size_t index, size_t output) {
    const Results *results = plotter->results;
    const Regression *fits[2] = {&results->scores[SIDE_TRAINING].regressions.items[index],
                                 results->data->has_held_out
                                     ? &results->scores[SIDE_HELD_OUT].regressions.items[index]
                                     : NULL};
    Text *out = &plotter->figures;
    Frame frame = empty_frame();
    for (int side = 0; side < 2 && fits[side]; side++) {
        for (size_t i = output; i < fits[side]->count * fits[side]->width; i += fits[side]->width) {
            include_point(&frame, fits[side]->actual[i], fits[side]->predicted[i]);
            include_point(&frame, fits[side]->predicted[i], fits[side]->actual[i]);
        }
    }
    add_margin(&frame);
    open_plot(out);
    text_format(out, "<path d=\"M%d %dl%d -%d\" stroke=\"var(--muted)\" stroke-dasharray=\"4\"/>\n",
                LEFT, TOP + SIDE, SIDE, SIDE);
    for (int side = 0; side < 2 && fits[side]; side++) {
        const Regression *fit = fits[side];
        for (size_t row = 0; row < fit->count; row += fit->count / MOST_POINTS + 1)
            add_point(out, &frame, fit->actual[row * fit->width + output],
                      fit->predicted[row * fit->width + output], COLOURS[side], side);
    }
    close_plot(out, &frame, fits[0]->column->columns.names[output], fits[0]->function->name);
    for (int side = 0; side < 2 && fits[side] && fits[side]->count > 0; side++)
        text_format(out, "%s RMSE %.4g on %zu %s rows", side ? ";" : "", fits[side]->rmse,
                    fits[side]->count, side ? "held-out" : "training");
    text_add(out, "</figcaption></figure>\n");
    plotter->count++;
}

bool plots_add(Text *page, const Results *results, World *world, Error *error) {
    Plotter plotter = {.results = results, .world = world};
    const Scores *scores = &results->scores[SIDE_TRAINING];
    for (size_t i = 0; i < scores->regressions.count; i++) {
        const Regression *fit = &scores->regressions.items[i];
        for (size_t output = 0; fit->count > 0 && output < fit->width && plotter.count < MOST_PLOTS;
             output++)
            draw_regression(&plotter, i, output);
    }
    bool ok = true;
    for (uint32_t p = 0; ok && p < results->theory->predicate_count; p++)
        ok = add_plane(&plotter, p, error);
    if (plotter.count > 0)
        text_format(
            page,
            "<h2>Plots</h2>\n<p class=\"muted\">A point has the colour of the model's answer.%s%s</p>\n<div class=\"maps\">\n%s</div>\n",
            results->data->has_held_out ? " Hollow points were held out." : "",
            plotter.count == MOST_PLOTS ? " Any further plots are left out." : "",
            plotter.figures.bytes);
    text_free(&plotter.figures);
    return ok;
}
