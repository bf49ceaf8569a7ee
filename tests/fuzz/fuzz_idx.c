/* Any pair of IDX files is a data set, or an error that names its folder. The input's first byte is
 * the length of the labels, which follow it; the rest is the images. */
#include "data/classes.h"
#include "fuzzing.h"

static void put(const char *path, const uint8_t *data, size_t size) {
    FILE *file = fopen(path, "wb");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, path);
}

static void read_folder(const char *folder) {
    ImageClass classes[CLASS_COUNT] = {{.wanted = true}, {.wanted = true}};
    Samples set = {0};
    Error error;
    if (idx_read(folder, PART_TRAIN, classes, &set, &error))
        require(classes[0].images.count > 0 && classes[1].images.count > 0, "a class is empty");
    else
        check_file_failure(&error, folder);
    free(classes[0].images.items);
    free(classes[1].images.items);
    samples_free(&set);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0 || data[0] >= size)
        return 0;
    char folder[] = "/dev/shm/ltlfc-fuzz-XXXXXX", labels[64], images[64];
    require(mkdtemp(folder), "cannot make a folder");
    snprintf(labels, sizeof labels, "%s/train-labels-idx1-ubyte", folder);
    snprintf(images, sizeof images, "%s/train-images-idx3-ubyte", folder);
    put(labels, data + 1, data[0]);
    put(images, data + 1 + data[0], size - 1 - data[0]);
    read_folder(folder);
    require(remove(labels) == 0 && remove(images) == 0 && remove(folder) == 0, folder);
    return 0;
}
