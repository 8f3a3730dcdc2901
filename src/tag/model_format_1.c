/* Reads a model file of format 1, which is one layer: a header, the weights, the features, the
 * small arrays and the taxonomy, all little-endian. */
#include "tag/model_file.h"

#include <xxhash.h>

static const char MAGIC[8] = "ktlabtag";

typedef struct {
    char magic[8];
    uint64_t checksum; /* XXH3 of all that follows it */
    uint32_t version, taxonomy_size;
    int32_t terms, hidden, features;
    char unused[28];
} TaggerHeader;

typedef struct {
    float slope, offset, threshold;
} FirstTuning;

bool model_is_format_1(const char *image, size_t size) {
    return size >= sizeof MAGIC && !memcmp(image, MAGIC, sizeof MAGIC);
}

static bool is_whole(const Tagger *tagger, const TaggerHeader *header) {
    ModelShape shape = tagger->shape;
    if (header->version != 1 || !model_shape_is_sane(shape) || !header->taxonomy_size)
        return false;
    size_t width = shape_width(shape), start = offsetof(TaggerHeader, version);
    size_t size = sizeof *header + shape.features * (width + sizeof(FeatureInfo)) +
                  (width + (size_t)shape.terms * shape.hidden) * sizeof(float) +
                  shape.terms * sizeof(FirstTuning) + header->taxonomy_size;
    return size == tagger->size && !tagger->image[size - 1] &&
           XXH3_64bits(tagger->image + start, size - start) == header->checksum;
}

bool model_read_format_1(Tagger *tagger, Error *error) {
    const TaggerHeader *header = (const TaggerHeader *)tagger->image;
    if (tagger->size < sizeof *header)
        return model_damaged(error);
    ModelShape shape = tagger->shape = (ModelShape){header->terms,
                                                    header->hidden,
                                                    header->features,
                                                    header->features,
                                                    0,
                                                    {[BLOCK_TOKENS] = 0.7f,
                                                     [BLOCK_RUNS] = 0.6f,
                                                     [BLOCK_LETTERS] = 0.7f,
                                                     [BLOCK_QUESTION] = 0.5f,
                                                     [BLOCK_ROLES] = 0.6f,
                                                     [BLOCK_QUANTITIES] = 0.9f},
                                                    .triples = true};
    if (!is_whole(tagger, header))
        return model_damaged(error);
    size_t width = shape_width(shape);
    tagger->weights = (const int8_t *)(header + 1);
    tagger->info = (const FeatureInfo *)(tagger->weights + shape.features * width);
    tagger->bias = (const float *)(tagger->info + shape.features);
    tagger->top = tagger->bias + width;
    const FirstTuning *old =
        (const FirstTuning *)(tagger->top + (size_t)shape.terms * shape.hidden);
    Wiring *wiring = &tagger->wiring;
    if (!(wiring->taxonomy = taxonomy_parse((const char *)(old + shape.terms), error)))
        return false;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        wiring->rules[kind] = KIND_SIGMOID;
    if (wiring_place_columns(wiring) != shape.terms)
        return model_damaged(error);
    Tuning *tuning = ARENA_NEW(&tagger->storage, Tuning, shape.terms);
    int *origins = ARENA_NEW(&tagger->storage, int, shape.terms);
    if (!arena_ok(&tagger->storage, error))
        return false;
    for (int term = 0; term < shape.terms; term++) {
        /* These models always give their best category. */
        float least = wiring->taxonomy->terms[term].kind == TERM_CATEGORY ? 0 : old[term].threshold;
        tuning[term] = (Tuning){old[term].slope, old[term].offset, least, old[term].threshold};
        origins[term] = -1;
    }
    tagger->tuning = tuning;
    wiring->origins = origins;
    return true;
}
