/* Usage: export_net NET CHANNELS HEIGHT WIDTH exclusive|boolean bytes|floats < INPUT
 * Exports a net with random parameters as eye.h and eye.c, and prints its own probabilities. */
#include "base/file.h"
#include "base/memory.h"
#include "base/output.h"
#include "nn/activation.h"
#include "nn/export.h"

extern const ltlfc_template export_templates[];

static const char *const SYMBOLS[] = {"plain", "a \"*/ ?\?/\\", "caf\xc3\xa9"};
enum { SYMBOL_COUNT = COUNT_OF(SYMBOLS) };

static bool print_probabilities(const ExportedClassifier *model, Error *error) {
    Text image = {0};
    NetWorkspace *workspace = net_workspace_new(model->net, 1, error);
    bool ok = workspace && file_read("-", 1 << 20, &image, error);
    if (ok) {
        float probs[SYMBOL_COUNT];
        NetBatch batch = {(const void *[]){image.bytes}, 1, .format = model->format};
        net_run(workspace, model->parameters, batch, probs);
        (model->classifier->exclusive ? softmax_forward : sigmoid_forward)(probs, 1, SYMBOL_COUNT,
                                                                           probs);
        printf("%.9g %.9g %.9g\n", probs[0], probs[1], probs[2]);
    }
    net_workspace_free(workspace);
    text_free(&image);
    return ok;
}

int main(int argc, char **argv) {
    Error error;
    if (argc != 7)
        return STATUS_INPUT;
    Shape shape = {strtoul(argv[2], NULL, 10), strtoul(argv[3], NULL, 10),
                   strtoul(argv[4], NULL, 10)};
    Net *net = net_new(&(ltlfc_net){argv[1], NULL}, shape, SYMBOL_COUNT, &error);
    if (!net)
        return error_finish(argv[0], error.status, &error);
    float *parameters = allocate(net_parameter_count(net), sizeof *parameters);
    net_initialise(net, parameters, &(Random){1});
    ltlfc_classifier classifier = {argv[5][0] == 'e', SYMBOL_COUNT, SYMBOLS};
    /* Such steep scales spread the logits out. */
    InputFormat format = {argv[6][0] == 'f', {120, 0.25f}, (PixelScale[]){{1, 9}, {-2, 3}, {0, 7}}};
    ExportedClassifier model = {"eye", net, parameters, format, &classifier, export_templates};
    Text header = {0}, source = {0};
    bool ok = export_classifier(&model, &header, &source, &error) &&
              output_write((Destination){.path = "eye.h", .kind = FILE_RESULT}, &header, &error) &&
              output_write((Destination){.path = "eye.c", .kind = FILE_RESULT}, &source, &error) &&
              print_probabilities(&model, &error);
    text_free(&header);
    text_free(&source);
    free(parameters);
    net_free(net);
    return error_finish(argv[0], ok ? STATUS_OK : error.status, &error);
}
