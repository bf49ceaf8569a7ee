/* The format is a magic string, a version, a Python dict that describes the array, and its values.
 */
#include "base/memory.h"
#include "base/short_float.h"
#include "data/array.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Smaller arrays are copied, as a process may hold only some 65,000 mappings. */
enum { LEAST_MAPPED_BYTES = 1 << 18, PREAMBLE_BYTES = 12, MAX_HEADER_BYTES = 1 << 16 };

typedef struct {
    char kind; /* NumPy's: f, i, u or b */
    size_t size;
    bool swapped, fortran;
    size_t offset; /* of the values in the file */
} Layout;

static const char *find_value(const char *header, const char *key) {
    const char *at = strstr(header, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? at + 1 + strspn(at + 1, " ") : NULL;
}

static bool parse_type(const char *path, const char *descr, Layout *layout, Error *error) {
    if (descr[0] == '[')
        return fail(error, STATUS_INPUT, "%s holds records with named fields; save a plain array",
                    path);
    if (strlen(descr) < 4)
        return fail(error, STATUS_INPUT, "%s is damaged: its header has no type", path);
    if (descr[2] == 'O')
        return fail(
            error, STATUS_INPUT,
            "%s is an object array, as rows of unequal length give; save an array of numbers",
            path);
    layout->kind = descr[2];
    layout->size = strtoul(descr + 3, NULL, 10);
    layout->swapped = descr[1] == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<');
    bool wide = layout->size == 2 || layout->size == 4 || layout->size == 8;
    return (wide && strchr("fiu", layout->kind)) ||
           (layout->size == 1 && strchr("biu", layout->kind)) ||
           fail(error, STATUS_INPUT, "%s holds the type %.*s, which is not a plain real number",
                path, (int)strcspn(descr + 1, "'\""), descr + 1);
}

static bool parse_shape(const char *path, const char *tuple, Array *array, Error *error) {
    for (const char *at = tuple + 1; *(at += strspn(at, " ,L")) != ')';) {
        if (!isdigit((unsigned char)*at))
            return fail(error, STATUS_INPUT, "%s is damaged: its shape is unreadable", path);
        if (array->rank == MAX_ARRAY_RANK)
            return fail(error, STATUS_INPUT, "%s has more than %d dimensions", path,
                        MAX_ARRAY_RANK);
        char *end;
        size_t length = array->shape[array->rank++] = strtoull(at, &end, 10);
        if (length == 0)
            return fail(error, STATUS_INPUT, "%s is an empty array", path);
        at = end;
    }
    return array->rank > 0 || fail(error, STATUS_INPUT, "%s holds one number, not an array", path);
}

static bool parse_header(const char *path, const uint8_t *file, size_t bytes, Layout *layout,
                         Array *array, Error *error) {
    if (memcmp(file, "PK", 2) == 0)
        return fail(error, STATUS_INPUT, "%s is a .npz archive; save one array with numpy.save",
                    path);
    if (memcmp(file, "\x93NUMPY", 6) != 0)
        return fail(error, STATUS_INPUT, "%s is not a .npy file", path);
    size_t start = file[6] == 1 ? 10 : PREAMBLE_BYTES, length = 0;
    for (size_t i = start; i-- > 8;)
        length = length << 8 | file[i];
    layout->offset = start + length;
    if (layout->offset > bytes || length > MAX_HEADER_BYTES)
        return fail(error, STATUS_INPUT, "%s is truncated: it ends inside its header", path);
    char *header = memcpy(allocate(length + 1, 1), file + start, length);
    const char *descr = find_value(header, "descr"), *order = find_value(header, "fortran_order");
    const char *tuple = find_value(header, "shape");
    bool ok = (descr && order && tuple && *tuple == '(') ||
              fail(error, STATUS_INPUT, "%s is damaged: its header is unreadable", path);
    ok = ok && parse_type(path, descr, layout, error) && parse_shape(path, tuple, array, error);
    layout->fortran = ok && *order == 'T';
    free(header);
    return ok;
}

static bool check_length(const char *path, size_t bytes, Layout layout, const Array *array,
                         Error *error) {
    double needed = (double)layout.size, present = (double)(bytes - layout.offset);
    for (uint32_t i = 0; i < array->rank; i++)
        needed *= (double)array->shape[i];
    return needed == present ||
           fail(error, STATUS_INPUT, "%s is %s: its shape needs %.0f bytes, and it has %.0f", path,
                needed > present ? "truncated" : "longer than one array", needed, present);
}

static double read_number(const uint8_t *at, Layout layout) {
    bool little = (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) != layout.swapped;
    union {
        uint64_t bits;
        double wide;
    } number = {0};
    for (size_t i = 0; i < layout.size; i++)
        number.bits = number.bits << 8 | at[little ? layout.size - 1 - i : i];
    uint64_t sign = (uint64_t)1 << (8 * layout.size - 1) % 64;
    if (layout.kind != 'f')
        return layout.kind == 'i' ? (double)(int64_t)((number.bits ^ sign) - sign)
                                  : (double)number.bits;
    if (layout.size != sizeof(float))
        return layout.size == 2 ? short_float_value(FLOAT16, (uint32_t)number.bits) : number.wide;
    float narrow;
    memcpy(&narrow, &(uint32_t){(uint32_t)number.bits}, sizeof narrow);
    return narrow;
}

/* Where a Fortran-ordered file keeps the value that comes at `index` row by row. */
static size_t fortran_index(const Array *array, size_t index) {
    size_t stored = 0;
    for (uint32_t i = array->rank; i-- > 0; index /= array->shape[i])
        stored = stored * array->shape[i] + index % array->shape[i];
    return stored;
}

/* Replaces the mapped file by a copy in the array's own type and order. */
static bool copy_values(const char *path, Layout layout, bool native, Array *array, Error *error) {
    size_t count = array_count(array), size = array->floats ? sizeof(float) : 1;
    void *copy = allocate_large(count, size, path, error);
    if (!copy)
        return false;
    const uint8_t *values = array->values;
    if (native)
        memcpy(copy, values, count * size);
    for (size_t i = 0; i < count && !native; i++) {
        size_t stored = layout.fortran ? fortran_index(array, i) : i;
        if (array->floats)
            ((float *)copy)[i] = (float)read_number(values + stored * layout.size, layout);
        else
            ((uint8_t *)copy)[i] = values[stored];
    }
    block_free(&array->block);
    array->values = array->block.base = copy;
    return true;
}

static bool check_finite(const char *path, const Array *array, Error *error) {
    const float *values = array->values;
    size_t count = array_count(array);
    for (size_t i = 0; array->floats && i < count; i++)
        if (!(fabsf(values[i]) <= FLT_MAX))
            return fail(error, STATUS_INPUT, "%s has %s in row %zu, counting from 0", path,
                        isnan(values[i]) ? "NaN" : "a number that is infinite as a float",
                        i / (count / array->shape[0]));
    return true;
}

static bool map_file(const char *path, Block *block, Error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail(error, STATUS_INPUT, "cannot read %s: %s", path, strerror(errno));
    struct stat status;
    bool ok = (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) ||
              fail(error, STATUS_INPUT, "%s is not a plain file", path);
    if (ok && status.st_size < PREAMBLE_BYTES)
        ok = fail(error, STATUS_INPUT, "%s is truncated: it ends inside its header", path);
    void *base = ok ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
    if (base == MAP_FAILED)
        ok = fail(error, STATUS_SYSTEM, "cannot map %s: %s", path, strerror(errno));
    if (ok)
        *block = (Block){base, (size_t)status.st_size};
    close(file);
    return ok;
}

static bool read_mapped(const char *path, Array *array, Error *error) {
    Layout layout;
    size_t bytes = array->block.mapped_bytes;
    if (!parse_header(path, array->block.base, bytes, &layout, array, error) ||
        !check_length(path, bytes, layout, array, error))
        return false;
    array->values = (const char *)array->block.base + layout.offset;
    array->floats = layout.kind != 'u' || layout.size != 1;
    bool single = layout.kind == 'f' && layout.size == sizeof(float) && !layout.swapped;
    bool native = !layout.fortran && (single || !array->floats);
    bool stays = native && bytes >= LEAST_MAPPED_BYTES && layout.offset % sizeof(float) == 0;
    return (stays || copy_values(path, layout, native, array, error)) &&
           check_finite(path, array, error);
}

bool npy_read(const char *path, Array *array, Error *error) {
    *array = (Array){0};
    bool ok = map_file(path, &array->block, error) && read_mapped(path, array, error);
    if (!ok)
        block_free(&array->block);
    return ok;
}
