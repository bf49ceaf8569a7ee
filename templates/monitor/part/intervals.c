/* Keeps the first and last time of each stretch in which `right` came so often that its windows
 * touch. */
static void ${name}_update_spans(${name}_spans *spans, ${name}_span *items, uint32_t size, int64_t now, bool right, uint64_t from, uint64_t to) {
    ${name}_queue *const queue = &spans->queue;
    while ((queue->count > 0u) && (${name}_elapsed(now, items[queue->first].last) > to)) {
        ${name}_dequeue(queue, size);
    }
    if (right) {
        uint32_t slot = ${name}_slot(queue, (queue->count > 0u) ? (queue->count - 1u) : 0u, size);
        if ((queue->count == 0u) || (${name}_elapsed(now, items[slot].last) > ((to - from) + 1u))) {
            slot = ${name}_slot(queue, queue->count, size);
            items[slot].first = now;
            queue->count++;
        }
        items[slot].last = now;
    }
    spans->holds = (queue->count > 0u) && (${name}_elapsed(now, items[queue->first].first) >= from);
    spans->since = spans->holds ? items[queue->first].last : items[queue->first].first;
    spans->lasts = spans->holds ? (to + 1u) : ((queue->count > 0u) ? from : UINT64_MAX);
}

/* left S[from..to] right. Most events change nothing. */
static inline bool ${name}_intervals(${name}_spans *spans, ${name}_span *items, uint32_t size, int64_t now, bool left, bool right, uint64_t from, uint64_t to) {
    if (right || !left || (${name}_elapsed(now, spans->since) >= spans->lasts)) {
        spans->queue.count = left ? spans->queue.count : 0u;
        ${name}_update_spans(spans, items, size, now, right, from, to);
    }
    return spans->holds;
}

