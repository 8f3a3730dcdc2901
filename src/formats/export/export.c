/* The native table and the question bank. Importing both gives the same dataset again. */
#include "formats/export/export.h"

#include "base/i18n.h"
#include "base/text.h"
#include "formats/cells/dates.h"
#include "formats/export/listing.h"
#include "store/pseudonyms.h"

#include <math.h>
#include <string.h>

/* The first four are always written, and the others where the dataset has them. */
enum {
    STUDENT,
    QUESTION,
    CONCEPTS,
    CORRECT,
    TIME,
    FOLD,
    NAME,
    CLASS,
    POINTS,
    MAXIMUM,
    ASSESSMENT,
    FIELDS
};

typedef struct {
    Workspace *workspace;
    Progress *progress;
    Dataset dataset;
    Catalog catalog;
    Table table;
    Buffer cell;
    bool pseudonyms, has[FIELDS];
    int *rank; /* by student, under pseudonyms: the place of their id */
    bool *answered, *asked;
} ExportJob;

static bool survey_response(void *context, const Response *response, Error *error) {
    ExportJob *export = context;
    int student, question;
    if (!responses_locate(&export->catalog, response, &student, &question, error))
        return false;
    export->answered[student] = export->asked[question] = true;
    export->has[TIME] |= !isnan(response->time);
    export->has[POINTS] = export->has[MAXIMUM] |= !isnan(response->points);
    return true;
}

static bool survey(ExportJob *export, Error *error) {
    Catalog *catalog = &export->catalog;
    export->answered = ARENA_NEW(&catalog->storage, bool, catalog->students.count);
    export->asked = ARENA_NEW(&catalog->storage, bool, catalog->questions.count);
    for (size_t s = 0; s < catalog->students.count; s++) {
        const CatalogStudent *student = &catalog->students.items[s];
        export->has[FOLD] |= student->fold != FOLD_NONE;
        export->has[NAME] |= student->name && !export->pseudonyms;
        export->has[CLASS] |= student->group != NULL;
    }
    export->has[ASSESSMENT] = catalog->assessment_names.count;
    progress_begin(export->progress, _("Reading"), export->dataset.responses);
    return arena_ok(&catalog->storage, error) &&
           responses_scan(export->workspace, export->dataset.id, survey_response, export,
                          export->progress, error);
}

static bool disguise(ExportJob *export, Error *error) {
    Catalog *catalog = &export->catalog;
    const int *order =
        pseudonyms_replace(export->workspace, &catalog->student_ids, &catalog->storage, error);
    export->rank = ARENA_NEW(&catalog->storage, int, catalog->students.count);
    if (!order || !arena_ok(&catalog->storage, error))
        return false;
    for (int place = 0; place < catalog->student_ids.count; place++)
        export->rank[order[place]] = place;
    return true;
}

static void add_number(Buffer *out, double number) {
    if (!isnan(number))
        buffer_printf(out, "%.15g", number);
}

static const char *student_cell(ExportJob *export, int field, int student) {
    const CatalogStudent *entry = &export->catalog.students.items[student];
    if (field == FOLD && entry->fold != FOLD_NONE)
        text_add_integer(&export->cell, entry->fold, 1);
    return field == STUDENT
               ? export->catalog.student_ids.text[export->rank ? export->rank[student] : student]
           : field == NAME  ? entry->name
           : field == CLASS ? entry->group
                            : export->cell.bytes;
}

static const char *question_cell(ExportJob *export, int field, int question) {
    const Catalog *catalog = &export->catalog;
    int assessment = catalog->questions.items[question].assessment;
    if (field == CONCEPTS)
        listing_add_concepts(&export->cell, catalog, question);
    return field == QUESTION                        ? catalog->question_ids.text[question]
           : field == ASSESSMENT && assessment >= 0 ? catalog->assessment_names.text[assessment]
                                                    : export->cell.bytes;
}

static const char *response_cell(ExportJob *export, int field, const Response *response) {
    if (field == CORRECT)
        return !response ? "NA" : response->correct ? "1" : "0";
    if (response && field == TIME)
        date_add_text(&export->cell, response->time);
    else if (response)
        add_number(&export->cell, field == POINTS ? response->points : response->maximum);
    return export->cell.bytes;
}

/* Without a response, the row names only a student who was absent or a question left unanswered. */
static void write_row(ExportJob *export, int student, int question, const Response *response) {
    for (int field = 0; field < FIELDS; field++) {
        if (field > CORRECT && !export->has[field])
            continue;
        buffer_truncate(&export->cell, 0);
        const char *text;
        if (field == STUDENT || field == FOLD || field == NAME || field == CLASS)
            text = student < 0 ? NULL : student_cell(export, field, student);
        else if (field == QUESTION || field == CONCEPTS || field == ASSESSMENT)
            text = question < 0 ? NULL : question_cell(export, field, question);
        else
            text = response_cell(export, field, response);
        table_text(&export->table, text);
    }
}

static bool write_response(void *context, const Response *response, Error *error) {
    ExportJob *export = context;
    int student, question;
    if (!responses_locate(&export->catalog, response, &student, &question, error))
        return false;
    write_row(export, student, question, response);
    return true;
}

static bool write_responses(ExportJob *export, Error *error) {
    static const char *const KEYS[FIELDS] = {"student", "question", "concepts",  "correct",
                                             "time",    "fold",     "name",      "class",
                                             "points",  "maximum",  "assessment"};
    const Catalog *catalog = &export->catalog;
    if (!survey(export, error) || (export->pseudonyms && !disguise(export, error)))
        return false;
    for (int field = 0; field < FIELDS; field++)
        if (field <= CORRECT || export->has[field])
            table_columns(&export->table, &(Column){KEYS[field], 0}, 1);
    progress_begin(export->progress, _("Writing"), export->dataset.responses);
    if (export->pseudonyms
            ? !responses_scan_ranked(export->workspace, export->dataset.id, catalog, export->rank,
                                     write_response, export, export->progress, error)
            : !responses_scan(export->workspace, export->dataset.id, write_response, export,
                              export->progress, error))
        return false;
    for (int s = 0; !export->pseudonyms && s < catalog->student_ids.count; s++)
        if (!export->answered[s])
            write_row(export, s, -1, NULL);
    for (int q = 0; q < catalog->question_ids.count; q++)
        if (!export->asked[q])
            write_row(export, -1, q, NULL);
    return true;
}

static bool write_questions(ExportJob *export, Error *error) {
    static const Column COLUMNS[] = {{"question", 0}, {"text", 0}, {"concepts", 0}};
    const Catalog *catalog = &export->catalog;
    table_columns(&export->table, COLUMNS, COUNT_OF(COLUMNS));
    for (int a = 0; a < catalog->attributes.count; a++)
        table_columns(&export->table, &(Column){catalog->attributes.text[a], 0}, 1);
    for (int q = 0; q < catalog->question_ids.count; q++) {
        buffer_truncate(&export->cell, 0);
        table_text(&export->table, catalog->question_ids.text[q]);
        table_text(&export->table, catalog->questions.items[q].text);
        table_text(&export->table, question_cell(export, CONCEPTS, q));
        for (int a = 0; a < catalog->attributes.count; a++)
            table_text(&export->table, catalog_value(catalog, q, a));
    }
    return progress_update(export->progress, 0, error);
}

static bool write_csv(ExportJob *export, const char *name, bool (*write)(ExportJob *, Error *),
                      FILE *out, Error *error) {
    Workspace *workspace = export->workspace;
    if (!workspace_begin_read(workspace, error))
        return false;
    table_output(&export->table, out, TABLE_CSV);
    bool ok = datasets_find(workspace, name, &export->catalog.storage, &export->dataset, error) &&
              catalog_load(workspace, export->dataset.id, &export->catalog, error) &&
              write(export, error) && buffer_ok(&export->cell, error) &&
              table_finish(&export->table, error);
    table_free(&export->table);
    catalog_free(&export->catalog);
    buffer_free(&export->cell);
    return workspace_end(workspace, ok, error);
}

static bool export_native(Workspace *workspace, const char *dataset, bool pseudonyms, FILE *out,
                          Progress *progress, Error *error) {
    ExportJob export = {workspace, progress, .pseudonyms = pseudonyms};
    return write_csv(&export, dataset, write_responses, out, error);
}

static bool export_questions(Workspace *workspace, const char *dataset, bool pseudonyms, FILE *out,
                             Progress *progress, Error *error) {
    ExportJob export = {workspace, progress, .pseudonyms = pseudonyms};
    return write_csv(&export, dataset, write_questions, out, error);
}

const Exporter EXPORTERS[EXPORTER_COUNT] = {
    {"native", N_("a row for each response"), ".csv", true, export_native},
    {"questions", N_("the question bank"), "-questions.csv", false, export_questions},
    {"pykt", N_("pyKT's sequences, with numbers for ids"), "-pykt.csv", true, export_pykt},
    {"pykt-ids", N_("what those numbers stand for"), "-keyid2idx.json", true, export_pykt_ids},
};

const Exporter *exporter_named(const char *name, Error *error) {
    for (int i = 0; i < EXPORTER_COUNT; i++)
        if (!strcmp(name, EXPORTERS[i].name))
            return &EXPORTERS[i];
    error_usage(error, _("unknown format '%s'; use native, questions, pykt or pykt-ids"), name);
    return NULL;
}
