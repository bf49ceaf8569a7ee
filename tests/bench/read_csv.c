/* The floor under `ltlfc check` on signals: reads a CSV with libcsv, and does nothing with it. With
 * a second argument, it also turns each cell into a number. */
#include <csv.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCK_BYTES = 1 << 18 };

static void count_cell(void *cell, size_t length, void *sum) {
    (void)cell;
    *(double *)sum += (double)length;
}

static void convert_cell(void *cell, size_t length, void *sum) {
    (void)length;
    *(double *)sum += strtod(cell, NULL);
}

int main(int argc, char **argv) {
    FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fputs("usage: read_csv FILE.csv [numbers]\n", stderr);
        return 2;
    }
    static char block[BLOCK_BYTES];
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    double sum = 0;
    for (size_t length; (length = fread(block, 1, sizeof block, file)) > 0;)
        csv_parse(&parser, block, length, argc > 2 ? convert_cell : count_cell, NULL, &sum);
    csv_free(&parser);
    printf("%g\n", sum);
    return fclose(file) != 0;
}
