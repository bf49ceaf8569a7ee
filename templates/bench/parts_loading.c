static const uint32_t *take(const uint32_t **at, size_t count) {
    *at += count;
    return *at - count;
}

/* Into a structure's first fields. */
static void take_into(void *to, const uint32_t **at, size_t count) {
    memcpy(to, take(at, count), count * sizeof **at);
}

static Reader load_reader(const uint32_t **at) {
    Reader reader;
    take_into(&reader, at, 6);
    reader.inputs = take(at, reader.input_count);
    reader.verdicts = take(at, reader.state_count);
    reader.table = take(at, *take(at, 1));
    reader.nodes = take(at, *take(at, 1));
    return reader;
}

static size_t reserve(Part *part, size_t bytes) {
    size_t offset = part->bytes;
    part->bytes += (bytes + 7) / 8 * 8;
    return offset;
}

static void load_part(Part *part, const uint32_t **at, Arena *arena) {
    take_into(part, at, 14);
    part->gates = arena_allocate(arena, part->gate_count, sizeof *part->gates);
    part->present = arena_allocate(arena, part->gate_count, sizeof *part->present);
    part->values = arena_allocate(arena, part->gate_count, sizeof *part->values);
    part->values[0] = true;
    reserve(part, sizeof(World) + part->gate_count * sizeof(Cell));
    for (uint32_t i = 0; i < part->gate_count; i++) {
        Gate *gate = &part->gates[i];
        take_into(gate, at, 11);
        take_into(&gate->from, at, 2);
        take_into(&gate->to, at, 2);
        gate->store = reserve(part, gate->memory == RING ? gate->size / 8 : gate->size * sizeof(plain_span));
        if (i > 0 && gate->used && !gate->late)
            part->present[part->present_count++] = i;
    }
    part->judge = load_reader(at);
    part->counter = load_reader(at);
    bool is_timed = part->gates[part->window >> 1].timed;
    part->copies = reserve(part, (part->counter.open_count + 1) * sizeof(plain_tally));
    part->waiting = reserve(part, is_timed ? part->size * sizeof(plain_requests) : part->size / 8);
    part->rows = reserve(part, (size_t)part->row_count * part->tape_length / 8);
    part->times = reserve(part, part->tape_length * sizeof(int64_t));
    part->worlds = arena_allocate(arena, (size_t)1 << part->guess_count, part->bytes);
    part->spare = arena_allocate(arena, (size_t)1 << part->guess_count, part->bytes);
    part->moved = arena_allocate(arena, part->counter.open_count + 1, sizeof *part->moved);
}

static BenchParts *create(const uint32_t *at, size_t event_count) {
    BenchParts *self = allocate(1, sizeof *self);
    take_into(self, &at, 2);
    self->parts = arena_allocate(&self->arena, self->count, sizeof *self->parts);
    for (uint32_t i = 0; i < self->count; i++)
        load_part(&self->parts[i], &at, &self->arena);
    self->times = arena_allocate(&self->arena, event_count, sizeof *self->times);
    take_into(self->times, &at, 2 * event_count);
    self->facts = arena_allocate(&self->arena, event_count, self->fact_count);
    for (size_t fact = 0; fact < self->fact_count; fact++)
        for (size_t event = 0; event < event_count; event++)
            self->facts[event * self->fact_count + fact] = *at++;
    return self;
}

static void destroy(BenchParts *self) {
    arena_free(&self->arena);
    free(self);
}

