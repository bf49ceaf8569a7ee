/* The floor under `ltlfc check`: inflates a log, parses its XML, and does nothing with it. */
#include <expat.h>
#include <stdio.h>
#include <zlib.h>

enum { BLOCK_BYTES = 1 << 18 };

static void count_element(void *count, const char *name, const char **attributes) {
    (void)name, (void)attributes;
    ++*(long *)count;
}

int main(int argc, char **argv) {
    gzFile file = argc == 2 ? gzopen(argv[1], "rb") : NULL;
    if (!file) {
        fputs("usage: parse_xes LOG.xes.gz\n", stderr);
        return 2;
    }
    gzbuffer(file, BLOCK_BYTES / 4);
    long elements = 0;
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, &elements);
    XML_SetStartElementHandler(parser, count_element);
    int length;
    do
        length = gzread(file, XML_GetBuffer(parser, BLOCK_BYTES), BLOCK_BYTES);
    while (length >= 0 && XML_ParseBuffer(parser, length, length == 0) == XML_STATUS_OK &&
           length > 0);
    int failed = length != 0 || XML_GetErrorCode(parser) != XML_ERROR_NONE;
    XML_ParserFree(parser);
    gzclose(file);
    printf("%ld elements\n", elements);
    return failed;
}
