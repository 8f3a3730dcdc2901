/* The datasets, the current one's import reports, and its two charts. */
#include "ui/panes/data/data.h"
#include "ui/widgets/chart.h"

#include <stdlib.h>

enum { CONCEPT_NAME, CONCEPT_BAR, CONCEPT_ANSWERS, CONCEPT_RIGHT };

static void dataset_text(void *context, int row, int column, Buffer *out) {
    const Dataset *dataset = &((DataPane *)context)->datasets[row];
    const int64_t counts[] = {dataset->students, dataset->questions, dataset->concepts,
                              dataset->responses};
    if (column)
        buffer_printf(out, "%lld", (long long)counts[column - 1]);
    else
        buffer_add_text(out, dataset->name);
}

void overview_list_datasets(App *app, DataPane *pane) {
    static const ListColumn COLUMNS[] = {{N_("name"), 0, false},
                                         {N_("students"), 8, true},
                                         {N_("questions"), 9, true},
                                         {N_("concepts"), 8, true},
                                         {N_("responses"), 10, true}};
    Dataset before = pane->current;
    Error error;
    arena_reset(&pane->listed);
    bool ok = datasets_list(app_workspace(app), &pane->listed, &pane->datasets,
                            &pane->dataset_count, &error);
    pane->dataset_count = ok ? pane->dataset_count : 0;
    pane->current = (Dataset){0};
    list_set(&pane->dataset_list, (ListSource){COLUMNS, COUNT_OF(COLUMNS), pane->dataset_count,
                                               pane, .text = dataset_text});
    for (int i = 0; shared_dataset(app) && i < pane->dataset_count; i++) {
        if (!strcmp(pane->datasets[i].name, shared_dataset(app))) {
            pane->current = pane->datasets[i];
            list_select(&pane->dataset_list, i);
        }
    }
    if (ok && (pane->current.id != before.id || pane->current.revision != before.revision)) {
        buffer_truncate(&pane->report.text, 0);
        pane->report.top = 0;
        ok = import_history(app_workspace(app), pane->current.id, &pane->report.text, &error);
    }
    app_error(app, ok ? NULL : &error);
}

static double concept_number(void *context, int row, int column) {
    Frequency count = ((DataPane *)context)->statistics.concepts[row];
    return column == CONCEPT_RIGHT ? 100.0 * (double)count.right / (double)count.answers
                                   : (double)count.answers;
}

static void concept_text(void *context, int row, int column, Buffer *out) {
    double number = concept_number(context, row, column);
    const Log *log = ((DataPane *)context)->log;
    if (column == CONCEPT_NAME && log->strand[row] >= 0)
        buffer_printf(out, "%s (%s)", log->concepts.text[row], log->strands.text[log->strand[row]]);
    else if (column == CONCEPT_NAME)
        buffer_add_text(out, log->concepts.text[row]);
    else if (column != CONCEPT_BAR && !isnan(number))
        buffer_printf(out, column == CONCEPT_RIGHT ? "%.0f%%" : "%.0f", number);
}

static bool draw_concept_bar(void *context, int row, int column, Rect cell) {
    const Statistics *statistics = &((DataPane *)context)->statistics;
    if (column == CONCEPT_BAR)
        chart_bar(cell, STYLE_INFO,
                  (double)statistics->concepts[row].answers / (double)statistics->commonest);
    return column == CONCEPT_BAR;
}

typedef struct {
    DerivedResult head;
    Statistics statistics;
} Counts;

static bool count(void *result, Progress *progress UNUSED, Error *error) {
    Counts *counts = result;
    return statistics_count(counts->head.log, &counts->statistics, error);
}

static void release_counts(void *result) {
    arena_free(&((Counts *)result)->statistics.storage);
}

void overview_count(App *app, DataPane *pane) {
    static const DerivedType COUNTS = {N_("Counting"), DERIVED_FROM_LOG, sizeof(Counts),
                                       .work = count, .release = release_counts};
    static const ListColumn COLUMNS[] = {
        {N_("concept"), 0, false}, {"", 8, true}, {N_("answers"), 7, true}, {N_("right"), 5, true}};
    if (!derived_update(app, &pane->counts, &COUNTS, NULL, NULL))
        return;
    const Counts *counts = pane->counts.shown;
    const Log *log = pane->log = counts ? counts->head.log : NULL;
    pane->statistics = counts ? counts->statistics : (Statistics){0};
    list_set(&pane->concept_list,
             (ListSource){COLUMNS, COUNT_OF(COLUMNS), log ? log->concepts.count : 0, pane,
                          concept_text, concept_number, .draw = draw_concept_bar});
    if (!pane->concept_list.sorted_by)
        list_sort(&pane->concept_list, CONCEPT_ANSWERS, true);
    pane->concept_list.cursor = 0;
    pane->concept_list.empty = log ? _("None yet; give them in the Questions view.") : "";
    questions_show(pane);
    rosters_show(pane);
}

static void draw_lengths(const Statistics *statistics, Rect area) {
    char low[24], high[24], note[128];
    snprintf(low, sizeof low, "%zu", statistics->shortest);
    snprintf(high, sizeof high, "%zu", statistics->longest);
    snprintf(note, sizeof note, _("median %zu, %.0f%% right"), statistics->median,
             100.0 * (double)statistics->all.right / (double)MAX(1, statistics->all.answers));
    chart_histogram(draw_box(area, _("Answers a student, log scale"), false), STYLE_INFO,
                    statistics->lengths, LENGTH_BINS, low, high);
    draw_box_note(area, note);
}

void overview_draw(App *app, DataPane *pane, Rect area) {
    Rect *parts = pane->parts;
    parts[PART_DATASETS] = rect_cut_top(&area, MIN(pane->dataset_count + 3, area.height / 3));
    parts[PART_REPORT] = rect_cut_top(&area, area.height / 2);
    list_draw_boxed(&pane->dataset_list, parts[PART_DATASETS], _("Datasets"),
                    pane->focus == PART_DATASETS);
    Rect report = draw_box(parts[PART_REPORT], _("What was read"), pane->focus == PART_REPORT);
    if (pane->setup.importing)
        task_draw(pane->setup.importing, report);
    else
        text_view_draw(&pane->report, report);
    parts[PART_CONCEPTS] = (Rect){0};
    if (!shared_draw_until_log(app, area) || !pane->log)
        return;
    draw_lengths(&pane->statistics, rect_cut_left(&area, area.width * 17 / 40));
    parts[PART_CONCEPTS] = area;
    list_draw_boxed(&pane->concept_list, area, _("Concepts"), pane->focus == PART_CONCEPTS);
}

bool overview_key(App *app, DataPane *pane, const Key *key) {
    if (pane_focus_key(&pane->focus, pane->parts, PART_COUNT, key))
        return true;
    if (pane->focus == PART_REPORT)
        return text_view_key(&pane->report, key);
    List *list = pane->focus == PART_DATASETS ? &pane->dataset_list : &pane->concept_list;
    ListResult result = list_key(list, key);
    if (result == LIST_MOVED && list == &pane->dataset_list && list_row(list) >= 0)
        shared_choose_dataset(app, pane->datasets[list_row(list)].name);
    return result && result != LIST_OPENED;
}

void overview_free(DataPane *pane) {
    derived_free(&pane->counts);
    list_free(&pane->test_list);
    list_free(&pane->student_list);
    arena_free(&pane->listed);
    list_free(&pane->dataset_list);
    list_free(&pane->concept_list);
    list_free(&pane->question_list);
    text_view_free(&pane->report);
}
