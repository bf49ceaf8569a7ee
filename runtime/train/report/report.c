#include "train/report/report.h"

#include "base/html.h"
#include "base/output.h"

#include <math.h>

static const char STYLE[] =
    ".row{display:flex;flex-wrap:wrap;gap:1.5rem 3rem;align-items:flex-start}\n"
    "caption{text-align:left;color:var(--muted);padding-bottom:.4rem}\n"
    "svg text{font:12px system-ui,sans-serif;fill:var(--ink)}\n"
    ".samples img{width:42px;image-rendering:pixelated;margin-right:3px;vertical-align:middle}\n"
    ".finding{border-left:3px solid var(--bad);padding:.3rem .8rem}\n"
    ".timeline{margin:1.2rem 0}.timeline svg{width:100%;height:auto;margin-top:.4rem}\n"
    ".timeline rect{shape-rendering:crispEdges}.timeline image{image-rendering:pixelated}\n"
    ".wave{fill:none;stroke:var(--ink);stroke-width:.6}.lost{stroke:var(--bad);stroke-width:2}\n"
    ".keys span{margin-right:.8rem;white-space:nowrap}\n"
    ".keys i{display:inline-block;width:.8em;height:.8em;margin-right:.3em}\n"
    ".label{paint-order:stroke;stroke:#fff;stroke-width:4px}\n";

static void add_percentage(Text *page, const char *label, double share) {
    if (!isnan(share))
        html_add_card(page, label, "%.2f%%", 100 * share);
}

static void add_remark(Text *page, const char *opening, const char *remark) {
    text_add(page, opening);
    html_add_text(page, remark);
    text_add(page, ".</p>\n");
}

static void add_summary(Text *page, const Training *training, Result result, const char *data) {
    text_format(page, "<p class=\"muted\">Trained on %zu sequences and tested on %zu, from ",
                training->train.sequences.count, training->test.data.sequences.count);
    html_add_text(page, data);
    text_format(page, ". The learner saw %zu image label%s.</p>\n<div class=\"cards\">\n",
                training->train.labels.count, plural(training->train.labels.count));
    add_percentage(page, "of test sequences right", result.accuracy.sequences);
    add_percentage(page, "of test images right", result.accuracy.images);
    add_percentage(page, "of test images, up to renaming", result.accuracy.images_up_to_maps);
    add_percentage(page, "of test images, given the label", result.decoded);
    html_add_card(page, "epochs", "%zu", (size_t)training->epochs_done);
    text_add(page, "</div>\n");
    for (size_t i = 0; i < result.diagnosis->findings.count; i++)
        add_remark(page, "<p class=\"finding\">Warning: ", result.diagnosis->findings.items[i]);
    if (result.diagnosis->note)
        add_remark(page, "<p>Note: ", result.diagnosis->note);
    text_add(page, "<pre>");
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
    if (is_image(training->model.input.shape, training->model.input.format.floats))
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

bool report_write(const Training *training, Result result, const char *data, const char *path,
                  Error *error) {
    Text page = {0};
    html_begin(&page, training->spec->name, STYLE);
    add_summary(&page, training, result, data);
    text_add(&page, "<h2>Learning curves</h2>\n");
    if (training->recipe.restarts > 1)
        text_add(&page, "<p class=\"muted\">At first these follow whichever restart leads, so "
                        "they can jump.</p>\n");
    report_add_curves(&page, training->history, training->epochs_done);
    report_add_timelines(&page, training);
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
