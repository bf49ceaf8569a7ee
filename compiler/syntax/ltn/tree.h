/* A knowledge base as it was written, before any name is looked up. */
#ifndef SYNTAX_LTN_TREE_H
#define SYNTAX_LTN_TREE_H

#include "logic/knowledge.h"
#include "syntax/source.h"

/* After each kind, its parts. Those in brackets may be NULL, and a plural is a list. */
typedef enum {
    LTN_DOMAIN,     /* name, [width], [members or a table], [contents] */
    LTN_PREDICATE,  /* call, [grounding] */
    LTN_FUNCTION,   /* call, [grounding], result */
    LTN_FACTS,      /* literal, table */
    LTN_RULE,       /* formula, [name], [interval] */
    LTN_FACT,       /* formula */
    LTN_QUERY,      /* formula, name */
    LTN_SETTING,    /* name, value */
    LTN_TABLE,      /* path or slot, [key columns], [value columns] */
    LTN_MEMBER,     /* name, [vector] */
    LTN_RANGE,      /* name, name */
    LTN_VECTOR,     /* numbers */
    LTN_NAME,       /* none: it has text */
    LTN_NUMBER,     /* none: it has text */
    LTN_SLOT,       /* none: its text is the name after the $ */
    LTN_CALL,       /* name, [arguments] */
    LTN_OPERATION,  /* term, [term] */
    LTN_COMPARISON, /* term, term */
    LTN_AMONG,      /* term, numbers and ranges */
    LTN_CONNECTIVE, /* [formula], [formula] */
    LTN_QUANTIFIER, /* body, [guard], binders, [aggregator] */
    LTN_BINDER,     /* name, [domain] */
    LTN_DIAGONAL,   /* name, binders */
} LtnKind;

typedef struct LtnNode {
    LtnKind kind;
    KbFormulaKind formula; /* which connective or quantifier */
    ExprOp op;             /* which operation or comparison */
    Span span;
    const char *text;
    struct LtnNode *parts[4];
    struct LtnNode *next; /* in a list */
    uint32_t height;
    bool keyed; /* a table's columns were written with a colon */
} LtnNode;

typedef struct {
    LtnNode *first, *last;
} LtnList;

/* What the scanner and the parser share. */
typedef struct {
    const Source *source;
    Arena *arena;
    Error *error;
    Span token; /* the last that was read */
    uint32_t offset;
    LtnList statements;
} LtnParse;

/* Fills in parse->statements. */
bool ltn_read_tree(LtnParse *parse);

LtnNode *ltn_node(LtnParse *parse, LtnKind kind, Span span, LtnNode *const parts[4]);
LtnList ltn_append(LtnList list, LtnNode *node);
size_t ltn_length(const LtnNode *list);
/* The span's text on one line, without comments. */
const char *ltn_excerpt(Arena *arena, const Source *source, Span span);

#endif
