/* A monitor for each key. */

static Object **slot_of(const char *key) {
    uint64_t hash = 0xcbf29ce484222325u;
    for (const char *c = key; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 0x100000001b3u;
    for (size_t at = (size_t)(hash ^ hash >> 32);; at++) {
        Object **slot = &session.slots[at & (session.slot_count - 1)];
        if (!*slot || strcmp((*slot)->key, key) == 0)
            return slot;
    }
}

static bool make_room(void) {
    if (2 * session.object_count < session.slot_count)
        return true;
    session.slot_count = session.slot_count ? 2 * session.slot_count : 2;
    free(session.slots);
    session.slots = calloc(session.slot_count, sizeof *session.slots);
    session.objects = realloc(session.objects, session.slot_count * sizeof *session.objects);
    if (!session.slots || !session.objects)
        return false;
    for (size_t i = 0; i < session.object_count; i++)
        *slot_of(session.objects[i]->key) = session.objects[i];
    return true;
}

/* Sets session.current. */
static int choose_object(const char *key) {
    if (!make_room())
        return fail_system("keep a monitor for each key");
    Object **slot = slot_of(key);
    if (!*slot) {
        if (session.object_count == session.most_objects) {
            complain("'%.200s' would be one more than %llu objects; raise --max-keys", key,
                     session.most_objects);
            return PAST_LIMIT;
        }
        *slot = calloc(1, sizeof **slot + strlen(key) + 1);
        if (!*slot)
            return fail_system("keep a monitor for each key");
        strcpy((*slot)->key, key);
        monitor_init(&(*slot)->monitor);
        session.objects[session.object_count++] = *slot;
    }
    session.current = *slot;
    return 0;
}
