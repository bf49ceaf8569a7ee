/* The grammar of .ltlf. It lets formulas, terms and patterns mix freely, and the functions that it
 * calls check their types. */
%require "3.6"
%define api.pure full
%define api.prefix {ltlf_}
%define api.token.prefix {TOKEN_}
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%param {Reader *reader}

%code requires {
#include "syntax/ltlf_reader.h"
}

%code provides {
int ltlf_next_token(LTLF_STYPE *value, Span *span, Reader *reader);
/* Syntax errors go elsewhere, so this only ever reports a full stack. */
void ltlf_error(const Span *span, Reader *reader, const char *message);
}

%code {
#undef yylex
#define yylex ltlf_next_token
#define YYMAXDEPTH (8 * MAX_NESTING)
#define YYLLOC_DEFAULT(whole, parts, count) \
    ((whole) = (Span){(count) ? YYRHSLOC(parts, 1).start : YYRHSLOC(parts, 0).end, \
                      YYRHSLOC(parts, count).end})

/* For the first parse, for the second, and for the second where it makes a phrase. */
#define DECLARE(call) do { if (reader->declaring && !(call)) YYABORT; } while (0)
#define READ(call) do { if (!reader->declaring && !(call)) YYABORT; } while (0)
#define MAKE(call) do { READ(call); yyval.phrase.span = yyloc; } while (0)

#define WORD(token) token_word(reader, token)
#define NO_BOUNDS ((Bounds){0})
#define NO_BOUND (&(Bound){0})
#define ZERO ((Bound){.number.text = "0"})
}

%union {
    Token *token;
    Word word;
    Operator op;
    ExprOp arithmetic;
    SignalKind kind;
    Bound bound;
    Bounds bounds;
    Phrase phrase;
    size_t index;
}

%token END 0 "the end"
%token RULE "'rule'" ONEOF "'oneof'" BOOL "'bool'"
%token GIVEN "'given'" LIKE "'like'" LET "'let'" TIME "'time'" IN "'in'" MATCHES "'matches'"
%token EQUALS "'='" DIFFERS "'!='" DOTS "'..'"
%token ISNAN TEMPLATE RUN MINUS "'-'"
%token OPEN "a pattern" CLOSE "the pattern's '}'" THEN OVERLAP REPEAT REPEATED
%token <token> NAME "a name" NUMBER "a number" DECIMAL "a decimal" DURATION "a time"
%token <op> CONSTANT NOT "'!'" PREFIX INFIX AND XOR OR IMPLIES IFF
%token <arithmetic> ORDER FUNCTION
%token <kind> SIGNAL

%type <token> name amount
%type <word> integer
%type <arithmetic> relation
%type <bound> bound
%type <bounds> bounds steps count
%type <phrase> body formula operand comparison term primary
%type <index> members

%left THEN
%left OVERLAP
%left IFF
%right IMPLIES
%left OR
%left XOR
%left AND
%right INFIX
%precedence REPEAT REPEATED
%precedence WHOLE_TERM
%left '+' MINUS
%left '*' '/' '%'
%precedence NEGATION

%%

spec: declarations
    | declarations lone_formula end declarations
    | declarations rules
    ;

lone_formula: body                           { READ(add_rule(reader, NULL, @1, $1)); };

rules: rule end | rules rule end | rules declaration end;

rule: RULE body                              { READ(add_rule(reader, NULL, @1, $2)); }
    | RULE name ':' body                     { Word name = WORD($2); READ(add_rule(reader, &name, @1, $4)); }
    | RULE match
    | RULE name ':' MATCHES OPEN body CLOSE  { Word name = WORD($2);
                                               READ(read_matches(reader, $6, (Span){@4.start, @7.end}, &$6) &&
                                                    add_rule(reader, &name, @1, $6)); }
    | match
    ;

match: MATCHES OPEN body CLOSE               { READ(read_matches(reader, $3, @$, &$3) && add_rule(reader, NULL, @1, $3)); };

body: formula                                { $$ = $1; if (reader->declaring) VEC_PUSH(reader->bodies, (Body){@1, false}); };

end: %empty | ';';

declarations: %empty | declarations declaration end;

declaration: given BOOL booleans
    | given ONEOF variables domain           { DECLARE(declare_oneof(reader, NULL)); }
    | given ONEOF variables domain LIKE NAME { Word like = WORD($6); DECLARE(declare_oneof(reader, &like)); }
    | given SIGNAL                           { reader->line_kind = $2; } signals
    | given TIME NAME IN NAME                { DECLARE(declare_clock(reader, WORD($3), WORD($5))); }
    | LET NAME EQUALS formula                { DECLARE(declare_let(reader, WORD($2), @4));
                                               READ(define_let(reader, WORD($2), $4)); }
    ;

given: %empty                                { reader->line_is_given = false; }
    | GIVEN                                  { reader->line_is_given = true; }
    ;

booleans: NAME                               { DECLARE(declare_boolean(reader, WORD($1))); }
    | booleans ',' NAME                      { DECLARE(declare_boolean(reader, WORD($3))); }
    ;

signals: NAME                                { DECLARE(declare_signal(reader, WORD($1))); }
    | signals ',' NAME                       { DECLARE(declare_signal(reader, WORD($3))); }
    ;

variables: NAME                              { VEC_PUSH(reader->line_variables, WORD($1)); }
    | variables ',' NAME                     { VEC_PUSH(reader->line_variables, WORD($3)); }
    ;

domain: '{' values '}' | '{' values ',' '}';

values: value | values ',' value;

value: NAME                                  { DECLARE(declare_value(reader, WORD($1))); }
    | integer                                { DECLARE(declare_value(reader, $1)); }
    | integer DOTS integer                   { DECLARE(declare_range(reader, $1, $3)); }
    ;

integer: NUMBER                              { $$ = WORD($1); }
    | MINUS NUMBER                             { $$ = (Word){arena_format(&reader->arena, "-%s", WORD($2).text), @$, false}; }
    ;

name: NAME | NUMBER;

formula: operand
    | formula IFF formula                    { MAKE(read_infix(reader, $1, $2, NO_BOUNDS, @2, $3, &$$)); }
    | formula IMPLIES formula                { MAKE(read_infix(reader, $1, $2, NO_BOUNDS, @2, $3, &$$)); }
    | formula OR formula                     { MAKE(read_infix(reader, $1, $2, NO_BOUNDS, @2, $3, &$$)); }
    | formula XOR formula                    { MAKE(read_infix(reader, $1, $2, NO_BOUNDS, @2, $3, &$$)); }
    | formula AND formula                    { MAKE(read_infix(reader, $1, $2, NO_BOUNDS, @2, $3, &$$)); }
    | formula INFIX bounds formula           { MAKE(read_infix(reader, $1, $2, $3, (Span){@2.start, @3.end}, $4, &$$)); }
    | formula THEN formula                   { MAKE(read_sequence(reader, $1, pattern_then, @2, $3, &$$)); }
    | formula OVERLAP formula                { MAKE(read_sequence(reader, $1, pattern_overlap, @2, $3, &$$)); }
    | formula REPEAT count ']'               { MAKE(read_repeat(reader, $1, (Span){@2.start, @4.end}, $3, &$$)); }
    | formula REPEATED                       { MAKE(read_repeat(reader, $1, @2, NO_BOUNDS, &$$)); }
    ;

operand: comparison
    | NOT operand                            { MAKE(read_prefix(reader, $1, NO_BOUNDS, @1, $2, &$$)); }
    | PREFIX bounds operand                  { MAKE(read_prefix(reader, $1, $2, (Span){@1.start, @2.end}, $3, &$$)); }
    | RUN bounds operand                     { MAKE(read_run(reader, @1, $2, $3, &$$)); }
    ;

comparison: term %prec WHOLE_TERM
    | comparison relation term %prec WHOLE_TERM { MAKE(read_comparison(reader, $1, $2, @2, $3, &$$)); }
    | comparison IN '{' members '}'          { MAKE(read_membership(reader, $1, $4, @2, &$$)); reader->members.count = $4; }
    ;

relation: ORDER | EQUALS { $$ = EXPR_EQUAL; } | DIFFERS { $$ = EXPR_UNEQUAL; };

members: member                              { $$ = reader->members.count - 1; }
    | members ',' member                     { $$ = $1; }
    ;

member: term                                 { VEC_PUSH(reader->members, (Member){.from = $1}); }
    | term DOTS term                         { VEC_PUSH(reader->members, (Member){$1, $3, true}); }
    ;

term: primary
    | term '+' term                          { MAKE(read_arithmetic(reader, EXPR_ADD, @2, $1, &$3, &$$)); }
    | term MINUS term                          { MAKE(read_arithmetic(reader, EXPR_SUBTRACT, @2, $1, &$3, &$$)); }
    | term '*' term                          { MAKE(read_arithmetic(reader, EXPR_MULTIPLY, @2, $1, &$3, &$$)); }
    | term '/' term                          { MAKE(read_arithmetic(reader, EXPR_DIVIDE, @2, $1, &$3, &$$)); }
    | term '%' term                          { MAKE(read_arithmetic(reader, EXPR_REMAINDER, @2, $1, &$3, &$$)); }
    | MINUS term %prec NEGATION                { MAKE(read_arithmetic(reader, EXPR_NEGATE, @1, $2, NULL, &$$)); }
    ;

primary: CONSTANT                            { MAKE(($$ = read_constant(reader, $1, @1), true)); }
    | name                                   { $1->is_operand = true; $$ = (Phrase){PHRASE_WORD, @1, .word = WORD($1)}; }
    | DECIMAL                                { MAKE(read_number(reader, WORD($1), &$$)); }
    | DURATION                               { MAKE(read_number(reader, WORD($1), &$$)); }
    | '(' formula ')'                        { MAKE(($$ = read_brackets($2), true)); }
    | OPEN formula CLOSE                     { MAKE(($$ = read_brackets($2), true)); }
    | FUNCTION '(' formula ')'               { MAKE(read_arithmetic(reader, $1, @1, $3, NULL, &$$)); }
    | FUNCTION '(' formula ',' formula ')'   { MAKE(read_arithmetic(reader, $1, @1, $3, &$5, &$$)); }
    | ISNAN '(' formula ')'                  { MAKE(read_isnan(reader, $3, @1, &$$)); }
    | TEMPLATE '[' formula ']'               { MAKE(read_template(reader, @1, @$, $3, NULL, &$$)); }
    | TEMPLATE '[' formula ',' formula ']'   { MAKE(read_template(reader, @1, @$, $3, &$5, &$$)); }
    ;

bounds: %empty                               { $$ = NO_BOUNDS; }
    | '[' NOT ']'                            { (void)$2; $$ = (Bounds){.strong = true}; }
    | '[' steps ']'                          { $$ = $2; }
    | '[' steps NOT ']'                      { (void)$3; $$ = $2; $$.strong = true; }
    ;

steps: bound                                 { READ(read_bounds(reader, $1, NULL, @$, &$$)); }
    | bound through bound                    { READ(read_bounds(reader, $1, &$3, @$, &$$)); }
    | bound through                          { READ(read_bounds(reader, $1, NO_BOUND, @$, &$$)); }
    | bound ':' bound                        { READ(read_bounds(reader, $1, &$3, @$, &$$)); $$.colon = true; }
    ;

through: DOTS | ',';

bound: amount                                { $$ = (Bound){.number = WORD($1)}; }
    | amount NAME                            { $$ = (Bound){WORD($1), WORD($2)}; }
    ;

amount: NUMBER | DECIMAL | DURATION;

count: %empty                                { $$ = NO_BOUNDS; }
    | steps
    | DOTS bound                             { READ(read_bounds(reader, ZERO, &$2, @$, &$$)); }
    ;

%%

void ltlf_error(const Span *span, Reader *reader, const char *message) {
    (void)message;
    reject_nesting(reader, *span);
}

static int yyreport_syntax_error(const yypcontext_t *context, Reader *reader) {
    yysymbol_kind_t kinds[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS), listed = 0;
    Expected expected = {0};
    const char *names[YYNTOKENS];
    for (int i = 0; i < count; i++) {
        expected.operand |= kinds[i] == YYSYMBOL_CONSTANT;
        expected.infix |= kinds[i] == YYSYMBOL_AND;
        if (kinds[i] != YYSYMBOL_DECIMAL && kinds[i] != YYSYMBOL_DURATION && kinds[i] != YYSYMBOL_MINUS)
            names[listed++] = yysymbol_name(kinds[i]); /* the others are "a number" too */
    }
    for (int i = 0; listed < (int)COUNT_OF(expected.tokens) && i < listed; i++)
        expected.tokens[i] = names[i];
    reject_token(reader, &expected);
    return 0;
}
