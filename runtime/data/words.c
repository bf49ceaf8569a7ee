#include "data/words.h"

#include "base/names.h"

#include <string.h>
#include <strings.h>

bool parse_label(const char *cell, bool *accepted, Error *error) {
    static const char *const SPELLINGS[][2] = {
        {"0", "1"},           {"0.0", "1.0"},           {"0.00", "1.00"}, {"0,0", "1,0"},
        {"0,00", "1,00"},     {"false", "true"},        {"f", "t"},       {"no", "yes"},
        {"reject", "accept"}, {"rejected", "accepted"}, {"n", "y"},
    };
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        *accepted = strcasecmp(cell, SPELLINGS[i][1]) == 0;
        if (*accepted || strcasecmp(cell, SPELLINGS[i][0]) == 0)
            return true;
    }
    return fail(error, STATUS_INPUT,
                "'%s' is not a label; write 1 or 0, true or false, yes or no, accepted or rejected",
                cell);
}

/* pandas writes 3.0 for 3 in a column that has gaps. */
static bool is_spelling_of(const char *cell, const char *symbol) {
    size_t length = strlen(symbol);
    return strncasecmp(cell, symbol, length) == 0 &&
           (cell[length] == '\0' || strcmp(cell + length, ".0") == 0);
}

/* Letter case matters only where it tells two symbols apart. */
static bool find_symbol(const ltlfc_classifier *classifier, const char *name, uint32_t *symbol,
                        Error *error) {
    size_t alike = 0;
    for (uint32_t k = 0; k < classifier->symbol_count; k++) {
        if (!is_spelling_of(name, classifier->symbols[k]))
            continue;
        *symbol = k;
        alike++;
        if (strcmp(classifier->symbols[k], name) == 0)
            return true;
    }
    if (alike == 1)
        return true;
    const char *close = suggest_name(name, classifier->symbols, classifier->symbol_count);
    return fail(error, STATUS_INPUT, "the spec has no symbol '%s'; %s %s%s", name,
                close ? "did you mean" : "one that it has is",
                close ? close : classifier->symbols[0], close ? "?" : "");
}

bool parse_reading(const ltlfc_classifier *classifier, const char *cell, Reading *reading,
                   Error *error) {
    cell += cell[0] == '\''; /* spreadsheets, and csv_add_cell, mark text so */
    uint32_t symbol;
    if (find_symbol(classifier, cell, &symbol, error)) {
        *reading = classifier->exclusive ? symbol : (Reading)1 << symbol;
        return true;
    }
    *reading = 0;
    if (classifier->exclusive || strcmp(cell, "-") == 0)
        return !classifier->exclusive;
    char *names = copy_string(cell), *rest = NULL;
    bool ok = true;
    for (char *name = names; ok && (name = strtok_r(name, ",;", &rest)); name = NULL) {
        name += strspn(name, " ");
        for (size_t end = strlen(name); end > 0 && name[end - 1] == ' ';)
            name[--end] = '\0';
        ok = find_symbol(classifier, name, &symbol, error);
        *reading |= ok ? (Reading)1 << symbol : 0;
    }
    free(names);
    return ok;
}

void add_reading_text(Text *out, const ltlfc_classifier *classifier, Reading reading) {
    if (classifier->exclusive || reading == 0) {
        text_add(out, classifier->exclusive ? classifier->symbols[reading] : "-");
        return;
    }
    for (; reading != 0; reading &= reading - 1)
        text_format(out, "%s%s", classifier->symbols[__builtin_ctzll(reading)],
                    reading & (reading - 1) ? "," : "");
}
