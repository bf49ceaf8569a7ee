/* What a classifier has learned: images that it gives each symbol, and its mistakes. */
#include "base/html.h"
#include "data/image_file.h"
#include "train/report/report.h"

#include <math.h>

enum { SAMPLES = 10, MOST_CONFUSED_SYMBOLS = 64 };

static void add_base64(Text *page, const Text *bytes) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes->length; at += 3) {
        size_t left = bytes->length - at;
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < left ? (uint8_t)bytes->bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            text_add_char(page, i <= left ? DIGITS[group >> (18 - 6 * i) & 63] : '=');
    }
}

/* Floats are stretched from black to white, and of odd channels only the first is shown. */
void report_add_picture(Text *page, const Samples *images, uint32_t image) {
    Shape shape = images->shape;
    size_t stride = shape.channels == 3 ? 1 : shape.channels;
    shape.channels /= (uint32_t)stride;
    float low = images->floats ? INFINITY : 0, high = images->floats ? -INFINITY : UINT8_MAX;
    for (size_t i = 0; images->floats && i < shape_size(shape); i++) {
        low = fminf(low, sample_value(images, image, i * stride));
        high = fmaxf(high, sample_value(images, image, i * stride));
    }
    uint8_t *pixels = allocate(shape_size(shape), 1);
    for (size_t i = 0; high > low && i < shape_size(shape); i++)
        pixels[i] = (uint8_t)lround(((double)sample_value(images, image, i * stride) - low) /
                                    ((double)high - low) * UINT8_MAX);
    Text png = {0};
    image_encode(&png, IMAGE_PNG, shape, pixels);
    text_add(page, "data:image/png;base64,");
    add_base64(page, &png);
    text_free(&png);
    free(pixels);
}

static void add_image(Text *page, const Dataset *data, uint32_t image, float probability) {
    text_format(page, "<img alt=\"test image\" title=\"%.3f\" src=\"", probability);
    report_add_picture(page, &data->images, image);
    text_add(page, "\">");
}

static void add_heading(Text *page, const char *attributes, const char *name) {
    text_format(page, "<th%s>", attributes);
    html_add_text(page, name);
    text_add(page, "</th>");
}

/* The first test images that are read as the symbol: a fair sample, not the best ones. */
static void add_samples_of(Text *page, const Training *training, uint32_t c, uint32_t symbol) {
    const ltlfc_spec *spec = training->spec;
    const Dataset *data = &training->test.data;
    uint32_t shown[SAMPLES], count = 0;
    for (size_t frame = 0; frame < data->frames.count && count < SAMPLES; frame++) {
        if (spec->streams[frame % spec->stream_count].classifier != c)
            continue;
        uint32_t image = data->frames.items[frame];
        const float *probs = predicted_symbols(&training->predictions, c, image);
        Reading reading = classifier_decode(&spec->classifiers[c], probs);
        bool wanted = spec->classifiers[c].exclusive ? reading == symbol : reading >> symbol & 1;
        for (uint32_t i = 0; i < count; i++)
            wanted &= shown[i] != image;
        if (wanted) {
            add_image(page, data, image, probs[symbol]);
            shown[count++] = image;
        }
    }
    if (count == 0)
        text_add(page, "<span class=\"muted\">none</span>");
}

void report_add_samples(Text *page, const Training *training, uint32_t c) {
    const ltlfc_classifier *classifier = &training->spec->classifiers[c];
    text_add(page, "<table class=\"samples\"><caption>Test images read as each symbol</caption>\n");
    for (uint32_t symbol = 0; symbol < classifier->symbol_count; symbol++) {
        text_add(page, "<tr>");
        add_heading(page, "", classifier->symbols[symbol]);
        text_add(page, "<td>");
        add_samples_of(page, training, c, symbol);
        text_add(page, "</td></tr>\n");
    }
    text_add(page, "</table>\n");
}

/* Shaded by its share of the row. */
static void add_counts(Text *page, const uint64_t *row, size_t width, size_t right) {
    uint64_t total = 0;
    for (size_t i = 0; i < width; i++)
        total += row[i];
    for (size_t i = 0; i < width; i++)
        text_format(page, "<td class=\"number\" style=\"background:rgba(%s,%.2f)\">%zu</td>",
                    i == right ? "31,138,91" : "200,64,47",
                    row[i] ? 0.06 + 0.4 * (double)row[i] / (double)total : 0, (size_t)row[i]);
}

static void add_matrix(Text *page, const ltlfc_classifier *classifier, const uint64_t *counts) {
    static const char *const OUTCOMES[] = {"false, read false", "false, read true",
                                           "true, read false", "true, read true"};
    size_t width = classifier->exclusive ? classifier->symbol_count : COUNT_OF(OUTCOMES);
    text_format(page,
                "<div class=\"scroll\"><table><caption>Confusion matrix%s</caption>\n<tr><th>",
                classifier->exclusive ? ": truth down, reading across" : "");
    for (size_t i = 0; i < width; i++)
        add_heading(page, " class=\"number\"",
                    classifier->exclusive ? classifier->symbols[i] : OUTCOMES[i]);
    for (size_t symbol = 0; symbol < classifier->symbol_count; symbol++) {
        const uint64_t *row = counts + symbol * width;
        text_add(page, "</tr>\n<tr>");
        add_heading(page, "", classifier->symbols[symbol]);
        if (classifier->exclusive) {
            add_counts(page, row, width, symbol);
        } else {
            add_counts(page, row, 2, 0);
            add_counts(page, row + 2, 2, 1);
        }
    }
    text_add(page, "</tr></table></div>\n");
}

void report_add_confusion(Text *page, const Training *training, uint32_t c) {
    const ltlfc_classifier *classifier = &training->spec->classifiers[c];
    bool labelled = false;
    for (size_t i = 0; i < training->test.truth.count; i++)
        labelled |= training->test.truth.items[i].classifier == c;
    if (!labelled || classifier->symbol_count > MOST_CONFUSED_SYMBOLS) {
        text_format(page, "<p class=\"muted\">No confusion matrix: %s.</p>\n",
                    labelled ? "too many symbols to show" : "no test image has a label");
        return;
    }
    uint64_t *counts = score_confusion(&training->predictions, &training->test, c);
    add_matrix(page, classifier, counts);
    free(counts);
}
