/* ltlfc templates: the Declare templates, with the formulas that define them. */
#include "base/json.h"
#include "base/options.h"
#include "cli/commands.h"
#include "logic/declare.h"
#include "logic/print.h"

#include <string.h>

typedef struct {
    Spec spec; /* of the Booleans a and b */
    Text name, formula;
    json_t *list; /* NULL to print for a person */
} Listing;

static void list_kind(Listing *listing, DeclareKind kind) {
    static const char *const ACTIVATIONS[] = {NULL, "a", "b", "both"};
    const DeclareTemplate *template = kind.template;
    FormulaPool *pool = &listing->spec.formulas;
    Formula a = formula_atom(pool, 0, 1), b = formula_atom(pool, 1, 1);
    text_clear(&listing->name);
    text_clear(&listing->formula);
    print_declare_kind(&listing->name, kind);
    print_formula(&listing->formula, &listing->spec, declare_formula(pool, kind, a, b));
    const char *name = listing->name.bytes, *activation = ACTIVATIONS[template->activation];
    if (listing->list) {
        json_array_append_new(listing->list,
                              json_pack("{ss si ss ss ss?}", "name", name, "arity", template->arity,
                                        "formula", listing->formula.bytes, "meaning",
                                        template->meaning, "activation", activation));
        return;
    }
    text_add(&listing->name, template->arity == 1 ? "[a]" : "[a, b]");
    printf("%-30s %s\n%-30s   %s", listing->name.bytes, listing->formula.bytes, "",
           template->meaning);
    if (template->counted)
        printf("; here n is %u", kind.cardinality);
    if (activation)
        printf("; activated by %s", activation);
    putchar('\n');
}

static void list_all(Listing *listing) {
    for (const DeclareTemplate *each = DECLARE_TEMPLATES; each->name; each++)
        for (uint32_t n = 1; n <= (each->counted ? 2 : 1); n++)
            list_kind(listing, (DeclareKind){each, n});
}

Status run_templates(const void *context, int argc, char **argv, Error *error) {
    (void)context;
    bool json = false;
    const Option options[] = {{"json", NULL, "print one JSON object", .flag = &json}, {0}};
    CommandLine line = {
        .usage = "ltlfc templates [NAME] [options]",
        .summary =
            "Lists the Declare templates, or the one named, with their LTLf formulas. Names\n"
            "take any letter case, spaces and hyphens. They work in .decl and .ltlf files.",
        .examples = "ltlfc templates\n"
                    "ltlfc templates Exactly3\n",
        .tables = {options},
        .max_operands = 1,
    };
    DeclareKind kind = {0};
    if (!options_parse(&line, argc, argv, error) ||
        (line.operand_count > 0 &&
         !declare_lookup(line.operands[0], strlen(line.operands[0]), &kind, error)))
        return error->status;
    Listing listing = {.list = json ? json_array() : NULL};
    vocabulary_add_boolean(&listing.spec.vocabulary, "a");
    vocabulary_add_boolean(&listing.spec.vocabulary, "b");
    if (kind.template)
        list_kind(&listing, kind);
    else
        list_all(&listing);
    if (json)
        json_print(json_pack("{so}", "templates", listing.list));
    spec_free(&listing.spec);
    text_free(&listing.name);
    text_free(&listing.formula);
    return STATUS_OK;
}
