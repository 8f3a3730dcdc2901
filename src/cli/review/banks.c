/* The verbs that make, list, export, merge and delete question banks. */
#include "app/review.h"
#include "bank/files/export.h"
#include "bank/files/import.h"
#include "bank/review/merge.h"
#include "cli/review/bank_call.h"
#include "cli/tag/settings.h"

#include <string.h>

static bool list(Call *call, Error *error) {
    static const Column COLUMNS[] = {{"name", 0}, {"questions", 0}, {"dataset", 0}, {"created", 0}};
    Workspace *workspace = call_workspace(call, error);
    Table *table = workspace ? call_table(call, TABLE_TEXT, error) : NULL;
    Arena arena = {0};
    BankInfo *banks;
    int count;
    bool ok = table && banks_list(workspace, &arena, &banks, &count, error);
    if (ok)
        table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int i = 0; ok && i < count; i++) {
        table_text(table, banks[i].name);
        table_integer(table, banks[i].questions);
        table_text(table, *banks[i].dataset ? banks[i].dataset : NULL);
        table_text(table, banks[i].created);
    }
    arena_free(&arena);
    return ok;
}

const Verb BANKS_VERB = {
    "banks", "", N_("list the question banks"), "banks", (const Option[]){OPTIONS_TABLE, {0}}, list,
};

static bool report_import(Call *call, const BankImport *import, Error *error) {
    static const Column COLUMNS[] = {{"name", 0},  {"read", 0},      {"labelled", 0}, {"added", 0},
                                     {"taken", 0}, {"not_taken", 0}, {"edited", 0}};
    cli_note_lines(import->file.notes);
    if (!call_flag(call, "json"))
        return true;
    Table *table = call_table(call, TABLE_JSON, error);
    if (!table)
        return false;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    table_text(table, import->bank);
    table_integer(table, import->read);
    table_integer(table, import->labelled);
    table_integer(table, import->added);
    table_integer(table, import->taken);
    table_integer(table, import->not_taken);
    table_integer(table, import->edited);
    return true;
}

static bool import_file(Call *call, Error *error) {
    Buffer notes = {0};
    BankImport import = {.file = call_bank_file(call, &notes),
                         .bank = call_text(call, "name", NULL),
                         .classifier = call_text(call, "classifier", NULL),
                         .taxonomy = call_text(call, "taxonomy", NULL),
                         .annotator = call_annotator(call),
                         .own_labels = call_flag(call, "own-labels")};
    if (!import.bank)
        return error_usage(error, _("name the bank with --name"));
    Workspace *workspace = call_workspace(call, error);
    bool ok = workspace && bank_import(workspace, &import, error) &&
              review_follow(workspace, import.bank, cli_progress(), error) &&
              report_import(call, &import, error);
    buffer_free(&notes);
    return ok;
}

const Verb BANK_IMPORT_VERB = {
    "bank import",
    "FILE",
    N_("read questions, labelled or not, into a bank for review"),
    "bank import questions.xlsx --name grade3",
    (const Option[]){
        {"name", "NAME", N_("the bank, which is created if it is missing")},
        {"classifier", "NAME", N_("the labels are this classifier's, and wait to be confirmed")},
        {"taxonomy", "FILE",
         N_("the terms of a new bank: a sheet, an outline or JSON (default: the shipped ones)")},
        {"own-labels", NULL, N_("take the file's labels as the terms of a new bank")},
        OPTIONS_BANK_FILE,
        OPTION_SKIP_BAD,
        OPTION_ANNOTATOR,
        OPTION_JSON,
        {0}},
    import_file,
};

static bool add(Call *call, Error *error) {
    Workspace *workspace = call_workspace(call, error);
    int added;
    if (!workspace ||
        !bank_add_texts(workspace, call->operands[0], (const char *const *)call->operands + 1,
                        call->operand_count - 1, NULL, &added, cli_progress(), error))
        return false;
    cli_note(_("New questions in '%s', which wait for review: %d."), call->operands[0], added);
    return true;
}

const Verb BANK_ADD_VERB = {
    "bank add",
    "BANK TEXT...",
    N_("save questions with the tagger's labels, for review"),
    "bank add saved 'Ann has 3 pens and buys 4. How many has she now?'",
    NULL,
    add,
};

static bool write_bank(Call *call, LoadedBank *loaded, Error *error) {
    BankExport which = {call_flag(call, "trusted"), call_text(call, "search", NULL)};
    const char *name = call_text(call, "for", NULL);
    if (!name) {
        Table *table = call_table(call, TABLE_CSV, error);
        return table && bank_export(loaded, which, table, cli_progress(), error);
    }
    ForeignFormat format = 0;
    while (format < FOREIGN_FORMATS && strcmp(FOREIGN_FORMAT_TYPES[format].name, name) != 0)
        format++;
    if (format == FOREIGN_FORMATS || call_flag(call, "as") || call_flag(call, "json"))
        return error_usage(error, _("--for takes doccano, label-studio, label-studio-config or "
                                    "taxonomy, and no other format"));
    FILE *out = call_output_ending(call, FOREIGN_FORMAT_TYPES[format].ending, error);
    return out && bank_export_for(loaded, which, format, out, cli_progress(), error);
}

static bool export(Call *call, Error *error) {
    return call_with_bank(call, write_bank, error);
}

const Verb BANK_EXPORT_VERB = {
    "bank export",
    "BANK",
    N_("write a bank with its labels and every column that it came with"),
    "bank export grade3 --output grade3.jsonl",
    (const Option[]){
        {"trusted", NULL, N_("only labels that a person gave or confirmed")},
        OPTION_SEARCH,
        {"for", "PROGRAM",
         N_("doccano, label-studio, label-studio-config, or taxonomy for the terms alone")},
        OPTIONS_TABLE,
        {0}},
    export,
};

static bool merge(Call *call, Error *error) {
    Workspace *workspace = call_workspace(call, error);
    Workspace *source = workspace ? workspace_open(call->operands[1], true, error) : NULL;
    BankMerged merged;
    bool ok = source &&
              bank_merge(workspace, source, call->operands[0], &merged, cli_progress(), error) &&
              review_follow(workspace, call->operands[0], cli_progress(), error);
    if (ok)
        cli_note(_("New questions: %d. New decisions: %d."), merged.questions, merged.decisions);
    workspace_close(source);
    return ok;
}

const Verb BANK_MERGE_VERB = {
    "bank merge",
    "BANK WORKSPACE",
    N_("copy a bank's questions and decisions from another annotator's workspace"),
    "bank merge grade3 laptop.db",
    NULL,
    merge,
};

static bool delete_bank(Call *call, Error *error) {
    const char *name = call->operands[0];
    Workspace *workspace = call_workspace(call, error);
    Arena arena = {0};
    BankInfo bank;
    bool ok = workspace && banks_find(workspace, name, &arena, &bank, error) &&
              call_confirm(call, error,
                           _("Delete the bank '%s', with its %d questions and every decision?"),
                           name, bank.questions) &&
              banks_delete(workspace, name, cli_progress(), error);
    arena_free(&arena);
    return ok;
}

const Verb BANK_DELETE_VERB = {
    "bank delete",
    "BANK",
    N_("delete a bank and the decisions on it"),
    "bank delete grade3",
    (const Option[]){OPTION_YES, {0}},
    delete_bank,
};
