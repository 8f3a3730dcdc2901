#include "app/paper.h"

#include "app/editing.h"
#include "bank/bank.h"
#include "bank/files/columns.h"
#include "bank/join.h"
#include "base/i18n.h"
#include "text/paste.h"

#include <math.h>
#include <string.h>

/* NULL for an empty one. */
static const char *span_text(const char *text, Span span, Arena *arena) {
    return span.end > span.start ? arena_copy(arena, text + span.start, span.end - span.start)
                                 : NULL;
}

static NewQuestion as_new_question(const char *text, const PastedQuestion *pasted, Arena *arena) {
    Buffer options = {0};
    for (int i = 0; i < pasted->option_count; i++) {
        Span option = pasted->options[i];
        buffer_printf(&options, "%s%c. %.*s", i ? "\n" : "", 'A' + i, option.end - option.start,
                      text + option.start);
    }
    NewQuestion question = {
        .label = arena_printf(arena, "Q%s", pasted->label),
        .text = span_text(text, pasted->option_count ? pasted->stem : pasted->text, arena),
        .answer = span_text(text, pasted->answer, arena),
        .options = options.size ? arena_text(arena, options.bytes) : NULL,
        .full_marks = isnan(pasted->marks) ? 0 : pasted->marks};
    arena->failed |= options.failed;
    buffer_free(&options);
    return question;
}

static bool create_test(Workspace *workspace, const char *text, const Paper *paper,
                        const PaperTest *test, Arena *arena, EditResult *done, Error *error) {
    int count = (int)paper->questions.count;
    NewQuestion *questions = ARENA_NEW(arena, NewQuestion, count + 1);
    for (int i = 0; questions && i < count; i++)
        questions[i] = as_new_question(text, &paper->questions.items[i], arena);
    const char *name =
        test->name && *test->name ? test->name : span_text(text, paper->title, arena);
    double time = NAN;
    return arena_ok(arena, error) &&
           (count || error_set(error, _("the paper holds no question"))) &&
           (name || error_usage(error, _("the paper has no title; give the test a name"))) &&
           editing_date(test->date ? test->date : "", &time, error) &&
           edit_create_test(workspace, test->dataset, name, time, questions, count, done, error);
}

bool paper_make_test(Workspace *workspace, const char *text, const PaperTest *test,
                     EditResult *done, Progress *progress, Error *error) {
    Paper paper = {0};
    Arena arena = {0};
    JoinChanges changes;
    bool ok = paste_split(text, &paper, error) &&
              create_test(workspace, text, &paper, test, &arena, done, error) &&
              join_update(workspace, test->dataset, &changes, progress, error);
    paper_free(&paper);
    arena_free(&arena);
    return ok;
}

/* The bank gets these columns once a question has something for them. */
static bool add_extra(const char *text, const PastedQuestion *pasted, QuestionExtras *extras) {
    const OwnColumn columns[] = {{"answer", bank_role_name(BANK_ANSWER)},
                                 {"marks", bank_role_name(BANK_MARKS)},
                                 {"explanation", ""}};
    Arena *arena = &extras->storage;
    const char *values[] = {span_text(text, pasted->answer, arena),
                            isnan(pasted->marks) ? NULL : arena_printf(arena, "%g", pasted->marks),
                            span_text(text, pasted->explanation, arena)};
    Buffer cells = {0};
    for (int i = 0; i < COUNT_OF(values); i++) {
        buffer_add(&cells, values[i] ? values[i] : "", values[i] ? strlen(values[i]) + 1 : 1);
        for (int next = (int)extras->columns.count; values[i] && next <= i; next++)
            arena->failed |= !ARRAY_PUSH(extras->columns, columns[next]);
    }
    QuestionExtra extra = {arena_copy(arena, buffer_text(&cells), cells.size), cells.size, NULL};
    bool ok = !cells.failed && !arena->failed && ARRAY_PUSH(extras->rows, extra);
    buffer_free(&cells);
    return ok;
}

bool paper_save(Workspace *workspace, const char *text, int first, int count, const char *bank,
                int *added, Progress *progress, Error *error) {
    Paper paper = {0};
    QuestionExtras extras = {0};
    const char **texts = ARENA_NEW(&extras.storage, const char *, count + 1);
    bool ok = texts ? paste_split(text, &paper, error) : error_memory(error);
    for (int i = 0; ok && i < count; i++) {
        const PastedQuestion *pasted = &paper.questions.items[first + i];
        texts[i] = span_text(text, pasted->text, &extras.storage);
        texts[i] = texts[i] ? texts[i] : "";
        ok = add_extra(text, pasted, &extras) || error_memory(error);
    }
    ok = ok && bank_add_texts(workspace, bank, texts, count, &extras, added, progress, error);
    question_extras_free(&extras);
    paper_free(&paper);
    return ok;
}
