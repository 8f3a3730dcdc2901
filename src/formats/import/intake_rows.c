#include "base/i18n.h"
#include "formats/import/intake.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_HEAD_BYTES = 32 << 20, MOST_NOTE_BYTES = 8192 };

bool intake_keep_row(Intake *intake, const Row *row, Row *copy) {
    Arena *storage = &intake->file_storage;
    const char **cells = ARENA_NEW(storage, const char *, row->count);
    for (int i = 0; cells && i < row->count; i++)
        cells[i] = *row->cell[i] ? arena_text(storage, row->cell[i]) : "";
    *copy = *row;
    copy->cell = cells;
    return arena_ok(storage, intake->error);
}

bool intake_open(Intake *intake, Rows *rows) {
    arena_reset(&intake->file_storage);
    intake->rows = rows;
    intake->head_count = intake->header = intake->numbered_students = 0;
    intake->position = intake->line = intake->headings = 0;
    intake->rewound = false;
    intake->column = intake->assessment = intake->guessed_date = NULL;
    intake->assessment_time = NAN;
    intake->used = NULL;
    intake->checksum = (Checksum){.maximum = NAN};
    intake->sittings.count = intake->empty.count = 0;
    intake->sheet_marks = intake->skipped = 0;
    intake->mostly_empty = false;
    intake->dates = (DateReader){.order = intake->first_pass->dates};
    Row row;
    size_t bytes = 0;
    while (intake->head_count < HEAD_ROWS && bytes < MOST_HEAD_BYTES && rows_next(rows, &row)) {
        if (!intake_keep_row(intake, &row, &intake->head[intake->head_count++]))
            return false;
        for (int i = 0; i < row.count; i++)
            bytes += strlen(row.cell[i]) + sizeof(char *);
    }
    return rows_ok(rows, intake->error);
}

bool intake_next(Intake *intake, Row *row) {
    if (intake->glancing && intake->position >= PREVIEW_ROWS) {
        intake->cut = true;
        return false;
    }
    if (intake->position < intake->head_count && !intake->rewound)
        *row = intake->head[intake->position];
    else if (!rows_next(intake->rows, row))
        return false;
    intake->position++;
    intake->line = row->line;
    intake->column = NULL;
    return true;
}

void intake_rewind(Intake *intake) {
    intake->rewound |= intake->position > intake->head_count;
    if (intake->rewound)
        rows_rewind(intake->rows);
    intake->position = 0;
}

void intake_pass_header(Intake *intake) {
    Row row;
    while (intake->position <= intake->header && intake_next(intake, &row))
        continue;
    intake->headings = intake->position;
}

bool intake_check_width(Intake *intake, const Row *row, int width) {
    if (row->count < width && row->unterminated)
        return error_set(intake->error,
                         _("the file ends within this row, after %d of its %d cells; it may have "
                           "been cut short, so copy it again"),
                         row->count, width);
    for (int i = width; i < row->count && !rows_are_ragged(intake->rows); i++)
        if (*row->cell[i])
            return error_set(intake->error,
                             _("the row has %d cells and the header has %d; put quotation marks "
                               "round a cell that holds the separator"),
                             row->count, width);
    return true;
}

void intake_skip(Intake *intake, const Row *row) {
    if (intake->skipped < LISTED_ROWS)
        intake->skipped_lines[intake->skipped] = row->line;
    intake->skipped++;
    intake->report->skipped++;
}

bool intake_ask(Intake *intake, const char *format, ...) {
    if (intake->options->confirmed || intake->again)
        return true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(intake->error->message, sizeof intake->error->message, format, arguments);
    va_end(arguments);
    intake->report->question = arena_text(&intake->report->storage, intake->error->message);
    return false;
}

void intake_note(Intake *intake, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char text[sizeof intake->error->message];
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (intake->notes.size < MOST_NOTE_BYTES && !strstr(buffer_text(&intake->notes), text))
        buffer_printf(&intake->notes, "%s\n", text);
}

void intake_note_list(Intake *intake, const char *sentence, Buffer *list) {
    Buffer line = {0};
    buffer_printf(&line, sentence, buffer_text(list));
    buffer_add(&line, "\n", 1);
    if (list->size && !strstr(buffer_text(&intake->notes), buffer_text(&line)))
        buffer_add_text(&intake->notes, buffer_text(&line));
    intake->notes.failed |= list->failed || line.failed;
    buffer_free(&line);
    buffer_free(list);
}

int intake_use(Intake *intake, int column) {
    int count = intake->head[intake->header].count;
    if (!intake->used)
        intake->used = ARENA_NEW(&intake->file_storage, bool, count);
    if (intake->used && column >= 0 && column < count)
        intake->used[column] = true;
    return column;
}

void intake_note_columns(Intake *intake, const Row *header, const Columns *columns) {
    Buffer list = {0};
    for (int role = 0; role < ROLE_COUNT; role++)
        if (intake_use(intake, columns->at[role]) >= 0 &&
            strcmp(columns_cell(columns, header, role), role_name(role)) != 0)
            buffer_printf(&list, "%s%s=%s", list.size ? ", " : "", role_name(role),
                          columns_cell(columns, header, role));
    intake_note_list(intake, _("Columns: %s"), &list);
    if (intake->file <= 1)
        memcpy(intake->report->mapped, columns->at, sizeof columns->at);
}

void intake_note_unread(Intake *intake) {
    const Row *header = &intake->head[intake->header];
    Buffer list = {0};
    for (int i = 0; intake->used && i < header->count; i++)
        if (!intake->used[i] &&
            (*header->cell[i] || *row_cell(header + (intake->header + 1 < intake->head_count), i)))
            buffer_printf(&list, *header->cell[i] ? "%s%.60s" : "%s%s#%d", list.size ? ", " : "",
                          header->cell[i], i + 1);
    intake_note_list(intake, _("Columns not read: %s"), &list);
    for (int i = 0; i < intake->skipped && i < LISTED_ROWS; i++)
        buffer_printf(&list, "%s%lld", i ? ", " : "", (long long)intake->skipped_lines[i]);
    buffer_add_text(&list, intake->skipped > LISTED_ROWS ? ", ..." : "");
    if (intake->notes.size < MOST_NOTE_BYTES)
        intake_note_list(intake, _("Lines skipped, as they hold totals, remarks or no marks: %s"),
                         &list);
    buffer_free(&list);
}

const char *intake_file_stem(Intake *intake) {
    const char *path = rows_name(intake->rows), *slash = strrchr(path, '/');
    char *stem = arena_text(&intake->file_storage, slash ? slash + 1 : path), word[WORD_SIZE];
    if (!stem)
        return "";
    for (char *dot;
         (dot = strrchr(stem, '.')) && dot > stem &&
         word_place(word_key(dot, word), "gz|csv|tsv|txt|xlsx|xls|xlsm|jsonl|json") >= 0;)
        *dot = '\0';
    char *copy = strrchr(stem, '(');
    if (copy && copy > stem && copy[-1] == ' ' &&
        !strcmp(copy + 1 + strspn(copy + 1, "0123456789"), ")"))
        copy[-1] = '\0';
    return stem;
}

bool intake_time(Intake *intake, const char *text, double *time) {
    if (!date_read(&intake->dates, text, time, intake->error))
        return false;
    if (intake->dates.guessed && !intake->guessed_date) {
        intake->guessed_date = arena_text(&intake->file_storage, text);
        intake->guessed_line = intake->line;
    }
    return arena_ok(&intake->file_storage, intake->error);
}

bool intake_row_time(Intake *intake, const Columns *columns, const Row *row, double *time) {
    const char *clock = columns_cell(columns, row, ROLE_TIME);
    const char *date = columns_cell(columns, row, ROLE_DATE);
    if (!*date)
        return *clock ? intake_time(intake, clock, time) : (*time = NAN, true);
    const char *colon = strchr(clock, ':');
    double number;
    if (colon && colon - clock <= 2) {
        char both[WORD_SIZE];
        snprintf(both, sizeof both, "%.60s %.60s", date, clock);
        return intake_time(intake, both, time);
    }
    bool numeric = number_read(clock, &number);
    if (*clock && !(numeric && number < 1e8)) /* beside a date, a small number is a duration */
        return intake_time(intake, clock, time);
    return intake_time(intake, date, time);
}

void aliases_free(Aliases *aliases) {
    names_free(&aliases->keys);
    free(aliases->meanings.items);
}

void intake_free(Intake *intake) {
    staging_close(intake->staging);
    catalog_free(&intake->catalog);
    catalog_free(&intake->bank);
    aliases_free(&intake->concept_names);
    aliases_free(&intake->concept_spellings);
    aliases_free(&intake->class_names);
    aliases_free(&intake->class_spellings);
    names_free(&intake->names);
    names_free(&intake->bank_numbers);
    free(intake->numbered.items);
    free(intake->students.items);
    free(intake->questions.items);
    free(intake->bearer.items);
    aliases_free(&intake->concept_parents);
    free(intake->sittings.items);
    free(intake->empty.items);
    free(intake->shown.items);
    arena_free(&intake->file_storage);
    buffer_free(&intake->id);
    buffer_free(&intake->scratch);
    buffer_free(&intake->concept);
    buffer_free(&intake->notes);
}
