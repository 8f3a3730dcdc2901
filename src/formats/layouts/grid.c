#include "formats/layouts/grid.h"

#include "base/i18n.h"

#include <math.h>
#include <string.h>

enum { MOST_TITLE_CELLS = 4, LONGEST_TITLE = 200 };

GridColumn *grid_add(Intake *intake, Grid *grid, int column, const char *label, double maximum) {
    int question = intake_question(intake, NULL, label);
    if (question < 0)
        return NULL;
    IntakeQuestion *state = &intake->questions.items[question];
    if (state->file == intake->file) {
        intake->line = intake->head[intake->header].line;
        error_set(intake->error, _("two questions are called '%s'; give each its own name"), label);
        return NULL;
    }
    state->file = intake->file;
    if (ARRAY_PUSH(grid->columns, (GridColumn){column, question, label, NULL, maximum, false}))
        return &grid->columns.items[grid->columns.count - 1];
    error_memory(intake->error);
    return NULL;
}

bool grid_read_row(Intake *intake, const Grid *grid, const Row *row, int student, double time) {
    Answer answer = answer_blank();
    answer.student = student;
    answer.time = time;
    intake->report->rows++;
    for (size_t i = 0; student >= 0 && i < grid->columns.count; i++) {
        const GridColumn *column = &grid->columns.items[i];
        const char *cell = row_cell(row, column->column);
        intake->column = column->label;
        answer.question = column->question;
        answer.maximum = column->maximum;
        if (column->key)
            answer.mark = mark_of_choice(cell, column->key);
        else if (!mark_read(cell, &answer.mark, intake->error))
            return false;
        if (column->binary && answer.mark.kind == MARK_POINTS)
            answer.mark.points *= column->maximum;
        if (!intake_answer(intake, &answer))
            return false;
    }
    return student >= 0;
}

const char *grid_title(Intake *intake, int row) {
    Buffer title = {0};
    bool dated = false;
    for (const Row *line = intake->head; line < intake->head + row; line++) {
        Buffer text = {0};
        int cells = 0;
        for (int i = 0; i < line->count && cells <= MOST_TITLE_CELLS; i++)
            if (row_starts_text(line, i) && *line->cell[i] != '`')
                buffer_printf(&text, "%s%s", cells++ ? " " : "", line->cell[i]);
        bool titled = cells <= MOST_TITLE_CELLS && text.size < LONGEST_TITLE;
        size_t start = 0, end = 0;
        bool has_date =
            titled && !isnan(date_within(&(DateReader){0}, buffer_text(&text), &start, &end));
        if (titled && !title.size)
            buffer_add_text(&title, buffer_text(&text));
        else if (has_date && !dated) /* of later lines, only the date counts */
            buffer_printf(&title, " %.*s", (int)(end - start), text.bytes + start);
        dated |= has_date;
        title.failed |= text.failed;
        buffer_free(&text);
    }
    const char *kept = arena_text(&intake->file_storage, buffer_text(&title));
    intake->file_storage.failed |= title.failed;
    buffer_free(&title);
    return kept ? kept : "";
}

/* Where the last of the openers is, past the header's first character; NULL for none. */
static const char *last_opener(const char *header, size_t *size) {
    static const char *const OPENERS[] = {"(", "（", "[", "【", "/", "\n"};
    for (const char *at = header + strlen(header); at > header; at--)
        for (int i = 0; i < COUNT_OF(OPENERS); i++)
            if (!strncmp(at, OPENERS[i], *size = strlen(OPENERS[i])))
                return at;
    return NULL;
}

const char *grid_label(Intake *intake, const char *header, bool bare, double *maximum) {
    static const char *const LEADS[] = {"满分", "共", "out of", "max", ":", "/", " "};
    size_t size;
    const char *opener = last_opener(header, &size);
    *maximum = NAN;
    if (!opener)
        return header;
    char word[WORD_SIZE], *number = word;
    word_folded(opener + size, word);
    word[strcspn(word, ")]")] = '\0';
    char *closer = strstr(word, "】");
    if (closer)
        *closer = '\0';
    char *comma = strrchr(word, ',');
    if (comma && !number_read(word, maximum) && strstr(comma, "分")) /* （每题2分，共30分） */
        number = comma + 1;
    for (int i = 0; i < COUNT_OF(LEADS); i++)
        number += strncmp(number, LEADS[i], strlen(LEADS[i])) ? 0 : strlen(LEADS[i]);
    bool plain = number == word && !number[strspn(number, "0123456789.")];
    if ((plain && !bare && *opener != '/') || !number_read(number, maximum)) {
        *maximum = NAN;
        return header;
    }
    while (opener > header + 1 && strchr(" \n(", opener[-1]))
        opener--;
    const char *label = arena_copy(&intake->file_storage, header, opener - header);
    return label ? label : header;
}
