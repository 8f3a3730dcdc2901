/* The model file: a header, the weights, the features, the small arrays and the taxonomy, all
 * little-endian. A Tagger works on these bytes as they are. */
#include "base/i18n.h"
#include "base/outfile.h"
#include "base/paths.h"
#include "tag/model.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <xxhash.h>

enum { VERSION = 1, AHEAD = 16 };
static const char MAGIC[8] = "ktlabtag";

typedef struct {
    char magic[8];
    uint64_t checksum; /* XXH3 of all that follows it */
    uint32_t version, taxonomy_size;
    ModelShape shape;
    char unused[28]; /* so that the weights start on a cache line */
} TaggerHeader;

static size_t image_size(ModelShape shape, size_t taxonomy_size) {
    size_t width = shape_width(shape);
    return sizeof(TaggerHeader) + shape.features * (width + sizeof(FeatureInfo)) +
           (width + (size_t)shape.terms * shape.hidden) * sizeof(float) +
           shape.terms * sizeof(Tuning) + taxonomy_size;
}

size_t model_bytes(ModelShape shape, const Taxonomy *taxonomy) {
    return image_size(shape, strlen(taxonomy->json) + 1);
}

/* A Tagger with an image that holds only the header. */
static Tagger *allocate(const TaggerHeader *header, Error *error) {
    ModelShape shape = header->shape;
    size_t size = image_size(shape, header->taxonomy_size), width = shape_width(shape);
    Tagger *tagger = calloc(1, sizeof *tagger);
    if (!tagger || !(tagger->image = memory_large(size))) {
        free(tagger);
        error_memory(error);
        return NULL;
    }
    tagger->shape = shape;
    tagger->size = size;
    tagger->weights = mempcpy(tagger->image, header, sizeof *header);
    tagger->info = (FeatureInfo *)(tagger->weights + shape.features * width);
    tagger->bias = (float *)(tagger->info + shape.features);
    tagger->top = tagger->bias + width;
    tagger->tuning = (Tuning *)(tagger->top + (size_t)shape.terms * shape.hidden);
    return tagger;
}

static char *taxonomy_text(const Tagger *tagger) {
    return (char *)(tagger->tuning + tagger->shape.terms);
}

Tagger *model_create(ModelShape shape, const Taxonomy *taxonomy, Error *error) {
    TaggerHeader header = {
        .version = VERSION, .taxonomy_size = strlen(taxonomy->json) + 1, .shape = shape};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    Tagger *tagger = allocate(&header, error);
    if (tagger) {
        memset(tagger->weights, 0, tagger->size - sizeof header);
        memcpy(taxonomy_text(tagger), taxonomy->json, header.taxonomy_size);
    }
    return tagger;
}

static uint64_t checksum(const Tagger *tagger) {
    size_t start = offsetof(TaggerHeader, version);
    return XXH3_64bits(tagger->image + start, tagger->size - start);
}

static bool damaged(Error *error) {
    return error_set(error, _("the model file is damaged or cut short; copy or train it again"));
}

static bool index_image(Tagger *tagger, Error *error) {
    if (tagger->image[tagger->size - 1])
        return damaged(error);
    if (!(tagger->taxonomy = taxonomy_parse(taxonomy_text(tagger), error)))
        return false;
    if (!key_index_reserve(&tagger->key_index, tagger->shape.features))
        return error_memory(error);
    for (int i = 0, count = tagger->shape.features; i < count; i++) {
        uint32_t key = tagger->info[i].key, later = tagger->info[MIN(i + AHEAD, count - 1)].key;
        __builtin_prefetch(key_index_home(&tagger->key_index, later));
        if (!key || key_index_add(&tagger->key_index, key) != i)
            return damaged(error);
    }
    return tagger->taxonomy->count == tagger->shape.terms || damaged(error);
}

bool model_index(Tagger *tagger, Error *error) {
    ((TaggerHeader *)tagger->image)->checksum = checksum(tagger);
    return index_image(tagger, error);
}

static bool read_header(FILE *file, TaggerHeader *header, Error *error) {
    struct stat status;
    size_t size = fread(header, 1, sizeof *header, file);
    if (ferror(file) || fstat(fileno(file), &status))
        return error_set(error, _("cannot read the model: %s"), strerror(errno));
    if (size < sizeof MAGIC || memcmp(header->magic, MAGIC, sizeof MAGIC) != 0)
        return error_set(error,
                         _("this is not a tagger model; make one with 'ktlab tagger train'"));
    if (size < sizeof *header)
        return damaged(error);
    if (header->version != VERSION)
        return error_set(error,
                         _("the model has format %u and this ktlab reads format %d; "
                           "update ktlab, or train the model again"),
                         header->version, VERSION);
    ModelShape shape = header->shape;
    bool sane = shape.terms > 0 && shape.terms <= MOST_TERMS && shape.hidden >= 0 &&
                shape.hidden <= MOST_HIDDEN + WIDTH_STEP && shape.features >= 0 &&
                shape_width(shape) % WIDTH_STEP == 0 && header->taxonomy_size > 0;
    return (sane && image_size(shape, header->taxonomy_size) == (size_t)status.st_size) ||
           damaged(error);
}

static Tagger *read_model(FILE *file, Error *error) {
    TaggerHeader header;
    Tagger *tagger = read_header(file, &header, error) ? allocate(&header, error) : NULL;
    if (!tagger)
        return NULL;
    bool whole = fread(tagger->weights, tagger->size - sizeof header, 1, file) == 1 &&
                 checksum(tagger) == header.checksum;
    if (whole ? index_image(tagger, error) : damaged(error))
        return tagger;
    tagger_free(tagger);
    return NULL;
}

Tagger *tagger_load(const char *path, Error *error) {
    char shipped[PATH_MAX];
    path = path ? path : paths_data_file("tagger.model", shipped);
    FILE *file = fopen(path, "rb");
    Tagger *tagger = file ? read_model(file, error) : NULL;
    if (file)
        fclose(file);
    else
        error_set(error, _("cannot read the model: %s"), strerror(errno));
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
    if (!tagger)
        return;
    taxonomy_free(tagger->taxonomy);
    key_index_free(&tagger->key_index);
    free(tagger->image);
    free(tagger);
}

const Taxonomy *tagger_taxonomy(const Tagger *tagger) {
    return tagger->taxonomy;
}

float tagger_threshold(const Tagger *tagger, int term) {
    return tagger->tuning[term].threshold;
}
