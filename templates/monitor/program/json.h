/* JSON Lines: an object for each event. */

static void skip_space(char **at) {
    *at += strspn(*at, " \t");
}

static bool read_hex(char **at, unsigned *unit) {
    int used = 0;
    bool ok = strspn(*at, "0123456789abcdefABCDEF") >= 4 && sscanf(*at, "%4x%n", unit, &used) == 1;
    *at += used;
    return ok;
}

/* After "\u". Writes UTF-8, which is shorter than the escape. */
static bool unescape_unicode(char **at, char **out) {
    unsigned code, low;
    if (!read_hex(at, &code) || code == 0)
        return false;
    if (code >= 0xd800 && code < 0xdc00) {
        if (strncmp(*at, "\\u", 2) != 0)
            return false;
        *at += 2;
        if (!read_hex(at, &low))
            return false;
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
    }
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *(*out)++ = (char)((more ? 0xff80u >> more : 0) | code >> 6 * more);
    while (more-- > 0)
        *(*out)++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    return true;
}

/* In place, from its opening quote. NULL if it is no string. */
static char *cut_string(char **at) {
    static const char ESCAPES[] = "\"\\/bfnrt", MEANINGS[] = "\"\\/\b\f\n\r\t";
    char *text = *at, *out = text;
    if (**at != '"')
        return NULL;
    for (++*at; **at != '"';) {
        char c = *(*at)++;
        if (!c)
            return NULL;
        const char *escape = c == '\\' && **at ? strchr(ESCAPES, *(*at)++) : NULL;
        if (c != '\\' || escape)
            *out++ = escape ? MEANINGS[escape - ESCAPES] : c;
        else if ((*at)[-1] != 'u' || !unescape_unicode(at, &out))
            return NULL;
    }
    ++*at;
    *out = '\0';
    return text;
}

static bool skip_nested(char **at) {
    size_t depth = 0;
    do {
        if (!**at || (**at == '"' && !cut_string(at)))
            return false;
        if (**at && **at != '"') {
            depth += **at == '{' || **at == '[';
            depth -= **at == '}' || **at == ']';
            ++*at;
        }
    } while (depth > 0);
    return true;
}

/* Its text: none for null. Moves a bare one back over the colon, to have room to end it. */
static char *cut_scalar(char **at) {
    if (**at == '"')
        return cut_string(at);
    size_t length = strcspn(*at, ",} \t");
    char *text = memmove(*at - 1, *at, length);
    text[length] = '\0';
    *at += length;
    return length == 0 ? NULL : strcmp(text, "null") == 0 ? text + length : text;
}

static int refuse_json(const char *line, const char *at, const char *expected) {
    return complain("this is no JSON object: expected %s near byte %zu", expected,
                    (size_t)(at - line) + 1);
}

static int take_member(const char *line, char **at) {
    char *name = cut_string(at);
    if (!name)
        return refuse_json(line, *at, "a key in quotes");
    skip_space(at);
    if (**at != ':')
        return refuse_json(line, *at, "':'");
    ++*at;
    skip_space(at);
    int field = field_named(name);
    bool is_read = field != UNSET || is_key(name);
    if (!is_read && !session.has_strange_keys)
        complain("warning: the spec has no '%.200s'; such keys are ignored", name);
    session.has_strange_keys |= !is_read;
    if (**at == '{' || **at == '[') {
        if (is_read)
            return complain("'%.200s' takes one value, not an object or an array", name);
        return skip_nested(at) ? 0 : refuse_json(line, *at, "a closing bracket");
    }
    char *value = cut_scalar(at);
    if (!value)
        return refuse_json(line, *at, "a value");
    if (is_key(name))
        session.key = value;
    return field == UNSET || !FIELDS[field].needed ? 0 : take_value(field, value);
}

static int take_object(char *line) {
    char *at = line + 1;
    if (*line != '{')
        return refuse_json(line, line, "'{'");
    skip_space(&at);
    for (bool more = *at != '}'; more;) {
        int status = take_member(line, &at);
        if (status != 0)
            return status;
        skip_space(&at);
        more = *at == ',';
        at += more;
        skip_space(&at);
    }
    if (*at != '}')
        return refuse_json(line, at, "',' or '}'");
    return at[1] ? refuse_json(line, at + 1, "the end of the line") : 0;
}
