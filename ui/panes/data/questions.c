/* The current dataset's questions, with their concepts. */
#include "formats/cells/values.h"
#include "text/readable.h"
#include "ui/panes/data/data.h"
#include "ui/panes/describe.h"

enum {
    QUESTION_ID,
    QUESTION_CONCEPTS,
    QUESTION_ANSWERS,
    QUESTION_FACILITY,
    QUESTION_KEY,
    QUESTION_MARKS,
    QUESTION_TEXT
};

void questions_add_concepts(const Log *log, int question, Buffer *out) {
    for (int i = log->concept_first[question]; i < log->concept_first[question + 1]; i++)
        concepts_join(out, log->concepts.text[log->concept[i]]);
}

static double number(void *context, int row, int column) {
    const DataPane *pane = context;
    Frequency count = pane->statistics.questions[row];
    column = pane->question_shown[column];
    if (column == QUESTION_MARKS)
        return pane->log->full_marks[row] > 0 ? pane->log->full_marks[row] : NAN;
    return column == QUESTION_FACILITY ? ease_share(pane->statistics.ease[row])
                                       : (double)count.answers;
}

static void text(void *context, int row, int place, Buffer *out) {
    const DataPane *pane = context;
    const Log *log = pane->log;
    int column = pane->question_shown[place];
    if (column == QUESTION_ID) {
        buffer_add_text(out, log->questions.text[row]);
    } else if (column == QUESTION_TEXT) {
        readable_add(out, log->question_text[row]);
    } else if (column == QUESTION_KEY) {
        buffer_add_text(out, log->question_answer[row]);
    } else if (column == QUESTION_CONCEPTS) {
        questions_add_concepts(log, row, out);
        if (log->concepts_predicted[row])
            buffer_printf(out, " %s", _("(predicted)"));
    } else if (!isnan(number(context, row, place))) {
        buffer_printf(out,
                      column == QUESTION_FACILITY ? "%.2f"
                      : column == QUESTION_MARKS  ? "%g"
                                                  : "%.0f",
                      number(context, row, place));
    }
}

void questions_show(DataPane *pane) {
    enum { WIDEST_ID = 32 };
    static const ListColumn COLUMNS[] = {{N_("question"), 0, false}, {N_("concepts"), 0, false},
                                         {N_("answers"), 7, true},   {N_("facility"), 4, true},
                                         {N_("key"), 4, false},      {N_("out of"), 6, true},
                                         {N_("text"), 0, false}};
    int count = pane->log ? pane->log->questions.count : 0;
    bool wanted[COUNT_OF(COLUMNS)] = {true, true, true,
                                      true, [QUESTION_MARKS] = count && pane->log->full_marks};
    for (int q = 0; q < count; q++) {
        wanted[QUESTION_TEXT] |= *pane->log->question_text[q] != '\0';
        wanted[QUESTION_KEY] |= *pane->log->question_answer[q] != '\0';
    }
    ListColumn *columns = pane->question_columns;
    int shown = 0;
    for (int column = 0; column < COUNT_OF(COLUMNS); column++) {
        columns[shown] = COLUMNS[column];
        pane->question_shown[shown] = column;
        shown += wanted[column];
    }
    if (wanted[QUESTION_TEXT]) /* the wording needs the room more than short ids do */
        columns[QUESTION_ID].width = width_of_texts(pane->log->questions.text, count, 1, WIDEST_ID);
    list_set(&pane->question_list,
             (ListSource){columns, shown, count, pane, text, .number = number});
}
