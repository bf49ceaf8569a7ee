#include "testing.h"

#include "base/csv.h"
#include "base/memory.h"
#include "base/output.h"
#include "cli/process.h"

#include <string.h>

static bool names_a_column(void *context, const CsvRow *row) {
    (void)context;
    return csv_column(row, "case id") != CSV_NO_COLUMN;
}

static bool record(void *context, const CsvRow *row, Error *error) {
    (void)error;
    text_format(context, "%zu:", row->line);
    for (size_t i = 0; i < row->count; i++)
        text_format(context, "[%s]", row->cells[i]);
    return true;
}

/* `expected` is the rows as `record` writes them, or the end of the message. */
static void expect_table(const char *contents, bool knows_header, const char *expected) {
    Text folder = {0}, path = {0}, rows = {0};
    Error error;
    assert_ok(scratch_create(&folder, &error), error);
    text_format(&path, "%s/t.csv", folder.bytes);
    OutputFile file = {{.path = path.bytes, .kind = FILE_DATA}, contents, strlen(contents), false};
    assert_ok(output_write_all(&file, 1, &error), error);
    CsvReader reader = {knows_header ? names_a_column : NULL, record, record, &rows, NULL};
    if (csv_read(path.bytes, &reader, &error))
        assert_string_equal(text_string(&rows), expected);
    else
        assert_string_equal(error.message + folder.length + 1, expected);
    scratch_remove(&folder);
    text_free(&path);
    text_free(&rows);
}

static void reads_tables_as_they_are_saved(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"case_id,x\n1,2", "1:[case_id][x]2:[1][2]"},
        {"\xef\xbb\xbf"
         "Case ID;x\r\n1;2,5\r\n",
         "1:[Case ID][x]2:[1][2,5]"},
        {"caseid\tx\r1\t\r", "1:[caseid][x]2:[1][]"},
        {"Export of May,,\n\ncaseid,x,\n,,\n1, 2 ,\n", "3:[caseid][x]5:[1][2]"},
        {"sep=;\ncaseid;x\n1;2\n", "2:[caseid][x]3:[1][2]"},
        {"caseid,x\n\"a\r\nb\",\"\"\"\"\n3,4\n", "1:[caseid][x]2:[a\r\nb][\"]4:[3][4]"},
        {"caseid,x\n1,2\ncaseid,x\n3,4\n", "1:[caseid][x]2:[1][2]4:[3][4]"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        for (int knows_header = 0; knows_header < 2; knows_header++)
            expect_table(CASES[i][0], knows_header, CASES[i][1]);
}

static void names_the_line_and_cause(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"", "t.csv is empty"},
        {"caseid,x\n1,2\n3\n", "t.csv:3: this row has 1 cell, but the header on line 1 has 2"},
        {"caseid,x\n1,2,3\n", "t.csv:2: this row has 3 cells, but the header on line 1 has 2"},
        {"caseid,x\n1,\"2\n3,4\n", "t.csv:2: a quote is never closed"},
        {"caseid,x\n1,caf\xe9\n", "t.csv:2: not UTF-8 text; save the file as UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_table(CASES[i][0], true, CASES[i][1]);
}

static void written_cells_stay_text(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"plain", "plain"}, {"a,\"b\"", "\"a,\"\"b\"\"\""}, {"=1+1", "\"'=1+1\""}, {"", ""}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Text cell = {0};
        csv_add_cell(&cell, CASES[i][0]);
        assert_string_equal(text_string(&cell), CASES[i][1]);
        text_free(&cell);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_tables_as_they_are_saved),
        cmocka_unit_test(names_the_line_and_cause),
        cmocka_unit_test(written_cells_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
