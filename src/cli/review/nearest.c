#include "bank/library.h"
#include "cli/verb.h"

enum { MOST_NEAREST = 100 };

static bool print_nearest(Library *library, const char *text, int most, Table *table,
                          Error *error) {
    static const Column COLUMNS[] = {{"similarity", 2}, {"bank", 0}, {"terms", 0}, {"text", 0}};
    SimilarText nearest[MOST_NEAREST];
    int count = similar_find(library->index, text, -1, nearest, most, error);
    if (count >= 0)
        table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int i = 0; i < count; i++) {
        const LibraryEntry *entry = &library->entries.items[nearest[i].row];
        table_real(table, nearest[i].similarity);
        table_text(table, entry->bank);
        table_text(table, entry->terms);
        table_text(table, entry->text);
    }
    return count >= 0;
}

static bool run(Call *call, Error *error) {
    int most = 5;
    if (!call_integer(call, "limit", 1, MOST_NEAREST, &most, error))
        return false;
    Workspace *workspace = call_workspace(call, error);
    Table *table = workspace ? call_table(call, TABLE_TEXT, error) : NULL;
    Library library = {0};
    bool ok = table && library_load(workspace, &library, cli_progress(), error) &&
              print_nearest(&library, call->operands[0], most, table, error);
    library_free(&library);
    return ok;
}

const Verb NEAREST_VERB = {
    "nearest",
    "TEXT",
    N_("find the labelled questions most like one, in the banks and the shipped corpus"),
    "nearest 'A train runs 240 km in 3 hours. How fast is it?'",
    (const Option[]){{"limit", "N", N_("how many (5)")}, OPTIONS_TABLE, {0}},
    run,
};
