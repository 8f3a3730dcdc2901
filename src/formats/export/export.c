/* The native table and the question bank. Importing both gives the same dataset again. */
#include "formats/export/export.h"

#include "base/i18n.h"
#include "base/text.h"
#include "formats/cells/dates.h"
#include "formats/export/listing.h"
#include "store/pseudonyms.h"

#include <math.h>
#include <string.h>

/* The columns. A response's own fields are numbered from FIELD. */
enum { STUDENT, QUESTION, CONCEPTS, CORRECT, FOLD, NAME, CLASS, ASSESSMENT, KEY, FIELD };
enum { PREDICTED = FIELD + RESPONSE_FIELD_COUNT, FORMER_CLASS, MOVED_ON, COLUMN_COUNT };

typedef struct {
    const ExportSource *source;
    Dataset dataset;
    Catalog catalog;
    Table *table;
    Buffer cell;
    bool has[COLUMN_COUNT];
    int columns[COLUMN_COUNT], column_count; /* those that are written, in their order */
    int *rank; /* by student, under pseudonyms: the place of their id */
    bool *answered, *asked, *weighed;
    const ClassMove *move; /* that the row in hand is about, or NULL */
} ExportJob;

static bool survey_response(void *context, const Response *response, Error *error) {
    ExportJob *export = context;
    int student, question;
    if (!responses_locate(&export->catalog, response, &student, &question, error))
        return false;
    export->answered[student] = export->asked[question] = true;
    export->weighed[question] |= !isnan(response->maximum);
    for (int field = 0; field < RESPONSE_FIELD_COUNT; field++)
        export->has[FIELD + field] |= !isnan(response_get(response, field));
    return true;
}

static bool is_predicted(const CatalogQuestion *question) {
    return question->predicted && question->concept_count;
}

static bool survey(ExportJob *export, Error *error) {
    const ExportSource *source = export->source;
    Catalog *catalog = &export->catalog;
    export->answered = ARENA_NEW(&catalog->storage, bool, catalog->students.count);
    export->asked = ARENA_NEW(&catalog->storage, bool, catalog->questions.count);
    export->weighed = ARENA_NEW(&catalog->storage, bool, catalog->questions.count);
    for (size_t s = 0; s < catalog->students.count; s++) {
        const CatalogStudent *student = &catalog->students.items[s];
        export->has[FOLD] |= student->fold != FOLD_NONE;
        export->has[NAME] |= student->name && !source->pseudonyms;
        export->has[CLASS] |= student->group != NULL;
    }
    for (size_t q = 0; q < catalog->questions.count; q++) {
        export->has[KEY] |= catalog->questions.items[q].answer != NULL;
        export->has[PREDICTED] |= is_predicted(&catalog->questions.items[q]);
    }
    export->has[FORMER_CLASS] = export->has[MOVED_ON] = catalog->moves.count && !source->pseudonyms;
    export->has[ASSESSMENT] = catalog->assessment_names.count;
    progress_begin(source->progress, _("Reading"), export->dataset.responses);
    return arena_ok(&catalog->storage, error) &&
           responses_scan(source->workspace, export->dataset.id, survey_response, export,
                          source->progress, error);
}

static bool disguise(ExportJob *export, Error *error) {
    export->rank = pseudonyms_catalog(export->source->workspace, &export->catalog, error);
    return export->rank;
}

/* The first four columns are always written, and the others where the dataset has them. */
static void choose_columns(ExportJob *export) {
    static const char *const KEYS[COLUMN_COUNT] = {
        "student",      "question", "concepts",   "correct", "fold",
        "name",         "class",    "assessment", "key",     [PREDICTED] = "concepts_predicted",
        "former_class", "moved_on"};
    static const int FIRST[] = {STUDENT,
                                QUESTION,
                                CONCEPTS,
                                CORRECT,
                                FIELD + RESPONSE_FIELD_time,
                                FOLD,
                                NAME,
                                CLASS,
                                FIELD + RESPONSE_FIELD_points,
                                FIELD + RESPONSE_FIELD_maximum,
                                ASSESSMENT,
                                FIELD + RESPONSE_FIELD_choice,
                                KEY};
    bool written[COLUMN_COUNT] = {0};
    for (int i = 0; i < COUNT_OF(FIRST) + COLUMN_COUNT; i++) {
        int column = i < COUNT_OF(FIRST) ? FIRST[i] : i - COUNT_OF(FIRST);
        if (written[column] || (column > CORRECT && !export->has[column]))
            continue;
        written[column] = true;
        export->columns[export->column_count++] = column;
        table_columns(export->table,
                      &(Column){KEYS[column] ? KEYS[column] : response_field_name(column - FIELD),
                                ALL_DECIMALS},
                      1);
    }
}

static void put_student(ExportJob *export, int column, int student) {
    const CatalogStudent *entry = &export->catalog.students.items[student];
    if (column == FOLD)
        table_real(export->table, entry->fold == FOLD_NONE ? NAN : entry->fold);
    else if (column == STUDENT)
        table_text(export->table, export->catalog.student_ids.text[student]);
    else
        table_text(export->table, column == NAME ? entry->name : entry->group);
}

static const char *question_cell(ExportJob *export, int column, int question) {
    const Catalog *catalog = &export->catalog;
    buffer_truncate(&export->cell, 0);
    if (column == CONCEPTS)
        listing_add_concepts(&export->cell, catalog, question);
    return column == QUESTION ? catalog->question_ids.text[question]
           : column == KEY    ? catalog->questions.items[question].answer
                              : export->cell.bytes;
}

static void put_time(ExportJob *export, double time) {
    buffer_truncate(&export->cell, 0);
    date_add_text(&export->cell, time);
    table_text(export->table, export->cell.size ? export->cell.bytes : NULL);
}

static void put_field(ExportJob *export, int field, const Response *response) {
    if (field == RESPONSE_FIELD_time) {
        put_time(export, response->time);
    } else if (field == RESPONSE_FIELD_choice) {
        const Names *choices = &export->catalog.choices;
        bool known = response->choice >= 0 && response->choice < choices->count;
        table_text(export->table, known ? choices->text[response->choice] : NULL);
    } else {
        table_real(export->table, response_get(response, field));
    }
}

/* Without a response, the row names only a student who was absent or has moved, or a question left
 * unanswered. */
static void write_row(ExportJob *export, int student, int question, int assessment,
                      const Response *response) {
    if (question >= 0)
        assessment = export->catalog.questions.items[question].assessment;
    for (int i = 0; i < export->column_count; i++) {
        int column = export->columns[i];
        bool of_student = column == STUDENT || column == FOLD || column == NAME || column == CLASS;
        if (of_student && student >= 0)
            put_student(export, column, student);
        else if ((column == QUESTION || column == CONCEPTS || column == KEY) && question >= 0)
            table_text(export->table, question_cell(export, column, question));
        else if (column == ASSESSMENT && assessment >= 0)
            table_text(export->table, export->catalog.assessment_names.text[assessment]);
        else if (column == CORRECT && response)
            table_integer(export->table, response->correct);
        else if (column >= FIELD && column < PREDICTED && response)
            put_field(export, column - FIELD, response);
        else if (column == PREDICTED && question >= 0 &&
                 is_predicted(&export->catalog.questions.items[question]))
            table_integer(export->table, 1);
        else if (column == FORMER_CLASS && export->move)
            table_text(export->table, export->move->before);
        else if (column == MOVED_ON && export->move)
            put_time(export, export->move->time);
        else
            table_text(export->table, column == CORRECT ? "NA" : NULL);
    }
}

static bool write_response(void *context, const Response *response, Error *error) {
    ExportJob *export = context;
    int student, question;
    if (!responses_locate(&export->catalog, response, &student, &question, error))
        return false;
    write_row(export, student, question, -1, response);
    return true;
}

/* Under pseudonyms, an absence or a move would tell who the student is. */
static void write_absences_and_moves(ExportJob *export) {
    const Catalog *catalog = &export->catalog;
    for (size_t i = 0; i < catalog->roll.count; i++) {
        const RollEntry *entry = &catalog->roll.items[i];
        write_row(export, entry->student, -1, entry->assessment, NULL);
        export->answered[entry->student] = true;
    }
    for (size_t i = 0; i < catalog->moves.count; i++) {
        export->move = &catalog->moves.items[i];
        write_row(export, export->move->student, -1, -1, NULL);
        export->answered[export->move->student] = true;
    }
    export->move = NULL;
    for (int s = 0; s < catalog->student_ids.count; s++)
        if (!export->answered[s])
            write_row(export, s, -1, -1, NULL);
}

static bool write_responses(ExportJob *export, Error *error) {
    const ExportSource *source = export->source;
    const Catalog *catalog = &export->catalog;
    if (!survey(export, error) || (source->pseudonyms && !disguise(export, error)))
        return false;
    choose_columns(export);
    progress_begin(source->progress, _("Writing"), export->dataset.responses);
    if (source->pseudonyms
            ? !responses_scan_ranked(source->workspace, export->dataset.id, catalog, export->rank,
                                     write_response, export, source->progress, error)
            : !responses_scan(source->workspace, export->dataset.id, write_response, export,
                              source->progress, error))
        return false;
    if (!source->pseudonyms)
        write_absences_and_moves(export);
    for (int q = 0; q < catalog->question_ids.count; q++)
        if (!export->asked[q])
            write_row(export, -1, q, -1, NULL);
    return true;
}

enum { BANK_ANSWER, BANK_OPTIONS, BANK_MAXIMUM, BANK_STRAND, BANK_PREDICTED, BANK_COLUMNS };

/* NULL for nothing. A strand is written only if all the question's concepts have it. */
static const char *bank_cell(ExportJob *export, int column, int question) {
    const CatalogQuestion *entry = &export->catalog.questions.items[question];
    if (column == BANK_MAXIMUM) {
        buffer_truncate(&export->cell, 0);
        buffer_printf(&export->cell, "%.15g", entry->full_marks);
        return entry->full_marks ? export->cell.bytes : NULL;
    }
    if (column == BANK_PREDICTED)
        return is_predicted(entry) ? "1" : NULL;
    if (column != BANK_STRAND)
        return column == BANK_ANSWER ? entry->answer : entry->options;
    const char *first =
        entry->concept_count ? catalog_strand(&export->catalog, *entry->concepts) : NULL;
    for (int i = 1; first && i < entry->concept_count; i++) {
        const char *strand = catalog_strand(&export->catalog, entry->concepts[i]);
        first = strand && !strcmp(strand, first) ? first : NULL;
    }
    return first;
}

/* Full marks get a column only if the responses do not tell them all. */
static bool write_questions(ExportJob *export, Error *error) {
    static const Column COLUMNS[] = {{"question", 0}, {"text", 0}, {"concepts", 0}};
    static const char *const KEYS[BANK_COLUMNS] = {"correct_answer", "options", "maximum", "strand",
                                                   "concepts_predicted"};
    const Catalog *catalog = &export->catalog;
    Table *table = export->table;
    bool has[BANK_COLUMNS] = {0}, weighed = false;
    for (size_t q = 0; q < catalog->questions.count; q++)
        weighed |= catalog->questions.items[q].full_marks > 0;
    if ((weighed && !survey(export, error)) ||
        (export->source->pseudonyms && !disguise(export, error)))
        return false;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int column = 0; column < BANK_COLUMNS; column++) {
        for (int q = 0; !has[column] && q < catalog->question_ids.count; q++)
            has[column] =
                bank_cell(export, column, q) && !(column == BANK_MAXIMUM && export->weighed[q]);
        if ((has[column] &= names_find(&catalog->attributes, KEYS[column]) < 0))
            table_columns(table, &(Column){KEYS[column], 0}, 1);
    }
    for (int a = 0; a < catalog->attributes.count; a++)
        table_column_copied(table, catalog->attributes.text[a], 0);
    for (int q = 0; q < catalog->question_ids.count; q++) {
        table_text(table, catalog->question_ids.text[q]);
        table_text(table, catalog->questions.items[q].text);
        table_text(table, question_cell(export, CONCEPTS, q));
        for (int column = 0; column < BANK_COLUMNS; column++)
            if (has[column])
                table_text(table, bank_cell(export, column, q));
        for (int a = 0; a < catalog->attributes.count; a++)
            table_text(table, catalog_value(catalog, q, a));
    }
    return progress_update(export->source->progress, 0, error);
}

static bool fill(const ExportSource *source, bool (*write)(ExportJob *, Error *), Table *table,
                 Error *error) {
    Workspace *workspace = source->workspace;
    ExportJob export = {source, .table = table};
    if (!workspace_begin_read(workspace, error))
        return false;
    bool ok = datasets_find(workspace, source->dataset, &export.catalog.storage, &export.dataset,
                            error) &&
              catalog_load(workspace, export.dataset.id, &export.catalog, error) &&
              write(&export, error) && buffer_ok(&export.cell, error);
    catalog_free(&export.catalog);
    buffer_free(&export.cell);
    return workspace_end(workspace, ok, error);
}

static bool export_native(const ExportSource *source, Table *table, Error *error) {
    return fill(source, write_responses, table, error);
}

static bool export_questions(const ExportSource *source, Table *table, Error *error) {
    return fill(source, write_questions, table, error);
}

const Exporter EXPORTERS[EXPORTER_COUNT] = {
    {"native", N_("a row for each response"), ".csv", true, export_native, NULL},
    {"questions", N_("the question bank"), "-questions.csv", false, export_questions, NULL},
    {"pykt", N_("pyKT's sequences, with numbers for ids"), "-pykt.csv", true, NULL, export_pykt},
    {"pykt-concepts", N_("the same, with a step for each concept"), "-pykt-concepts.csv", true,
     NULL, export_pykt_concepts},
    {"pykt-ids", N_("what those numbers stand for"), "-keyid2idx.json", true, NULL,
     export_pykt_ids},
};

const Exporter *exporter_named(const char *name, Error *error) {
    for (int i = 0; i < EXPORTER_COUNT; i++)
        if (!strcmp(name, EXPORTERS[i].name))
            return &EXPORTERS[i];
    error_usage(error,
                _("unknown format '%s'; use native, questions, pykt, pykt-concepts or pykt-ids"),
                name);
    return NULL;
}
