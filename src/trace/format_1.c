#include "trace/format_1.h"

#include "base/numeric.h"

#include <inttypes.h>
#include <xxhash.h>

/* After it come the numbers (answers, rights, concept_first, concept), the weights, and the texts
 * (model, settings, questions, concepts), each ended by a zero. */
typedef struct {
    char magic[8];
    uint64_t checksum; /* XXH3 of all that follows it */
    uint32_t version, questions, concepts, links;
    uint64_t split, weights;
} ModelHeader;

/* After it come the spans that format_1_restore lists, and then each tape's carry. */
typedef struct {
    uint64_t checksum, version;
    uint64_t carried[64]; /* bytes, by tape */
} CheckpointHeader;

void format_1_write_version(TensorFile *file) {
    model_write_version(&(Model){.version = 1}, file);
}

/* Where the next `count` texts end; NULL if the image ends first. */
static const char *skip_texts(const char *at, const char *end, uint32_t count) {
    for (; at && count; count--) {
        at = memchr(at, 0, end - at);
        at = at ? at + 1 : NULL;
    }
    return at;
}

static bool add_texts(TensorFile *file, const ModelHeader *header, const char *model,
                      const char *end) {
    const char *settings = skip_texts(model, end, 1), *questions = skip_texts(settings, end, 1);
    const char *concepts = skip_texts(questions, end, header->questions);
    if (skip_texts(concepts, end, header->concepts) != end)
        return false;
    tensor_file_add_fact(file, "model", "%s", model);
    tensor_file_add_fact(file, "settings", "%s", settings);
    tensor_file_add(
        file, (NamedTensor){"vocabulary.questions", TENSOR_U8, concepts - questions, 1, questions});
    tensor_file_add(file,
                    (NamedTensor){"vocabulary.concepts", TENSOR_U8, end - concepts, 1, concepts});
    return true;
}

void format_1_read_model(const Buffer *image, TensorFile *file) {
    const ModelHeader *header = (const ModelHeader *)image->bytes;
    size_t checked = offsetof(ModelHeader, version), at = sizeof *header;
    *file = (TensorFile){.damaged = true, .version = 1};
    if (image->size < at || memcmp(header->magic, "ktlabmdl", sizeof header->magic) != 0 ||
        header->checksum != XXH3_64bits(image->bytes + checked, image->size - checked) ||
        header->version != 1 || header->weights > image->size)
        return;
    NamedTensor tensors[] = {
        {"vocabulary.answers", TENSOR_I32, header->questions, 1, NULL},
        {"vocabulary.rights", TENSOR_I32, header->questions, 1, NULL},
        {"vocabulary.first_link", TENSOR_I32, (size_t)header->questions + 1, 1, NULL},
        {"vocabulary.links", TENSOR_I32, header->links, 1, NULL},
        {FORMAT_1_WEIGHTS, TENSOR_F32, header->weights, 1, NULL}};
    for (NamedTensor *tensor = tensors; tensor < tensors + COUNT_OF(tensors); tensor++) {
        tensor->values = image->bytes + at;
        if ((at += named_tensor_bytes(tensor)) >= image->size)
            return;
        tensor_file_add(file, *tensor);
    }
    tensor_file_add_fact(file, "split", "%" PRId64, (int64_t)header->split);
    format_1_write_version(file);
    file->damaged = !add_texts(file, header, image->bytes + at, image->bytes + image->size);
}

bool format_1_restore(Trainer *trainer, const Buffer *image) {
    const CheckpointHeader *header = (const CheckpointHeader *)image->bytes;
    if (image->size < sizeof *header || header->version != 1 ||
        header->checksum != XXH3_64bits(&header->version, image->size - sizeof header->checksum))
        return false;
    const Params *params = &trainer->model.params;
    Adam *adam = &trainer->adam;
    size_t block = params->size * sizeof(float), at = sizeof *header;
    _Static_assert(offsetof(TrainingState, gain_score) == 64, "add new fields at the end");
    const struct {
        void *bytes;
        size_t size;
    } spans[] = {{&trainer->reached, offsetof(TrainingState, gain_score) + sizeof(double)},
                 {params->values, block},
                 {trainer->best, block},
                 {&adam->steps, sizeof adam->steps},
                 {adam->mean, block},
                 {adam->variance, block},
                 {adam->average, block},
                 {adam->averaged_at, params->rows * sizeof *adam->averaged_at}};
    for (int i = 0; i < COUNT_OF(spans); i++) {
        if (!spans[i].bytes)
            continue;
        if (spans[i].size > image->size - at)
            return false;
        memcpy(spans[i].bytes, image->bytes + at, spans[i].size);
        at += spans[i].size;
    }
    for (int worker = 0; worker < MIN(COUNT_OF(header->carried), POOL_MOST_THREADS); worker++) {
        if (header->carried[worker] > image->size - at)
            return false;
        buffer_add(&trainer->tapes[worker].carry, image->bytes + at, header->carried[worker]);
        at += header->carried[worker];
    }
    return at == image->size;
}
