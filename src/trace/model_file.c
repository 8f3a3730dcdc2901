/* A model's image: the header; the numbers (answers, rights, concept_first, concept); the weights;
 * and the texts (model, settings, questions, concepts), each ended by a zero. Little-endian. */
#include "store/runs.h"
#include "trace/model.h"

#include <string.h>
#include <xxhash.h>

enum { VERSION = 1 };
static const char MAGIC[8] = {'k', 't', 'l', 'a', 'b', 'm', 'd', 'l'};

typedef struct {
    char magic[8];
    uint64_t checksum; /* XXH3 of all that follows it */
    uint32_t version, questions, concepts, links;
    uint64_t division, weights;
} ModelHeader;

static uint64_t checksum_of(const Buffer *image) {
    size_t start = offsetof(ModelHeader, version);
    return XXH3_64bits(image->bytes + start, image->size - start);
}

static void add_texts(Buffer *image, const char *const *texts, int count) {
    for (int i = 0; i < count; i++)
        buffer_add(image, texts[i], strlen(texts[i]) + 1);
}

bool model_save(const Model *model, const float *weights, Buffer *image, Error *error) {
    const Vocabulary *vocabulary = &model->vocabulary;
    ModelHeader header = {.version = VERSION,
                          .questions = vocabulary->known,
                          .concepts = vocabulary->known_concepts,
                          .links = vocabulary->concept_first.items[vocabulary->known],
                          .division = model->division,
                          .weights = model->params.size};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    buffer_add(image, &header, sizeof header);
    buffer_add(image, vocabulary->answers, header.questions * sizeof(int));
    buffer_add(image, vocabulary->rights, header.questions * sizeof(int));
    buffer_add(image, vocabulary->concept_first.items, (header.questions + 1) * sizeof(int));
    buffer_add(image, vocabulary->concept.items, header.links * sizeof(int));
    buffer_add(image, weights, header.weights * sizeof(float));
    add_texts(image, &model->kind->info.name, 1);
    settings_format(&model->settings, image);
    buffer_add(image, "", 1);
    add_texts(image, vocabulary->questions.text, vocabulary->known);
    add_texts(image, vocabulary->concepts.text, vocabulary->known_concepts);
    if (!buffer_ok(image, error))
        return false;
    ((ModelHeader *)image->bytes)->checksum = checksum_of(image);
    return true;
}

#define damaged(error)                                                                             \
    error_set(error, _("the stored weights are damaged; train the run again, or restore a "        \
                       "backup"))

typedef struct {
    const char *at, *end;
} Texts;

static const char *next_text(Texts *texts) {
    const char *text = texts->at;
    if (text >= texts->end)
        return NULL;
    texts->at += strlen(text) + 1;
    return text;
}

static bool read_names(Texts *texts, Names *names, uint32_t count, Error *error) {
    for (uint32_t i = 0; i < count; i++) {
        const char *text = next_text(texts);
        int number = text ? names_add(names, text) : 0;
        if (number < 0)
            return error_memory(error);
        if (!text || (uint32_t)number != i)
            return damaged(error);
    }
    return true;
}

static bool read_numbers(Vocabulary *vocabulary, const ModelHeader *header, Error *error) {
    size_t questions = header->questions;
    const int *answers = (const int *)(header + 1), *rights = answers + questions;
    const int *first = rights + questions, *concept = first + questions + 1;
    bool sound = !first[0] && (uint32_t)first[questions] == header->links, ok = true;
    for (size_t i = 0; i < questions; i++)
        sound &= first[i] < first[i + 1] && rights[i] >= 0 && rights[i] <= answers[i];
    for (size_t i = 0; i < header->links; i++)
        sound &= (uint32_t)concept[i] < header->concepts;
    if (!sound)
        return damaged(error);
    for (size_t i = 0; ok && i <= questions; i++)
        ok = ARRAY_PUSH(vocabulary->concept_first, first[i]);
    for (size_t i = 0; ok && i < header->links; i++)
        ok = ARRAY_PUSH(vocabulary->concept, concept[i]);
    vocabulary->answers = arena_copy(&vocabulary->storage, answers, questions * sizeof(int));
    vocabulary->rights = arena_copy(&vocabulary->storage, rights, questions * sizeof(int));
    return ok ? arena_ok(&vocabulary->storage, error) : error_memory(error);
}

static bool read_image(Model *model, const Buffer *image, const Log *log, Error *error) {
    const ModelHeader *header = (const ModelHeader *)image->bytes;
    if (image->size < sizeof *header || memcmp(header->magic, MAGIC, sizeof MAGIC) != 0 ||
        header->checksum != checksum_of(image) || header->weights > image->size)
        return damaged(error);
    if (header->version != VERSION)
        return error_set(error, _("the weights have format %u; install a newer ktlab"),
                         header->version);
    size_t weights_at =
        sizeof *header + (3 * (size_t)header->questions + 1 + header->links) * sizeof(int);
    size_t texts_at = weights_at + header->weights * sizeof(float);
    if (texts_at >= image->size || !header->questions)
        return damaged(error);
    Texts texts = {image->bytes + texts_at, image->bytes + image->size};
    const char *name = next_text(&texts), *text = next_text(&texts);
    Settings settings;
    if (!settings_parse(&settings, name, text, error))
        return false;
    model_start(model, &settings);
    model->division = header->division;
    Vocabulary *vocabulary = &model->vocabulary;
    if (!read_names(&texts, &vocabulary->questions, header->questions, error) ||
        !read_names(&texts, &vocabulary->concepts, header->concepts, error) ||
        !read_numbers(vocabulary, header, error) || !vocabulary_match(vocabulary, log, error) ||
        !model_declare(model, error))
        return false;
    if (model->params.size != header->weights)
        return damaged(error);
    if (!model_allocate(model, error))
        return false;
    memcpy(model->params.values, image->bytes + weights_at, header->weights * sizeof(float));
    return true;
}

bool model_load(Model *model, Workspace *workspace, const char *name, const Log *log,
                Error *error) {
    *model = (Model){0};
    Arena arena = {0};
    Buffer image = {0};
    Run run;
    bool ok = runs_find(workspace, name, &arena, &run, error) &&
              runs_get_weights(workspace, run.id, WEIGHTS_BEST, &image, error);
    if (ok && !image.size)
        ok = error_set(error, _("the run '%s' has no weights yet; let it finish an epoch first"),
                       name);
    if (ok && !(ok = read_image(model, &image, log, error))) {
        error->kind = ERROR_FAILED;
        error_locate(error, "%s", name);
    }
    buffer_free(&image);
    arena_free(&arena);
    return ok && model_prepare(model, error);
}
