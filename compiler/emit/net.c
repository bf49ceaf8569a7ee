#include "emit/net.h"

#include "base/layers.h"
#include "base/names.h"
#include "emit/template.h"

/* `inputs` is 0 for the first convolution, since the images' channels are not known yet. */
static const char *kernels_name(Arena *arena, const Layer *layer, uint32_t inputs) {
    return arena_format(arena, "conv_%ux%ux%u_of_%s", layer->size, layer->size, layer->outputs,
                        inputs ? arena_format(arena, "%u", inputs) : "image");
}

/* A file each, so that they compile side by side. The '-' keeps them apart from any spec's name. */
static void add_convolution(Bundle *bundle, const char *name, const Layer *layer, uint32_t inputs) {
    const char *filter = arena_format(&bundle->arena, ".size = %u, .inputs = %u, .outputs = %u",
                                      layer->size, inputs, layer->outputs);
    template_fill(bundle_add(bundle, "net-%s.c", name), "net/convolution.c",
                  (Hole[]){{"name", name},
                           {"filter", filter},
                           {"input_gradient", inputs ? "filter_input_gradient" : "NULL"},
                           {0}});
}

static void add_layer_list(Bundle *bundle, const Layers *layers, const char *description) {
    Names defined = {0};
    Text declarations = {0}, convolutions = {0};
    uint32_t inputs = 0;
    for (const Layer *layer = layers->items; layer < layers->items + layers->count; layer++) {
        if (layer->kind != LAYER_CONV)
            continue;
        const char *name = kernels_name(&bundle->arena, layer, inputs);
        if (names_find(&defined, name) == NAME_ABSENT) {
            names_intern(&defined, name);
            add_convolution(bundle, name, layer, inputs);
            text_format(&declarations, "extern const ltlfc_kernels %s;\n", name);
        }
        text_format(&convolutions, "&%s,\n", name);
        inputs = layer->outputs;
    }
    template_fill(bundle_add(bundle, "net.c"), "net/net.c",
                  (Hole[]){{"description", description},
                           {"declarations", text_string(&declarations)},
                           {"convolutions", text_string(&convolutions)},
                           {0}});
    names_free(&defined);
    text_free(&declarations);
    text_free(&convolutions);
}

bool emit_net(const EmitOptions *options, Bundle *bundle, Error *error) {
    Layers layers;
    if (!layers_parse(options->net ? options->net : DEFAULT_NET, &layers, error))
        return false;
    Text description = {0};
    layers_describe(&description, &layers);
    const char *name = layers_name(&layers);
    if (name)
        template_fill(bundle_add(bundle, "net.c"), "net/named.c",
                      (Hole[]){{"name", name}, {"description", text_string(&description)}, {0}});
    else
        add_layer_list(bundle, &layers, text_string(&description));
    text_free(&description);
    return true;
}
