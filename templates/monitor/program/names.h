/* A line that names what holds: "open, motor = closing, speed = 3.5". */
static int take_unknown(const char *name) {
    if (refuse_slip(ALONE, name) != 0)
        return BAD_INPUT;
    if (OTHER != UNSET)
        return session.given[0] == UNSET
                   ? take_other(name)
                   : complain("unknown name '%.200s' after this line's activity; put a name that "
                              "has a comma in quotes",
                              name);
    if (find(BEFORE_EQUALS, name, compare_exactly))
        return complain("'%s' needs a value, after '='", name);
    return complain("unknown name '%.200s'; a line names what holds, with commas between, unless "
                    "the input is a table: see --format",
                    name);
}

static int take_symbol(const char *name, char *value) {
    const Spelling *found = find(value ? BEFORE_EQUALS : ALONE, name, compare_exactly);
    if (value && found)
        return take_value(found->field, value);
    if (value)
        return refuse_slip(BEFORE_EQUALS, name) != 0
                   ? BAD_INPUT
                   : complain("unknown variable '%.200s'; put a name that has '=' in quotes", name);
    if (!found)
        return take_unknown(name);
    if (found->value == AMBIGUOUS)
        return complain("'%s' is a value of several variables; say which, as in %s = %s", name,
                        FIELDS[found->field].name, name);
    return assign(found->field, found->value);
}

typedef struct {
    char *text; /* NULL if it is missing, or its quote is never closed */
    bool quoted;
    char ending; /* what follows it */
} Word;

/* Cuts the next word out of the line, in place. */
static Word cut_word(char **cursor) {
    char *at = *cursor + strspn(*cursor, " \t"), *end;
    Word word = {at, *at == '"' || *at == '\'', '\0'};
    if (word.quoted) {
        char quote = *at++;
        for (end = word.text; *at && *at != quote; at++) {
            at += *at == '\\' && (at[1] == '\\' || at[1] == quote);
            *end++ = *at;
        }
        if (!*at)
            return (Word){NULL, true, '\0'};
        at += 1 + strspn(at + 1, " \t");
        word.ending = *at;
        *end = '\0';
    } else {
        at += strcspn(at, ",=;");
        word.ending = *at;
        word.text = *trim(word.text, at) ? word.text : NULL;
    }
    *cursor = at + (word.ending != '\0');
    return word;
}

static int take_names(char *line) {
    if (strcmp(line, "-") != 0 && find(ALONE, line, compare_exactly))
        return take_symbol(line, NULL); /* whatever marks it has in it */
    for (char ending = ','; ending != '\0';) {
        Word name = cut_word(&line), value = {NULL, false, name.ending};
        if (name.ending == '=')
            value = cut_word(&line);
        ending = value.ending;
        if (!name.text || (name.ending == '=' && !value.text))
            return complain("a name is missing, or its quote is never closed");
        if (ending != ',' && ending != '\0')
            return complain("expected ',' and found '%c'; each event has its own line",
                            ending);
        bool is_nothing = !name.quoted && !value.text && strcmp(name.text, "-") == 0;
        int status = is_nothing ? 0 : take_symbol(name.text, value.text);
        if (status != 0)
            return status;
    }
    return 0;
}
