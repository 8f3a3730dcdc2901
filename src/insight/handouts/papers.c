/* Practice sheets and quizzes, with their keys. */
#include "base/i18n.h"
#include "insight/handouts/pages.h"
#include "insight/report/page.h"

static const PoolQuestion *chosen_at(const QuestionPool *pool, const ChosenQuestions *chosen,
                                     int place) {
    return &pool->questions.items[chosen->question[place]];
}

static void write_source(Page *page, const QuestionPool *pool, const ChosenQuestions *chosen) {
    int written = 0;
    for (int i = 0; i < chosen->count; i++)
        written += chosen_at(pool, chosen, i)->model_written;
    if (written)
        page_element(page, "footer", "%s",
                     written == chosen->count
                         ? _("These questions are model-written. Their answers were checked by "
                             "computation.")
                         : _("Some of these questions are model-written. Their answers were "
                             "checked by computation."));
}

static void write_question(Page *page, const PoolQuestion *question, int number, bool marks) {
    page_markup(page, "\n<div class=question><b>%d.</b><div>", number);
    page_wording(page, question->text, question->options);
    page_markup(page, "%s</div>",
                pool_question_is_choice(question) ? "" : "<div class=room></div>");
    if (marks)
        page_element(page, "small", _("[%g marks]"), question->full_marks);
    page_markup(page, "</div>");
}

static void write_practice(Page *page, int student, const QuestionPool *pool,
                           const ChosenQuestions *chosen) {
    page_begin_sheet(page, _("Practice sheet"), student);
    for (int i = 0; i < chosen->count; i++) {
        if (!i || chosen->concept[i] != chosen->concept[i - 1])
            page_element(page, "h2", "%s", page->insight->log->concepts.text[chosen->concept[i]]);
        write_question(page, chosen_at(pool, chosen, i), i + 1, false);
    }
    write_source(page, pool, chosen);
    page_end_sheet(page);
}

static void write_answer(Page *page, const PoolQuestion *question) {
    page_maths(page, *question->answer ? question->answer : "–");
}

static void write_practice_key(Page *page, int student, const QuestionPool *pool,
                               const ChosenQuestions *chosen) {
    page_markup(page, "\n<tr><td class=name>");
    page_student(page, student);
    page_markup(page, "<td>");
    if (!chosen->count)
        page_text(page, _("No sheet: there are no new questions on this student's concepts."));
    for (int i = 0; i < chosen->count; i++) {
        page_markup(page, "<span class=answer><small>(%d) </small>", i + 1);
        write_answer(page, chosen_at(pool, chosen, i));
        page_markup(page, "</span> ");
    }
}

bool handout_practice(const Handout *handout, const QuestionPool *pool, int length, Error *error) {
    static const Heading HEADINGS[] = {{N_("Student"), false}, {N_("Answer key"), false}};
    Page page = {.out = handout->out, .insight = handout->insight};
    bool *taken = ARENA_NEW(&page.arena, bool, pool->questions.count);
    bool ok = arena_ok(&page.arena, error);
    page_open(&page, _("Practice sheet"));
    progress_begin(handout->progress, _("Writing the pages"), handout->count);
    ChosenQuestions chosen;
    for (int i = 0; ok && i < handout->count; i++) {
        choose_practice(handout->mastery, handout->students[i], pool, length, taken, &chosen);
        if (chosen.count)
            write_practice(&page, handout->students[i], pool, &chosen);
        ok = progress_update(handout->progress, i, error);
    }
    page_begin_sheet(&page, _("Answer keys, for the teacher"), -1);
    page_table(&page, HEADINGS, COUNT_OF(HEADINGS));
    for (int i = 0; ok && i < handout->count; i++) {
        choose_practice(handout->mastery, handout->students[i], pool, length, taken, &chosen);
        write_practice_key(&page, handout->students[i], pool, &chosen);
    }
    page_table_end(&page);
    page_end_sheet(&page);
    return page_close(&page, ok, error);
}

static void write_quiz_key(Page *page, const char *title, const QuestionPool *pool,
                           const ChosenQuestions *quiz) {
    static const Heading HEADINGS[] = {{N_("Question"), false},
                                       {N_("Answer key"), false},
                                       {N_("Concept"), false},
                                       {N_("Marks"), true}};
    page_begin_sheet(page, _("Answer keys, for the teacher"), -1);
    page_element(page, "p", "%s", title);
    page_table(page, HEADINGS, COUNT_OF(HEADINGS));
    for (int i = 0; i < quiz->count; i++) {
        page_markup(page, "\n<tr><td>%d<td>", i + 1);
        write_answer(page, chosen_at(pool, quiz, i));
        page_element(page, "td", "%s", page->insight->log->concepts.text[quiz->concept[i]]);
        page_number(page, "%g", chosen_at(pool, quiz, i)->full_marks);
    }
    page_table_end(page);
    page_element(
        page, "p class=note", "%s",
        _("In the mark sheet, type the letter that the student chose for a multiple-choice "
          "question, and the marks for any other. Then import the sheet."));
    page_end_sheet(page);
}

bool handout_quiz(const Handout *handout, const char *title, const QuestionPool *pool,
                  const ChosenQuestions *quiz, Error *error) {
    Page page = {.out = handout->out, .insight = handout->insight};
    double marks = 0;
    for (int i = 0; i < quiz->count; i++)
        marks += chosen_at(pool, quiz, i)->full_marks;
    page_open(&page, title);
    page_begin_sheet(&page, title, -1);
    page_element(&page, "p class=blanks",
                 _("Name ________________   Class ________   Marks ______ / %g"), marks);
    for (int i = 0; i < quiz->count; i++)
        write_question(&page, chosen_at(pool, quiz, i), i + 1, true);
    write_source(&page, pool, quiz);
    page_end_sheet(&page);
    write_quiz_key(&page, title, pool, quiz);
    return page_close(&page, true, error);
}
