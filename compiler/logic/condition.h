/* Conditions of Declare constraints: comparisons of events' attributes, joined by and, or, not. */
#ifndef LOGIC_CONDITION_H
#define LOGIC_CONDITION_H

#include "base/names.h"
#include "base/text.h"
#include "base/value.h"

#define NO_BREAK_SPACE "\xc2\xa0"

/* A name or value as models and logs are matched: a no-break space is a space, and there is none
 * at either end. Valid until `room` changes. */
const char *plain_name(const char *bytes, size_t length, Text *room);

typedef enum { ROLE_ACTIVATION, ROLE_TARGET } Role;

/* A.Age or T.Age. */
typedef struct {
    Role role;
    uint32_t attribute;
} Reference;

typedef enum {
    RELATION_IS, /* one of the values */
    RELATION_IS_NOT,
    RELATION_LESS,
    RELATION_AT_MOST,
    RELATION_GREATER,
    RELATION_AT_LEAST,
} Relation;

/* `left` against the values or, if there are none, against `right`. */
typedef struct {
    Reference left, right;
    Relation relation;
    size_t value_count;
    const Value *values;
} Comparison;

static inline bool comparison_orders(const Comparison *comparison) {
    return comparison->relation >= RELATION_LESS;
}

/* Takes what the references read, or NULL where an event lacks the attribute. No comparison
 * holds of a missing attribute, not even `is not`. */
bool comparison_holds(const Comparison *comparison, const Value *left, const Value *right);

/* Without the roles: "Age >= 70". Comparisons that print alike mean the same. */
void print_comparison(Text *out, const Comparison *comparison, const Names *attributes);

typedef enum { CONDITION_COMPARISON, CONDITION_ALL, CONDITION_ANY, CONDITION_NOT } ConditionKind;

/* The parser bounds the depth of the tree. */
typedef struct Condition {
    ConditionKind kind;
    Comparison comparison;
    const struct Condition *first; /* operand */
    const struct Condition *next;  /* operand of the same parent */
} Condition;

/* Whether the condition, which may be NULL, reads an attribute of the event in this role. */
bool condition_reads(const Condition *condition, Role role);

#endif
