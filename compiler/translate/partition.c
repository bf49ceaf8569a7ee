#include "translate/partition.h"

#include <string.h>

bool partition_init(Partition *partition, Budget *budget, uint32_t state_count) {
    *partition = (Partition){.budget = budget};
    if (!BUDGET_ZEROS(budget, partition->members, state_count) ||
        !BUDGET_ZEROS(budget, partition->place_of, state_count) ||
        !BUDGET_ZEROS(budget, partition->block_of, state_count) ||
        !BUDGET_RESERVE(budget, partition->blocks, state_count) ||
        !BUDGET_RESERVE(budget, partition->touched, state_count) ||
        !BUDGET_RESERVE(budget, partition->moved, state_count) ||
        !BUDGET_RESERVE(budget, partition->groups, state_count) ||
        !BUDGET_RESERVE(budget, partition->slots, 4 * (size_t)state_count) ||
        !BUDGET_RESERVE(budget, partition->group_of, state_count) ||
        !BUDGET_RESERVE(budget, partition->unsorted, state_count))
        return false;
    for (uint32_t state = 0; state < state_count; state++)
        partition->members.items[state] = partition->place_of.items[state] = state;
    partition->blocks.items[partition->blocks.count++] = (Block){.end = state_count};
    return true;
}

static void place(Partition *partition, uint32_t state, uint32_t at) {
    partition->members.items[at] = state;
    partition->place_of.items[state] = at;
}

void partition_mark(Partition *partition, uint32_t state) {
    if (partition_is_alone(partition, state))
        return;
    uint32_t number = partition->block_of.items[state];
    Block *block = &partition->blocks.items[number];
    if (block->marked == 0)
        partition->touched.items[partition->touched.count++] = number;
    uint32_t front = block->start + block->marked++;
    place(partition, partition->members.items[front], partition->place_of.items[state]);
    place(partition, state, front);
}

void partition_mark_all(Partition *partition) {
    for (uint32_t number = 0; number < partition->blocks.count; number++) {
        Block *block = &partition->blocks.items[number];
        if (block->end - block->start > 1) {
            block->marked = block->end - block->start;
            partition->touched.items[partition->touched.count++] = number;
        }
    }
}

/* Fills in `groups`, and `group_of` for each marked member. */
static void group_by_key(Partition *partition, Block block, StateKey *key_of, void *context) {
    size_t size = 2;
    while (size < 2 * (size_t)block.marked)
        size *= 2;
    uint32_t *slots = memset(partition->slots.items, 0, size * sizeof *slots);
    Group *groups = partition->groups.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < block.marked; i++) {
        uint32_t key = key_of(context, partition->members.items[block.start + i]);
        size_t at = (key * 0x9e3779b97f4a7c15u >> 32) & (size - 1);
        while (slots[at] && groups[slots[at] - 1].key != key)
            at = (at + 1) & (size - 1);
        if (!slots[at]) {
            groups[count++] = (Group){.key = key};
            slots[at] = count;
        }
        partition->group_of.items[i] = slots[at] - 1;
        groups[slots[at] - 1].size++;
    }
    partition->groups.count = count;
}

static void sort_by_group(Partition *partition, Block block) {
    Group *groups = partition->groups.items;
    for (uint32_t i = 0, at = block.start; i < partition->groups.count; at += groups[i++].size)
        groups[i].next = at;
    uint32_t *unsorted = partition->unsorted.items;
    memcpy(unsorted, partition->members.items + block.start, block.marked * sizeof *unsorted);
    for (uint32_t i = 0; i < block.marked; i++)
        place(partition, unsorted[i], groups[partition->group_of.items[i]].next++);
}

static void add_block(Partition *partition, Block block) {
    if (block.start == block.end)
        return;
    for (uint32_t at = block.start; at < block.end; at++)
        partition->moved.items[partition->moved.count++] = partition->members.items[at];
    partition->blocks.items[partition->blocks.count++] = block;
}

static void split_block(Partition *partition, uint32_t number, StateKey *key, void *context) {
    Block block = partition->blocks.items[number];
    group_by_key(partition, block, key, context);
    if (partition->groups.count > 1)
        sort_by_group(partition, block);
    Block largest = {block.start + block.marked, block.end, 0}, part = {.end = block.start};
    for (uint32_t i = 0; i < partition->groups.count; i++) {
        part = (Block){part.end, part.end + partition->groups.items[i].size, 0};
        bool larger = part.end - part.start > largest.end - largest.start;
        add_block(partition, larger ? largest : part);
        largest = larger ? part : largest;
    }
    partition->blocks.items[number] = largest;
}

void partition_split(Partition *partition, StateKey *key, void *context) {
    size_t first_new = partition->blocks.count;
    partition->moved.count = 0;
    for (size_t i = 0; i < partition->touched.count; i++)
        split_block(partition, partition->touched.items[i], key, context);
    partition->touched.count = 0;
    /* Only now, since keys may depend on the blocks. */
    for (size_t number = first_new; number < partition->blocks.count; number++) {
        Block block = partition->blocks.items[number];
        for (uint32_t at = block.start; at < block.end; at++)
            partition->block_of.items[partition->members.items[at]] = (uint32_t)number;
    }
}

void partition_free(Partition *partition) {
    Budget *budget = partition->budget;
    Numbers *vectors[] = {&partition->members,  &partition->place_of, &partition->block_of,
                          &partition->touched,  &partition->moved,    &partition->slots,
                          &partition->group_of, &partition->unsorted};
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        BUDGET_FREE(budget, *vectors[i]);
    BUDGET_FREE(budget, partition->blocks);
    BUDGET_FREE(budget, partition->groups);
}
