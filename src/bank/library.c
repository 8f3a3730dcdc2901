#include "bank/library.h"

#include "bank/bank.h"
#include "bank/files/corpus.h"

#include <stdlib.h>

static void add(Library *library, const char *text, const char *bank, const Taxonomy *taxonomy,
                const Example *example) {
    Buffer terms = {0};
    example_describe(taxonomy, example, &terms);
    LibraryEntry entry = {arena_text(&library->storage, text), bank,
                          arena_text(&library->storage, buffer_text(&terms))};
    library->storage.failed |= terms.failed || !ARRAY_PUSH(library->entries, entry);
    buffer_free(&terms);
}

static bool add_bank(Workspace *workspace, const char *name, Library *library, Progress *progress,
                     Error *error) {
    LoadedBank loaded;
    bool ok = bank_open(workspace, name, &loaded, progress, error);
    for (int i = 0; ok && i < loaded.bank.info.questions; i++) {
        const BankQuestion *question = bank_question(&loaded, i);
        Example terms = bank_terms(&loaded, &question->current);
        if (question_trusted(question))
            add(library, question->text, name, loaded.taxonomy, &terms);
    }
    ok = ok && bank_ok(&loaded, error);
    bank_close(&loaded);
    return ok;
}

static bool add_corpus(Library *library, Progress *progress, Error *error) {
    Taxonomy *taxonomy = taxonomy_load(NULL, error);
    Examples examples = {.taxonomy = taxonomy};
    bool ok = taxonomy && corpus_read(&examples, progress, error);
    for (size_t i = 0; ok && i < examples.rows.count; i++)
        add(library, examples.rows.items[i].text, NULL, taxonomy, &examples.rows.items[i]);
    examples_free(&examples);
    taxonomy_free(taxonomy);
    return ok;
}

static bool index_entries(Library *library, Progress *progress, Error *error) {
    const char **texts = ARENA_NEW(&library->storage, const char *, library->entries.count + 1);
    if (!arena_ok(&library->storage, error))
        return false;
    for (size_t i = 0; i < library->entries.count; i++)
        texts[i] = library->entries.items[i].text;
    return (library->index = similar_index(texts, library->entries.count, progress, error));
}

bool library_load(Workspace *workspace, Library *library, Progress *progress, Error *error) {
    *library = (Library){0};
    BankInfo *banks;
    int count;
    bool ok = banks_list(workspace, &library->storage, &banks, &count, error);
    for (int i = 0; ok && i < count; i++)
        ok = add_bank(workspace, banks[i].name, library, progress, error);
    return ok && add_corpus(library, progress, error) && index_entries(library, progress, error);
}

void library_free(Library *library) {
    similar_free(library->index);
    free(library->entries.items);
    arena_free(&library->storage);
    *library = (Library){0};
}
