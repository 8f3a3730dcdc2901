/* The queue as a list. */
#include "bank/review/rank.h"
#include "text/readable.h"
#include "ui/panes/review/review.h"

/* The blind queue has only the first two. */
enum { COLUMN_STATE, COLUMN_TEXT, COLUMN_GIVEN, COLUMN_SUGGESTED, COLUMN_SURE, COLUMN_SCORE };

static const char *state_of(Review *review, const BankQuestion *question, Style *style) {
    bool skipped = question_skipped(question, review->annotator);
    *style = STYLE_GOOD;
    if (review->queue == QUEUE_BLIND && question_opinion(question, review->annotator))
        return _("labelled");
    QuestionStatus status = bank_status(&review->bank->loaded, question);
    if (review->queue == QUEUE_BLIND || status < STATUS_ACCEPTED) {
        *style = STYLE_DIM;
        return skipped ? _("skipped") : "";
    }
    *style = status == STATUS_DISPUTED    ? STYLE_BAD
             : status == STATUS_CORRECTED ? STYLE_WARN
                                          : *style;
    return _(status_name(status));
}

/* A word problem's categories say most in little room, and else the topics or the verdict. */
static void add_brief(LoadedBank *loaded, const Labels *labels, Buffer *out) {
    Example terms = bank_terms(loaded, labels);
    bool has_category = false, has_topic = false;
    for (int i = 0; i < terms.yes.count; i++) {
        const Term *term = &loaded->taxonomy->terms[terms.yes.terms[i]];
        has_category |= term->kind == TERM_CATEGORY && !term->alone;
        has_topic |= term->kind == TERM_TOPIC;
    }
    if (example_verdict(loaded->taxonomy, &terms) <= VERDICT_AWP && *labels->cell[TERM_CATEGORY] &&
        (has_category || !has_topic))
        bank_describe_kind(loaded, labels, TERM_CATEGORY, out);
    else if (!labels_empty(labels))
        bank_describe(loaded, labels, out);
}

static double cell_number(void *context, int row, int column) {
    const Review *review = context;
    const OpenBank *bank = review->bank;
    if (column == COLUMN_SURE)
        return question_sureness(bank_question(&bank->loaded, bank->queue[row]));
    return queue_score(&bank->loaded, &bank->orders, review->queue, bank->queue[row]);
}

static void cell_text(void *context, int row, int column, Buffer *out) {
    Review *review = context;
    LoadedBank *loaded = &review->bank->loaded;
    const BankQuestion *question = bank_question(loaded, review->bank->queue[row]);
    Labels suggested = question_as_suggested(question);
    Style style;
    if (column == COLUMN_STATE)
        buffer_add_text(out, state_of(review, question, &style));
    else if (column == COLUMN_TEXT)
        readable_add(out, question->text);
    else if (column == COLUMN_GIVEN)
        add_brief(loaded, &question->current, out);
    else if (column == COLUMN_SUGGESTED)
        add_brief(loaded, &suggested, out);
    else if (column == COLUMN_SURE && !isnan(question_sureness(question)))
        buffer_printf(out, "%.0f%%", 100 * question_sureness(question));
    else if (!isnan(cell_number(review, row, column)))
        buffer_printf(out, "%.*f", review->queue == QUEUE_RARE ? 0 : 2,
                      cell_number(review, row, column));
}

static Style cell_style(void *context, int row, int column) {
    Review *review = context;
    Style style = column >= COLUMN_SUGGESTED ? STYLE_DIM : STYLE_PLAIN;
    if (column == COLUMN_STATE)
        state_of(review, bank_question(&review->bank->loaded, review->bank->queue[row]), &style);
    return style;
}

static const char *score_title(QueueKind queue) {
    switch (queue) {
    case QUEUE_UNCERTAIN:
        return N_("unsure");
    case QUEUE_RARE:
        return N_("uses");
    case QUEUE_DUPLICATES:
        return N_("alike");
    default:
        return N_("doubt");
    }
}

void review_fill(Review *review, int question) {
    static const ListColumn COLUMNS[QUEUE_COLUMNS] = {
        {N_("state"), 9, false},       {N_("question"), 0, false}, {N_("labelled as"), 14, false},
        {N_("model says"), 14, false}, {N_("min sure"), 3, true},  {NULL, 4, true}};
    OpenBank *bank = review->bank;
    memcpy(review->columns, COLUMNS, sizeof COLUMNS);
    review->columns[COLUMN_SCORE].title = score_title(review->queue);
    int count = queue_fill(&bank->loaded, &bank->orders, review->queue, review->annotator,
                           review->queue == QUEUE_BLIND ? NULL : bank->found, bank->queue);
    List *list = &review->list;
    list_set(list, (ListSource){review->columns,
                                review->queue == QUEUE_BLIND ? COLUMN_GIVEN : QUEUE_COLUMNS, count,
                                review, cell_text, cell_number, .style = cell_style});
    list->cursor = review->question.top = 0;
    for (int row = 0; row < count; row++)
        if (bank->queue[row] == question)
            list_select(list, row);
    list->empty = _("Nothing waits in this queue. Left and right go to the others.");
    review->progress = bank_progress(&bank->loaded, review->annotator);
}

bool review_ready(const Review *review) {
    const LoadedBank *loaded = review->bank ? &review->bank->loaded : NULL;
    return loaded &&
           (loaded->bank.info.rankings || review->ranking_stopped || !bank_needs_ranking(loaded));
}

int review_selected(const Review *review) {
    int row = review->bank ? list_row(&review->list) : -1;
    return row < 0 ? -1 : review->bank->queue[row];
}
