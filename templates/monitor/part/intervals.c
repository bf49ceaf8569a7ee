/* left S[from..to] right. Keeps the first and last time of each stretch in which `right` came so
 * often that its windows touch. */
static inline bool ${name}_intervals(${name}_queue *queue, int64_t (*items)[2], uint32_t size, int64_t now, bool left, bool right, uint64_t from, uint64_t to) {
    queue->count = left ? queue->count : 0u;
    while ((queue->count > 0u) && (${name}_elapsed(now, items[queue->first][1]) > to)) {
        ${name}_dequeue(queue, size);
    }
    if (right) {
        uint32_t slot = ${name}_slot(queue, (queue->count > 0u) ? (queue->count - 1u) : 0u, size);
        if ((queue->count == 0u) || (${name}_elapsed(now, items[slot][1]) > ((to - from) + 1u))) {
            slot = ${name}_slot(queue, queue->count, size);
            items[slot][0] = now;
            queue->count++;
        }
        items[slot][1] = now;
    }
    return (queue->count > 0u) && (${name}_elapsed(now, items[queue->first][0]) >= from);
}

