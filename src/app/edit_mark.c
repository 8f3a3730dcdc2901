/* Changing one student's marks by hand. */
#include "app/editing.h"

#include "base/i18n.h"
#include "formats/cells/values.h"
#include "store/student_index.h"

#include <stdlib.h>

/* NULL where the student has no response to the question. */
static bool choose_response(const MarkEdit *mark, int question, ResponseRows *rows,
                            const Response **chosen, Error *error) {
    int count = 0;
    *chosen = NULL;
    for (size_t i = 0; i < rows->count; i++) {
        const Response *row = &rows->items[i];
        count += row->question == question;
        if (row->question == question &&
            (mark->response ? row->id == mark->response : !mark->attempt || count == mark->attempt))
            *chosen = row;
    }
    if (mark->response)
        return *chosen || error_set(error, _("the response is no longer in the dataset"));
    if (mark->attempt ? mark->attempt <= count || mark->attempt == 1 : count < 2)
        return true;
    return error_usage(error,
                       _("the student answered '%s' %d times; choose one with --attempt N, "
                         "counting as 'ktlab dataset responses' lists them"),
                       mark->question, count);
}

/* Whether the text is one or more options, for a question whose key is such. */
static bool is_option(const char *text, const char *key) {
    static const char OPTIONS[] = "ABCDEFGHabcdefgh";
    return key && *text && !text[strspn(text, OPTIONS)] && !key[strspn(key, "ABCDEFGHabcdefgh,; ")];
}

static bool take_option(Editing *editing, const char *text, const char *key, Response *response,
                        Mark *mark, Error *error) {
    char spelled[WORD_SIZE];
    *mark = mark_of_choice(text, key);
    return edits_choice(editing->change.workspace, editing->dataset.id,
                        choice_spelled(text, key, spelled), &response->choice, error);
}

/* Gives the response the typed mark. Its question becomes -1 if that says that there is none. */
static bool read_mark(Editing *editing, const char *text, const StoredQuestion *question,
                      Response *response, Error *error) {
    Mark mark = NO_MARK;
    if (!(is_option(text, question->answer)
              ? take_option(editing, text, question->answer, response, &mark, error)
              : mark_read(text, &mark, error)))
        return false;
    response->blank = mark.kind == MARK_NONE && mark.gap == GAP_LEFT_BLANK;
    if (response->blank)
        response->choice = -1;
    else if (mark.kind == MARK_NONE)
        response->question = -1;
    response->maximum = isnan(mark.maximum) ? response->maximum : mark.maximum;
    bool scored = !isnan(response->maximum);
    if (mark.kind != MARK_POINTS)
        mark.points = (mark.kind == MARK_RIGHT) * (scored ? response->maximum : 1);
    if (!scored && mark.points != 0 && mark.points != 1)
        return error_set(error, _("this response has no maximum; write 1 or 0, or points as 3/5"));
    response->points = scored ? mark.points : NAN;
    return points_judge(mark.points, scored ? response->maximum : 1, editing->dataset.pass,
                        &response->correct, error);
}

static bool say_marks(Editing *editing, const char *question, const Response *before,
                      const Response *after) {
    Buffer texts[2] = {0};
    const Response *both[] = {before, after};
    for (int i = 0; i < 2; i++)
        if (both[i])
            marking_add_text(&texts[i], both[i], NULL);
        else
            buffer_add_text(&texts[i], _("absent"));
    editing_say(editing, _("The mark for '%s' was %s, and is now %s."), question,
                buffer_text(&texts[0]), buffer_text(&texts[1]));
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
    return true;
}

static bool set_mark(Editing *editing, const MarkEdit *mark, ResponseRows *rows, Response *now,
                     Error *error) {
    Workspace *workspace = editing->change.workspace;
    int64_t dataset = editing->dataset.id;
    StoredQuestion question;
    const Response *before;
    if (!edits_find_question(workspace, dataset, mark->question, &editing->arena, &question,
                             error) ||
        !student_index_read(workspace, dataset, mark->student, rows, error) ||
        !choose_response(mark, question.number, rows, &before, error))
        return false;
    *now = before ? *before : RESPONSE_NONE;
    if (!before) {
        double full_marks;
        if (!edits_full_marks(workspace, dataset, &question, &full_marks, error))
            return false;
        now->student = mark->student;
        now->question = question.number;
        now->time = question.time;
        now->maximum = full_marks > 0 ? full_marks : NAN;
    }
    if (!read_mark(editing, mark->mark, &question, now, error))
        return false;
    const Response *after = now->question < 0 ? NULL : now;
    editing->done->marks = 1;
    return edits_set_mark(&editing->change, before, after, question.assessment, error) &&
           say_marks(editing, mark->question, before, after);
}

static bool begin_on_student(Editing *editing, Workspace *workspace, const char *dataset,
                             int student, EditResult *done, Error *error) {
    if (!editing_begin(editing, workspace, dataset, CHANGES_MARKS, done, error))
        return false;
    editing->change.student = student;
    return edits_need_student(&editing->change, student, error) ||
           editing_end(editing, false, error);
}

bool edit_mark(Workspace *workspace, const char *dataset, const MarkEdit *mark, Response *now,
               EditResult *done, Error *error) {
    Editing editing;
    ResponseRows rows = {0};
    Response unwanted;
    bool ok =
        begin_on_student(&editing, workspace, dataset, mark->student, done, error) &&
        editing_end(&editing, set_mark(&editing, mark, &rows, now ? now : &unwanted, error), error);
    free(rows.items);
    return ok;
}

bool edit_absence(Workspace *workspace, const char *dataset, const char *test, int student,
                  EditResult *done, Error *error) {
    Editing editing;
    int number;
    return begin_on_student(&editing, workspace, dataset, student, done, error) &&
           editing_end(
               &editing,
               edits_find_test(workspace, editing.dataset.id, test, &number, error) &&
                   edits_set_absent(&editing.change, number, student, &done->marks, error) &&
                   editing_say(&editing, _("The student was absent from '%s'."), test),
               error);
}
