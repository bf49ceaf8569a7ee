/* What is printed of the current object. */
enum { MAX_RULES_NAMED = 5 };

static void print_place(void) {
    if (session.key_name) {
        for (const char *c = session.current->key; *c; c++)
            putchar(iscntrl((unsigned char)*c) ? ' ' : *c);
        fputs(": ", stdout);
    }
    if (session.ended)
        fputs("end: ", stdout);
    else
        printf("%llu: ", session.current->events);
}

#if TALLIES > 0
static void print_failure(size_t rule, uint64_t count, uint64_t step, int64_t time) {
    session.told[rule] += count;
    print_place();
    printf("rule %s failed at ", monitor_rule_name(rule));
    if (count > 1)
        printf("%llu steps, the last of them ", (unsigned long long)count);
    printf("%s%llu", count > 1 ? "" : "step ", (unsigned long long)step);
    if (HAS_CLOCK)
        printf(" (%lld %s)", (long long)time, UNIT);
    putchar('\n');
}

static void note_count(const void *tally, uint64_t count, uint64_t step, int64_t time) {
    uintptr_t offset = (uintptr_t)tally - (uintptr_t)session.current->monitor.tallies;
    if (session.each_failure && offset < TALLIES * sizeof(monitor_tally))
        print_failure(offset / sizeof(monitor_tally), count, step, time);
}

static void expect_failures(void) {
    for (size_t rule = 0; session.each_failure && rule < MONITOR_RULE_COUNT; rule++)
        session.told[rule] = monitor_failures(&session.current->monitor, rule);
}

/* A rule that guesses counts its failures where the hook does not see. */
static void print_untold_failures(void) {
    const monitor_monitor *monitor = &session.current->monitor;
    for (size_t rule = 0; session.each_failure && rule < MONITOR_RULE_COUNT; rule++) {
        uint64_t untold = monitor_failures(monitor, rule) - session.told[rule];
        monitor_moment last = monitor_last_failure(monitor, rule);
#if HAS_CLOCK
        int64_t time = last.time;
#else
        int64_t time = 0;
#endif
        if (untold > 0)
            print_failure(rule, untold, last.step, time);
    }
}
#else
static inline void note_count(const void *tally, uint64_t count, uint64_t step, int64_t time) {
    (void)tally, (void)count, (void)step, (void)time;
}

static void expect_failures(void) {
}

static void print_untold_failures(void) {
}
#endif

/* Names the rules to blame: those with the spec's own verdict. */
static void print_culprits(const Object *object) {
    size_t count = 0;
    for (size_t rule = 0; rule < MONITOR_RULE_COUNT; rule++)
        if (monitor_rule_verdict(&object->monitor, rule) == object->verdict &&
            count++ < MAX_RULES_NAMED)
            printf("%s%s", count == 1 ? " (" : "; ", monitor_rule_name(rule));
    if (count > MAX_RULES_NAMED)
        printf("; and %zu more", count - MAX_RULES_NAMED);
    fputs(count > 0 ? ")" : " (the rules conflict)", stdout);
}

static void print_verdicts(Object *object, monitor_verdict verdict) {
    bool first = object->events == 1;
    for (size_t rule = 0; session.each_rule && rule < MONITOR_RULE_COUNT; rule++) {
        monitor_verdict now = monitor_rule_verdict(&object->monitor, rule);
        if (first || now != object->rule_verdicts[rule]) {
            print_place();
            printf("rule %s: %s\n", monitor_rule_name(rule), monitor_verdict_name(now));
        }
        object->rule_verdicts[rule] = now;
    }
    if (!first && verdict == object->verdict)
        return;
    object->verdict = verdict;
    print_place();
    fputs(monitor_verdict_name(verdict), stdout);
    if (MONITOR_RULE_COUNT > 1 && verdict >= MONITOR_VIOLATED_SO_FAR)
        print_culprits(object);
    putchar('\n');
}

static void watch_clock(Object *object) {
#if HAS_CLOCK
    for (int field = VARIABLE_COUNT; field < FIELD_COUNT; field++)
        if (FIELDS[field].kind == TIME &&
            session.signals[field - VARIABLE_COUNT].integer < object->monitor.now.time &&
            session.backwards++ == 0)
            complain("warning: '%s' runs backwards; the event counts as happening at %lld",
                     FIELDS[field].name, (long long)object->monitor.now.time);
    if (!object->overflowed && monitor_overflowed(&object->monitor)) {
        complain("a window in time holds more than this monitor has room for, so it can miss "
                 "failures; build it with a larger --capacity");
        object->overflowed = true;
    }
#else
    (void)object;
#endif
}

static void take_event(monitor_event event) {
    Object *object = session.current;
    object->events++;
    expect_failures();
    monitor_verdict verdict = monitor_step(&object->monitor, event);
    print_untold_failures();
    print_verdicts(object, verdict);
    watch_clock(object);
}

/* Gives its exit status. */
static int end_object(Object *object) {
    int status = monitor_finish(&object->monitor) ? ACCEPTED : REJECTED;
    if (status == REJECTED && object->overflowed && object->verdict != MONITOR_VIOLATED)
        status = PAST_LIMIT;
    session.current = object;
    session.ended = true;
    expect_failures();
#if CLOSES
    monitor_close(&object->monitor);
#endif
    print_untold_failures();
    if (session.each_failure) {
        print_place();
        puts(status == ACCEPTED ? "accepted" : status == REJECTED ? "rejected" : "unknown");
    }
    return status;
}
