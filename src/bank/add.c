/* Puts examples into a bank. */
#include "bank/bank.h"
#include "base/i18n.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef struct {
    BankSource *intake;
    const Examples *examples;
    LoadedBank loaded; /* with the bank's taxonomy */
    Tagging tagging;
    Arena storage;
} BankAdder;

static bool open_taxonomy(Workspace *workspace, BankAdder *taking, Error *error) {
    const char *bank = taking->intake->bank;
    bool exists;
    return banks_exists(workspace, bank, &exists, error) &&
           (exists ? bank_open_terms(workspace, bank, &taking->loaded, error)
                   : bank_open_taxonomy(taking->examples->taxonomy->json, &taking->loaded, error));
}

/* The same in every workspace, so that copies of a bank merge. Repeats of a text are numbered. */
static const char *make_id(const char *text, Names *made, int *repeats, Arena *arena) {
    const Bytef *bytes = (const Bytef *)text;
    uInt size = (uInt)strlen(text);
    unsigned long high = crc32(0, bytes, size), low = adler32(1, bytes, size);
    char id[32];
    snprintf(id, sizeof id, "%08lx%04lx", high, (low ^ low >> 16) & 0xffff);
    int number = names_add(made, id);
    if (number < 0) {
        arena->failed = true;
        return NULL;
    }
    return repeats[number]++ ? arena_printf(arena, "%s-%d", id, repeats[number])
                             : arena_text(arena, id);
}

const char **bank_example_ids(const Examples *examples, Arena *arena) {
    size_t count = examples->rows.count;
    const char **ids = ARENA_NEW(arena, const char *, count + 1);
    int *repeats = ARENA_NEW(arena, int, count + 1);
    Names made = {0};
    for (size_t i = 0; i < count && !arena->failed; i++) {
        const Example *example = &examples->rows.items[i];
        ids[i] = example->id && *example->id ? example->id
                                             : make_id(example->text, &made, repeats, arena);
    }
    names_free(&made);
    return arena->failed ? NULL : ids;
}

static bool label(BankAdder *taking, size_t row, BankQuestion *question, Error *error) {
    BankSource *intake = taking->intake;
    const Example *example = &taking->examples->rows.items[row];
    QuestionExtra extra = intake->extras ? intake->extras->rows.items[row] : (QuestionExtra){0};
    question->cells = extra.cells;
    question->cells_size = extra.cells_size;
    question->original = bank_translate(&taking->loaded, taking->examples->taxonomy, example);
    intake->labelled += !labels_empty(&question->original);
    question->source = extra.classifier ? extra.classifier : intake->source;
    question->predicted = intake->predicted || extra.classifier;
    if (intake->tagger && labels_empty(&question->original)) {
        if (!tagger_tag(intake->tagger, example->text, &taking->tagging, error))
            return false;
        question->original =
            bank_tagged(&taking->loaded, tagger_taxonomy(intake->tagger), &taking->tagging);
        question->source = SOURCE_TAGGER;
        question->predicted = true;
        bank_terms(&taking->loaded, &question->original);
    }
    question->original = bank_stored_labels(&taking->loaded.bank, &question->original);
    if (bank_ok(&taking->loaded, error) && arena_ok(&taking->loaded.bank.storage, error))
        return true;
    error_locate(error, _("the bank '%s'"), intake->bank);
    return false;
}

static BankQuestion *prepare(BankAdder *taking, Progress *progress, Error *error) {
    size_t count = taking->examples->rows.count;
    BankQuestion *questions = ARENA_NEW(&taking->storage, BankQuestion, count + 1);
    const char **ids = bank_example_ids(taking->examples, &taking->storage);
    progress_begin(progress, _("preparing questions"), (int64_t)count);
    for (size_t i = 0; i < count && !taking->storage.failed; i++) {
        questions[i].id = ids[i];
        questions[i].original_text = taking->examples->rows.items[i].text;
        if (!label(taking, i, &questions[i], error) ||
            !progress_update(progress, (int64_t)i, error))
            return NULL;
    }
    return arena_ok(&taking->storage, error) ? questions : NULL;
}

bool bank_add(Workspace *workspace, BankSource *intake, const Examples *examples,
              Progress *progress, Error *error) {
    BankAdder taking = {.intake = intake, .examples = examples};
    BankAddition addition = {.bank = intake->bank,
                             .taxonomy = examples->taxonomy->json,
                             .dataset = intake->dataset,
                             .count = (int)examples->rows.count,
                             .renews_cells = true,
                             .reworded = intake->dataset};
    if (intake->extras) {
        addition.columns = intake->extras->columns.items;
        addition.column_count = (int)intake->extras->columns.count;
    }
    intake->labelled = 0;
    bool ok = open_taxonomy(workspace, &taking, error) &&
              (addition.questions = prepare(&taking, progress, error)) &&
              banks_add(workspace, &addition, progress, error);
    intake->added = addition.added;
    bank_close(&taking.loaded);
    tagging_free(&taking.tagging);
    arena_free(&taking.storage);
    return ok;
}

void question_extras_free(QuestionExtras *extras) {
    free(extras->columns.items);
    free(extras->rows.items);
    arena_free(&extras->storage);
    *extras = (QuestionExtras){0};
}

bool bank_add_texts(Workspace *workspace, const char *bank, const char *const *texts, int count,
                    const QuestionExtras *extras, int *added, Progress *progress, Error *error) {
    Tagger *tagger = bank_tagger(workspace, error);
    if (!tagger)
        return false;
    Examples examples = {.taxonomy = tagger_taxonomy(tagger)};
    BankSource intake = {.bank = bank, .source = SOURCE_TAGGER, .extras = extras, .tagger = tagger};
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = texts[i][strspn(texts[i], " \t\r\n")]
                 ? examples_add(&examples, &(Example){.text = texts[i]}, error)
                 : error_usage(error, _("the question is empty"));
    ok = ok && bank_add(workspace, &intake, &examples, progress, error);
    *added = intake.added;
    examples_free(&examples);
    tagger_free(tagger);
    return ok;
}
