#include "check/warnings.h"

#include <ctype.h>
#include <string.h>

enum { MAX_NAMED_IN_WARNING = 20 };

static void warn_of_activities(const Encoder *encoder, const char *log_path, FILE *warnings) {
    const char *const *names = encoder->needs.activities.list.items;
    size_t own = encoder->activity_count, others = encoder->needs.activities.list.count - own;
    size_t missing = 0;
    for (uint32_t activity = 0; activity < own; activity++) {
        if (!encoder_misses_activity(encoder, activity) || missing++ >= MAX_NAMED_IN_WARNING)
            continue;
        const char *close = suggest_name(names[activity], names + own, others);
        fprintf(warnings, "%s: warning: the activity '%s' never occurs", log_path, names[activity]);
        if (close)
            fprintf(warnings, "; the log has '%s'", close);
        fputc('\n', warnings);
    }
    if (missing > MAX_NAMED_IN_WARNING)
        fprintf(warnings, "%s: warning: nor do %zu more, which --json lists\n", log_path,
                missing - MAX_NAMED_IN_WARNING);
}

static const char *fold(Text *room, const char *name) {
    text_clear(room);
    for (; *name; name++)
        if (!strchr(" \t_-", *name))
            text_add_char(room, (char)tolower((unsigned char)*name));
    return text_string(room);
}

/* Of another spelling of an activity that does occur; for one that does not, it is suggested. */
static void warn_of_spellings(const Encoder *encoder, const char *log_path, FILE *warnings) {
    const Names *activities = &encoder->needs.activities;
    Names folded = {0};
    VEC(const char *) spellings = {0};
    Text room = {0};
    for (size_t i = 0; i < encoder->activity_count; i++)
        if (encoder->activities[i].seen &&
            names_intern(&folded, fold(&room, activities->list.items[i])) == spellings.count)
            VEC_PUSH(spellings, activities->list.items[i]);
    size_t warned = 0;
    for (size_t i = encoder->activity_count; i < activities->list.count; i++) {
        uint32_t like = names_find(&folded, fold(&room, activities->list.items[i]));
        if (like < spellings.count && warned++ < MAX_NAMED_IN_WARNING)
            fprintf(warnings, "%s: warning: '%s' counts as another activity than '%s'\n", log_path,
                    activities->list.items[i], spellings.items[like]);
    }
    text_free(&room);
    free(spellings.items);
    names_free(&folded);
}

static void warn_of_strays(const Encoder *encoder, const char *log_path, FILE *warnings) {
    for (size_t i = 0; encoder->strays && i < encoder->vocabulary->variables.count; i++) {
        const Variable *variable = &encoder->vocabulary->variables.items[i];
        Stray stray = encoder->strays[i];
        if (!stray.text)
            continue;
        fprintf(warnings, "%s:%zu: warning: '%.80s' is no value of %s, so none of them holds there",
                log_path, stray.line, stray.text, variable->name);
        const char *close = suggest_name(stray.text, variable->values, variable->size - 1);
        if (close)
            fprintf(warnings, "; the spec has '%s'", close);
        fputc('\n', warnings);
    }
}

/* The attribute of a case where one of an event was asked for, the reverse, or a slip. */
static const char *suggest_attribute(const Names *found, const char *name) {
    static const char OF_CASE[] = "case:";
    const char *bare = name + (has_prefix(name, OF_CASE) ? strlen(OF_CASE) : 0);
    for (size_t i = 0; i < found->list.count; i++) {
        const char *key = found->list.items[i], *colon = strrchr(key, ':');
        if (strcmp(key, name) != 0 &&
            (csv_same_name(key, bare) || (colon && csv_same_name(colon + 1, bare))))
            return key;
    }
    const char *close = suggest_name(name, found->list.items, found->list.count);
    return close && strcmp(close, name) != 0 ? close : NULL;
}

static void warn_of_attributes(const LogNeeds *needs, const char *log_path, FILE *warnings) {
    for (size_t i = 0; i < needs->uses.count; i++) {
        if (needs->uses.items[i].seen)
            continue;
        const char *name = needs->attributes.list.items[i];
        const char *close = suggest_attribute(&needs->keys_found, name);
        fprintf(warnings,
                "%s: warning: no event has the attribute '%s', so no comparison of it holds",
                log_path, name);
        if (close)
            fprintf(warnings, "; the log has '%s'", close);
        fputc('\n', warnings);
    }
}

static bool orders_dates_and_numbers(const LogNeeds *needs, const Condition *condition) {
    for (; condition; condition = condition->next) {
        const Comparison *comparison = &condition->comparison;
        if (orders_dates_and_numbers(needs, condition->first))
            return true;
        if (!comparison_orders(comparison))
            continue;
        AttributeUse left = needs->uses.items[comparison->left.attribute];
        AttributeUse right = comparison->value_count == 0
                                 ? needs->uses.items[comparison->right.attribute]
                                 : (AttributeUse){.has_number = !comparison->values->is_date,
                                                  .has_date = comparison->values->is_date};
        if ((left.has_date && right.has_number) || (left.has_number && right.has_date))
            return true;
    }
    return false;
}

void warn_of_mismatches(const Encoder *encoder, const Model *model, const char *log_path,
                        FILE *warnings) {
    warn_of_strays(encoder, log_path, warnings);
    warn_of_activities(encoder, log_path, warnings);
    warn_of_spellings(encoder, log_path, warnings);
    if (!model)
        return;
    warn_of_attributes(&encoder->needs, log_path, warnings);
    for (size_t i = 0, warned = 0; i < model->constraints.count && warned < MAX_NAMED_IN_WARNING;
         i++) {
        const Constraint *constraint = &model->constraints.items[i];
        if (orders_dates_and_numbers(&encoder->needs, constraint->conditions[ROLE_ACTIVATION]) ||
            orders_dates_and_numbers(&encoder->needs, constraint->conditions[ROLE_TARGET])) {
            fprintf(
                warnings,
                "%s: warning: line %u of the model compares a date with a number, which never holds\n",
                log_path, constraint->line);
            warned++;
        }
    }
}

void warn_of_reversed_precedence(const Tally *tally, const Model *model, FILE *warnings) {
    size_t never_met = 0;
    for (size_t i = 0; i < model->constraints.count; i++) {
        const DeclareTemplate *template = model->constraints.items[i].kind.template;
        const RuleTally *rule = &tally->rules[i];
        if (template->activation != ACTIVATED_BY_B || template->forbids)
            continue;
        if (rule->cases[VERDICT_VIOLATED] + rule->vacuous < tally->case_count)
            return;
        never_met += rule->cases[VERDICT_VIOLATED] > 0;
    }
    if (never_met >= 2)
        fputs(
            "note: every Precedence fails wherever it applies; if the model has the later activity "
            "first, as MPDeclareLogGenerator does, give --dialect alloy\n",
            warnings);
}
