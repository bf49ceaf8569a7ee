#include "train/report/report.h"

#include "base/html.h"

#include <math.h>

enum { WIDTH = 520, HEIGHT = 270, LEFT = 48, RIGHT = 14, TOP = 30, BOTTOM = 40, TICKS = 5 };

typedef struct {
    const char *name, *colour;
    size_t field; /* the offset of its value in an Epoch */
} Series;

typedef struct {
    const char *caption;
    const Series *series;
    size_t series_count;
    double unit; /* multiplies each value */
    const Epoch *history;
    size_t epochs;
    double low, high, step; /* of the vertical axis */
} Chart;

static double value_at(const Chart *chart, size_t series, size_t epoch) {
    const char *row = (const char *)&chart->history[epoch];
    return chart->unit * *(const double *)(row + chart->series[series].field);
}

static void fit_axis(Chart *chart) {
    double low = INFINITY, high = -INFINITY;
    for (size_t series = 0; series < chart->series_count; series++) {
        for (size_t epoch = 0; epoch < chart->epochs; epoch++) {
            low = fmin(low, value_at(chart, series, epoch)); /* these pass over a NaN */
            high = fmax(high, value_at(chart, series, epoch));
        }
    }
    if (high - low < 1e-6) { /* neither a loss nor an accuracy is negative */
        high = fmax(high, 0.01);
        low = high - fmax(0.01 * high, 0.01);
    }
    chart->step = html_tick_step(high - low, TICKS);
    chart->low = chart->step * floor(low / chart->step);
    chart->high = chart->step * ceil(high / chart->step - 1e-9);
}

static double x_of(const Chart *chart, size_t epoch) {
    double along = chart->epochs > 1 ? (double)epoch / (double)(chart->epochs - 1) : 0.5;
    return LEFT + along * (WIDTH - LEFT - RIGHT);
}

static double y_of(const Chart *chart, double value) {
    return TOP + (chart->high - value) / (chart->high - chart->low) * (HEIGHT - TOP - BOTTOM);
}

static void add_axes(Text *page, const Chart *chart) {
    for (long tick = 0; tick <= lround((chart->high - chart->low) / chart->step); tick++) {
        double value = chart->low + (double)tick * chart->step, y = y_of(chart, value);
        text_format(page,
                    "<path d=\"M%d %.1fH%d\" stroke=\"var(--rule)\"/>"
                    "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%g</text>\n",
                    LEFT, y, WIDTH - RIGHT, LEFT - 6, y + 4, value);
    }
    size_t stride = (size_t)fmax(1, html_tick_step((double)chart->epochs, TICKS));
    for (size_t epoch = stride; epoch <= chart->epochs; epoch += stride)
        text_format(page, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%zu</text>\n",
                    x_of(chart, epoch - 1), HEIGHT - BOTTOM + 17, epoch);
    text_format(page, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">epoch</text>\n",
                (LEFT + WIDTH - RIGHT) / 2, HEIGHT - 6);
}

/* `slot` is its place in the legend. */
static void add_series(Text *page, const Chart *chart, size_t series, int slot) {
    const char *colour = chart->series[series].colour;
    text_format(page, "<polyline fill=\"none\" stroke-width=\"2\" stroke=\"%s\" points=\"", colour);
    for (size_t epoch = 0; epoch < chart->epochs; epoch++)
        if (!isnan(value_at(chart, series, epoch)))
            text_format(page, "%.1f,%.1f ", x_of(chart, epoch),
                        y_of(chart, value_at(chart, series, epoch)));
    size_t last = chart->epochs - 1;
    text_format(page, "\"/><circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\"/>\n",
                x_of(chart, last), y_of(chart, value_at(chart, series, last)), colour);
    text_format(page, "<text x=\"%d\" y=\"14\" style=\"fill:%s\">&#9679; %s</text>\n",
                LEFT + 118 * slot, colour, chart->series[series].name);
}

static void add_chart(Text *page, Chart chart) {
    fit_axis(&chart);
    text_format(page, "<figure><svg role=\"img\" width=\"%d\" viewBox=\"0 0 %d %d\">\n", WIDTH,
                WIDTH, HEIGHT);
    add_axes(page, &chart);
    int slot = 0;
    for (size_t series = 0; series < chart.series_count; series++)
        if (!isnan(value_at(&chart, series, chart.epochs - 1)))
            add_series(page, &chart, series, slot++);
    text_format(page, "</svg><figcaption>%s</figcaption></figure>\n", chart.caption);
}

void report_add_curves(Text *page, const Epoch *history, size_t epochs) {
    static const Series LOSS[] = {{"training", "var(--muted)", offsetof(Epoch, loss)}};
    static const Series ACCURACIES[] = {
        {"train sequences", "var(--muted)", offsetof(Epoch, train_accuracy)},
        {"test sequences", "var(--accent)", offsetof(Epoch, test.sequences)},
        {"test images", "var(--good)", offsetof(Epoch, test.images)},
        {"up to renaming", "#b26a00", offsetof(Epoch, test.images_up_to_maps)},
    };
    if (epochs == 0) {
        text_add(page, "<p class=\"muted\">No epoch was completed.</p>\n");
        return;
    }
    text_add(page, "<div class=\"row\">\n");
    add_chart(page, (Chart){"Accuracy, %", ACCURACIES, COUNT_OF(ACCURACIES), .unit = 100,
                            .history = history, .epochs = epochs});
    add_chart(page, (Chart){"Loss", LOSS, 1, .unit = 1, .history = history, .epochs = epochs});
    text_add(page, "</div>\n");
}
