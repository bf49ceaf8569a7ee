#include "train/report/report.h"

#include "base/html.h"
#include "base/output.h"

#include <math.h>

static const char STYLE[] =
    ".row{display:flex;flex-wrap:wrap;gap:1.5rem 3rem;align-items:flex-start}\n"
    "caption{text-align:left;color:var(--muted);padding-bottom:.4rem}\n"
    "svg text{font:12px system-ui,sans-serif;fill:var(--ink)}\n"
    ".samples img{width:42px;image-rendering:pixelated;margin-right:3px;vertical-align:middle}\n"
    ".label{paint-order:stroke;stroke:#fff;stroke-width:4px}\n";

static void add_percentage(Text *page, const char *label, double share) {
    if (!isnan(share))
        html_add_card(page, label, "%.2f%%", 100 * share);
}

static void add_summary(Text *page, const Training *training, Accuracy accuracy, const char *data) {
    text_format(page, "<p class=\"muted\">Trained on %zu sequences and tested on %zu, from ",
                training->train.sequences.count, training->test.data.sequences.count);
    html_add_text(page, data);
    text_format(page, ". The learner saw %zu image label%s.</p>\n<div class=\"cards\">\n",
                training->train.given.count, plural(training->train.given.count));
    add_percentage(page, "of test sequences right", accuracy.sequences);
    add_percentage(page, "of test images right", accuracy.images);
    add_percentage(page, "of test images, up to renaming", accuracy.images_up_to_maps);
    html_add_card(page, "epochs", "%zu", (size_t)training->epochs_done);
    text_add(page, "</div>\n<pre>");
    html_add_text(page, training->spec->source);
    text_add(page, "</pre>\n");
}

static void add_classifier(Text *page, const Training *training, uint32_t classifier) {
    const ltlfc_spec *spec = training->spec;
    text_add(page, "<h2>Learned symbols");
    const char *separator = " of ";
    for (uint32_t s = 0; s < spec->stream_count && spec->classifier_count > 1; s++) {
        if (spec->streams[s].classifier == classifier) {
            text_add(page, separator);
            html_add_text(page, spec->streams[s].name);
            separator = ", ";
        }
    }
    text_add(page, "</h2>\n<div class=\"row\">\n");
    report_add_samples(page, training, classifier);
    report_add_confusion(page, training, classifier);
    text_add(page, "</div>\n");
}

static void add_settings(Text *page, const Training *training) {
    json_t *recipe = recipe_json(&training->recipe);
    char *printed = json_dumps(recipe, JSON_REAL_PRECISION(6));
    text_add(page, "<h2>Settings</h2>\n<p>Net: <code>");
    html_add_text(page, net_description(training->model.nets[0]));
    text_format(page, "</code>. Semantics: %s.</p>\n<p><code>", training->spec->semantics);
    html_add_text(page, printed);
    text_add(page, "</code></p>\n");
    free(printed);
    json_decref(recipe);
}

bool report_write(const Training *training, Accuracy accuracy, const char *data, const char *path,
                  Error *error) {
    Text page = {0};
    html_begin(&page, training->spec->name, STYLE);
    add_summary(&page, training, accuracy, data);
    text_add(&page, "<h2>Learning curves</h2>\n");
    report_add_curves(&page, training->history, training->epochs_done);
    for (uint32_t c = 0; c < training->spec->classifier_count; c++)
        add_classifier(&page, training, c);
    text_add(&page, "<h2>Automaton</h2>\n");
    report_add_automaton(&page, &training->spec->automaton);
    add_settings(&page, training);
    html_end(&page);
    bool ok = output_write((Destination){.path = path, .kind = FILE_RESULT}, &page, error);
    text_free(&page);
    return ok;
}
