static inline uint32_t ${name}_slot(const ${name}_queue *queue, uint32_t nth, uint32_t size) {
    const uint32_t slot = queue->first + nth;
    return (slot < size) ? slot : (slot - size);
}

static inline void ${name}_dequeue(${name}_queue *queue, uint32_t size) {
    queue->first = ${name}_slot(queue, 1u, size);
    queue->count--;
}

