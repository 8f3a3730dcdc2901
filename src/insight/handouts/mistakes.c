/* Each student's book of wrong questions. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "insight/class/items.h"
#include "insight/handouts/pages.h"
#include "insight/report/page.h"

enum { MOST_MISTAKES = 100 }; /* the latest; a log of practice may hold thousands */

typedef struct {
    Page page;
    const Log *log;
    ItemAnalysis analysis;
    int test;
    int *seen_by; /* by question: the latest student who had it, plus 1 */
} MistakeBooks;

/* Newest first. Returns how many there are, which may be more than were listed. */
static int list_mistakes(MistakeBooks *books, int student, size_t *responses) {
    const Log *log = books->log;
    int count = 0;
    for (size_t i = log->first[student + 1]; i-- > log->first[student];) {
        int question = log->question[i];
        bool latest = books->seen_by[question] != student + 1;
        books->seen_by[question] = student + 1;
        if (latest && log_points(log, i) < log_maximum(log, i) &&
            (books->test < 0 || log->assessment[question] == books->test) &&
            !(books->analysis.items[question].flags & ITEM_WRONG_KEY) && count++ < MOST_MISTAKES)
            responses[count - 1] = i;
    }
    return count;
}

static void write_mistake(MistakeBooks *books, size_t response) {
    Page *page = &books->page;
    const Log *log = books->log;
    int question = log->question[response];
    page_markup(page, "\n<div class='mistake%s'>", *log->question_text[question] ? "" : " brief");
    page_element(page, "b", "%s", log_question_label(log, question));
    page_element(page, "span", _("%g of %g marks"), log_points(log, response),
                 log_maximum(log, response));
    for (int k = log->concept_first[question]; k < log->concept_first[question + 1]; k++)
        page_element(page, "small", "%s", log->concepts.text[log->concept[k]]);
    if (log->blank && log->blank[response])
        page_element(page, "small", "%s", _("left blank"));
    else if (log->choice && log->choice[response] >= 0)
        page_element(page, "small", _("answered %s"), log->choices.text[log->choice[response]]);
    if (*log->question_text[question]) {
        page_wording(page, log->question_text[question], log->question_options[question]);
        page_markup(page, "<div class=room></div>");
    }
    page_markup(page, "</div>");
}

/* After the questions, so that they can be tried again. */
static void write_answers(MistakeBooks *books, const size_t *responses, int count) {
    Page *page = &books->page;
    const Log *log = books->log;
    bool any = false;
    for (int i = 0; i < count; i++) {
        int question = log->question[responses[i]], test = log->assessment[question];
        if (!*log->question_answer[question])
            continue;
        if (!any)
            page_element(page, "h2", "%s", _("Answer key"));
        any = true;
        page_markup(page, "<span class=answer>");
        page_element(page, "small", "%s %s ", test < 0 ? "" : log->assessments[test].name,
                     log_question_label(log, question));
        page_maths(page, log->question_answer[question]);
        page_markup(page, "</span> ");
    }
}

static void write_book(MistakeBooks *books, int student) {
    Page *page = &books->page;
    const Log *log = books->log;
    size_t responses[MOST_MISTAKES];
    int all = list_mistakes(books, student, responses), count = MIN(all, MOST_MISTAKES);
    if (!count)
        return;
    page_begin_sheet(page, _("Questions to try again"), student);
    if (all > count)
        page_element(page, "p class=note", _("These are the latest %d of %d."), count, all);
    for (int start = 0, end = 0; start < count; start = end) {
        int test = log->assessment[log->question[responses[start]]];
        while (end < count && log->assessment[log->question[responses[end]]] == test)
            end++;
        for (int a = start, b = end - 1; test >= 0 && a < b; a++, b--) { /* the paper's order */
            size_t kept = responses[a];
            responses[a] = responses[b];
            responses[b] = kept;
        }
        if (test >= 0)
            page_element(page, "h2", "%s %s", log->assessments[test].name,
                         page_date(page, log->assessments[test].time));
        for (int i = start; i < end; i++)
            write_mistake(books, responses[i]);
    }
    write_answers(books, responses, count);
    page_end_sheet(page);
}

bool handout_mistakes(const Handout *handout, int test, Error *error) {
    const Log *log = handout->insight->log;
    MistakeBooks books = {{.out = handout->out, .insight = handout->insight}, log, .test = test};
    Page *page = &books.page;
    books.seen_by = ARENA_NEW(&page->arena, int, log->questions.count);
    bool ok = arena_ok(&page->arena, error) &&
              items_analyse(log, NULL, &page->arena, &books.analysis, handout->progress, error);
    page_open(page, _("Questions to try again"));
    progress_begin(handout->progress, _("Writing the pages"), handout->count);
    for (int i = 0; ok && i < handout->count; i++) {
        write_book(&books, handout->students[i]);
        ok = progress_update(handout->progress, i, error);
    }
    if (!page->sheets)
        page_element(page, "p", "%s", _("Nobody lost a mark."));
    return page_close(page, ok, error);
}
