#include "data/source_options.h"

#include <string.h>

enum { DEFAULT_SIDE = 28 };

const Option *source_option_table(SourceOptions *options) {
    const Option table[SOURCE_OPTION_COUNT] = {
        {"size", "WxH", "what image files and video are resized to (default: 28x28)",
         .text = &options->size},
        {"channels", "1|3", "grey or colour (default: colour if any image has it)",
         .count = &options->channels, .least = 1, .most = 3},
        {"window", "N", "cut signals into steps of N samples (default: a row is a step)",
         .count = &options->window, .least = 1, .most = MAX_SAMPLE_VALUES},
        {"hop", "H", "samples from one window to the next (default: the window)",
         .count = &options->hop, .least = 1},
        {"columns", "A,B,...", "a CSV's inputs (default: all but clocks, labels and given values)",
         .text = &options->columns},
        {"encoding", "NAME", "of CSV files that are not UTF-8, such as windows-1252",
         .text = &options->encoding},
    };
    for (size_t i = 0; i < SOURCE_OPTION_COUNT; i++) {
        options->table[i] = table[i];
        options->table[i].given = &options->given;
    }
    return options->table;
}

static bool parse_size(const char *text, Shape *shape, Error *error) {
    char *width_text = copy_string(text), *cross = strpbrk(width_text, "xX");
    if (cross)
        *cross = '\0';
    uint64_t width, height;
    bool ok = parse_count(width_text, &width) &&
              parse_count(cross ? cross + 1 : width_text, &height) && width > 0 && height > 0;
    free(width_text);
    if (!ok)
        return fail(error, STATUS_INPUT, "--size takes a width and a height, as in 32x24, not '%s'",
                    text);
    if (width > MAX_IMAGE_SIDE || height > MAX_IMAGE_SIDE)
        return fail(error, STATUS_LIMIT, "--size %s passes the limit of %d on each side", text,
                    MAX_IMAGE_SIDE);
    shape->width = (uint32_t)width;
    shape->height = (uint32_t)height;
    return true;
}

static bool parse_columns(const char *text, Channels *channels, Error *error) {
    names_free(&channels->names);
    *channels = (Channels){.chosen = true};
    char *names = copy_string(text), *rest = NULL;
    for (char *name = names; (name = strtok_r(name, ",", &rest)); name = NULL)
        names_intern(&channels->names, name + strspn(name, " "));
    free(names);
    return channels->names.list.count > 0 ||
           fail(error, STATUS_INPUT, "--columns takes headings with commas between");
}

bool source_choose(const SourceOptions *options, const InputSource *saved, InputSource *source,
                   Error *error) {
    *source = input_source_copy(saved);
    source->encoding = options->encoding;
    if (source->image.width == 0)
        source->image = (Shape){0, DEFAULT_SIDE, DEFAULT_SIDE};
    if (options->channels == 2)
        return fail(error, STATUS_INPUT, "--channels takes 1 or 3");
    if (options->channels)
        source->image.channels = (uint32_t)options->channels;
    if (options->window && options->window != source->windowing.window)
        source->windowing = (Windowing){(uint32_t)options->window, (uint32_t)options->window};
    if (options->hop && source->windowing.window == 0)
        return fail(error, STATUS_INPUT, "--hop needs --window");
    if (options->hop)
        source->windowing.hop = (uint32_t)options->hop;
    return (!options->size || parse_size(options->size, &source->image, error)) &&
           (!options->columns || parse_columns(options->columns, &source->channels, error));
}

bool source_settle(const SourceOptions *options, const Samples *samples, InputSource *source,
                   Error *error) {
    Shape shape = samples->shape, asked = source->image;
    if ((options->size && (shape.height != asked.height || shape.width != asked.width)) ||
        (options->channels && shape.channels != asked.channels))
        return fail(error, STATUS_INPUT,
                    "--size and --channels apply to image files and video; arrays and signals keep "
                    "their shape");
    if (is_image(shape, samples->floats) && (shape.channels == 1 || shape.channels == 3))
        source->image = shape;
    return true;
}
