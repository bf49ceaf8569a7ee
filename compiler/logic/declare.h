/* The Declare templates, each defined once as LTLf. */
#ifndef LOGIC_DECLARE_H
#define LOGIC_DECLARE_H

#include "base/text.h"
#include "logic/spec.h"

enum { MAX_CARDINALITY = 1000 };

/* The arguments whose occurrence obliges the trace to something. */
typedef enum { ACTIVATED_NEVER, ACTIVATED_BY_A, ACTIVATED_BY_B, ACTIVATED_BY_BOTH } Activation;

/* Where an activation looks for its target: ahead of an a, back from a b. */
typedef enum {
    SCOPE_NONE,
    SCOPE_TRACE,     /* on either side */
    SCOPE_ONWARD,    /* any distance */
    SCOPE_ALTERNATE, /* up to the neighbouring activation */
    SCOPE_CHAIN,     /* one step */
} TargetScope;

struct TemplateArguments;

typedef struct {
    const char *name;
    Formula (*define)(const struct TemplateArguments *arguments);
    const char *meaning; /* in words, of a, b and n */
    int arity;
    Activation activation;
    TargetScope scope;
    bool counted; /* takes a cardinality, as Existence2 does */
    bool forbids; /* the target must not be there */
} DeclareTemplate;

/* Ends with a template that has no name. */
extern const DeclareTemplate DECLARE_TEMPLATES[];

/* A template with its cardinality, which is 1 unless the name gave another. */
typedef struct {
    const DeclareTemplate *template;
    uint32_t cardinality;
} DeclareKind;

/* Takes any spelling: "Chain Response", "chain_response", "Existence2", "AtMost1". The message of
 * a failure has no position, and suggests a template where one is close. */
bool declare_lookup(const char *spelling, size_t length, DeclareKind *kind, Error *error);

/* A template with one argument ignores `b`. */
Formula declare_formula(FormulaPool *pool, DeclareKind kind, Formula a, Formula b);
/* The same where an event cannot be its own target, as in G(a -> X F b). */
Formula declare_strict_formula(FormulaPool *pool, DeclareKind kind, Formula a, Formula b);
Activations declare_activations(DeclareKind kind, Formula a, Formula b);

/* Whether one occurrence of an argument is what it waits for: Existence1 and Choice. */
bool declare_asks_for_one(DeclareKind kind);

/* The usual spelling: "Chain Response", "Existence2". */
void print_declare_kind(Text *out, DeclareKind kind);

#endif
