/* The pane's layout, with its lines of progress and of queues. */
#include "base/text.h"
#include "ui/panes/review/review.h"
#include "ui/widgets/chart.h"

enum { SIDE_BY_SIDE = 140, BAR_WIDTH = 10 };

static void draw_count(Rect *line, Style style, const char *format, int count) {
    if (count) {
        draw_span(line, style, "  ");
        draw_span(line, style, format, count);
    }
}

static void draw_progress(const Review *review, Rect line) {
    const BankInfo *bank = &review->bank->loaded.bank.info;
    const ReviewProgress *progress = &review->progress;
    line = rect_inset(line, 1, 0);
    Rect who = rect_cut_right(&line, MIN(text_width(review->annotator) + 1, line.width / 5));
    draw_right(who, STYLE_NOTE | STYLE_BOLD, review->annotator);
    draw_text(rect_cut_left(&line, MIN(text_width(bank->name), line.width / 4)), STYLE_BOLD,
              bank->name);
    rect_cut_left(&line, 2);
    chart_bar(rect_cut_left(&line, line.width > 80 ? 3 * BAR_WIDTH : BAR_WIDTH), STYLE_GOOD,
              (double)progress->reviewed / MAX(bank->questions, 1));
    rect_cut_left(&line, 1);
    draw_span(&line, STYLE_PLAIN, _("%d of %d reviewed"), progress->reviewed, bank->questions);
    if (review->queue == QUEUE_BLIND)
        return; /* a count that moves would tell how others labelled */
    draw_count(&line, STYLE_BAD, _("%d disputed"), progress->by_status[STATUS_DISPUTED]);
    draw_count(&line, STYLE_WARN, _("%d corrected"), progress->by_status[STATUS_CORRECTED]);
    draw_count(&line, STYLE_DIM, _("%d skipped"), progress->skipped);
}

/* The brackets stand in the gaps, so that no name moves. Names before the current one give way
 * when there is too little room. */
static void draw_tabs(Review *review, Rect line) {
    int needed = 4, current = review->queue;
    for (int queue = 0; queue < QUEUE_KINDS; queue++)
        needed += text_width(_(QUEUE_TYPES[queue].name)) + 1;
    int first = needed <= line.width ? 0 : MAX(0, current - 2);
    memset(review->tabs, 0, sizeof review->tabs);
    draw_span(&line, STYLE_ACCENT, " %s", glyph("←", "<"));
    for (int queue = first; queue < QUEUE_KINDS; queue++) {
        Rect before = line;
        if (queue == current)
            draw_span(&line, STYLE_ACCENT | STYLE_BOLD, "[%s]", _(QUEUE_TYPES[queue].name));
        else
            draw_span(&line, STYLE_DIM, "%s%s", queue == current + 1 ? "" : " ",
                      _(QUEUE_TYPES[queue].name));
        review->tabs[queue] = rect_cut_left(&before, before.width - line.width);
    }
    draw_span(&line, STYLE_ACCENT, "%s%s", current == QUEUE_KINDS - 1 ? "" : " ", glyph("→", ">"));
}

static void draw_waiting(Review *review, Rect area) {
    if (review->ranking)
        task_draw(review->ranking, area);
    else if (review->bank && review->loading.task)
        task_draw(review->loading.task, area);
    else if (*review->wanted.name)
        derived_draw_until_shown(&review->loading, area);
    else
        draw_empty(area, _("No questions to review yet"),
                   _("Press + to import a question bank: CSV, xlsx or JSON Lines, labelled or not. "
                     "Questions saved in the Tag pane come here too."));
}

void review_draw(App *app UNUSED, void *self, Rect area) {
    Review *review = self;
    if (!review_ready(review)) {
        draw_waiting(review, area);
        return;
    }
    draw_progress(review, rect_cut_top(&area, 1));
    draw_tabs(review, rect_cut_top(&area, 1));
    review->parts[REVIEW_QUEUE] = area.width >= SIDE_BY_SIDE
                                      ? rect_cut_left(&area, area.width * 11 / 20)
                                      : rect_cut_top(&area, MAX(5, area.height * 7 / 20));
    review->parts[REVIEW_QUESTION] = area;
    char title[2 * SEARCH_SIZE];
    if (review->bank->found && review->queue != QUEUE_BLIND)
        snprintf(title, sizeof title,
                 review->queue == QUEUE_ALL ? _("found by: %s")
                                            : _("in this queue only, found by: %s"),
                 ((const BankRequest *)review->bank->head.request)->search);
    else
        snprintf(title, sizeof title, "%s", _(QUEUE_TYPES[review->queue].summary));
    list_draw_boxed(&review->list, review->parts[REVIEW_QUEUE], title,
                    review->focus == REVIEW_QUEUE);
    review_draw_question(review, area);
}
