#include "bench/job.h"

#include "base/file.h"
#include "base/memory.h"

enum { MAX_JOB_BYTES = 1 << 30 };

static const uint32_t *take(const uint32_t **cursor, size_t count) {
    const uint32_t *taken = *cursor;
    *cursor += count;
    return taken;
}

static CrispAutomaton take_automaton(const uint32_t **cursor) {
    CrispAutomaton automaton;
    automaton.rule = *take(cursor, 1);
    automaton.state_count = *take(cursor, 1);
    automaton.word_count = *take(cursor, 1);
    automaton.verdicts = take(cursor, automaton.state_count);
    automaton.transitions = take(cursor, automaton.state_count);
    automaton.words = take(cursor, automaton.word_count);
    return automaton;
}

bool job_read(const char *path, Job *job, Error *error) {
    *job = (Job){0};
    if (!file_read(path, MAX_JOB_BYTES, &job->file, error))
        return false;
    const uint32_t *at = (const void *)job->file.bytes;
    job->variable_count = *take(&at, 1);
    job->sizes = take(&at, job->variable_count);
    job->by_rule = *take(&at, 1);
    job->automaton_count = *take(&at, 1);
    job->automata = allocate(job->automaton_count, sizeof *job->automata);
    for (uint32_t i = 0; i < job->automaton_count; i++)
        job->automata[i] = take_automaton(&at);
    if (*take(&at, 1))
        job->product = take_automaton(&at);
    job->event_count = *take(&at, 1);
    job->events = take(&at, (size_t)job->event_count * job->variable_count);
    job->signal_count = *take(&at, 1);
    job->signals = take(&at, (size_t)2 * job->event_count * job->signal_count);
    job->check_count = *take(&at, 1);
    job->checks = (const void *)take(&at, job->check_count * sizeof(JobCheck) / sizeof *at);
    job->parts = at;
    return true;
}

void job_free(Job *job) {
    free(job->automata);
    text_free(&job->file);
}
