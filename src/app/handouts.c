#include "app/handouts.h"

#include "app/question_sources.h"
#include "base/i18n.h"
#include "base/outfile.h"
#include "base/table.h"
#include "formats/cells/dates.h"
#include "formats/cells/values.h"
#include "insight/class/summary.h"
#include "insight/class/tests.h"
#include "insight/handouts/pages.h"

#include <time.h>
#include <unistd.h>

typedef struct {
    Workspace *workspace;
    const HandoutRequest *request;
    const Log *log;
    Handout handout;
    QuestionPool pool;
    ChosenQuestions quiz;
    const char *title;
    Outfile paper, sheet;
    Buffer *note;
    Arena arena;
} HandoutJob;

static bool read_concepts(HandoutJob *job, QuizPlan *plan, Error *error) {
    const char *list = job->request->concepts ? job->request->concepts : "";
    int *concepts = ARENA_NEW(&job->arena, int, strlen(list) + 1);
    Buffer name = {0};
    bool ok = arena_ok(&job->arena, error);
    plan->concepts = concepts;
    while (ok && concepts_next(&list, CONCEPTS_NATIVE, &name)) {
        const char *text = buffer_text(&name);
        int concept = concepts[plan->concept_count++] = names_find(&job->log->concepts, text);
        if (concept < 0)
            ok = error_set(error, _("the dataset '%s' has no concept '%s'"), job->log->name, text);
        else if (!question_pool_count(&job->pool, concept))
            ok = error_set(error,
                           _("there are no new questions on '%s'; leave it out, or import a bank "
                             "that has some"),
                           text);
    }
    ok = ok && buffer_ok(&name, error);
    buffer_free(&name);
    return ok;
}

/* The date is in the title, where an import finds it. Without one, it is a week from today. */
static bool name_quiz(HandoutJob *job, Error *error) {
    enum { DAY = 86400 };
    const HandoutRequest *request = job->request;
    const Log *log = job->log;
    double day = floor((double)time(NULL) / DAY + 7) * DAY;
    for (int test = 0; test < log->assessment_count; test++)
        day = fmax(day, (floor(log->assessments[test].time / DAY) + 1) * DAY);
    if (request->date && *request->date && !date_read(&(DateReader){0}, request->date, &day, error))
        return false;
    const char *name = request->title && *request->title ? request->title : NULL;
    for (int number = log->assessment_count + 1; !name && !job->arena.failed; number++) {
        name = arena_printf(&job->arena, _("Quiz %d"), number);
        name = name && tests_find(log, name, &(int){0}, &(Error){0}) ? NULL : name;
    }
    Buffer date = {0};
    date_add_text(&date, day);
    job->title = name ? arena_printf(&job->arena, "%s %s", name, buffer_text(&date)) : NULL;
    bool ok = buffer_ok(&date, error) && arena_ok(&job->arena, error);
    buffer_free(&date);
    return ok;
}

typedef enum { ROW_NUMBERS, ROW_CONCEPTS, ROW_MARKS, ROW_KEY, ROW_TEXT, HEAD_ROWS } MarkSheetRow;

static void add_head_cell(const HandoutJob *job, MarkSheetRow row, int place, Table *table) {
    const PoolQuestion *question = &job->pool.questions.items[job->quiz.question[place]];
    Buffer text = {0};
    for (int i = 0; row == ROW_CONCEPTS && i < question->concept_count; i++)
        concepts_join(&text, job->log->concepts.text[question->concepts[i]]);
    if (row == ROW_KEY && pool_question_is_choice(question))
        buffer_add_text(&text, question->answer);
    if (row == ROW_TEXT)
        buffer_add_text(&text, question->text);
    if (row == ROW_NUMBERS)
        table_integer(table, place + 1);
    else if (row == ROW_MARKS)
        table_real(table, question->full_marks);
    else
        table_text(table, text.bytes);
    table->failed |= text.failed;
    buffer_free(&text);
}

/* A grade sheet as an import reads it. The title is the table's header. */
static bool write_mark_sheet(HandoutJob *job, TableFormat format, Error *error) {
    /* An import knows these very words, so they are not left to the catalogue. */
    static const char *const WORDS[][HEAD_ROWS + 2] = {
        {"Student ID", "Concepts", "Full marks", "Key", "Text", "Name", "Class"},
        {"学号", "知识点", "满分", "答案", "题干", "姓名", "班级"}};
    const char *const *words = WORDS[strcmp(_("en"), "en") != 0];
    const Log *log = job->log;
    Table table = {0};
    for (int i = 0; i < 3 + job->quiz.count; i++)
        table_columns(&table, &(Column){i ? "" : job->title, 1}, 1);
    table_output(&table, job->sheet.stream, format);
    for (MarkSheetRow row = 0; row < HEAD_ROWS; row++) {
        table_text(&table, words[row]);
        table_text(&table, row == ROW_NUMBERS ? words[HEAD_ROWS] : NULL);
        table_text(&table, row == ROW_NUMBERS ? words[HEAD_ROWS + 1] : NULL);
        for (int i = 0; i < job->quiz.count; i++)
            add_head_cell(job, row, i, &table);
    }
    for (const int *s = job->handout.students; s < job->handout.students + job->handout.count;
         s++) {
        table_text(&table, log->students.text[*s]);
        table_text(&table, log->student_name[*s]);
        table_text(&table, log->student_group[*s]);
        for (int i = 0; i < job->quiz.count; i++)
            table_text(&table, NULL);
    }
    bool ok = table_finish(&table, error);
    table_free(&table);
    return ok;
}

/* Never that of an existing file, which may hold last week's marks. */
static const char *name_mark_sheet(HandoutJob *job) {
    const char *paper = job->paper.path;
    int stem = (int)(outfile_ending(paper) - paper);
    const char *path = arena_printf(&job->arena, "%.*s.xlsx", stem, paper);
    for (int number = 2; path && !access(path, F_OK); number++)
        path = arena_printf(&job->arena, "%.*s-%d.xlsx", stem, paper, number);
    return path;
}

static bool write_quiz(HandoutJob *job, Error *error) {
    const HandoutRequest *request = job->request;
    const char *sheet = request->sheet ? request->sheet : name_mark_sheet(job);
    QuizPlan plan = {.length = request->length, .difficulty = request->difficulty};
    TableFormat format;
    if (!read_concepts(job, &plan, error) || !name_quiz(job, error) ||
        !choose_quiz(job->handout.mastery, &job->pool, &plan, &job->quiz, error))
        return false;
    if (!job->quiz.count)
        return error_set(error, _("there are no new questions on what this class has met; name the "
                                  "concepts, or import a bank that has some"));
    if (job->quiz.count < plan.length)
        buffer_printf(job->note, _("There were only %d new questions on these concepts. "),
                      job->quiz.count);
    buffer_printf(job->note, _("The mark sheet is %s."), sheet);
    return outfile_check_ending(sheet, ".xlsx .csv", error) &&
           table_format_of_file(sheet, TABLE_XLSX, &format, error) &&
           outfile_open(&job->sheet, sheet, job->paper.overwrite, error) &&
           write_mark_sheet(job, format, error) &&
           handout_quiz(&job->handout, job->title, &job->pool, &job->quiz, error);
}

static bool write_pages(HandoutJob *job, Error *error) {
    const HandoutRequest *request = job->request;
    Handout *handout = &job->handout;
    int test = -1;
    if (request->kind == HANDOUT_REPORTS)
        return handout_reports(handout, request->ranks, error);
    if (request->kind == HANDOUT_MISTAKES)
        return (!request->test || tests_find(job->log, request->test, &test, error)) &&
               handout_mistakes(handout, test, error);
    return question_sources_gather(job->workspace, handout->insight, request->bank,
                                   request->kind == HANDOUT_QUIZ, &job->pool, handout->progress,
                                   error) &&
           (request->kind == HANDOUT_QUIZ
                ? write_quiz(job, error)
                : handout_practice(handout, &job->pool, request->length, error));
}

bool handouts_make(Workspace *workspace, Insight *insight, const HandoutRequest *request,
                   const char *path, bool overwrite, Buffer *note, Progress *progress,
                   Error *error) {
    HandoutJob job = {workspace, request, insight->log, .note = note};
    ClassMastery mastery;
    int *students = &(int){request->student}, count = 1;
    bool ok =
        outfile_check_ending(path, ".html .htm", error) &&
        (request->student >= 0 ||
         class_members(job.log, request->class_name, &job.arena, &students, &count, error)) &&
        mastery_of_students(insight, students, count, &job.arena, &mastery, progress, error) &&
        outfile_open(&job.paper, path, overwrite, error);
    if (ok) {
        job.handout = (Handout){insight, &mastery, students, count, job.paper.stream, progress};
        ok = write_pages(&job, error) && buffer_ok(note, error);
        bool has_sheet = job.sheet.stream && (ok = outfile_close(&job.sheet, ok, error));
        ok = outfile_close(&job.paper, ok, error);
        if (has_sheet && !ok)
            unlink(job.sheet.path); /* it is of no use without its quiz */
    }
    question_pool_free(&job.pool);
    arena_free(&job.arena);
    return ok;
}
