/* A model's image: its settings as facts, its vocabulary, and a tensor for each parameter. */
#include "trace/format_1.h"

#include <inttypes.h>
#include <limits.h>

enum { VERSION = 2 };
static const char KIND[] = "model";

void model_write_version(const Model *model, TensorFile *file) {
    tensor_file_add_fact(file, "model_version", "%d", model->version);
    tensor_file_add_fact(file, "reads", "%u", model->reads);
}

static void add_numbers(TensorFile *file, const char *name, const int *numbers, int count) {
    tensor_file_add(file, (NamedTensor){name, TENSOR_I32, count, 1, numbers});
}

bool model_save(const Model *model, const float *weights, Buffer *image, Error *error) {
    const Vocabulary *vocabulary = &model->vocabulary;
    const int known = vocabulary->known, *first = vocabulary->concept_first.items;
    TensorFile file = {0};
    Buffer settings = {0};
    settings_format(&model->settings, &settings);
    tensor_file_add_fact(&file, "model", "%s", model->kind->info.name);
    tensor_file_add_fact(&file, "settings", "%s", buffer_text(&settings));
    tensor_file_add_fact(&file, "split", "%" PRId64, (int64_t)model->division);
    model_write_version(model, &file);
    tensor_file_add_texts(&file, "vocabulary.questions", vocabulary->questions.text, known);
    tensor_file_add_texts(&file, "vocabulary.concepts", vocabulary->concepts.text,
                          vocabulary->known_concepts);
    add_numbers(&file, "vocabulary.answers", vocabulary->answers, known);
    add_numbers(&file, "vocabulary.rights", vocabulary->rights, known);
    add_numbers(&file, "vocabulary.first_link", first, known + 1);
    add_numbers(&file, "vocabulary.links", vocabulary->concept.items, first[known]);
    params_write(&model->params, weights, "", &file);
    bool ok = buffer_ok(&settings, error) && tensor_file_write(&file, KIND, VERSION, image, error);
    buffer_free(&settings);
    tensor_file_free(&file);
    return ok;
}

static bool is_sound(const TensorFile *file, Error *error) {
    return arena_ok(&file->storage, error) &&
           (!file->damaged || error_set(error, _("the stored weights are damaged; train the run "
                                                 "again, or restore a backup")));
}

bool model_read_version(Model *model, TensorFile *file, Error *error) {
    model->version = (int)tensor_file_integer(file, "model_version", 1, INT_MAX);
    if (model->version > model->kind->version)
        return error_set(error,
                         _("the weights are of version %d of %s, and this ktlab knows up to %d; "
                           "install a newer ktlab"),
                         model->version, model->kind->info.name, model->kind->version);
    model->reads = (unsigned)tensor_file_integer(file, "reads", 0, READS_ALL);

    file->damaged |= model->reads & ~model->kind->reads;
    return is_sound(file, error);
}

static bool read_names(TensorFile *file, const char *name, Names *names, Error *error) {
    int count;
    const char **texts = tensor_file_texts(file, name, &count);
    for (int i = 0; i < count; i++)
        if (names_add(names, texts[i]) < 0)
            return error_memory(error);
    file->damaged |= !count || names->count != count;
    return is_sound(file, error);
}

static bool read_numbers(TensorFile *file, Vocabulary *vocabulary, Error *error) {
    size_t questions = vocabulary->questions.count, links;
    const int *answers = tensor_file_get(file, "vocabulary.answers", TENSOR_I32, questions, 1);
    const int *rights = tensor_file_get(file, "vocabulary.rights", TENSOR_I32, questions, 1);
    const int *first = tensor_file_get(file, "vocabulary.first_link", TENSOR_I32, questions + 1, 1);
    const int *concept = tensor_file_get_rows(file, "vocabulary.links", TENSOR_I32, &links, 1);
    if (!is_sound(file, error))
        return false;
    file->damaged |= first[0] || (size_t)first[questions] != links;
    for (size_t i = 0; i < questions; i++)
        file->damaged |= first[i] >= first[i + 1] || rights[i] < 0 || rights[i] > answers[i];
    for (size_t i = 0; i < links; i++)
        file->damaged |= concept[i] < 0 || concept[i] >= vocabulary->concepts.count;
    bool ok = true;
    for (size_t i = 0; ok && i <= questions; i++)
        ok = ARRAY_PUSH(vocabulary->concept_first, first[i]);
    for (size_t i = 0; ok && i < links; i++)
        ok = ARRAY_PUSH(vocabulary->concept, concept[i]);
    vocabulary->answers = arena_copy(&vocabulary->storage, answers, questions * sizeof(int));
    vocabulary->rights = arena_copy(&vocabulary->storage, rights, questions * sizeof(int));
    return (ok || error_memory(error)) && arena_ok(&vocabulary->storage, error) &&
           is_sound(file, error);
}

/* The shapes are checked first, so that a small file cannot ask for a large block. */
static bool read_weights(TensorFile *file, Model *model, Error *error) {
    Params *params = &model->params;
    const float *block = NULL;
    if (file->version == 1)
        block = tensor_file_get(file, FORMAT_1_WEIGHTS, TENSOR_F32, params->size, 1);
    for (const Param *at = params->items; file->version > 1 && at < params->items + params->count;
         at++)
        tensor_file_get(file, at->name, TENSOR_F32, at->rows, at->cols);
    if (!is_sound(file, error) || !model_allocate(model, error))
        return false;
    if (block)
        memcpy(params->values, block, params->size * sizeof *block);
    else
        params_read(params, params->values, "", file);
    return true;
}

static bool read_model(TensorFile *file, Model *model, const Log *log, Error *error) {
    if (file->version > VERSION)
        return error_set(error, _("the weights have format %u; install a newer ktlab"),
                         (unsigned)file->version);
    const char *name = tensor_file_fact(file, "model"), *text = tensor_file_fact(file, "settings");
    Settings settings;
    if (!is_sound(file, error) || !settings_parse(&settings, name, text, error))
        return false;
    model_start(model, &settings);
    model->division = (uint64_t)tensor_file_integer(file, "split", INT64_MIN, INT64_MAX);
    Vocabulary *vocabulary = &model->vocabulary;
    return model_read_version(model, file, error) &&
           read_names(file, "vocabulary.questions", &vocabulary->questions, error) &&
           read_names(file, "vocabulary.concepts", &vocabulary->concepts, error) &&
           read_numbers(file, vocabulary, error) && vocabulary_match(vocabulary, log, error) &&
           model_declare(model, error) && read_weights(file, model, error);
}

static bool read_image(Model *model, const Buffer *image, const Log *log, Error *error) {
    TensorFile file;
    bool ok = true;
    if (tensor_file_recognises(image->bytes, image->size))
        ok = tensor_file_read(&file, image->bytes, image->size, KIND, error);
    else
        format_1_read_model(image, &file);
    ok = ok && read_model(&file, model, log, error);
    tensor_file_free(&file);
    return ok;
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
        ok =
            error_set(error,
                      run.state == RUN_DONE
                          ? _("run '%s' holds another tool's predictions, and cannot make new ones")
                          : _("the run '%s' has no weights yet; let it finish an epoch first"),
                      name);
    if (ok && !(ok = read_image(model, &image, log, error))) {
        error->kind = ERROR_FAILED;
        error_locate(error, "%s", name);
    }
    buffer_free(&image);
    arena_free(&arena);
    return ok && model_prepare(model, error);
}
