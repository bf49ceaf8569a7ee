#include "data/draft.h"

Draft draft_new(const Assembly *assembly, size_t line) {
    return (Draft){.first_line = line,
                   .numbers = allocate(assembly->spec->stream_count, sizeof(Floats)),
                   .tracks = allocate(assembly->tracks.count, sizeof(Cells))};
}

/* Of a track with a cell for each sample, a window takes that of its middle. */
static Cell cell_at(const Assembly *assembly, const Draft *draft, size_t track, size_t step) {
    const Cells *cells = &draft->tracks[track];
    Windowing windowing = assembly->windowing;
    if (cells->count <= 1)
        return cells->count ? cells->items[0] : (Cell){0};
    bool by_sample = windowing.window && cells->count == draft->rows;
    return cells->items[by_sample ? step * windowing.hop + windowing.window / 2 : step];
}

/* The marks begin with the first step that has one. */
static Mark *mark_at(Dataset *data, size_t step) {
    while (data->marks.count <= step)
        VEC_PUSH(data->marks, (Mark){NO_LABEL, NO_LABEL});
    return &data->marks.items[step];
}

static void apply_cell(Assembly *assembly, const Track *track, Cell cell, size_t step,
                       ltlfc_number *signals) {
    const ltlfc_spec *spec = assembly->spec;
    Dataset *data = assembly->data;
    uint32_t value = (uint32_t)cell.value.integer;
    if (track->kind == TRACK_GIVEN) {
        data->givens.items[step * spec->given_count + track->index] = value;
    } else if (track->kind == TRACK_SIGNAL) {
        bool backwards = spec->signals[track->index].kind == LTLFC_TIME &&
                         cell.value.integer < signals[track->index].integer;
        if (!backwards)
            signals[track->index] = cell.value;
    } else if (track->kind == TRACK_SYMBOL) {
        ImageLabel label = {data->frames.items[step * spec->stream_count + track->index],
                            spec->streams[track->index].classifier, (Reading)cell.value.integer};
        VEC_PUSH(assembly->claims,
                 (Claim){label, cell.text, cell.line, (uint32_t)assembly->claims.count});
    } else {
        Mark *mark = mark_at(data, step);
        *(track->kind == TRACK_VERDICT ? &mark->verdict : &mark->state) = value;
    }
}

static void add_steps(Assembly *assembly, const Draft *draft, size_t steps) {
    const ltlfc_spec *spec = assembly->spec;
    Dataset *data = assembly->data;
    size_t first = data->frames.count / spec->stream_count;
    ltlfc_number *signals = allocate(spec->signal_count + spec->memory_count, sizeof *signals);
    for (uint32_t i = 0; i < spec->signal_count; i++)
        signals[i].integer = INT64_MIN;
    for (size_t t = 0; t < steps; t++) {
        for (uint32_t s = 0; s < spec->stream_count; s++)
            VEC_PUSH(data->frames, draft->frames.items[t * spec->stream_count + s]);
        for (uint32_t g = 0; g < spec->given_count; g++)
            VEC_PUSH(data->givens, 0);
        for (size_t i = 0; i < assembly->tracks.count; i++) {
            Cell cell = cell_at(assembly, draft, i, t);
            if (cell.known)
                apply_cell(assembly, &assembly->tracks.items[i], cell, first + t, signals);
        }
        if (spec->derive)
            spec->derive(signals, signals + spec->signal_count, t == 0,
                         data->givens.items + data->givens.count - spec->given_count);
    }
    if (data->marks.count > 0)
        mark_at(data, first + steps - 1);
    free(signals);
}

bool draft_commit(Assembly *assembly, const Draft *draft, Error *error) {
    Dataset *data = assembly->data;
    size_t steps = draft->steps;
    if (steps > MAX_SEQUENCE_LENGTH)
        return fail(error, STATUS_LIMIT, "its %zu steps pass the limit of %d steps; %s", steps,
                    MAX_SEQUENCE_LENGTH,
                    is_image(data->images.shape, data->images.floats)
                        ? "split it"
                        : "--window and --hop cut a signal into fewer");
    if (data->frames.count + draft->frames.count > MAX_FRAMES)
        return fail(error, STATUS_LIMIT, "the table passes the limit of %d frames", MAX_FRAMES);
    for (size_t i = 0; i < assembly->tracks.count; i++)
        if (!track_is_label(&assembly->tracks.items[i]) && draft->tracks[i].count == 0)
            return fail(error, STATUS_INPUT, "the spec takes %s as given, but no column has it",
                        assembly->tracks.items[i].heading);
    VEC_PUSH(data->sequences, (Sequence){(uint32_t)data->frames.count, (uint32_t)steps,
                                         draft->accepted, draft->label_line == 0});
    add_steps(assembly, draft, steps);
    return true;
}

void draft_clear(const Assembly *assembly, Draft *draft) {
    for (uint32_t s = 0; draft->numbers && s < assembly->spec->stream_count; s++)
        free(draft->numbers[s].items);
    for (size_t i = 0; draft->tracks && i < assembly->tracks.count; i++)
        free(draft->tracks[i].items);
    free(draft->numbers);
    free(draft->tracks);
    free(draft->frames.items);
    *draft = (Draft){.first_line = draft->first_line,
                     .label_line = draft->label_line,
                     .accepted = draft->accepted};
}
