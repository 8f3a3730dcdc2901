/* The current dataset's questions, with their concepts. */
#include "formats/cells/values.h"
#include "text/readable.h"
#include "ui/panes/data/data.h"
#include "ui/panes/describe.h"

enum { QUESTION_ID, QUESTION_CONCEPTS, QUESTION_ANSWERS, QUESTION_RIGHT, QUESTION_TEXT };

void questions_add_concepts(const Log *log, int question, Buffer *out) {
    for (int i = log->concept_first[question]; i < log->concept_first[question + 1]; i++)
        concepts_join(out, log->concepts.text[log->concept[i]]);
}

static double number(void *context, int row, int column) {
    Frequency count = ((DataPane *)context)->statistics.questions[row];
    return column == QUESTION_RIGHT ? 100.0 * (double)count.right / (double)count.answers
                                    : (double)count.answers;
}

static void text(void *context, int row, int column, Buffer *out) {
    const Log *log = ((DataPane *)context)->log;
    if (column == QUESTION_ID) {
        buffer_add_text(out, log->questions.text[row]);
    } else if (column == QUESTION_TEXT) {
        readable_add(out, log->question_text[row]);
    } else if (column == QUESTION_CONCEPTS) {
        questions_add_concepts(log, row, out);
        if (log->concepts_predicted[row])
            buffer_printf(out, " %s", _("(predicted)"));
    } else if (!isnan(number(context, row, column))) {
        buffer_printf(out, column == QUESTION_RIGHT ? "%.0f%%" : "%.0f",
                      number(context, row, column));
    }
}

void questions_show(DataPane *pane) {
    enum { WIDEST_ID = 32 };
    static const ListColumn COLUMNS[] = {{N_("question"), 0, false},
                                         {N_("concepts"), 0, false},
                                         {N_("answers"), 7, true},
                                         {N_("right"), 5, true},
                                         {N_("text"), 0, false}};
    int count = pane->log ? pane->log->questions.count : 0;
    bool worded = false;
    for (int q = 0; q < count; q++)
        worded |= *pane->log->question_text[q];
    ListColumn *columns = memcpy(pane->question_columns, COLUMNS, sizeof COLUMNS);
    if (worded) /* the wording needs the room more than short ids do */
        columns[QUESTION_ID].width = width_of_texts(pane->log->questions.text, count, 1, WIDEST_ID);
    list_set(&pane->question_list, (ListSource){columns, COUNT_OF(COLUMNS) - !worded, count, pane,
                                                text, .number = number});
}
