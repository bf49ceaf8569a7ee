#include "data/render.h"

#include "data/automaton.h"

static uint32_t deal(Renderer *renderer, uint32_t class) {
    uint32_t *images = renderer->classes[class].images.items;
    size_t count = renderer->classes[class].images.count, at = renderer->dealt[class]++ % count;
    if (at == 0)
        random_shuffle(&renderer->random, images, (uint32_t)count);
    return images[at];
}

/* Booleans that hold together are superimposed, and where none holds the image is black. */
static bool render_booleans(Renderer *renderer, const uint32_t *class_of, Reading reading,
                            uint32_t *image, Error *error) {
    Dataset *data = renderer->data;
    if (reading == 0 && renderer->has_black) {
        *image = renderer->black;
        return true;
    }
    if (__builtin_popcountll(reading) == 1) {
        *image = deal(renderer, class_of[__builtin_ctzll(reading)]);
        return true;
    }
    *image = (uint32_t)data->images.count;
    uint8_t *pixels = samples_add(&data->images, error);
    if (!pixels)
        return false;
    if (reading == 0) {
        renderer->has_black = true;
        renderer->black = *image;
    }
    size_t bytes = shape_size(data->images.shape);
    for (; reading != 0; reading &= reading - 1) {
        const uint8_t *part =
            data->images.items[deal(renderer, class_of[__builtin_ctzll(reading)])];
        for (size_t i = 0; i < bytes; i++)
            pixels[i] = part[i] > pixels[i] ? part[i] : pixels[i];
    }
    return true;
}

static bool render_step(Renderer *renderer, const Reading *step, Error *error) {
    const ltlfc_spec *spec = renderer->spec;
    for (uint32_t s = 0; s < spec->stream_count; s++) {
        uint32_t classifier = spec->streams[s].classifier, image;
        const uint32_t *class_of = renderer->class_of + symbols_before(spec, classifier);
        if (spec->classifiers[classifier].exclusive) {
            image = deal(renderer, class_of[stream_symbol(spec, s, (uint32_t)step[s])]);
        } else {
            if (!render_booleans(renderer, class_of, step[s], &image, error))
                return false;
            if (renderer->truth)
                VEC_PUSH(*renderer->truth, (ImageLabel){image, classifier, step[s]});
        }
        VEC_PUSH(renderer->data->frames, image);
    }
    for (uint32_t g = 0; g < spec->given_count; g++)
        VEC_PUSH(renderer->data->givens, (uint32_t)step[spec->stream_count + g]);
    return true;
}

bool render_trace(Renderer *renderer, const Traces *traces, size_t trace, Error *error) {
    const ltlfc_spec *spec = renderer->spec;
    Dataset *data = renderer->data;
    Sequence sequence = traces->sequences.items[trace];
    const Reading *readings = traces->readings + sequence.first;
    size_t frames = (size_t)sequence.length * spec->stream_count;
    if (data->frames.count + frames > MAX_FRAMES)
        return fail(error, STATUS_LIMIT, "the sequences pass the limit of %d frames", MAX_FRAMES);
    sequence.first = (uint32_t)data->frames.count;
    VEC_PUSH(data->sequences, sequence);
    for (uint32_t t = 0; t < sequence.length; t++)
        if (!render_step(renderer, readings + t * trace_width(spec), error))
            return false;
    return true;
}

bool renderer_ran_out(const Renderer *renderer) {
    for (int c = 0; c < CLASS_COUNT; c++)
        if (renderer->dealt[c] > renderer->classes[c].images.count)
            return true;
    return false;
}

bool render_given_labels(Renderer *renderer, uint64_t count, Error *error) {
    const ltlfc_spec *spec = renderer->spec;
    const uint32_t *class = renderer->class_of;
    for (uint32_t c = 0; c < spec->classifier_count; c++) {
        for (uint32_t k = 0; k < spec->classifiers[c].symbol_count; k++, class ++) {
            const ImageClass *images = &renderer->classes[*class];
            if (count > images->images.count)
                return fail(error, STATUS_INPUT,
                            "--labelled asks for more than the %zu training images of class %u",
                            images->images.count, *class);
            Reading reading = spec->classifiers[c].exclusive ? k : (Reading)1 << k;
            for (size_t i = 0; i < count; i++) /* the deck is shuffled */
                VEC_PUSH(renderer->data->labels, (ImageLabel){images->images.items[i], c, reading});
        }
    }
    return true;
}

void render_class_truth(const Renderer *renderer) {
    const ltlfc_spec *spec = renderer->spec;
    for (uint32_t c = 0; c < spec->classifier_count; c++) {
        const uint32_t *class_of = renderer->class_of + symbols_before(spec, c);
        if (!spec->classifiers[c].exclusive)
            continue;
        for (uint32_t k = 0; k < spec->classifiers[c].symbol_count; k++) {
            const ImageClass *class = &renderer->classes[class_of[k]];
            for (size_t i = 0; i < class->images.count; i++)
                VEC_PUSH(*renderer->truth, (ImageLabel){class->images.items[i], c, k});
        }
    }
}

void renderer_free(Renderer *renderer) {
    for (int c = 0; c < CLASS_COUNT; c++)
        free(renderer->classes[c].images.items);
}
