/* The model file is a tensor file. Its tensors and facts are named for their layer, from "0." at
 * the bottom. A Tagger works on the weights where they lie in the file's image. */
#include "tag/model_file.h"

#include "base/i18n.h"
#include "base/outfile.h"
#include "base/paths.h"
#include "base/tensor_file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { VERSION = 2, CACHE_LINE = 64, AHEAD = 16, TUNING_FLOATS = sizeof(Tuning) / sizeof(float) };
static const char KIND[] = "tagger";

/* One layer's place in a file. */
typedef struct {
    TensorFile *file;
    int layer;
    char name[32];
} LayerFile;

static const char *named(LayerFile *at, const char *name) {
    snprintf(at->name, sizeof at->name, "%d.%s", at->layer, name);
    return at->name;
}

static void put(LayerFile *at, const char *name, TensorType type, size_t rows, size_t cols,
                const void *values) {
    if (rows && cols)
        tensor_file_add(at->file, (NamedTensor){named(at, name), type, rows, cols, values});
}

static const void *get(LayerFile *at, const char *name, TensorType type, size_t rows, size_t cols) {
    static const float NOTHING[WIDTH_STEP];
    return rows && cols ? tensor_file_get(at->file, named(at, name), type, rows, cols) : NOTHING;
}

static int get_count(LayerFile *at, const char *name) {
    return (int)tensor_file_integer(at->file, named(at, name), 0, INT_MAX);
}

static void write_layer(LayerFile *at, const Tagger *layer) {
    ModelShape shape = layer->shape;
    const Wiring *wiring = &layer->wiring;
    size_t width = shape_width(shape), terms = wiring->taxonomy->count;
    Arena *storage = &at->file->storage;
    uint32_t *keys = ARENA_NEW(storage, uint32_t, shape.features);
    float *factors = ARENA_NEW(storage, float, 2 * (size_t)shape.features);
    int32_t *rules = ARENA_NEW(storage, int32_t, TERM_KINDS);
    if (storage->failed)
        return;
    for (size_t i = 0; i < (size_t)shape.features; i++) {
        keys[i] = layer->info[i].key;
        factors[2 * i] = layer->info[i].rarity;
        factors[2 * i + 1] = layer->info[i].scale;
    }
    for (int kind = 0; kind < TERM_KINDS; kind++)
        rules[kind] = wiring->rules[kind];
    tensor_file_add_fact(at->file, named(at, "hidden"), "%d", shape.hidden);
    tensor_file_add_fact(at->file, named(at, "features"), "%d", shape.features);
    tensor_file_add_fact(at->file, named(at, "dense"), "%d", shape.dense);
    tensor_file_add_fact(at->file, named(at, "triples"), "%d", shape.triples);
    tensor_file_add_texts(at->file, named(at, "taxonomy"), &wiring->taxonomy->json, 1);
    put(at, "rules", TENSOR_I32, 1, TERM_KINDS, rules);
    put(at, "origins", TENSOR_I32, 1, terms, wiring->origins);
    put(at, "block_lengths", TENSOR_F32, 1, BLOCKS, layer->shape.block_lengths);
    put(at, "unknown_rarity", TENSOR_F32, 1, 1, &layer->shape.unknown_rarity);
    put(at, "keys", TENSOR_U32, 1, shape.features, keys);
    put(at, "rarity_and_scale", TENSOR_F32, shape.features, 2, factors);
    put(at, "weights", TENSOR_I8, shape.dense, width, layer->weights);
    put(at, "sparse_weights", TENSOR_I16, shape.features - shape.dense, 2 * SPARSE_WEIGHTS,
        layer->sparse);
    put(at, "links", TENSOR_F32, wiring_link_count(wiring), width, layer->links);
    put(at, "bias", TENSOR_F32, 1, width, layer->bias);
    put(at, "top", TENSOR_F32, shape.hidden, shape.terms, layer->top);
    put(at, "tuning", TENSOR_F32, terms, TUNING_FLOATS, layer->tuning);
}

bool model_damaged(Error *error) {
    return error_set(error, _("the model file is damaged or cut short; copy or train it again"));
}

bool model_shape_is_sane(ModelShape shape) {
    return shape.terms > 0 && shape.terms <= MOST_TERMS && shape.hidden >= 0 &&
           shape.hidden <= MOST_HIDDEN + WIDTH_STEP && shape.dense >= 0 &&
           shape.dense <= shape.features && shape_width(shape) % WIDTH_STEP == 0;
}

static bool read_wiring(LayerFile *at, Tagger *layer, Error *error) {
    Wiring *wiring = &layer->wiring;
    int count = 0;
    const char **json = tensor_file_texts(at->file, named(at, "taxonomy"), &count);
    const int32_t *rules = get(at, "rules", TENSOR_I32, 1, TERM_KINDS);
    if (!arena_ok(&at->file->storage, error))
        return false;
    if (at->file->damaged || count != 1)
        return model_damaged(error);
    if (!(wiring->taxonomy = taxonomy_parse(*json, error)))
        return false;
    bool sane = (wiring->origins = get(at, "origins", TENSOR_I32, 1, wiring->taxonomy->count));
    for (int term = 0; sane && term < wiring->taxonomy->count; term++)
        sane = wiring->origins[term] >= -1 && wiring->origins[term] < wiring_link_count(wiring);
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        sane &= rules[kind] >= 0 && rules[kind] < KIND_RULES;
        wiring->rules[kind] = rules[kind];
    }
    return sane || model_damaged(error);
}

static bool read_weights(LayerFile *at, Tagger *layer, Error *error) {
    ModelShape *shape = &layer->shape;
    *shape = (ModelShape){wiring_place_columns(&layer->wiring), get_count(at, "hidden"),
                          get_count(at, "features"), .dense = get_count(at, "dense"),
                          .triples = get_count(at, "triples")};
    if (!model_shape_is_sane(*shape))
        return model_damaged(error);
    size_t width = shape_width(*shape), sparse = shape->features - shape->dense;
    const float *lengths = get(at, "block_lengths", TENSOR_F32, 1, BLOCKS);
    const float *unknown = get(at, "unknown_rarity", TENSOR_F32, 1, 1);
    const uint32_t *keys = get(at, "keys", TENSOR_U32, 1, shape->features);
    const float *factors = get(at, "rarity_and_scale", TENSOR_F32, shape->features, 2);
    layer->weights = get(at, "weights", TENSOR_I8, shape->dense, width);
    layer->sparse = get(at, "sparse_weights", TENSOR_I16, sparse, 2 * SPARSE_WEIGHTS);
    layer->links = get(at, "links", TENSOR_F32, wiring_link_count(&layer->wiring), width);
    layer->bias = get(at, "bias", TENSOR_F32, 1, width);
    layer->top = get(at, "top", TENSOR_F32, shape->hidden, shape->terms);
    layer->tuning = get(at, "tuning", TENSOR_F32, layer->wiring.taxonomy->count, TUNING_FLOATS);
    bool sane = !at->file->damaged;
    for (size_t i = 0, count = sane ? sparse * SPARSE_WEIGHTS : 0; i < count; i++)
        sane &= (uint16_t)layer->sparse[i].column < width;
    if (!sane)
        return model_damaged(error);
    memcpy(shape->block_lengths, lengths, sizeof shape->block_lengths);
    shape->unknown_rarity = *unknown;
    FeatureInfo *info = arena_reserve(&layer->storage, shape->features, sizeof *info);
    for (size_t i = 0; info && i < (size_t)shape->features; i++)
        info[i] = (FeatureInfo){keys[i], factors[2 * i], factors[2 * i + 1]};
    layer->info = info;
    return arena_ok(&layer->storage, error);
}

/* Adds the layer's keys to the index, which has those of the layers below. */
static bool index_keys(Tagger *layer, Error *error) {
    KeyIndex *key_index = &layer->key_index;
    int count = layer->shape.features;
    size_t room = (size_t)key_index->count + count + 1;
    int *by_entry = arena_reserve(&layer->storage, room, sizeof *by_entry);
    if (!by_entry || !key_index_reserve(key_index, count))
        return error_memory(error);
    memset(by_entry, -1, room * sizeof *by_entry);
    for (int i = 0; i < count; i++) {
        uint32_t key = layer->info[i].key, later = layer->info[MIN(i + AHEAD, count - 1)].key;
        __builtin_prefetch(key_index_home(key_index, later));
        int entry = key_index_add(key_index, key);
        if (entry < 0)
            return error_memory(error);
        if (!key || by_entry[entry] >= 0)
            return model_damaged(error);
        by_entry[entry] = i;
    }
    layer->by_entry = by_entry;
    layer->entries = key_index->count;
    return true;
}

/* Moves the image up, by whole floats, until the largest tensor of rows starts a cache line. Rows
 * of 64 weights then take one read of memory and not two. */
static void align_rows(TensorFile *file, Tagger *tagger) {
    size_t most = 0, shift = 0;
    for (size_t i = 0; i < file->tensors.count; i++) {
        const NamedTensor *tensor = &file->tensors.items[i];
        if (tensor->type == TENSOR_I8 && named_tensor_bytes(tensor) > most) {
            most = named_tensor_bytes(tensor);
            shift = -(uintptr_t)tensor->values % CACHE_LINE / sizeof(float) * sizeof(float);
        }
    }
    tagger->image = memmove(tagger->image + shift, tagger->image, tagger->size);
    for (size_t i = 0; i < file->tensors.count; i++)
        file->tensors.items[i].values = (const char *)file->tensors.items[i].values + shift;
}

/* Each lower layer is read into `tagger`, and then moved below it. */
static bool read_layers(TensorFile *file, Tagger *tagger, Error *error) {
    if (!tensor_file_read(file, tagger->image, tagger->size, KIND, error))
        return false;
    if (!file->damaged && file->version != VERSION)
        return error_set(error,
                         _("the model has format %u and this ktlab reads format %d; "
                           "update ktlab, or train the model again"),
                         (unsigned)file->version, VERSION);
    int layers = file->damaged ? 0 : (int)tensor_file_integer(file, "layers", 1, MOST_LAYERS);
    if (layers)
        align_rows(file, tagger);
    for (LayerFile at = {.file = file}; at.layer < layers; at.layer++) {
        if (at.layer) {
            Tagger *lower = malloc(sizeof *lower);
            if (!lower)
                return error_memory(error);
            *lower = *tagger;
            *tagger = (Tagger){.wiring.below = lower,
                               .key_index = lower->key_index,
                               .memory = lower->memory,
                               .image = lower->image,
                               .size = lower->size};
            lower->memory = lower->image = NULL;
            lower->key_index = (KeyIndex){0};
        }
        if (!read_wiring(&at, tagger, error) || !read_weights(&at, tagger, error) ||
            !index_keys(tagger, error))
            return false;
    }
    return !file->damaged || model_damaged(error);
}

/* Takes over the image, which has CACHE_LINE spare bytes after it. */
static Tagger *open_image(char *image, size_t size, Error *error) {
    Tagger *tagger = calloc(1, sizeof *tagger);
    if (!tagger) {
        free(image);
        error_memory(error);
        return NULL;
    }
    *tagger = (Tagger){.memory = image, .image = image, .size = size};
    TensorFile file = {0};
    bool ok = model_is_format_1(image, size)
                  ? model_read_format_1(tagger, error) && index_keys(tagger, error)
                  : read_layers(&file, tagger, error);
    tensor_file_free(&file);
    if (ok)
        return tagger;
    tagger_free(tagger);
    return NULL;
}

Tagger *model_assemble(const Tagger *layer, Error *error) {
    TensorFile file = {0};
    LayerFile at = {.file = &file};
    for (const Tagger *lower = layer; lower; lower = lower->wiring.below)
        at.layer++;
    tensor_file_add_fact(&file, "layers", "%d", at.layer);
    for (; layer; layer = layer->wiring.below) {
        at.layer--;
        write_layer(&at, layer);
    }
    Buffer image = {0};
    bool ok = tensor_file_write(&file, KIND, VERSION, &image, error);
    tensor_file_free(&file);
    size_t size = image.size;
    if (ok && (buffer_extend(&image, CACHE_LINE) || error_memory(error)))
        return open_image(image.bytes, size, error);
    buffer_free(&image);
    return NULL;
}

/* Looks at the file's start before it makes room for the rest. */
static char *read_image(FILE *file, size_t *size, Error *error) {
    char start[TENSOR_FILE_SIGNATURE_SIZE], *image = NULL;
    struct stat status;
    size_t read = fread(start, 1, sizeof start, file);
    if (ferror(file) || fstat(fileno(file), &status))
        error_set(error, _("cannot read the model: %s"), strerror(errno));
    else if (!model_is_format_1(start, read) && !tensor_file_recognises(start, read))
        error_set(error, _("this is not a tagger model; make one with 'ktlab tagger train'"));
    else if (!(image = memory_large(MAX((size_t)status.st_size, read) + CACHE_LINE)))
        error_memory(error);
    if (image) {
        memcpy(image, start, read);
        *size = read + fread(image + read, 1, MAX((size_t)status.st_size, read) - read, file);
    }
    return image;
}

Tagger *tagger_load(const char *path, Error *error) {
    char shipped[PATH_MAX];
    path = path ? path : paths_data_file("tagger.model", shipped);
    FILE *file = fopen(path, "rb");
    size_t size = 0;
    char *image = file ? read_image(file, &size, error) : NULL;
    if (file)
        fclose(file);
    else
        error_set(error, _("cannot read the model: %s"), strerror(errno));
    Tagger *tagger = image ? open_image(image, size, error) : NULL;
    if (!tagger)
        error_locate(error, "%s", path);
    return tagger;
}

bool tagger_save(const Tagger *tagger, const char *path, bool overwrite, Error *error) {
    Outfile file;
    if (!outfile_open(&file, path, overwrite, error))
        return false;
    tagger_write(tagger, file.stream);
    return outfile_close(&file, true, error);
}

void tagger_write(const Tagger *tagger, FILE *stream) {
    fwrite(tagger->image, 1, tagger->size, stream);
}

void tagger_free(Tagger *tagger) {
    while (tagger) {
        Tagger *below = (Tagger *)tagger->wiring.below;
        taxonomy_free((Taxonomy *)tagger->wiring.taxonomy);
        key_index_free(&tagger->key_index);
        arena_free(&tagger->storage);
        free(tagger->memory);
        free(tagger);
        tagger = below;
    }
}
