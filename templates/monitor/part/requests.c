/* Ends the requests of at least this age. They have failed, unless `failures` is NULL. */
static inline void ${name}_retire(${name}_backlog *backlog, ${name}_requests *items, uint32_t size, int64_t now, uint64_t age, ${name}_tally *failures) {
    ${name}_queue *const queue = &backlog->queue;
    while ((queue->count > 0u) && (${name}_elapsed(now, items[queue->first].first.time) >= age)) {
        ${name}_requests *const oldest = &items[queue->first];
        if (failures != NULL) {
            ${name}_count(failures, 1u, oldest->first.step, oldest->first.time);
            backlog->overflowed = backlog->overflowed || backlog->thinned;
        }
        if (oldest->count > 1u) {
            oldest->count--;
            oldest->first.step++;
            oldest->first.time += (int64_t)oldest->period;
        } else {
            ${name}_dequeue(queue, size);
        }
    }
    backlog->thinned = backlog->thinned && (queue->count > 0u);
}

/* Where the window opens at once, the oldest and the newest request decide the verdict, so the
 * others `may_thin` out. A run is kept short, which bounds the time that retiring it takes. */
static inline void ${name}_request(${name}_backlog *backlog, ${name}_requests *items, uint32_t size, const ${name}_moment *now, bool may_thin) {
    ${name}_queue *const queue = &backlog->queue;
    ${name}_requests *newest = &items[${name}_slot(queue, (queue->count > 0u) ? (queue->count - 1u) : 0u, size)];
    const uint64_t gap = ${name}_elapsed(now->time, newest->first.time);
    const bool follows = (queue->count > 0u) && ((newest->first.step + newest->count) == now->step) && (gap <= 0xFFFFFFFFu) && (newest->count < 255u);
    if (follows && (newest->count == 1u)) {
        newest->period = (uint32_t)gap;
        newest->count++;
    } else if (follows && (newest->period <= 0xFFFFFFu) && (gap == (newest->period * newest->count))) {
        newest->count++;
    } else if ((queue->count < size) || may_thin) {
        if (queue->count < size) {
            newest = &items[${name}_slot(queue, queue->count, size)];
            queue->count++;
        } else {
            backlog->thinned = true;
        }
        newest->first.step = now->step;
        newest->first.time = now->time;
        newest->count = 1u;
    } else {
        backlog->overflowed = true;
    }
}

