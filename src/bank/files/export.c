#include "bank/files/export.h"

#include "bank/files/label_studio.h"
#include "bank/review/decide.h"
#include "base/i18n.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
    FIELD_ID,
    FIELD_TEXT,
    FIELD_CURRENT,
    FIELD_STATUS,
    FIELD_ANNOTATOR,
    FIELD_TIME,
    FIELD_NOTE,
    FIELD_ORIGINAL,
    FIELD_SOURCE,
    FIELD_ORIGINAL_TEXT
} FieldContent;

typedef struct {
    const char *key;
    FieldContent content;
    TermKind kind;
} ExportField;

static const ExportField FIELDS[] = {{"id", FIELD_ID, 0},
                                     {"text", FIELD_TEXT, 0},
                                     {"verdict", FIELD_CURRENT, TERM_VERDICT},
                                     {"categories", FIELD_CURRENT, TERM_CATEGORY},
                                     {"labels", FIELD_CURRENT, TERM_LABEL},
                                     {"status", FIELD_STATUS, 0},
                                     {"annotator", FIELD_ANNOTATOR, 0},
                                     {"time", FIELD_TIME, 0},
                                     {"note", FIELD_NOTE, 0},
                                     {"original_verdict", FIELD_ORIGINAL, TERM_VERDICT},
                                     {"original_categories", FIELD_ORIGINAL, TERM_CATEGORY},
                                     {"original_labels", FIELD_ORIGINAL, TERM_LABEL},
                                     {"source", FIELD_SOURCE, 0},
                                     {"topics", FIELD_CURRENT, TERM_TOPIC},
                                     {"form", FIELD_CURRENT, TERM_FORM},
                                     {"original_topics", FIELD_ORIGINAL, TERM_TOPIC},
                                     {"original_form", FIELD_ORIGINAL, TERM_FORM},
                                     {"text_before_edit", FIELD_ORIGINAL_TEXT, 0}};

const ForeignFormatType FOREIGN_FORMAT_TYPES[FOREIGN_FORMATS] = {{"doccano", ".jsonl"},
                                                                 {"label-studio", ".json"},
                                                                 {"label-studio-config", ".xml"},
                                                                 {"taxonomy", ".json"}};

bool export_has_heading(const char *heading) {
    for (int i = 0; i < COUNT_OF(FIELDS); i++)
        if (!strcmp(FIELDS[i].key, heading))
            return true;
    return !strcmp(heading, "label");
}

static const char *latest_note(const BankQuestion *question) {
    const char *note = "";
    for (const Decision *decision = question->history; decision; decision = decision->next)
        if (!decision->undone && *decision->note)
            note = decision->note;
    return note;
}

static void add_json_list(Buffer *line, const char *cell) {
    Buffer name = {0};
    buffer_add_text(line, "[");
    for (int i = 0; strcmp(cell, "-") != 0 && example_next_name(&cell, &name); i++) {
        buffer_add(line, ",", i > 0);
        text_add_json(line, buffer_text(&name));
    }
    buffer_add_text(line, "]");
    line->failed |= name.failed;
    buffer_free(&name);
}

static const char *value_of(LoadedBank *loaded, const BankQuestion *question,
                            const ExportField *field) {
    const Decision *decided = question->decided;
    switch (field->content) {
    case FIELD_ID:
        return question->id;
    case FIELD_TEXT:
        return question->text;
    case FIELD_CURRENT:
        return question->current.cell[field->kind];
    case FIELD_STATUS:
        return status_name(bank_status(loaded, question));
    case FIELD_ANNOTATOR:
        return decided ? decided->annotator : "";
    case FIELD_TIME:
        return decided ? decided->time : "";
    case FIELD_NOTE:
        return latest_note(question);
    case FIELD_ORIGINAL:
        return question->original.cell[field->kind];
    case FIELD_SOURCE:
        return question->source;
    default:
        return question->text == question->original_text ? "" : question->original_text;
    }
}

static void add_key(Buffer *line, const char *key) {
    buffer_add_text(line, line->size ? "," : "{");
    text_add_json(line, key);
    buffer_add_text(line, ":");
}

/* doccano takes every term from the one list "label", and keeps the other keys as they are. */
static void write_json(LoadedBank *loaded, const BankQuestion *question, bool doccano,
                       Buffer *line) {
    for (const ExportField *field = FIELDS; field < FIELDS + COUNT_OF(FIELDS); field++) {
        const char *value = value_of(loaded, question, field);
        if (doccano ? field->content == FIELD_CURRENT : !*value)
            continue;
        add_key(line, field->key);
        (!doccano && field->kind != TERM_VERDICT && field->kind != TERM_FORM
             ? add_json_list
             : text_add_json)(line, value);
    }
    for (size_t column = 0; column < loaded->bank.columns.count; column++) {
        add_key(line, loaded->bank.columns.items[column].heading);
        text_add_json(line, question_cell(question, (int)column));
    }
    if (doccano) {
        TermList terms = bank_terms(loaded, &question->current).yes;
        buffer_add_text(line, ",\"label\":[");
        for (int i = 0; i < terms.count; i++)
            buffer_printf(line, "%s%s", i ? "," : "",
                          loaded->taxonomy->terms[terms.terms[i]].quoted_id);
        buffer_add_text(line, "]");
    }
    buffer_add_text(line, "}");
}

static bool is_used(const LoadedBank *loaded, const ExportField *field) {
    return field->content == FIELD_ORIGINAL_TEXT ? loaded->bank.edited
                                                 : bank_shows_kind(loaded, field->kind);
}

static bool choose(LoadedBank *loaded, BankExport which, int **questions, int *count,
                   Error *error) {
    if (!bank_search(loaded, which.search, questions, count, error))
        return false;
    int kept = 0;
    for (int i = 0; i < *count; i++)
        if (!which.trusted_only || question_trusted(bank_question(loaded, (*questions)[i])))
            (*questions)[kept++] = (*questions)[i];
    *count = kept;
    return true;
}

/* `format` is FOREIGN_FORMATS for ktlab's own JSON Lines. */
static bool write_objects(LoadedBank *loaded, BankExport which, ForeignFormat format, FILE *out,
                          Progress *progress, Error *error) {
    int *questions = NULL, count = 0;
    Buffer line = {0};
    bool ok = choose(loaded, which, &questions, &count, error), array = format == FOR_LABEL_STUDIO;
    progress_begin(progress, _("exporting"), count);
    fputs(ok && array ? "[\n" : "", out);
    for (int i = 0; ok && i < count; i++) {
        buffer_truncate(&line, 0);
        if (array)
            task_write(loaded, bank_question(loaded, questions[i]), &line);
        else
            write_json(loaded, bank_question(loaded, questions[i]), format == FOR_DOCCANO, &line);
        if ((ok = buffer_ok(&line, error) && progress_update(progress, i, error)))
            fprintf(out, "%s%s\n", line.bytes, array && i + 1 < count ? "," : "");
    }
    fputs(ok && array ? "]\n" : "", out);
    buffer_free(&line);
    free(questions);
    return ok && bank_ok(loaded, error);
}

bool bank_export(LoadedBank *loaded, BankExport which, Table *table, Progress *progress,
                 Error *error) {
    bool used[COUNT_OF(FIELDS)];
    for (int i = 0; i < COUNT_OF(FIELDS); i++)
        if ((used[i] = is_used(loaded, &FIELDS[i])))
            table_columns(table, &(Column){FIELDS[i].key, 0}, 1);
    if (table->format == TABLE_JSON)
        return write_objects(loaded, which, FOREIGN_FORMATS, table->out, progress, error);
    int own = (int)loaded->bank.columns.count, *questions = NULL, count = 0;
    for (int column = 0; column < own; column++)
        table_columns(table, &(Column){loaded->bank.columns.items[column].heading, 0}, 1);
    bool ok = choose(loaded, which, &questions, &count, error);
    progress_begin(progress, _("exporting"), count);
    for (int row = 0; ok && row < count; row++) {
        const BankQuestion *question = bank_question(loaded, questions[row]);
        for (int i = 0; i < COUNT_OF(FIELDS); i++)
            if (used[i])
                table_text(table, value_of(loaded, question, &FIELDS[i]));
        for (int column = 0; column < own; column++)
            table_text(table, question_cell(question, column));
        ok = progress_update(progress, row, error);
    }
    free(questions);
    ok = ok && bank_ok(loaded, error) && table_finish(table, error);
    table->out = NULL;
    return ok;
}

bool bank_export_for(LoadedBank *loaded, BankExport which, ForeignFormat format, FILE *out,
                     Progress *progress, Error *error) {
    if (format <= FOR_LABEL_STUDIO)
        return write_objects(loaded, which, format, out, progress, error);
    Buffer text = {0};
    if (format == FOR_TAXONOMY)
        buffer_add_text(&text, loaded->taxonomy->json);
    else
        task_write_configuration(loaded->taxonomy, &text);
    bool ok = buffer_ok(&text, error);
    if (ok)
        fputs(text.bytes, out);
    buffer_free(&text);
    return ok;
}
