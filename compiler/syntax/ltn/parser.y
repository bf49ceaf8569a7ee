/* The grammar of a knowledge base. It builds the tree of tree.h and looks nothing up. */
%require "3.6"
%define api.pure full
%define api.prefix {ltn_yy}
%define api.token.prefix {TOKEN_}
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%param {void *scanner}
%parse-param {LtnParse *parse}

%code requires {
#include "syntax/ltn/tree.h"
}

%code provides {
int ltn_yylex(LTN_YYSTYPE *value, Span *span, void *scanner);
}

%code {
#include "base/text.h"

#include <string.h>

#define YYLLOC_DEFAULT(span, of, n) \
    ((span) = (Span){(n) ? YYRHSLOC(of, 1).start : YYRHSLOC(of, 0).end, YYRHSLOC(of, n).end})
#define NODE(kind, span, ...) ltn_node(parse, kind, span, (LtnNode *[4]){__VA_ARGS__})
#define ONE(node) ltn_append((LtnList){0}, node)
#define STATE(node) (parse->statements = ltn_append(parse->statements, node))

/* Remembers the token, so that an early end of the file is reported just after it. */
static int next_token(LTN_YYSTYPE *value, Span *span, void *scanner, LtnParse *parse) {
    int token = ltn_yylex(value, span, scanner);
    parse->token = *span;
    return token;
}
#undef yylex
#define yylex(value, span, scanner) next_token(value, span, scanner, parse)

/* Syntax errors go to yyreport_syntax_error, so only a full stack comes here. */
static void yyerror(const Span *span, void *scanner, LtnParse *parse, const char *message) {
    (void)scanner, (void)message;
    source_error(parse->source, *span, parse->error, STATUS_LIMIT,
                 "this is nested more than %d deep", KB_MAX_NESTING);
}

static LtnNode *as(KbFormulaKind formula, LtnNode *node) {
    node->formula = formula;
    return node;
}
#define CONNECT(formula, span, ...) as(formula, NODE(LTN_CONNECTIVE, span, __VA_ARGS__))

static LtnNode *by(ExprOp op, LtnNode *node) {
    node->op = op;
    return node;
}
#define OPERATE(op, span, ...) by(op, NODE(LTN_OPERATION, span, __VA_ARGS__))

/* A signed number is one word, since it may be a constant's name. */
static LtnNode *sign(LtnParse *parse, char which, Span span, LtnNode *term) {
    if (term->kind != LTN_NUMBER || *term->text == '-' || *term->text == '+')
        return which == '-' ? OPERATE(EXPR_NEGATE, span, term) : term;
    term->text = arena_format(parse->arena, "%c%s", which, term->text);
    term->span = span;
    return term;
}
}

%union {
    LtnNode *node;
    LtnList list;
    ExprOp op;
    KbFormulaKind formula;
}

%token END 0 "the end of the file"
%token DOMAIN "'domain'" PREDICATE "'predicate'" FUNCTION "'function'" FACTS "'facts'"
%token RULE "'rule'" QUERY "'query'" SET "'set'" FROM "'from'" IN "'in'" WHERE "'where'"
%token TRUE "'true'" FALSE "'false'" FORALL "'forall'" EXISTS "'exists'" DOTS "'..'"
%token NOT "'!'" AND "'&'" OR "'|'" XOR "'xor'" IMPLIES "'->'" IFF "'<->'"
%token <op> COMPARISON "a comparison"
%token <node> NAME "a name" NUMBER "a number" SLOT "a $name"

%type <node> contents file_name number stretch width member vector table word call grounding setting_name
%type <node> formula compound term guard binder plain_binder aggregator
%type <list> stretches members numbers words some_words terms binders plain_binders
%type <op> comparison
%type <formula> quantifier

%precedence ':'
%right IFF
%right IMPLIES
%left OR
%left XOR
%left AND
%precedence NOT
%left '+' '-'
%left '*' '/' '%'
%precedence SIGN

%%

file: %empty | file statement | file statement ';';

statement:
    DOMAIN NAME width '{' members last_comma '}' { STATE(NODE(LTN_DOMAIN, @$, $2, $3, $5.first)); }
  | DOMAIN NAME width table       { STATE(NODE(LTN_DOMAIN, @$, $2, $3, $4)); }
  | DOMAIN NAME '[' NUMBER ']'    { STATE(NODE(LTN_DOMAIN, @$, $2, $4)); }
  | DOMAIN NAME contents          { STATE(NODE(LTN_DOMAIN, @$, $2, NULL, NULL, $3)); }
  | DOMAIN NAME contents table    { STATE(NODE(LTN_DOMAIN, @$, $2, NULL, $4, $3)); }
  | PREDICATE predicates
  | FUNCTION functions
  | FACTS facts
  | FACTS formula table           { STATE(NODE(LTN_FACTS, @$, $2, $3)); }
  | RULE formula                  { STATE(NODE(LTN_RULE, @$, $2)); }
  | RULE NAME ':' formula         { STATE(NODE(LTN_RULE, @$, $4, $2)); }
  | RULE vector ':' formula       { STATE(NODE(LTN_RULE, @$, $4, NULL, $2)); }
  | RULE NAME vector ':' formula  { STATE(NODE(LTN_RULE, @$, $5, $2, $3)); }
  | QUERY formula                 { STATE(NODE(LTN_QUERY, @$, $2)); }
  | QUERY NAME ':' formula        { STATE(NODE(LTN_QUERY, @$, $4, $2)); }
  | SET settings
  ;

width: %empty { $$ = NULL; } | '[' NUMBER ']' { $$ = $2; };
contents: '=' call { $$ = $2; };
members: member { $$ = ONE($1); } | members ',' member { $$ = ltn_append($1, $3); };
last_comma: %empty | ',';
member:
    word            { $$ = NODE(LTN_MEMBER, @$, $1); }
  | word '=' vector { $$ = NODE(LTN_MEMBER, @$, $1, $3); }
  | word DOTS word  { $$ = NODE(LTN_RANGE, @$, $1, $3); }
  ;
word: NAME | number;
number:
    NUMBER
  | '-' NUMBER { $$ = sign(parse, '-', @$, $2); }
  | '+' NUMBER { $$ = sign(parse, '+', @$, $2); }
  ;
vector: '[' numbers ']' { $$ = NODE(LTN_VECTOR, @$, $2.first); };
numbers: number { $$ = ONE($1); } | numbers ',' number { $$ = ltn_append($1, $3); };

file_name: NAME | SLOT;
table:
    FROM file_name                         { $$ = NODE(LTN_TABLE, @$, $2); }
  | FROM file_name '(' some_words ')'      { $$ = NODE(LTN_TABLE, @$, $2, $4.first); }
  | FROM file_name '(' words ':' words ')' {
        $$ = NODE(LTN_TABLE, @$, $2, $4.first, $6.first);
        $$->keyed = true;
    }
  ;
words: %empty { $$ = (LtnList){0}; } | some_words;
some_words: word { $$ = ONE($1); } | some_words ',' word { $$ = ltn_append($1, $3); };

predicates: predicate | predicates ',' predicate;
predicate: call grounding { STATE(NODE(LTN_PREDICATE, @$, $1, $2)); };
functions: function | functions ',' function;
function: call IMPLIES NAME grounding { STATE(NODE(LTN_FUNCTION, @$, $1, $4, $3)); };
grounding: %empty { $$ = NULL; } | '=' call { $$ = $2; };

facts: fact | facts ',' fact;
fact: formula { STATE(NODE(LTN_FACT, @$, $1)); };

settings: setting | settings ',' setting;
setting: setting_name '=' term { STATE(NODE(LTN_SETTING, @$, $1, $3)); };
setting_name:
    NAME
  | quantifier {
        $$ = NODE(LTN_NAME, @$, NULL);
        $$->text = $1 == KB_FORALL ? "forall" : "exists";
    }
  ;

/* Brackets round a lone term belong to the term, which keeps `(a + b) * c` apart from `(P & Q)`. */
formula: term | compound;
compound:
    term comparison term    { $$ = by($2, NODE(LTN_COMPARISON, @$, $1, $3)); }
  | term IN '{' stretches '}' { $$ = NODE(LTN_AMONG, @$, $1, $4.first); }
  | TRUE                    { $$ = CONNECT(KB_TRUE, @$, NULL); }
  | FALSE                   { $$ = CONNECT(KB_FALSE, @$, NULL); }
  | NOT formula             { $$ = CONNECT(KB_NOT, @$, $2); }
  | formula AND formula     { $$ = CONNECT(KB_AND, @$, $1, $3); }
  | formula OR formula      { $$ = CONNECT(KB_OR, @$, $1, $3); }
  | formula XOR formula     { $$ = CONNECT(KB_XOR, @$, $1, $3); }
  | formula IMPLIES formula { $$ = CONNECT(KB_IMPLIES, @$, $1, $3); }
  | formula IFF formula     { $$ = CONNECT(KB_IFF, @$, $1, $3); }
  | quantifier aggregator binders guard ':' formula {
        $$ = as($1, NODE(LTN_QUANTIFIER, @$, $6, $4, $3.first, $2));
    }
  | '(' compound ')' { $$ = $2; }
  ;
comparison: COMPARISON | '=' { $$ = EXPR_EQUAL; };
stretches: stretch { $$ = ONE($1); } | stretches ',' stretch { $$ = ltn_append($1, $3); };
stretch: word | number DOTS number { $$ = NODE(LTN_RANGE, @$, $1, $3); };

quantifier: FORALL { $$ = KB_FORALL; } | EXISTS { $$ = KB_EXISTS; };
aggregator: %empty { $$ = NULL; } | '[' call ']' { $$ = $2; };
binders: binder { $$ = ONE($1); } | binders ',' binder { $$ = ltn_append($1, $3); };
binder: plain_binder | NAME '(' plain_binders ')' { $$ = NODE(LTN_DIAGONAL, @$, $1, $3.first); };
plain_binders:
    plain_binder                   { $$ = ONE($1); }
  | plain_binders ',' plain_binder { $$ = ltn_append($1, $3); }
  ;
plain_binder:
    NAME         { $$ = NODE(LTN_BINDER, @$, $1); }
  | NAME IN NAME { $$ = NODE(LTN_BINDER, @$, $1, $3); }
  ;
guard: %empty { $$ = NULL; } | WHERE formula { $$ = $2; };

/* A name without brackets is itself; with them, even empty, it is a call. */
call:
    NAME
  | NAME '(' ')'       { $$ = NODE(LTN_CALL, @$, $1); }
  | NAME '(' terms ')' { $$ = NODE(LTN_CALL, @$, $1, $3.first); }
  ;
term:
    call
  | NUMBER
  | term '+' term       { $$ = OPERATE(EXPR_ADD, @$, $1, $3); }
  | term '-' term       { $$ = OPERATE(EXPR_SUBTRACT, @$, $1, $3); }
  | term '*' term       { $$ = OPERATE(EXPR_MULTIPLY, @$, $1, $3); }
  | term '/' term       { $$ = OPERATE(EXPR_DIVIDE, @$, $1, $3); }
  | term '%' term       { $$ = OPERATE(EXPR_REMAINDER, @$, $1, $3); }
  | '-' term %prec SIGN { $$ = sign(parse, '-', @$, $2); }
  | '+' term %prec SIGN { $$ = sign(parse, '+', @$, $2); }
  | '(' term ')'        { $$ = $2; }
  ;
terms: term { $$ = ONE($1); } | terms ',' term { $$ = ltn_append($1, $3); };

%%

static bool among(const yysymbol_kind_t *kinds, int count, yysymbol_kind_t kind) {
    for (int i = 0; i < count; i++)
        if (kinds[i] == kind)
            return true;
    return false;
}

/* What could continue any term is not worth listing. */
static bool continues_term(yysymbol_kind_t kind) {
    const char *name = yysymbol_name(kind);
    return kind == YYSYMBOL_COMPARISON || (strlen(name) == 3 && strchr("+-*/%", name[1]));
}

/* Names what could have come next, in a few words. */
static void add_expected(Text *out, const yysymbol_kind_t *kinds, int count) {
    if (among(kinds, count, YYSYMBOL_TRUE)) {
        text_add(out, "a formula");
    } else if (among(kinds, count, YYSYMBOL_RULE)) {
        text_add(out, among(kinds, count, YYSYMBOL_AND) ? "a connective or " : "");
        text_add(out, "a statement (domain, predicate, function, facts, rule, query or set)");
    } else {
        bool connective = among(kinds, count, YYSYMBOL_AND);
        text_add(out, connective ? "a connective" : "");
        for (int i = 0; i < count; i++)
            if (!continues_term(kinds[i]) &&
                (!connective || kinds[i] < YYSYMBOL_AND || kinds[i] > YYSYMBOL_IFF))
                text_format(out, "%s%s", out->length ? " or " : "", yysymbol_name(kinds[i]));
    }
}

static int yyreport_syntax_error(const yypcontext_t *context, void *scanner, LtnParse *parse) {
    (void)scanner;
    yysymbol_kind_t kinds[YYNTOKENS], found = yypcontext_token(context);
    int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
    bool keyword = found >= YYSYMBOL_DOMAIN && found <= YYSYMBOL_EXISTS &&
                   among(kinds, count, YYSYMBOL_NAME) && !among(kinds, count, YYSYMBOL_TRUE);
    Text expected = {0};
    add_expected(&expected, kinds, count);
    source_error(parse->source, *yypcontext_location(context), parse->error, STATUS_INPUT,
                 "expected %s, but found %s%s", text_string(&expected), yysymbol_name(found),
                 keyword ? " (in double quotes, a keyword is a name)" : "");
    text_free(&expected);
    return 0;
}
