#include "trace/features.h"

/* Many logs stamp a response when it is handed in. The gap before it then holds its own duration,
 * which gives its mark away. So a model is told the gap before the question in hand only if it is a
 * break, and otherwise that it is the usual one. In seconds; few answers take five minutes. */
enum { SHORTEST_BREAK = 300, USUAL_GAP = 30 };

Questions questions_new(Tape *tape, const Model *model, size_t room) {
    return (Questions){.item = TAPE_NEW(tape, int, room),
                       .features = TAPE_NEW(tape, float, room * model->features),
                       .previous = TAPE_NEW(tape, int, room)};
}

static void describe(Tape *tape, const Model *model, StudentState *state, bool answered,
                     Recall *recall, float *features) {
    state->all_notes = model->reads;
    if (!student_state_recall(state, &model->vocabulary, answered, recall))
        longjmp(tape->out_of_memory, 1);
    if (!(model->reads & READS_TIME))
        recall->now = NAN;
    else if (!(recall->now - state->overall.time >= SHORTEST_BREAK))
        recall->now = state->overall.time + USUAL_GAP;
    model->kind->describe(model, recall, features);
}

void features_of_probe(Tape *tape, const Model *model, StudentState *state, int question,
                       double time, float *features) {
    int item = model->vocabulary.item_of.items[question];
    Recall recall = {.item = item, .part = WHOLE_SAMPLE, .next_item = item, .now = time};
    if (model->kind->describe)
        describe(tape, model, state, false, &recall, features);
}

void features_of_response(Tape *tape, const Model *model, StudentState *state,
                          const Responses *history, size_t row, int part, float *features) {
    if (!model->kind->describe)
        return;
    const int *item_of = model->vocabulary.item_of.items, *question = history->question + row;
    int later = (int)(history->count - row - 1);
    Response response; /* most models read no further columns, and are spared the copy */
    if (model->reads)
        response = responses_row(history, row);
    response.correct = history->correct[row];
    response.time = history->time ? history->time[row] : NAN;
    Recall recall = {.item = item_of[*question],
                     .part = part,
                     .next_item = item_of[question[later > 0]],
                     .now = response.time};
    describe(tape, model, state, true, &recall, features);
    recall.response = model->reads ? &response : NULL;
    if (model->reads & READS_TIME && !isnan(response.time))
        recall.now = response.time;
    if (model->kind->learn)
        model->kind->learn(model, &recall, features, response.correct);
    student_state_add(&recall, response.correct, isnan(recall.now) ? response.time : recall.now);
    student_state_prefetch(state, &model->vocabulary, question + 1, later);
}

static unsigned columns_of(const Responses *history) {
    unsigned columns = 0;
    for (size_t i = 0; i < history->count; i++) {
        if (history->time && i && history->time[i] > history->time[i - 1])
            columns |= READS_TIME;
        if (history->duration && history->duration[i] > 0)
            columns |= READS_DURATION;
        if (history->hints && history->hints[i] > 0)
            columns |= READS_HINTS;
        if (history->attempts && history->attempts[i] > 1)
            columns |= READS_ATTEMPTS;
        if (history->choice && history->choice[i] >= 0)
            columns |= READS_CHOICE;
        if (history->score && history->score[i] != (float)history->correct[i])
            columns |= READS_MARKS;
    }
    return columns;
}

void features_choose_columns(Model *model, const Inquiry *students, int count) {
    model->reads = 0;
    for (int i = 0; model->kind->reads && i < count; i++)
        model->reads |= model->kind->reads & columns_of(&students[i].history);
}
