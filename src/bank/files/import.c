#include "bank/files/import.h"

#include "bank/files/returned.h"
#include "bank/files/tree.h"
#include "base/i18n.h"
#include "base/text.h"

#include <stdlib.h>

/* `loaded` stays empty if the bank is new. */
static bool read_file(Workspace *workspace, BankImport *import, LoadedBank *loaded,
                      Taxonomy **taxonomy, Examples *examples, Error *error) {
    bool exists;
    if (!banks_exists(workspace, import->bank, &exists, error) ||
        (exists &&
         !bank_open(workspace, import->bank, loaded, import->file.source.progress, error)))
        return false;
    if (!exists && !import->taxonomy)
        return bank_read_with_taxonomy(&import->file, import->own_labels, taxonomy, examples,
                                       error);
    if (import->taxonomy)
        *taxonomy = taxonomy_read(
            &(RowSource){.path = import->taxonomy, .encoding = import->file.source.encoding},
            error);
    examples->taxonomy = import->taxonomy ? *taxonomy : loaded->taxonomy;
    return examples->taxonomy && bank_read(&import->file, examples, error);
}

static void report(BankImport *import, const BankSource *intake, const ReturnedRows *returned) {
    import->labelled = intake->labelled;
    import->added = intake->added;
    import->taken = returned->taken.count;
    import->not_taken = returned->overruled.count + returned->guessed.count;
    import->edited = returned->edited.count;
    Buffer *notes = import->file.notes;
    buffer_printf(notes, _("Questions read: %d, of which labelled: %d. Added to '%s': %d.\n"),
                  import->read, import->labelled, import->bank, import->added);
    if (import->added < import->read)
        buffer_printf(notes, _("Already in the bank: %d.\n"), import->read - import->added);
    returned_rows_describe(returned, notes);
}

static bool store(Workspace *workspace, BankImport *import, LoadedBank *loaded, Examples *examples,
                  Error *error) {
    const char *path = import->file.source.path, *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    BankSource intake = {.bank = import->bank,
                         .source = import->classifier ? import->classifier : name,
                         .predicted = import->classifier,
                         .extras = import->file.extras};
    ReturnedRows returned = {loaded, import->annotator,
                             arena_printf(&examples->storage, _("from %s"), name),
                             .predicted = intake.predicted};
    bool ok = arena_ok(&examples->storage, error) &&
              (!loaded->taxonomy ||
               returned_rows_compare(&returned, examples, import->file.extras, error)) &&
              bank_add(workspace, &intake, examples, import->file.source.progress, error) &&
              (!returned.decisions.count ||
               bank_record(workspace, &loaded->bank, returned.decisions.items,
                           (int)returned.decisions.count, error));
    import->read = (int)examples->rows.count;
    if (ok)
        report(import, &intake, &returned);
    free(returned.decisions.items);
    return ok;
}

bool bank_import(Workspace *workspace, BankImport *import, Error *error) {
    Taxonomy *taxonomy = NULL;
    LoadedBank loaded = {0};
    Examples examples = {0};
    QuestionExtras extras = {0};
    import->file.extras = &extras;
    import->file.bank = &loaded.bank;
    bool ok = (text_is_utf8(import->annotator, strlen(import->annotator)) ||
               error_usage(error, _("the note or the annotator's name is not valid UTF-8"))) &&
              read_file(workspace, import, &loaded, &taxonomy, &examples, error) &&
              store(workspace, import, &loaded, &examples, error);
    import->file.extras = NULL;
    import->file.bank = NULL;
    question_extras_free(&extras);
    examples_free(&examples);
    taxonomy_free(taxonomy);
    bank_close(&loaded);
    return ok;
}
