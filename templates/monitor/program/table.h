/* CSV: a header, then a row for each event. */

/* Cuts the next cell out of the line, in place. The cursor is NULL after the last one. Gives NULL if
 * the cell's quotes are wrong. */
static char *cut_cell(char **cursor, char separator) {
    const char *blanks = separator == '\t' ? " " : " \t";
    char *start = *cursor + strspn(*cursor, blanks), *at = start, *end = start;
    if (*start == '"') {
        for (at++; *at && (*at != '"' || at[1] == '"'); at++) {
            at += *at == '"';
            *end++ = *at;
        }
        if (!*at)
            return NULL;
        at += 1 + strspn(at + 1, blanks);
        if (*at && *at != separator)
            return NULL;
    } else {
        at = end = start + strcspn(start, (char[]){separator, '\0'});
    }
    *cursor = *at ? at + 1 : NULL;
    return trim(start, end);
}

typedef struct {
    size_t columns, known;
    int lacking, repeated; /* fields, or UNSET */
    bool is_an_event;      /* it would also pass for a line of names */
} Header;

static Header read_header(const char *line, char separator) {
    static char copy[MAX_LINE + 1];
    static int columns[MAX_LINE + 1];
    bool present[FIELD_COUNT + 1] = {false};
    Header header = {0, 0, UNSET, UNSET, separator == ','};
    session.columns = columns;
    session.key_column = SIZE_MAX;
    for (char *cursor = strcpy(copy, line), *cell; cursor && (cell = cut_cell(&cursor, separator));) {
        int field = field_named(cell);
        field = field != UNSET && FIELDS[field].needed ? field : UNSET;
        if (field != UNSET && present[field])
            header.repeated = field;
        if (field != UNSET)
            present[field] = true;
        if (is_key(cell)) {
            header.repeated = present[KEY_FIELD] ? KEY_FIELD : header.repeated;
            present[KEY_FIELD] = true;
            session.key_column = header.columns;
        }
        header.known += field != UNSET || is_key(cell);
        header.is_an_event &= find(ALONE, cell, compare_exactly) || (OTHER != UNSET && !header.columns);
        columns[header.columns++] = field;
    }
    for (int field = KEY_FIELD; field >= 0; field--)
        if (!present[field] && (field == KEY_FIELD ? session.key_name != NULL : FIELDS[field].needed))
            header.lacking = field;
    return header;
}

/* With the separator under which it names the most fields. */
static Header find_header(const char *line) {
    size_t most = 0;
    session.separator = ',';
    for (const char *separator = ",;\t|"; *separator; separator++) {
        size_t known = read_header(line, *separator).known;
        session.separator = known > most ? *separator : session.separator;
        most = known > most ? known : most;
    }
    return read_header(line, session.separator);
}

static const char *field_name(int field) {
    return field == KEY_FIELD ? session.key_name : FIELDS[field].name;
}

enum { MOST_TITLES = 32 };

static int refuse_header(int lacking) {
    return complain("a table starts with a line that names its columns, and this one has no "
                    "column '%s'",
                    field_name(lacking));
}

/* With no header after it, the first title was more likely meant as one. */
static int refuse_titles(void) {
    session.line = session.title_line;
    return refuse_header(session.title_lacks);
}

/* Lines that name no column may stand above the header. */
static int take_header(const char *line) {
    if (strncasecmp(line, "sep=", strlen("sep=")) == 0) /* a spreadsheet's hint */
        return 0;
    Header header = find_header(line);
    if (header.lacking != UNSET && header.known == 0) {
        if (session.titles++ == 0) {
            session.title_line = session.line;
            session.title_lacks = header.lacking;
        }
        return session.titles > MOST_TITLES ? refuse_titles() : 0;
    }
    if (header.lacking != UNSET)
        return refuse_header(header.lacking);
    if (session.titles > 0)
        complain("warning: passed over %d line%s above this header", session.titles,
                 session.titles > 1 ? "s" : "");
    if (header.repeated != UNSET)
        return complain("two columns stand for '%s'", field_name(header.repeated));
    session.column_count = header.columns;
    return 0;
}

static bool is_empty_row(const char *line) {
    return line[strspn(line, ",;\t| ")] == '\0';
}

static int take_row(char *line) {
    size_t column = 0;
    for (char *cursor = line; cursor; column++) {
        char *cell = cut_cell(&cursor, session.separator);
        if (!cell)
            return complain("the quotes of cell %zu do not end with it, on this line", column + 1);
        if (column >= session.column_count && *cell)
            return complain("this row has more cells than the header's %zu", session.column_count);
        if (column == session.key_column)
            session.key = cell;
        int field = column < session.column_count ? session.columns[column] : UNSET;
        int status = field == UNSET ? 0 : take_value(field, cell);
        if (status != 0)
            return status;
    }
    if (column < session.column_count)
        return complain("this row has %zu cells, and the header %zu", column, session.column_count);
    return 0;
}
