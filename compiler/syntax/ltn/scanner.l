/* The tokens of a knowledge base. Line ends mean nothing: a keyword starts each statement. */
%option reentrant bison-bridge bison-locations prefix="ltn_yy" extra-type="LtnParse *"
%option noyywrap nounput noinput nodefault never-interactive 8bit warn

%{
#include "syntax/ltn/parser.h"
#include "syntax/symbols.h"

#define YYSTYPE LTN_YYSTYPE
#define YYLTYPE LTN_YYLTYPE
#define YY_USER_ACTION                                                   \
    *yylloc = (Span){yyextra->offset, yyextra->offset + (uint32_t)yyleng}; \
    yyextra->offset = yylloc->end;

#define TEXT(kind, token, string)                          \
    yylval->node = ltn_node(yyextra, kind, *yylloc, NULL); \
    yylval->node->text = string;                           \
    return token
#define COMPARE(which) \
    yylval->op = which; \
    return TOKEN_COMPARISON
#define REFUSE(...)                                                                    \
    source_error(yyextra->source, *yylloc, yyextra->error, STATUS_INPUT, __VA_ARGS__); \
    return TOKEN_LTN_YYerror
%}

TAIL   [\x80-\xbf]
/* Any character past ASCII, except in the blocks that hold punctuation and mathematical signs. */
LETTER [A-Za-z_]|[\xc3-\xe1\xe3-\xf4]{TAIL}+
DIGITS [0-9]+

%%

([ \t\r\n\f]|"\xc2\xa0")+ ;
"#"[^\r\n]*               ;

"domain"    return TOKEN_DOMAIN;
"predicate" return TOKEN_PREDICATE;
"function"  return TOKEN_FUNCTION;
"facts"     return TOKEN_FACTS;
"rule"      return TOKEN_RULE;
"query"     return TOKEN_QUERY;
"set"       return TOKEN_SET;
"from"      return TOKEN_FROM;
"in"        return TOKEN_IN;
"where"     return TOKEN_WHERE;
"true"      return TOKEN_TRUE;
"false"     return TOKEN_FALSE;

"forall"|"∀"             return TOKEN_FORALL;
"exists"|"∃"             return TOKEN_EXISTS;
"!"|"~"|"not"|"¬"        return TOKEN_NOT;
"&"|"&&"|"and"|"∧"       return TOKEN_AND;
"|"|"||"|"or"|"∨"        return TOKEN_OR;
"^"|"xor"|"⊕"            return TOKEN_XOR;
"->"|"=>"|"implies"|"→"  return TOKEN_IMPLIES;
"<->"|"<=>"|"iff"|"↔"    return TOKEN_IFF;
".."                     return TOKEN_DOTS;
[][(){},:;=*/%+-]        return yytext[0];

"=="     { COMPARE(EXPR_EQUAL); }
"!="|"≠" { COMPARE(EXPR_UNEQUAL); }
"<"      { COMPARE(EXPR_LESS); }
">"      { COMPARE(EXPR_GREATER); }
"<="|"≤" { COMPARE(EXPR_AT_MOST); }
">="|"≥" { COMPARE(EXPR_AT_LEAST); }

({DIGITS}("."{DIGITS})?|"."{DIGITS})([eE][-+]?{DIGITS})? {
    TEXT(LTN_NUMBER, TOKEN_NUMBER, arena_copy(yyextra->arena, yytext, (size_t)yyleng));
}
{LETTER}({LETTER}|[0-9])* {
    TEXT(LTN_NAME, TOKEN_NAME, arena_copy(yyextra->arena, yytext, (size_t)yyleng));
}
"$"{LETTER}({LETTER}|[0-9])* {
    TEXT(LTN_SLOT, TOKEN_SLOT, arena_copy(yyextra->arena, yytext + 1, (size_t)yyleng - 1));
}
\"([^"\\\r\n]|\\[^\r\n])+\" {
    TEXT(LTN_NAME, TOKEN_NAME, unquote(yyextra->arena, yytext, (size_t)yyleng));
}

\"\"      { REFUSE("a name cannot be empty"); }
\"        { REFUSE("this quotation mark is not closed on its line"); }
"“"|"”"|' { REFUSE("write names in plain double quotes, like \"this\""); }
"//"|"/*" { REFUSE("a comment starts with #"); }
"."       { REFUSE("a ':' ends a quantifier's variables, and a name with a '.' needs double quotes"); }
.{TAIL}*  { REFUSE("this character has no meaning here; put a name that has it in double quotes"); }

<<EOF>> {
    *yylloc = (Span){yyextra->token.end, yyextra->token.end};
    return TOKEN_END;
}

%%

bool ltn_read_tree(LtnParse *parse) {
    yyscan_t scanner;
    if (yylex_init_extra(parse, &scanner) != 0)
        return fail(parse->error, STATUS_SYSTEM, "no memory to read %s", parse->source->path);
    yy_scan_bytes(parse->source->text, (int)parse->source->length, scanner);
    int result = ltn_yyparse(scanner, parse);
    yylex_destroy(scanner);
    return result == 0;
}
