#include "emit/net.h"

#include "base/layers.h"
#include "base/names.h"
#include "emit/template.h"

/* Instantiates the runtime's convolution once for each distinct filter, and lists them by layer. */
static void add_kernels(Text *out, const Layers *layers) {
    Names defined = {0};
    Text name = {0}, list = {0};
    uint32_t inputs = 0; /* the images' channels are not known yet */
    for (const Layer *layer = layers->items; layer < layers->items + layers->count; layer++) {
        if (layer->kind != LAYER_CONV)
            continue;
        text_clear(&name);
        text_format(&name, "conv_%ux%ux%u_of_", layer->size, layer->size, layer->outputs);
        if (inputs)
            text_format(&name, "%u", inputs);
        else
            text_add(&name, "image");
        if (names_find(&defined, text_string(&name)) == NAME_ABSENT) {
            names_intern(&defined, text_string(&name));
            text_format(out, "DEFINE_CONVOLUTION(%s, .size = %u, ", text_string(&name),
                        layer->size);
            if (inputs)
                text_format(out, ".inputs = %u, ", inputs);
            text_format(out, ".outputs = %u);\n", layer->outputs);
        }
        text_format(&list, "    &%s,\n", text_string(&name));
        inputs = layer->outputs;
    }
    if (list.length)
        text_format(out, "\nstatic const ltlfc_kernels *const convolutions[] = {\n%s};\n",
                    text_string(&list));
    names_free(&defined);
    text_free(&name);
    text_free(&list);
}

bool emit_net(const EmitOptions *options, Bundle *bundle, Error *error) {
    Layers layers;
    if (!layers_parse(options->net ? options->net : DEFAULT_NET, &layers, error))
        return false;
    Text description = {0}, kernels = {0};
    layers_describe(&description, &layers);
    add_kernels(&kernels, &layers);
    template_fill(bundle_add(bundle, "net.c"), "net/net.c",
                  (Hole[]){{"description", text_string(&description)},
                           {"kernels", text_string(&kernels)},
                           {"convolutions", kernels.length ? "convolutions" : "NULL"},
                           {0}});
    text_free(&description);
    text_free(&kernels);
    return true;
}
