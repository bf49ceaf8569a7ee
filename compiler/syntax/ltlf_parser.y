/* The grammar of .ltlf. What each construct means is in ltlf_phrases.c and ltlf_declarations.c. */
%require "3.6"
%define api.pure full
%define api.prefix {ltlf_}
%define api.token.prefix {TOKEN_}
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%param {void *scanner}
%parse-param {Reader *reader}

%code requires {
#include "syntax/ltlf_reader.h"
}

%code provides {
/* Scans and parses the reader's source into its draft. */
bool ltlf_read_draft(Reader *reader);
int ltlf_next_token(LTLF_STYPE *value, Span *span, void *scanner);
/* Syntax errors go elsewhere, so this only ever reports a full stack. */
void ltlf_error(const Span *span, void *scanner, Reader *reader, const char *message);
}

%code {
#undef yylex
#define yylex ltlf_next_token
#define YYMAXDEPTH (8 * MAX_NESTING)
#define YYLLOC_DEFAULT(whole, parts, count) \
    ((whole) = (Span){(count) ? YYRHSLOC(parts, 1).start : YYRHSLOC(parts, 0).end, \
                      YYRHSLOC(parts, count).end})
#define TRY(call) do { if (!(call)) YYABORT; } while (0)
}

%union {
    Word word;
    Operator op;
    Bounds bounds;
    Phrase phrase;
}

%token END 0 "the end"
%token RULE "'rule'" ONEOF "'oneof'" BOOL "'bool'"
%token EQUALS "'='" DIFFERS "'!='" DOTS "'..'"
%token TEMPLATE RUN
%token <word> NAME "a name" NUMBER "a number"
%token <op> CONSTANT NOT "'!'" PREFIX INFIX AND XOR OR IMPLIES IFF

%type <word> name
%type <bounds> bounds steps
%type <phrase> formula operand

%left IFF
%right IMPLIES
%left OR
%left XOR
%left AND
%right INFIX

%%

spec: declarations
    | declarations formula end declarations  { TRY(add_rule(reader, NULL, @2, $2)); }
    | declarations rules
    ;

rules: rule end | rules rule end | rules declaration end;

rule: RULE formula                           { TRY(add_rule(reader, NULL, @1, $2)); }
    | RULE name ':' formula                  { TRY(add_rule(reader, &$2, @1, $4)); }
    ;

end: %empty | ';';

declarations: %empty | declarations declaration end;

declaration: BOOL booleans
    | ONEOF variables '{' values '}'         { TRY(declare_oneof(reader)); }
    | ONEOF variables '{' values ',' '}'     { TRY(declare_oneof(reader)); }
    ;

booleans: NAME                               { TRY(declare_boolean(reader, $1)); }
    | booleans ',' NAME                      { TRY(declare_boolean(reader, $3)); }
    ;

variables: NAME                              { VEC_PUSH(reader->line_variables, $1); }
    | variables ',' NAME                     { VEC_PUSH(reader->line_variables, $3); }
    ;

values: value | values ',' value;

value: name                                  { TRY(declare_value(reader, $1)); }
    | NUMBER DOTS NUMBER                     { TRY(declare_range(reader, $1, $3)); }
    ;

name: NAME | NUMBER;

formula: operand
    | formula IFF formula                    { TRY(read_infix(reader, $1, $2, @2, $3, &$$)); }
    | formula IMPLIES formula                { TRY(read_infix(reader, $1, $2, @2, $3, &$$)); }
    | formula OR formula                     { TRY(read_infix(reader, $1, $2, @2, $3, &$$)); }
    | formula XOR formula                    { TRY(read_infix(reader, $1, $2, @2, $3, &$$)); }
    | formula AND formula                    { TRY(read_infix(reader, $1, $2, @2, $3, &$$)); }
    | formula INFIX formula                  { TRY(read_infix(reader, $1, $2, @2, $3, &$$)); }
    ;

operand: CONSTANT                            { $$ = read_constant(reader, $1, @1); }
    | name                                   { TRY(read_atom(reader, (Mention){.name = $1}, &$$)); }
    | NAME EQUALS name                       { TRY(read_atom(reader, (Mention){$1, $3}, &$$)); }
    | NAME DIFFERS name                      { TRY(read_atom(reader, (Mention){$1, $3}, &$$) &&
                                                   read_prefix(reader, OP_NOT, (Bounds){0}, @2, $$, &$$)); }
    | '(' formula ')'                        { $$ = (Phrase){.formula = $2.formula}; }
    | NOT operand                            { TRY(read_prefix(reader, $1, (Bounds){0}, @1, $2, &$$)); }
    | PREFIX bounds operand                  { TRY(read_prefix(reader, $1, $2, (Span){@1.start, @2.end}, $3, &$$)); }
    | RUN bounds operand                     { TRY(read_run(reader, @1, $2, $3, &$$)); }
    | TEMPLATE '[' formula ']'               { TRY(read_template(reader, @1, @$, $3, NULL, &$$)); }
    | TEMPLATE '[' formula ',' formula ']'   { TRY(read_template(reader, @1, @$, $3, &$5, &$$)); }
    ;

bounds: %empty                               { $$ = (Bounds){0}; }
    | '[' NOT ']'                            { (void)$2; $$ = (Bounds){.strong = true}; }
    | '[' steps ']'                          { $$ = $2; }
    | '[' steps NOT ']'                      { (void)$3; $$ = $2; $$.strong = true; }
    ;

steps: NUMBER                                { TRY(read_steps(reader, $1, NULL, &$$)); }
    | NUMBER DOTS NUMBER                     { TRY(read_steps(reader, $1, &$3, &$$)); }
    | NUMBER ':' NUMBER                      { TRY(read_steps(reader, $1, &$3, &$$)); $$.colon = true; }
    | NUMBER ',' NUMBER                      { TRY(reject(reader, @$, "a range is written %s..%s", $1.text, $3.text)); }
    ;

%%

void ltlf_error(const Span *span, void *scanner, Reader *reader, const char *message) {
    (void)scanner;
    (void)message;
    reject_nesting(reader, *span);
}

static int yyreport_syntax_error(const yypcontext_t *context, void *scanner, Reader *reader) {
    (void)scanner;
    yysymbol_kind_t kinds[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
    Expected expected = {0};
    for (int i = 0; i < count; i++) {
        expected.operand |= kinds[i] == YYSYMBOL_CONSTANT;
        expected.infix |= kinds[i] == YYSYMBOL_AND;
        if (count < (int)COUNT_OF(expected.tokens))
            expected.tokens[i] = yysymbol_name(kinds[i]);
    }
    reject_token(reader, &expected);
    return 0;
}
