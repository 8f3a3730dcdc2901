/* Named tensors and a few named facts in one checksummed image: the container of model weights,
 * checkpoints, run files and taggers.
 *
 * The layout is that of safetensors, so other tools can read it: the header's size in 8 bytes,
 * a JSON header with each tensor's type, shape and place, and then the values, little-endian.
 * The facts are the header's "__metadata__". The first is the XXH3 of all the bytes after it. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"

#include <stdint.h>

/* Widest first. They are stored in this order, which aligns them all without gaps. */
typedef enum {
    TENSOR_F64,
    TENSOR_I64,
    TENSOR_U64,
    TENSOR_F32,
    TENSOR_I32,
    TENSOR_U32,
    TENSOR_F16,
    TENSOR_I16,
    TENSOR_U16,
    TENSOR_I8,
    TENSOR_U8,
} TensorType;

typedef struct {
    const char *name;
    TensorType type;
    size_t rows, cols;
    const void *values;
} NamedTensor;

/* Zeroed, it is empty and ready. It borrows the values that it is given, and the image that it
 * reads. Adding and getting remember a failure, so one check covers a run of them. */
typedef struct {
    ARRAY(NamedTensor) tensors;
    ARRAY(struct TensorFact) facts;
    int version;  /* of a file that was read */
    bool damaged; /* something that was asked for is missing, or has another type or shape */
    Arena storage;
} TensorFile;

/* Names and keys are copied, and must be distinct. */
void tensor_file_add(TensorFile *file, NamedTensor tensor);
void tensor_file_add_fact(TensorFile *file, const char *key, const char *format, ...)
    PRINTF_LIKE(3);

/* A list of strings, as one tensor of bytes in which a zero ends each. */
void tensor_file_add_texts(TensorFile *file, const char *name, const char *const *texts, int count);

/* Fills an empty image. `kind` says what the file is for, such as "tagger". */
bool tensor_file_write(TensorFile *file, const char *kind, int version, Buffer *image,
                       Error *error);

/* Writes the checksum again, after an image has been changed in place. */
void tensor_file_seal(char *image, size_t size);

/* Whether bytes start as such an image does. */
enum { TENSOR_FILE_SIGNATURE_SIZE = 37 };
bool tensor_file_recognises(const void *bytes, size_t size);

/* Reads an image that is aligned to 8 bytes, and sets `damaged` unless it is whole and of this
 * kind. The caller checks `version`. False only when memory ran out. */
bool tensor_file_read(TensorFile *file, const void *bytes, size_t size, const char *kind,
                      Error *error);

/* NULL if there is none, which is no damage. */
const NamedTensor *tensor_file_find(const TensorFile *file, const char *name);

/* Each of these sets `damaged` when it fails, and returns NULL, 0 or "". */
const void *tensor_file_get(TensorFile *file, const char *name, TensorType type, size_t rows,
                            size_t cols);
/* Copies the values of the tensor of that name, type and shape to where `into.values` points. */
void tensor_file_copy(TensorFile *file, NamedTensor into);
/* For a tensor whose rows are not known beforehand. */
const void *tensor_file_get_rows(TensorFile *file, const char *name, TensorType type, size_t *rows,
                                 size_t cols);
const char *tensor_file_fact(TensorFile *file, const char *key);
int64_t tensor_file_integer(TensorFile *file, const char *key, int64_t low, int64_t high);
/* The array lasts as long as the file. NULL with `storage.failed` when memory ran out. */
const char **tensor_file_texts(TensorFile *file, const char *name, int *count);

size_t named_tensor_bytes(const NamedTensor *tensor);
void tensor_file_free(TensorFile *file);
