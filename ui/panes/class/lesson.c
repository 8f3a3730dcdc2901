/* Going over a test: its questions by the marks lost, and who answered what. */
#include "base/text.h"
#include "insight/class/options.h"
#include "text/readable.h"
#include "ui/panes/class/class.h"
#include "ui/widgets/chart.h"

#include <ctype.h>

enum { WIDEST_LABEL = 20, WIDEST_CONCEPT = 18, WIDEST_OPTION = 12, NAMES_IN_A_ROW = 40 };
enum { MOST_NAMES = 2000, BAR_WIDTH = 8 };

typedef struct {
    DerivedResult head;
    ItemAnalysis analysis;
    const QuestionAnswers *answers;
} AnalysedQuestions;

typedef struct {
    DerivedResult head;
    const AnalysedQuestions *all;
    int test, count;
    int *questions;
} ShownLesson;

static bool analyse(void *result, Progress *progress, Error *error) {
    AnalysedQuestions *all = result;
    const char *class_name = choice_of(result)->class_name;
    all->answers = options_gather(all->head.log, class_name, &all->head.arena);
    return items_analyse(all->head.log, class_name, &all->head.arena, &all->analysis, progress,
                         error);
}

static bool plan(void *result, Progress *progress UNUSED, Error *error) {
    ShownLesson *lesson = result;
    const Log *log = lesson->head.log;
    const ClassChoice *choice = choice_of(result);
    lesson->all = (const AnalysedQuestions *)lesson->head.basis;
    lesson->test = choice->every_question
                       ? ALL_TESTS
                       : steps_chosen_test(&measured_under(result)->tests, choice);
    lesson->questions = ARENA_NEW(&lesson->head.arena, int, log->questions.count);
    if (!arena_ok(&lesson->head.arena, error))
        return false;
    lesson->count = items_plan_lesson(log, &lesson->all->analysis, lesson->test, lesson->questions);
    return true;
}

const DerivedType QUESTIONS_TYPE = {N_("Analysing the questions"), DERIVED_FROM_BASIS,
                                    sizeof(AnalysedQuestions), CHOICE_OF_CLASS, .work = analyse};
const DerivedType LESSON_TYPE = {N_("Analysing the questions"),
                                 DERIVED_FROM_BASIS,
                                 sizeof(ShownLesson),
                                 sizeof(ClassChoice),
                                 plan,
                                 .brief = true};

static const ShownLesson *lesson_of(const void *pane) {
    return ((const ClassPane *)pane)->steps[STEP_LESSON].shown;
}

static const Item *item_at(const ShownLesson *lesson, int row) {
    return &lesson->all->analysis.items[lesson->questions[row]];
}

int lesson_question(const ClassPane *pane, int *likely_key) {
    int row = list_row(&pane->lists[VIEW_LESSON]);
    *likely_key = row < 0 ? -1 : item_at(lesson_of(pane), row)->likely_key;
    return row < 0 ? -1 : lesson_of(pane)->questions[row];
}

enum { LABEL, CONCEPTS, FULL_MARKS, LOST, FACILITY, DISCRIMINATION, REMARK, COLUMN_COUNT };

static double number(void *context, int row, int column) {
    const Item *item = item_at(lesson_of(context), row);
    return (double[COLUMN_COUNT]){[FULL_MARKS] = item->full_marks,
                                  [LOST] = item->lost,
                                  [FACILITY] = item->facility,
                                  [DISCRIMINATION] = item->discrimination}[column];
}

/* Its flags, or else the commonest wrong choice. */
static void add_remark(const ShownLesson *lesson, int row, Buffer *out) {
    const Item *item = item_at(lesson, row);
    const QuestionAnswers *answers = &lesson->all->answers[lesson->questions[row]];
    const AnswerGroup *lure = NULL;
    for (const AnswerGroup *g = answers->groups; g < answers->groups + answers->group_count; g++)
        if (options_is_choice(g) && g->answers->points <= 0 && (!lure || g->count > lure->count))
            lure = g;
    const char *const *choices = lesson->head.log->choices.text;
    if (item->likely_key >= 0)
        buffer_printf(out, _("wrong key: %s?"), choices[item->likely_key]);
    else if (item->flags)
        item_flags_text(item->flags, false, out);
    else if (lure && lure->count > 1)
        buffer_printf(out, _("%d chose %s"), lure->count, choices[lure->answers->choice]);
}

static void add_label(const ShownLesson *lesson, int question, Buffer *out) {
    if (lesson->test == ALL_TESTS)
        add_question_label(lesson->head.log, question, out);
    else
        buffer_add_text(out, question_number(lesson->head.log, question));
}

static void text(void *context, int row, int column, Buffer *out) {
    const ShownLesson *lesson = lesson_of(context);
    if (column == LABEL)
        add_label(lesson, lesson->questions[row], out);
    else if (column == CONCEPTS)
        add_question_concepts(lesson->head.log, lesson->questions[row], out);
    else if (column == REMARK)
        add_remark(lesson, row, out);
    else if (column == FULL_MARKS)
        buffer_printf(out, "%g", number(context, row, column));
    else
        add_decimal(out, number(context, row, column));
}

static Style style(void *context, int row, int column) {
    unsigned flags = item_at(lesson_of(context), row)->flags;
    if (column != REMARK || !flags)
        return STYLE_PLAIN;
    return flags & (ITEM_STRONG_MISS | ITEM_WRONG_KEY) ? STYLE_BAD | STYLE_BOLD : STYLE_WARN;
}

static bool keep(void *context, int row) {
    return !((const ClassPane *)context)->only_flagged || item_at(lesson_of(context), row)->flags;
}

static void bind(ClassPane *pane) {
    static const ListColumn COLUMNS[COLUMN_COUNT] = {
        {N_("question"), 1, false}, {N_("concepts"), 0, false}, {N_("worth"), 4, true},
        {N_("lost"), 5, true},      {N_("facility"), 4, true},  {N_("discrimination"), 5, true},
        {N_("remark"), 0, false}};
    const ShownLesson *lesson = lesson_of(pane);
    List *list = &pane->lists[VIEW_LESSON];
    ListColumn *columns = memcpy(pane->columns[VIEW_LESSON], COLUMNS, sizeof COLUMNS);
    list_set(list, (ListSource){columns, COLUMN_COUNT, lesson ? lesson->count : 0, pane, text,
                                number, style, .keep = keep});
    if (!lesson)
        return;
    const Log *log = lesson->head.log;
    columns[CONCEPTS].width =
        width_of_texts(log->concepts.text, log->concepts.count, 1, WIDEST_CONCEPT);
    Buffer label = {0};
    for (int row = 0; row < lesson->count && columns[LABEL].width < WIDEST_LABEL;
         row += 1 + lesson->count / 256) {
        buffer_truncate(&label, 0);
        add_label(lesson, lesson->questions[row], &label);
        columns[LABEL].width =
            CLAMP(text_width(buffer_text(&label)), columns[LABEL].width, WIDEST_LABEL);
    }
    buffer_free(&label);
    list_select(list, list_row_at(list, 0));
}

/* Once the lesson that was asked for has come. */
static void select_sought(ClassPane *pane, const ShownLesson *lesson) {
    if (!pane->sought || pane->view != VIEW_LESSON ||
        memcmp(choice_of(lesson), &pane->choice, sizeof(ClassChoice)) != 0)
        return;
    int question = names_find(&lesson->head.log->questions, pane->sought);
    for (int row = 0; row < lesson->count; row++)
        if (lesson->questions[row] == question)
            list_select(&pane->lists[VIEW_LESSON], row);
    pane->sought = NULL;
}

static void add_names(const ClassPane *pane, const AnswerGroup *group, int most, Buffer *out) {
    for (int i = 0; i < MIN(group->count, most); i++) {
        buffer_add_text(out, i ? _(", ") : "");
        shared_add_student_name(pane->app, lesson_of(pane)->head.log, group->answers[i].student,
                                out);
    }
    buffer_add_text(out, group->count > most ? " ..." : "");
}

static void add_wording(const Log *log, int question, const char *between, Buffer *out) {
    readable_add(out, log->question_text[question]);
    size_t options = out->size;
    if (*log->question_options[question])
        buffer_add_text(out, "\n");
    readable_add(out, log->question_options[question]);
    for (size_t i = options; i < out->size; i++)
        if (out->bytes[i] == '\n')
            out->bytes[i] = *between;
}

static void add_reliability(const ShownLesson *lesson, int question, Buffer *out) {
    const ItemAnalysis *analysis = &lesson->all->analysis;
    for (const Reliability *test = analysis->tests; test < analysis->tests + analysis->test_count;
         test++)
        if (test->assessment == lesson->head.log->assessment[question] && !isnan(test->alpha))
            buffer_printf(out,
                          test->complete ? _("Reliability %.2f (Cronbach's alpha)")
                                         : _("Reliability about %.2f (Cronbach's alpha)"),
                          test->alpha);
}

static bool is_right(const AnswerGroup *group) {
    return group->answers->points >= group->answers->maximum;
}

/* Returns the rows that it took. */
static int draw_group(const ClassPane *pane, const AnswerGroup *group, const Item *item,
                      int label_width, Rect line) {
    Buffer words = {0};
    options_add_label(lesson_of(pane)->head.log, group, &words);
    bool likely = item->likely_key >= 0 && group->answers->choice == item->likely_key;
    Style colour = is_right(group) ? STYLE_GOOD : likely ? STYLE_WARN : STYLE_BAD;
    draw_text(rect_cut_left(&line, 2), colour | STYLE_BOLD,
              is_right(group) ? glyph("✓", "*")
              : likely        ? "?"
                              : "");
    draw_text(rect_cut_left(&line, label_width + 1), STYLE_BOLD, buffer_text(&words));
    chart_bar(rect_cut_left(&line, BAR_WIDTH), colour, (double)group->count / item->students);
    draw_span(&line, STYLE_PLAIN, " %3d  ", group->count);
    buffer_truncate(&words, 0);
    add_names(pane, group, NAMES_IN_A_ROW * line.height, &words);
    int rows = draw_abridged(line, is_right(group) ? STYLE_DIM : STYLE_PLAIN, buffer_text(&words));
    buffer_free(&words);
    return rows;
}

/* Where they do not all fit, the largest groups show. */
static void draw_groups(const ClassPane *pane, const QuestionAnswers *answers, const Item *item,
                        Rect area) {
    const AnswerGroup *end = answers->groups + answers->group_count;
    int fewest = 0, width = 1, shown = answers->group_count;
    Buffer label = {0};
    while (shown > area.height && area.height > 0) {
        int next = item->students;
        for (const AnswerGroup *g = answers->groups; g < end; g++)
            next = g->count > fewest ? MIN(next, g->count) : next;
        int above = 0;
        for (const AnswerGroup *g = answers->groups; g < end; g++)
            above += g->count > next;
        fewest = next;
        shown = above;
    }
    int ties = area.height - shown;
    for (const AnswerGroup *g = answers->groups; g < end && width < WIDEST_OPTION; g++) {
        buffer_truncate(&label, 0);
        options_add_label(lesson_of(pane)->head.log, g, &label);
        width = CLAMP(text_width(buffer_text(&label)), width, WIDEST_OPTION);
    }
    for (const AnswerGroup *g = answers->groups; g < end; g++) {
        Rect room = {area.x, area.y, area.width, MAX(1, area.height / (int)(end - g))};
        if (area.height && (g->count > fewest || (g->count == fewest && ties-- > 0)))
            rect_cut_top(&area, draw_group(pane, g, item, width, room));
    }
    buffer_free(&label);
}

static void draw_question(const ClassPane *pane, int row, Rect box) {
    const ShownLesson *lesson = lesson_of(pane);
    const Log *log = lesson->head.log;
    int question = lesson->questions[row];
    const Item *item = item_at(lesson, row);
    const QuestionAnswers *answers = &lesson->all->answers[question];
    Buffer label = {0}, words = {0};
    add_label(lesson, question, &label);
    bool bare_number = isdigit((unsigned char)*buffer_text(&label));
    buffer_printf(&words, bare_number ? _("Question %s: %d students") : _("%s: %d students"),
                  buffer_text(&label), item->students);
    if (*log->question_answer[question]) {
        buffer_add_text(&words, _("; key "));
        readable_add(&words, log->question_answer[question]);
    }
    Rect area = rect_inset(draw_box(box, buffer_text(&words), false), 1, 0);
    buffer_truncate(&words, 0);
    if (item->likely_key >= 0) {
        buffer_printf(&words, _("The key looks wrong. Press a to make it %s and mark again."),
                      log->choices.text[item->likely_key]);
        draw_text(rect_cut_top(&area, 1), STYLE_BAD | STYLE_BOLD, buffer_text(&words));
        buffer_truncate(&words, 0);
    }
    add_wording(log, question, " ", &words);
    Rect room = {area.x, area.y, area.width,
                 MAX(area.height / 3, area.height - answers->group_count)};
    rect_cut_top(&area, draw_abridged(room, STYLE_PLAIN, buffer_text(&words)));
    draw_groups(pane, answers, item, area);
    if (answers->group_count > area.height)
        draw_box_note(box, _("Enter shows all"));
    buffer_free(&label);
    buffer_free(&words);
}

static void draw(ClassPane *pane, Rect area) {
    const ShownLesson *lesson = lesson_of(pane);
    List *list = &pane->lists[VIEW_LESSON];
    select_sought(pane, lesson);
    list->empty = pane->only_flagged ? _("No question is flagged.") : _("Nobody has answered.");
    int row = list_row(list);
    if (row >= 0) {
        const Log *log = lesson->head.log;
        int least =
            log->assessment_count || log->choice ? area.height * 2 / 5 + 1 : area.height / 4;
        int spare = area.height - (list->count + 3);
        draw_question(pane, row, rect_cut_bottom(&area, MAX(spare, least)));
    }
    Buffer title = {0};
    buffer_printf(&title, _("%s, the most marks lost first"),
                  pane->only_flagged          ? _("Flagged questions")
                  : lesson->test == ALL_TESTS ? _("Questions")
                                              : lesson->head.log->assessments[lesson->test].name);
    list_draw_boxed(list, area, buffer_text(&title), pane->view == VIEW_LESSON);
    buffer_free(&title);
}

static void add_statistics(const ShownLesson *lesson, int question, Buffer *out) {
    const QuestionStatistics *fitted =
        &measured_under(lesson)->head.insight.calibration.statistics[question];
    add_reliability(lesson, question, out);
    if (!isnan(fitted->difficulty))
        buffer_printf(out,
                      _("\nItem response theory, over all classes: difficulty %.2f, discrimination "
                        "%.2f, infit %.2f."),
                      fitted->difficulty, fitted->discrimination, fitted->infit);
}

static void open_row(ClassPane *pane, int row) {
    const ShownLesson *lesson = lesson_of(pane);
    const Log *log = lesson->head.log;
    int question = lesson->questions[row];
    const QuestionAnswers *answers = &lesson->all->answers[question];
    Buffer words = {0};
    add_wording(log, question, "\n", &words);
    for (const AnswerGroup *g = answers->groups; g < answers->groups + answers->group_count; g++) {
        buffer_add_text(&words, words.size ? "\n\n" : "");
        options_add_label(log, g, &words);
        buffer_printf(&words, is_right(g) ? _(" (right), %d: ") : _(", %d: "), g->count);
        add_names(pane, g, MOST_NAMES / answers->group_count + 1, &words);
    }
    buffer_add_text(&words, words.size ? "\n\n" : "");
    add_statistics(lesson, question, &words);
    dialog_message(pane->app, log->questions.text[question], buffer_text(&words));
    buffer_free(&words);
}

const ClassView LESSON_VIEW = {N_("Lesson"), STEP_LESSON, OUTPUT_LESSON, bind, draw, open_row};
