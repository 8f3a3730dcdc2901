#include "formats/import/import.h"
#include "app/importing.h"
#include "cli/data/verbs.h"
#include "formats/cells/values.h"

static bool read_marking(const Call *call, ImportOptions *options, Error *error) {
    const char *dates = call_text(call, "dates", NULL);
    if (dates && !(options->dates = date_order_named(dates)))
        return error_usage(error, _("--dates takes day-first or month-first, not '%s'"), dates);
    const char *blanks = call_text(call, "blanks", "auto"),
               *cells = call_text(call, "cells", "auto");
    int blank_rule = word_place(blanks, "auto|zero|skip"),
        cell_rule = word_place(cells, "auto|gained|lost");
    if (blank_rule < 0)
        return error_usage(error, _("--blanks takes auto, zero or skip, not '%s'"), blanks);
    if (cell_rule < 0)
        return error_usage(error, _("--cells takes auto, gained or lost, not '%s'"), cells);
    options->blanks = blank_rule;
    options->cells = cell_rule;
    return import_set_marking(options, call_text(call, "pass", ""), call_text(call, "maximum", ""),
                              error);
}

static bool read_options(const Call *call, Buffer *map, ImportOptions *options, Error *error) {
    size_t cursor = 0;
    for (const char *entry; (entry = call_next(call, "map", &cursor));)
        buffer_printf(map, "%s,", entry);
    *options = (ImportOptions){
        .files = (const char *const *)call->operands,
        .file_count = call->operand_count,
        .name = call_text(call, "name", call_flag(call, "preview") ? "preview" : NULL),
        .questions = call_text(call, "questions", NULL),
        .concept_names = call_text(call, "concept-names", NULL),
        .students = call_text(call, "students", NULL),
        .format = call_text(call, "format", NULL),
        .encoding = call_text(call, "encoding", NULL),
        .sheet = call_text(call, "sheet", NULL),
        .map = map->bytes,
        .assessment = call_text(call, "assessment", NULL),
        .date = call_text(call, "date", NULL),
        .append = call_flag(call, "append"),
        .new_attempts = call_flag(call, "new-attempts"),
        .confirmed = call_flag(call, "yes"),
    };
    if (!options->name)
        return error_usage(error, _("name the dataset with --name NAME"));
    if (!options->file_count && !(options->append && (options->questions || options->students)))
        return error_usage(error, _("name the file to import, or - for standard input"));
    return buffer_ok(map, error) && read_marking(call, options, error);
}

static bool print_json(Call *call, const ImportReport *report, Error *error) {
    static const Column COLUMNS[] = {{"layout", 0},     {"assessment", 0}, {"rows", 0},
                                     {"added", 0},      {"right", 0},      {"merged", 0},
                                     {"blank", 0},      {"repeated", 0},   {"replaced", 0},
                                     {"left_blank", 0}, {"skipped", 0},    {"report", 0}};
    const int64_t counts[] = {
        report->rows,   report->added,          report->right,           report->merged,
        report->blank,  report->merge.repeated, report->merge.corrected, report->left_blank,
        report->skipped};
    Table *table = call_table(call, TABLE_JSON, error);
    if (!table)
        return false;
    dataset_columns(table);
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    dataset_cells(table, &report->dataset);
    table_text(table, report->layout);
    table_text(table, report->assessment);
    for (int i = 0; i < COUNT_OF(counts); i++)
        table_integer(table, counts[i]);
    table_text(table, buffer_text(&report->text));
    return true;
}

static bool print_report(Call *call, ImportReport *report, Error *error) {
    if (call_flag(call, "json"))
        return print_json(call, report, error);
    if (!print_lines(buffer_text(&report->text), error))
        return false;
    if (!call_flag(call, "preview"))
        return print_dataset(&report->dataset, error);
    if (report->dataset.id) /* a rehearsal, which has no sample */
        return true;
    putchar('\n');
    Table *shown = report->grid.column_count ? &report->grid : &report->sample;
    table_output(shown, stdout, TABLE_TEXT);
    return table_finish(shown, error);
}

/* Prints each whole line on standard error, and returns what follows the last. */
static const char *note_lines(const char *text) {
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        cli_note("%.*s", (int)(end - text), text);
    return text;
}

static bool import(Call *call, ImportOptions *options, ImportReport *report, Error *error) {
    bool previews = call_flag(call, "preview");
    options->rehearsal =
        previews && options->append && call_flag(call, "name") && !call_flag(call, "read-only");
    if (previews && !options->rehearsal)
        return import_preview(options, report, cli_progress(), error);
    Workspace *workspace = call_workspace(call, error);
    if (!workspace)
        return false;
    options->confirmed |= previews;
    if (import_and_tag(workspace, options, report, cli_progress(), error)) {
        note_lines(buffer_text(&report->changed_marks));
        return true;
    }
    if (!report->question || !call_confirm(call, error, "%s", note_lines(report->question)))
        return false;
    options->confirmed = true;
    import_report_free(report);
    return import_and_tag(workspace, options, report, cli_progress(), error);
}

static bool run(Call *call, Error *error) {
    Buffer map = {0};
    ImportOptions options;
    ImportReport report = {0};
    bool ok = read_options(call, &map, &options, error) && import(call, &options, &report, error) &&
              print_report(call, &report, error) &&
              (!*report.unfinished || error_set(error, "%s", report.unfinished));
    import_report_free(&report);
    buffer_free(&map);
    return ok;
}

const Verb IMPORT_VERB = {
    "import",
    "[FILE...]",
    N_("read responses from a log, a grade sheet or a folder"),
    "import week1.xlsx --name maths",
    (const Option[]){
        {"name", "NAME", N_("the dataset to create, or to add to")},
        {"append", NULL, N_("add to the dataset; what it has already is not added again")},
        {"new-attempts", NULL, N_("rows without times are new, even if they look stored")},
        {"preview", NULL, N_("show how the file is understood, and store nothing")},
        {"questions", "FILE", N_("a question bank or Q-matrix")},
        {"concept-names", "FILE", N_("the names of numbered concepts")},
        {"students", "FILE", N_("a class list")},
        {"format", "LAYOUT", N_("the layout, instead of recognising it; see ktlab-formats(5)")},
        {"map", "ROLE=COLUMN", N_("say what a column holds, as in student=Pupil,correct=OK")},
        {"encoding", "NAME", N_("of text that is not UTF-8, such as GB18030")},
        {"sheet", "NAME", N_("read only this sheet, by name or number")},
        {"assessment", "NAME", N_("the assessment's name, instead of the sheet's title")},
        {"date", "DATE", N_("the assessment's date")},
        {"dates", "ORDER", N_("day-first or month-first, for dates such as 01/02/2026")},
        {"pass", "PERCENT", N_("the share of the maximum that counts as right (60)")},
        {"maximum", "N", N_("full marks where the file has none; 'top' is the best mark given")},
        {"blanks", "RULE",
         N_("an empty cell is: zero, skip (no answer), or auto (zero if it was set)")},
        {"cells", "KIND", N_("a sheet's numbers are points: gained, lost, or auto")},
        OPTION_YES,
        OPTION_JSON,
        {0}},
    run,
};
