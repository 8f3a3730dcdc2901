#include "bank/review/retrain.h"

#include "bank/review/duplicates.h"
#include "base/i18n.h"
#include "base/outfile.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_ROWS = 25, HELD_OUT_SHARE = 5 };
enum { MODEL_START, MODEL_BEFORE, MODEL_AFTER, MODELS };
enum { SUMMARY_MEASURE, SUMMARY_VALUE, SUMMARY_ROWS };

typedef struct {
    LoadedBank *loaded;
    const Retraining *request;
    Retrained *result;
    Progress *progress;
    Tagger *base;
    int *rows, count; /* the trusted questions, shuffled; the held-out ones come first */
    Examples held_out, before, after, all;
    bool before_teaches;
    Table summaries[MODELS];
} RetrainJob;

static bool choose_rows(RetrainJob *study, Error *error) {
    LoadedBank *loaded = study->loaded;
    study->rows = calloc(loaded->bank.questions.count + 1, sizeof *study->rows);
    if (!study->rows)
        return error_memory(error);
    for (int i = 0; i < loaded->bank.info.questions; i++)
        if (question_trusted(bank_question(loaded, i)))
            study->rows[study->count++] = i;
    if (study->count < FEWEST_ROWS)
        return error_set(error,
                         _("training needs %d questions whose labels a person gave or confirmed, "
                           "and the bank '%s' has %d; review some more"),
                         FEWEST_ROWS, loaded->bank.info.name, study->count);
    Random random = random_seeded(study->request->settings.seed, 0);
    random_shuffle(&random, study->rows, study->count);
    study->result->held_out = study->count / HELD_OUT_SHARE;
    return true;
}

static bool place_row(RetrainJob *study, SimilarIndex *held_out, int row, Error *error) {
    LoadedBank *loaded = study->loaded;
    int number = study->rows[row];
    const BankQuestion *question = bank_question(loaded, number);
    if (!bank_add_example(loaded, number, &question->current, &study->all, error))
        return false;
    if (row < study->result->held_out)
        return bank_add_example(loaded, number, &question->current, &study->held_out, error);
    SimilarText nearest;
    int found = similar_find(held_out, question->text, -1, &nearest, 1, error);
    if (found < 0 || (found && nearest.similarity >= NEAR_DUPLICATE))
        return found >= 0;
    study->result->trained++;
    study->result->corrected += !labels_equal(&question->original, &question->current);
    study->before_teaches |= !labels_empty(&question->original);
    return bank_add_example(loaded, number, &question->original, &study->before, error) &&
           bank_add_example(loaded, number, &question->current, &study->after, error);
}

static bool split(RetrainJob *study, Error *error) {
    SimilarIndex *held_out =
        twins_index(study->loaded, study->rows, study->result->held_out, study->progress, error);
    bool ok = held_out;
    progress_begin(study->progress, _("holding out questions"), study->count);
    for (int row = 0; ok && row < study->count; row++)
        ok = place_row(study, held_out, row, error) && progress_update(study->progress, row, error);
    similar_free(held_out);
    return ok && (study->result->trained ||
                  error_set(error, _("the bank's questions are all near-duplicates of each other, "
                                     "so none can be held out; add more varied ones")));
}

static Tagger *train(const RetrainJob *study, const Examples *examples, bool watched,
                     Error *error) {
    const Retraining *request = study->request;
    TagTraining training = {examples, study->base, request->settings,
                            watched ? request->watch : NULL, request->context};
    return tagger_train(&training, study->progress, error);
}

static bool measure(RetrainJob *study, const Tagger *tagger, int model, Error *error) {
    TagEvaluation *evaluation = tagger_evaluate(tagger, &study->held_out, study->progress, error);
    if (!evaluation)
        return false;
    tag_evaluation_summary(evaluation, &study->summaries[model]);
    Table *terms = &study->result->tables[RETRAINED_TERMS];
    Table *confusions = &study->result->tables[RETRAINED_CONFUSIONS];
    if (model == MODEL_AFTER) {
        tag_evaluation_terms(evaluation, terms);
        tag_evaluation_confusions(evaluation, confusions);
    }
    tag_evaluation_free(evaluation);
    return !(study->summaries[model].failed || terms->failed || confusions->failed) ||
           error_memory(error);
}

static bool train_and_measure(RetrainJob *study, const Examples *examples, int model,
                              Error *error) {
    Tagger *tagger = train(study, examples, model == MODEL_AFTER, error);
    bool ok = tagger && measure(study, tagger, model, error);
    tagger_free(tagger);
    return ok;
}

static double figure(const Table *summary, const char *name) {
    for (size_t row = 0; row < table_rows(summary); row++) {
        const Cell *value = table_cell(summary, row, SUMMARY_VALUE);
        if (!strcmp(table_cell(summary, row, SUMMARY_MEASURE)->text, name))
            return value->kind == CELL_REAL ? value->real : NAN;
    }
    return NAN;
}

static bool compare(RetrainJob *study, Error *error) {
    static const Column COLUMNS[] = {
        {"measure", 0}, {"rows", 0}, {"start", 3}, {"before", 3}, {"after", 3}};
    Table *table = &study->result->tables[RETRAINED_COMPARISON];
    const Table *after = &study->summaries[MODEL_AFTER];
    /* Without corrections, the two would be the same model. */
    const Table *before = study->result->corrected ? &study->summaries[MODEL_BEFORE] : after;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (size_t row = 0; row < table_rows(after); row++) {
        const char *name = table_cell(after, row, SUMMARY_MEASURE)->text;
        table_text(table, name);
        table_integer(table, table_cell(after, row, SUMMARY_ROWS)->integer);
        table_real(table, figure(&study->summaries[MODEL_START], name));
        table_real(table, figure(before, name));
        table_real(table, figure(after, name));
    }
    return !table->failed || error_memory(error);
}

/* Before the training, which may be long. */
static bool check_path(const Retraining *request, Error *error) {
    Outfile file;
    if (!request->path)
        return true;
    if (!outfile_open(&file, request->path, request->overwrite, error))
        return false;
    outfile_close(&file, false, error);
    return true;
}

static bool save(const RetrainJob *study, Error *error) {
    const Retraining *request = study->request;
    if (!request->path)
        return true;
    Tagger *tagger = train(study, &study->all, false, error);
    bool ok = tagger && tagger_save(tagger, request->path, request->overwrite, error);
    tagger_free(tagger);
    return ok;
}

bool bank_retrain(LoadedBank *loaded, const Retraining *retraining, Retrained *result,
                  Progress *progress, Error *error) {
    RetrainJob study = {loaded, retraining, result, .progress = progress};
    Examples *sets[] = {&study.held_out, &study.before, &study.after, &study.all};
    for (int i = 0; i < COUNT_OF(sets); i++)
        sets[i]->taxonomy = loaded->taxonomy;
    bool ok = check_path(retraining, error) && choose_rows(&study, error) &&
              bank_load_base(retraining->start, &study.base, error) && split(&study, error) &&
              train_and_measure(&study, &study.after, MODEL_AFTER, error) &&
              (!result->corrected || !study.before_teaches ||
               train_and_measure(&study, &study.before, MODEL_BEFORE, error)) &&
              (!study.base || measure(&study, study.base, MODEL_START, error)) &&
              save(&study, error) && compare(&study, error);
    for (int i = 0; i < COUNT_OF(sets); i++)
        examples_free(sets[i]);
    for (int model = 0; model < MODELS; model++)
        table_free(&study.summaries[model]);
    tagger_free(study.base);
    free(study.rows);
    return ok;
}

void retrained_describe(const Retrained *result, Buffer *out) {
    buffer_printf(out,
                  _("Trained on %d questions (changed in review: %d) and measured on %d others. "
                    "\"Before\" learnt the original labels, and \"after\" the current ones."),
                  result->trained, result->corrected, result->held_out);
}

void retrained_free(Retrained *result) {
    for (int i = 0; i < RETRAINED_TABLES; i++)
        table_free(&result->tables[i]);
    *result = (Retrained){0};
}
