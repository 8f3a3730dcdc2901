/* A table of another tool's predictions, matched to a log's responses.
 *
 * A row's response is known by its student and position. Without positions, a student's rows are
 * their responses in order, with or without the first; if the questions are given, only the rows of
 * each question need be in order. Questions and marks, where given, are checked against the log. */
#include "base/i18n.h"
#include "base/text.h"
#include "formats/import/column_map.h"
#include "research/external.h"

#include <stdlib.h>

enum { STUDENT, POSITION, QUESTION, CORRECT, P, ROLE_COUNT };

static const char *const ROLES[] = {"student", "position", "question", "correct", "p"};
static const char *const HEADERS[ROLE_COUNT][8] = {
    [STUDENT] = {"student", "student_id", "user_id", "uid", "user"},
    [POSITION] = {"position"},
    [QUESTION] = {"question", "question_id", "item_id", "problem_id"},
    [CORRECT] = {"correct", "y_true", "label"},
    [P] = {"p", "prediction", "probability", "pred", "y_pred", "prob", "correct_predictions"}};

typedef struct {
    int64_t line;
    int student;
    int position, question, correct; /* each -1 where the file does not say */
    float p;
} PredictionRow;

typedef struct {
    const Log *log;
    int at[ROLE_COUNT];
    ARRAY(PredictionRow) rows;
    Arena arena;
} PredictionFile;

static bool find_columns(const char *map, const Row *header, int *at, Error *error) {
    bool numbered = false;
    if (!column_map_find(map, ROLES, ROLE_COUNT, header, at, &numbered, error))
        return false;
    for (int role = 0; role < ROLE_COUNT; role++) {
        for (const char *const *name = HEADERS[role]; at[role] == MAP_UNSAID && *name; name++)
            if (column_called(header, *name) >= 0)
                at[role] = column_called(header, *name);
        if (at[role] < 0 && (role == STUDENT || role == P))
            return error_set(error, _("no column is called '%s'; name one with --map %s=COLUMN"),
                             ROLES[role], ROLES[role]);
    }
    return true;
}

static bool read_name(const PredictionFile *file, const Row *row, int role, int *number,
                      Error *error) {
    const char *text = row_cell(row, file->at[role]);
    const Names *names = role == STUDENT ? &file->log->students : &file->log->questions;
    *number = names_find(names, text);
    if (*number < 0)
        *number = names_find(names, text_unguarded(text));
    return *number >= 0 || file->at[role] < 0 ||
           error_set(error,
                     role == STUDENT
                         ? _("the dataset '%s' has no student '%s'; use the dataset's own ids")
                         : _("the dataset '%s' has no question '%s'; use the dataset's own ids, or "
                             "leave the column out with --map question="),
                     file->log->name, text);
}

static bool read_row(PredictionFile *file, const Row *row, Error *error) {
    PredictionRow read = {row->line, .position = -1, .correct = -1};
    const char *text = row_cell(row, file->at[P]);
    double number;
    if (!read_name(file, row, STUDENT, &read.student, error) ||
        !read_name(file, row, QUESTION, &read.question, error))
        return false;
    read.p = NAN; /* tools often leave a student's first empty */
    if (*text && strcasecmp(text, "nan") != 0 && strcmp(text, "NA") != 0) {
        if (!text_to_number(text, &number) || number < 0 || number > 1)
            return error_set(error, _("'%s' is not a probability from 0 to 1"), text);
        read.p = (float)fabs(number); /* the AUC sorts by bits, so -0 must go */
    }
    if (file->at[POSITION] >= 0) {
        size_t length = log_history(file->log, read.student).count;
        text = row_cell(row, file->at[POSITION]);
        if (!text_to_number(text, &number) || number < 1 || number > (double)length ||
            number != floor(number))
            return error_set(error, _("this student's positions run from 1 to %zu, not '%s'"),
                             length, text);
        read.position = (int)number - 1;
    }
    text = row_cell(row, file->at[CORRECT]);
    if (text_to_number(text, &number) && (number == 0 || number == 1))
        read.correct = (int)number;
    else if (!strcasecmp(text, "true") || !strcasecmp(text, "false"))
        read.correct = !strcasecmp(text, "true");
    return ARRAY_PUSH(file->rows, read) || error_memory(error);
}

static int by_student_and_line(const void *left, const void *right) {
    const PredictionRow *a = left, *b = right;
    return a->student != b->student ? a->student - b->student
                                    : (a->line > b->line) - (a->line < b->line);
}

/* Gives one student's rows their positions. `next` chains the positions of each question from
 * `head`, which is all -1 before and after. A row that finds none keeps -1. */
static void find_positions(Responses history, PredictionRow *rows, size_t count, int *head,
                           int *next) {
    int first = count < history.count;
    for (int at = (int)history.count - 1; at >= first; at--) {
        next[at] = head[history.question[at]];
        head[history.question[at]] = at;
    }
    for (size_t i = 0; i < count; i++) {
        int question = rows[i].question;
        if (question < 0)
            rows[i].position = (int)i + first;
        else if ((rows[i].position = head[question]) >= 0)
            head[question] = next[head[question]];
    }
    for (size_t at = 0; at < history.count; at++)
        head[history.question[at]] = -1;
}

static bool place_row(const Log *log, const PredictionRow *row, float *p, Error *error) {
    size_t at = log->first[row->student] + row->position;
    if (row->position < 0 || (row->question >= 0 && row->question != log->question[at]))
        return error_set(error, _("the dataset has no such answer to this question; the other tool "
                                  "must read the same rows, in the same order"));
    if (row->correct >= 0 && row->correct != log->correct[at])
        return error_set(error, _("the dataset has another mark for this answer; the other tool "
                                  "must read the same rows, in the same order"));
    if (!isnan(p[at]))
        return error_set(error, _("this answer has a prediction already; give one for each"));
    p[at] = row->p;
    return true;
}

static bool place_rows(PredictionFile *file, const char *name, float *p, Error *error) {
    const Log *log = file->log;
    PredictionRow *rows = file->rows.items, *all_end = rows + file->rows.count;
    int *head = ARENA_NEW(&file->arena, int, log->questions.count);
    int *next = arena_reserve(&file->arena, log->responses, sizeof *next);
    if (!arena_ok(&file->arena, error))
        return false;
    memset(head, -1, log->questions.count * sizeof *head);
    qsort(rows, file->rows.count, sizeof *rows, by_student_and_line);
    for (PredictionRow *end = rows; rows < all_end;) {
        Responses history = log_history(log, rows->student);
        while (end < all_end && end->student == rows->student)
            end++;
        size_t count = end - rows;
        if (rows->position < 0 && count != history.count && count + 1 != history.count)
            return error_set(error,
                             _("%s: student '%s' has %zu answers and %zu predictions; give one for "
                               "each answer, or for each but the first"),
                             name, log->students.text[rows->student], history.count, count);
        if (rows->position < 0)
            find_positions(history, rows, count, head, next);
        for (; rows < end; rows++) {
            if (!place_row(log, rows, p, error)) {
                error_locate(error, "%s:%lld", name, (long long)rows->line);
                return false;
            }
        }
    }
    return true;
}

static bool read_rows(PredictionFile *file, Rows *rows, const char *map, Error *error) {
    Row row;
    for (bool header = true; rows_next(rows, &row); header = false) {
        if (!(header ? find_columns(map, &row, file->at, error) : read_row(file, &row, error))) {
            error_locate(error, "%s:%lld", rows_name(rows), (long long)row.line);
            return false;
        }
    }
    return rows_ok(rows, error) &&
           (file->rows.count || error_set(error, _("%s has no predictions"), rows_name(rows)));
}

bool external_read(const ExternalImport *request, const Log *log, float *p, Progress *progress,
                   Error *error) {
    RowSource source = {request->path, request->encoding, .progress = progress};
    Rows *rows = rows_open(&source, error);
    if (!rows)
        return false;
    for (size_t i = 0; i < log->responses; i++)
        p[i] = NAN;
    PredictionFile file = {.log = log};
    bool ok =
        read_rows(&file, rows, request->map, error) && place_rows(&file, rows_name(rows), p, error);
    free(file.rows.items);
    arena_free(&file.arena);
    rows_close(rows);
    return ok;
}
