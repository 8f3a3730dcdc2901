#include "bank/files/import.h"

#include "bank/bank.h"
#include "bank/files/tree.h"
#include "base/i18n.h"

#include <string.h>

static bool read_file(Workspace *workspace, const BankImport *import, Taxonomy **taxonomy,
                      Examples *examples, Error *error) {
    bool exists;
    if (!banks_exists(workspace, import->bank, &exists, error))
        return false;
    if (!exists && !import->taxonomy)
        return bank_read_with_taxonomy(&import->file, import->own_labels, taxonomy, examples,
                                       error);
    LoadedBank loaded = {0};
    if (import->taxonomy)
        *taxonomy = taxonomy_read(
            &(RowSource){.path = import->taxonomy, .encoding = import->file.source.encoding},
            error);
    else if (bank_open_terms(workspace, import->bank, &loaded, error))
        *taxonomy = taxonomy_parse(loaded.taxonomy->json, error);
    bank_close(&loaded);
    examples->taxonomy = *taxonomy;
    return *taxonomy && bank_read(&import->file, examples, error);
}

static bool store(Workspace *workspace, BankImport *import, const Examples *examples,
                  Error *error) {
    const char *path = import->file.source.path, *slash = strrchr(path, '/');
    BankSource intake = {
        .bank = import->bank, .source = slash ? slash + 1 : path, .extras = import->file.extras};
    if (import->classifier) {
        intake.source = import->classifier;
        intake.predicted = true;
    }
    if (!bank_add(workspace, &intake, examples, import->file.source.progress, error))
        return false;
    import->read = (int)examples->rows.count;
    import->labelled = intake.labelled;
    import->added = intake.added;
    Buffer *notes = import->file.notes;
    buffer_printf(notes, _("Questions read: %d, of which labelled: %d. Added to '%s': %d.\n"),
                  import->read, import->labelled, import->bank, import->added);
    if (import->added < import->read)
        buffer_add_text(notes, _("The others were in the bank, and keep the labels they had.\n"));
    return true;
}

bool bank_import(Workspace *workspace, BankImport *import, Error *error) {
    Taxonomy *taxonomy = NULL;
    Examples examples = {0};
    QuestionExtras extras = {0};
    import->file.extras = &extras;
    bool ok = read_file(workspace, import, &taxonomy, &examples, error) &&
              store(workspace, import, &examples, error);
    import->file.extras = NULL;
    question_extras_free(&extras);
    examples_free(&examples);
    taxonomy_free(taxonomy);
    return ok;
}
