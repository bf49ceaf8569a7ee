/* Usage: print_image FILE CHANNELS HEIGHT WIDTH [as-stored]
 * Prints the values that a trainer would take from the file. */
#include "data/image_file.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc < 5)
        return STATUS_INPUT;
    Shape shape = {strtoul(argv[2], NULL, 10), strtoul(argv[3], NULL, 10),
                   strtoul(argv[4], NULL, 10)};
    Picture picture;
    Error error;
    if (!image_read(argv[1], shape, &(ImageRules){.as_stored = argc > 5}, &picture, &error))
        return error_finish(argv[0], error.status, &error);
    for (size_t i = 0; i < shape_size(shape); i++)
        printf("%.9g\n", picture.floats ? ((float *)picture.values)[i]
                                        : (float)((uint8_t *)picture.values)[i]);
    free(picture.values);
    return 0;
}
