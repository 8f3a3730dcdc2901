#include "base/tensor_file.h"

#include <cJSON.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are stored as they are held");

typedef struct TensorFact {
    const char *key, *value;
} TensorFact;

static const struct {
    const char *name;
    size_t size;
} TYPES[] = {{"F64", 8}, {"I64", 8}, {"U64", 8}, {"F32", 4}, {"I32", 4}, {"U32", 4},
             {"F16", 2}, {"I16", 2}, {"U16", 2}, {"I8", 1},  {"U8", 1}};

static const char OPENING[] = "{\"__metadata__\":{\"checksum\":\"";

enum {
    HEADER_AT = 8,
    CHECKSUM_AT = HEADER_AT + sizeof OPENING - 1,
    CHECKSUM_DIGITS = 16,
    CHECKED_AT = CHECKSUM_AT + CHECKSUM_DIGITS,
    VALUES_ALIGNMENT = 64,
};
_Static_assert(CHECKSUM_AT == (int)TENSOR_FILE_SIGNATURE_SIZE, "the signature is the opening");

size_t named_tensor_bytes(const NamedTensor *tensor) {
    return tensor->rows * tensor->cols * TYPES[tensor->type].size;
}

void tensor_file_add(TensorFile *file, NamedTensor tensor) {
    tensor.name = tensor.name ? arena_text(&file->storage, tensor.name) : NULL;
    file->storage.failed |= !tensor.name || !ARRAY_PUSH(file->tensors, tensor);
}

void tensor_file_add_fact(TensorFile *file, const char *key, const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *value = arena_reserve(&file->storage, size, 1);
    va_start(values, format);
    vsnprintf(value, value ? size : 0, format, values);
    va_end(values);
    TensorFact fact = {arena_text(&file->storage, key), value};
    file->storage.failed |= !fact.key || !value || !ARRAY_PUSH(file->facts, fact);
}

void tensor_file_add_texts(TensorFile *file, const char *name, const char *const *texts,
                           int count) {
    size_t size = 0;
    for (int i = 0; i < count; i++)
        size += strlen(texts[i]) + 1;
    char *bytes = arena_reserve(&file->storage, size + 1, 1), *next = bytes;
    for (int i = 0; bytes && i < count; i++)
        next = stpcpy(next, texts[i]) + 1;
    tensor_file_add(file, (NamedTensor){name, TENSOR_U8, size, 1, bytes});
}

static void add_quoted(Buffer *image, const char *before, const char *text) {
    buffer_printf(image, "%s\"", before);
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            buffer_printf(image, "\\u%04x", *text);
        else
            buffer_add(image, text, 1);
    }
    buffer_add_text(image, "\"");
}

static int widest_first(const void *a, const void *b) {
    const NamedTensor *x = a, *y = b;
    return x->type != y->type ? (int)x->type - (int)y->type : strcmp(x->name, y->name);
}

static void add_header(const TensorFile *file, Buffer *image) {
    buffer_printf(image, "%s%0*d\"", OPENING, CHECKSUM_DIGITS, 0);
    for (size_t i = 0; i < file->facts.count; i++) {
        add_quoted(image, ",", file->facts.items[i].key);
        add_quoted(image, ":", file->facts.items[i].value);
    }
    buffer_add_text(image, "}");
    for (size_t i = 0, at = 0; i < file->tensors.count; i++) {
        const NamedTensor *tensor = &file->tensors.items[i];
        size_t end = at + named_tensor_bytes(tensor);
        add_quoted(image, ",", tensor->name);
        buffer_printf(image, ":{\"dtype\":\"%s\",\"shape\":[%zu,%zu],\"data_offsets\":[%zu,%zu]}",
                      TYPES[tensor->type].name, tensor->rows, tensor->cols, at, end);
        at = end;
    }
    buffer_printf(image, "}%*s", (int)(-(image->size + 1) % VALUES_ALIGNMENT), "");
}

static void checksum_of(const char *bytes, size_t size, char digits[static CHECKSUM_DIGITS + 1]) {
    snprintf(digits, CHECKSUM_DIGITS + 1, "%016" PRIx64,
             (uint64_t)XXH3_64bits(bytes + CHECKED_AT, size - CHECKED_AT));
}

void tensor_file_seal(char *image, size_t size) {
    char digits[CHECKSUM_DIGITS + 1];
    if (size < CHECKED_AT)
        return;
    checksum_of(image, size, digits);
    memcpy(image + CHECKSUM_AT, digits, CHECKSUM_DIGITS);
}

bool tensor_file_write(TensorFile *file, const char *kind, int version, Buffer *image,
                       Error *error) {
    tensor_file_add_fact(file, "kind", "ktlab %s", kind);
    tensor_file_add_fact(file, "version", "%d", version);
    if (!arena_ok(&file->storage, error))
        return false;
    if (file->tensors.count)
        qsort(file->tensors.items, file->tensors.count, sizeof(NamedTensor), widest_first);
    buffer_extend(image, HEADER_AT);
    add_header(file, image);
    uint64_t header_size = image->size - HEADER_AT;
    for (size_t i = 0; i < file->tensors.count; i++)
        if (named_tensor_bytes(&file->tensors.items[i]))
            buffer_add(image, file->tensors.items[i].values,
                       named_tensor_bytes(&file->tensors.items[i]));
    if (!buffer_ok(image, error))
        return false;
    memcpy(image->bytes, &header_size, HEADER_AT);
    tensor_file_seal(image->bytes, image->size);
    return true;
}

bool tensor_file_recognises(const void *bytes, size_t size) {
    return size >= CHECKSUM_AT &&
           !memcmp((const char *)bytes + HEADER_AT, OPENING, sizeof OPENING - 1);
}

/* Two whole numbers, small enough that a double holds them exactly. */
static bool read_pair(const cJSON *entry, const char *key, size_t pair[static 2]) {
    const cJSON *array = cJSON_GetObjectItemCaseSensitive(entry, key);
    for (int i = 0; i < 2; i++) {
        double number = cJSON_GetNumberValue(cJSON_GetArrayItem(array, i));
        if (!(number >= 0 && number < 0x1p53))
            return false;
        pair[i] = (size_t)number;
    }
    return cJSON_GetArraySize(array) == 2;
}

static bool read_tensor(TensorFile *file, const cJSON *entry, const char *values, size_t size) {
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, "dtype"));
    int type = 0;
    while (name && type < COUNT_OF(TYPES) && strcmp(name, TYPES[type].name) != 0)
        type++;
    size_t shape[2], place[2];
    if (!name || type == COUNT_OF(TYPES) || !read_pair(entry, "shape", shape) ||
        !read_pair(entry, "data_offsets", place) || place[0] > place[1] || place[1] > size ||
        place[0] % TYPES[type].size || (shape[1] && shape[0] > size / shape[1]))
        return false;
    NamedTensor tensor = {entry->string, type, shape[0], shape[1], values + place[0]};
    tensor_file_add(file, tensor);
    return named_tensor_bytes(&tensor) == place[1] - place[0];
}

static bool read_header(TensorFile *file, const cJSON *header, const char *values, size_t size) {
    for (const cJSON *fact = header->child->child; fact; fact = fact->next)
        if (cJSON_IsString(fact))
            tensor_file_add_fact(file, fact->string, "%s", fact->valuestring);
    for (const cJSON *entry = header->child->next; entry; entry = entry->next)
        if (!read_tensor(file, entry, values, size))
            return false;
    return true;
}

static bool is_whole(const char *image, size_t size, uint64_t *header_size) {
    if (size < CHECKED_AT || !tensor_file_recognises(image, size))
        return false;
    char digits[CHECKSUM_DIGITS + 1];
    checksum_of(image, size, digits);
    memcpy(header_size, image, HEADER_AT);
    return !memcmp(digits, image + CHECKSUM_AT, CHECKSUM_DIGITS) &&
           *header_size <= size - HEADER_AT && *header_size % sizeof(double) == 0;
}

/* The checksum does not cover the header's size, so the tensors must fill all that is left. */
static size_t bytes_of_values(const TensorFile *file) {
    size_t bytes = 0;
    for (size_t i = 0; i < file->tensors.count; i++)
        bytes += named_tensor_bytes(&file->tensors.items[i]);
    return bytes;
}

bool tensor_file_read(TensorFile *file, const void *bytes, size_t size, const char *kind,
                      Error *error) {
    *file = (TensorFile){.damaged = true};
    uint64_t header_size;
    if (!is_whole(bytes, size, &header_size))
        return true;
    const char *text = (const char *)bytes + HEADER_AT;
    size_t rest = size - HEADER_AT - header_size;
    errno = 0;
    cJSON *header = cJSON_ParseWithLength(text, header_size);
    if (!header)
        return errno != ENOMEM || error_memory(error);
    file->damaged =
        !read_header(file, header, text + header_size, rest) || bytes_of_values(file) != rest;
    cJSON_Delete(header);
    file->version = (int)tensor_file_integer(file, "version", 1, INT_MAX);
    const char *wanted = arena_printf(&file->storage, "ktlab %s", kind);
    if (!wanted || strcmp(tensor_file_fact(file, "kind"), wanted) != 0)
        file->damaged = true;
    return arena_ok(&file->storage, error);
}

const NamedTensor *tensor_file_find(const TensorFile *file, const char *name) {
    for (size_t i = 0; i < file->tensors.count; i++)
        if (!strcmp(file->tensors.items[i].name, name))
            return &file->tensors.items[i];
    return NULL;
}

const void *tensor_file_get_rows(TensorFile *file, const char *name, TensorType type, size_t *rows,
                                 size_t cols) {
    const NamedTensor *tensor = tensor_file_find(file, name);
    bool fits = tensor && tensor->type == type && tensor->cols == cols;
    file->damaged |= !fits;
    *rows = fits ? tensor->rows : 0;
    return fits ? tensor->values : NULL;
}

const void *tensor_file_get(TensorFile *file, const char *name, TensorType type, size_t rows,
                            size_t cols) {
    size_t found;
    const void *values = tensor_file_get_rows(file, name, type, &found, cols);
    file->damaged |= found != rows;
    return found == rows ? values : NULL;
}

void tensor_file_copy(TensorFile *file, NamedTensor into) {
    const void *values = tensor_file_get(file, into.name, into.type, into.rows, into.cols);
    if (values)
        memcpy((void *)into.values, values, named_tensor_bytes(&into));
}

const char *tensor_file_fact(TensorFile *file, const char *key) {
    for (size_t i = 0; i < file->facts.count; i++)
        if (!strcmp(file->facts.items[i].key, key))
            return file->facts.items[i].value;
    file->damaged = true;
    return "";
}

int64_t tensor_file_integer(TensorFile *file, const char *key, int64_t low, int64_t high) {
    const char *text = tensor_file_fact(file, key);
    char *end;
    int64_t number = strtoll(text, &end, 10);
    bool fits = *text && !*end && number >= low && number <= high;
    file->damaged |= !fits;
    return fits ? number : 0;
}

const char **tensor_file_texts(TensorFile *file, const char *name, int *count) {
    size_t size, ends = 0;
    const char *bytes = tensor_file_get_rows(file, name, TENSOR_U8, &size, 1);
    for (size_t i = 0; i < size; i++)
        ends += !bytes[i];
    bool fits = bytes && (!size || !bytes[size - 1]) && ends < INT_MAX;
    file->damaged |= !fits;
    const char **texts = fits ? ARENA_NEW(&file->storage, const char *, ends + 1) : NULL;
    *count = texts ? (int)ends : 0;
    for (int i = 0; i < *count; bytes += strlen(bytes) + 1)
        texts[i++] = bytes;
    return texts;
}

void tensor_file_free(TensorFile *file) {
    free(file->tensors.items);
    free(file->facts.items);
    arena_free(&file->storage);
    *file = (TensorFile){0};
}
