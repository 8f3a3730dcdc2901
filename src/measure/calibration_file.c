#include "measure/calibration_file.h"

#include "base/tensor_file.h"

#include <limits.h>

/* Raise it with every change to src/measure that changes a figure or a struct. */
enum { MODEL_VERSION = 3 };
static const char KIND[] = "calibration";

/* An array of structs is stored as rows of 32-bit words. */
static void add_rows(TensorFile *file, const char *name, const void *items, int count,
                     size_t size) {
    tensor_file_add(file, (NamedTensor){name, TENSOR_U32, count, size / 4, items});
}

static void *get_rows(TensorFile *file, const char *name, int *count, size_t size) {
    size_t rows = 0;
    const void *items = tensor_file_get_rows(file, name, TENSOR_U32, &rows, size / 4);
    file->damaged |= rows >= INT_MAX;
    *count = (int)rows;
    return (void *)items;
}

bool calibration_write(const Calibration *c, Buffer *image, Error *error) {
    TensorFile file = {0};
    tensor_file_add(&file, (NamedTensor){"class levels", TENSOR_U64, c->class_level_count,
                                         sizeof(ClassLevel) / 8, c->class_levels});
    add_rows(&file, "priors", &c->priors, 1, sizeof(Priors));
    add_rows(&file, "questions", c->questions, c->question_count, sizeof(QuestionModel));
    add_rows(&file, "statistics", c->statistics, c->question_count, sizeof(QuestionStatistics));
    add_rows(&file, "link concepts", c->link_concept, c->link_count, sizeof(int));
    add_rows(&file, "link stages", c->link_stage, c->link_count, sizeof(int));
    add_rows(&file, "concepts", c->concepts, c->concept_count + 1, sizeof(ConceptModel));
    add_rows(&file, "stages", c->stages, c->stage_count, sizeof(Stage));
    bool ok = tensor_file_write(&file, KIND, MODEL_VERSION, image, error);
    tensor_file_free(&file);
    return ok;
}

static bool within(int first, int count, int total) {
    return first >= 0 && count >= 0 && count <= total - first;
}

/* Whether every number that is used as an index is in range. */
static bool is_sound(const Calibration *c) {
    bool ok = c->concept_count >= 0;
    for (const QuestionModel *q = c->questions; ok && q < c->questions + c->question_count; q++)
        ok = q->link_count > 0 && within(q->first_link, q->link_count, c->link_count);
    for (int i = 0; ok && i < c->link_count; i++)
        ok = c->link_concept[i] >= NO_CONCEPT && c->link_concept[i] < c->concept_count &&
             c->link_stage[i] >= -1 && c->link_stage[i] < c->stage_count;
    for (int k = 0; ok && k <= c->concept_count; k++)
        ok = within(c->concepts[k].first_stage, c->concepts[k].stage_count, c->stage_count);
    for (int s = 0; ok && s < c->stage_count; s++)
        ok = within(c->stages[s].first_class, c->stages[s].class_count, c->class_level_count);
    return ok;
}

static bool read_arrays(Calibration *c, TensorFile *file) {
    size_t classes = 0;
    int priors, statistics, stages;
    c->class_levels = (ClassLevel *)tensor_file_get_rows(file, "class levels", TENSOR_U64, &classes,
                                                         sizeof(ClassLevel) / 8);
    c->class_level_count = (int)classes;
    const Priors *stored = get_rows(file, "priors", &priors, sizeof(Priors));
    c->questions = get_rows(file, "questions", &c->question_count, sizeof(QuestionModel));
    c->statistics = get_rows(file, "statistics", &statistics, sizeof(QuestionStatistics));
    c->link_concept = get_rows(file, "link concepts", &c->link_count, sizeof(int));
    c->link_stage = get_rows(file, "link stages", &stages, sizeof(int));
    c->concepts = get_rows(file, "concepts", &c->concept_count, sizeof(ConceptModel));
    c->concept_count--;
    c->stages = get_rows(file, "stages", &c->stage_count, sizeof(Stage));
    if (file->damaged || priors != 1 || statistics != c->question_count || stages != c->link_count)
        return false;
    c->priors = *stored;
    return is_sound(c);
}

bool calibration_read(Calibration *calibration, void *image, size_t size) {
    TensorFile file = {0};
    Error unused;
    bool ok = tensor_file_read(&file, image, size, KIND, &unused) && !file.damaged &&
              file.version == MODEL_VERSION && read_arrays(calibration, &file);
    tensor_file_free(&file);
    return ok;
}
