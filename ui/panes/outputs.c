#include "ui/panes/outputs.h"

#include "app/views.h"
#include "base/outfile.h"
#include "insight/class/tables.h"
#include "insight/report/report.h"
#include "insight/tables.h"
#include "research/figures/figures.h"
#include "store/pseudonyms.h"

typedef struct {
    OutputRequest request;
    const char *run;
} OutputOrder;

/* One file in the making. */
typedef struct {
    OutputRequest request;
    const Log *log;
    Log renamed;
    Insight insight;
    Arena arena;
    Outfile file;
    Table *table; /* or else the file */
    Progress *progress;
} OutputJob;

static bool write_class(OutputJob *making, Error *error) {
    const OutputRequest *request = &making->request;
    ClassMastery mastery;
    ClassSummary summary;
    if (!mastery_of_class(&making->insight, request->class_name, &making->arena, &mastery,
                          making->progress, error) ||
        !class_summarise(&mastery, request->class_name, &making->arena, &summary, error))
        return false;
    if (request->kind == OUTPUT_WORKBOOK)
        return report_workbook(&mastery, request->class_name, making->file.draft, making->progress,
                               error);
    tables_mastery(making->table, &mastery, summary.students, summary.student_count);
    return true;
}

static bool write_questions(OutputJob *making, Error *error) {
    ItemAnalysis analysis;
    if (!items_analyse(making->log, making->request.class_name, &making->arena, &analysis,
                       making->progress, error))
        return false;
    tables_questions(making->table, &making->insight, &analysis);
    return true;
}

static bool write_student(OutputJob *making, Error *error) {
    StudentMastery mastery;
    if (!mastery_of_student(&making->insight, making->request.student, ALL_ANSWERS, &making->arena,
                            &mastery, error))
        return false;
    tables_student(making->table, making->log, &mastery);
    return true;
}

static bool write_timelines(OutputJob *making, Error *error) {
    StudentMastery mastery;
    Timeline *timelines;
    int student = making->request.student;
    int *concepts = ARENA_NEW(&making->arena, int, making->log->concepts.count);
    if (!arena_ok(&making->arena, error) ||
        !mastery_of_student(&making->insight, student, ALL_ANSWERS, &making->arena, &mastery,
                            error) ||
        !mastery_timelines(&making->insight, student, &making->arena, &timelines, error))
        return false;
    for (int i = 0; i < mastery.seen; i++)
        concepts[i] = mastery.concepts[i].now.concept;
    tables_timelines(making->table, making->log, timelines, concepts, mastery.seen);
    return true;
}

static bool write_terms(OutputJob *making, Error *error) {
    const OutputRequest *request = &making->request;
    Explanation explanation;
    if (!explain_prediction(&making->insight, request->student, request->after, request->question,
                            &making->arena, &explanation, error))
        return false;
    tables_explanation(making->table, making->log, request->question, &explanation);
    return true;
}

static bool write_clusters(OutputJob *making, Error *error) {
    const OutputRequest *request = &making->request;
    Arena *arena = &making->arena;
    Similarity similarity;
    Clusters clusters;
    MapPoint *points;
    if (!similarity_measure(&making->insight, request->subject, true, arena, &similarity,
                            making->progress, error) ||
        !clusters_find(&similarity, request->k, arena, &clusters, making->progress, error) ||
        !map_project(similarity.vectors, request->method, arena, &points, making->progress, error))
        return false;
    tables_clusters(making->table, making->log, request->subject, &clusters, points);
    return true;
}

static bool write_class_report(OutputJob *making, Error *error) {
    return report_class(&making->insight, making->request.class_name, making->file.stream,
                        making->progress, error);
}

static bool write_student_report(OutputJob *making, Error *error) {
    return report_student(&making->insight, making->request.student, making->file.stream, error);
}

static const struct {
    const char *ending; /* of the suggested name; .csv for a table */
    bool has_students;
    bool (*write)(OutputJob *making, Error *error); /* or else: */
    ClassTable *fill;
    Drawing *figure;
} KINDS[] = {
    [OUTPUT_MASTERY] = {"mastery.csv", true, .write = write_class, .figure = figure_mastery},
    [OUTPUT_TESTS] = {"tests.csv", false, .fill = class_table_tests},
    [OUTPUT_SCORES] = {"scores.csv", true, .fill = class_table_scores},
    [OUTPUT_LESSON] = {"lesson.csv", false, .fill = class_table_lesson},
    [OUTPUT_CURVES] = {"progress.csv", false, .fill = class_table_curves,
                       .figure = figure_progress},
    [OUTPUT_ALERTS] = {"alerts.csv", true, .fill = class_table_alerts},
    [OUTPUT_GROUPS] = {"groups.csv", true, .fill = class_table_groups},
    [OUTPUT_QUESTIONS] = {"questions.csv", false, .write = write_questions},
    [OUTPUT_STUDENT] = {"mastery.csv", false, .write = write_student},
    [OUTPUT_CLUSTERS] = {"clusters.csv", false, .write = write_clusters, .figure = figure_map},
    [OUTPUT_TIMELINES] = {"timeline.csv", false, .write = write_timelines,
                          .figure = figure_timeline},
    [OUTPUT_TERMS] = {"terms.csv", false, .write = write_terms, .figure = figure_terms},
    [OUTPUT_CLASS_REPORT] = {"report.html", true, .write = write_class_report},
    [OUTPUT_STUDENT_REPORT] = {"report.html", true, .write = write_student_report},
    [OUTPUT_WORKBOOK] = {"mastery.xlsx", true, .write = write_class},
};

/* The shared log must not change, so pseudonyms go into a copy. */
static bool rename_students(OutputJob *making, Workspace *workspace, Error *error) {
    const Log *log = making->log;
    if (!log_load(workspace, log->name, &making->renamed, making->progress, error))
        return false;
    if (making->renamed.dataset != log->dataset || making->renamed.revision != log->revision)
        return error_set(error, _("the dataset has just changed; save the file again"));
    making->log = making->insight.log = &making->renamed;
    return pseudonyms_apply(workspace, &making->renamed, &making->request.student, error);
}

static bool fill_class_table(OutputJob *making, Error *error) {
    const OutputRequest *request = &making->request;
    ClassQuery query = {making->log,
                        &making->insight,
                        request->class_name,
                        request->test,
                        -1,
                        -1,
                        .every_alert = request->every_alert,
                        .arena = &making->arena,
                        .progress = making->progress};
    return KINDS[request->kind].fill(&query, making->table, error);
}

static bool make(OutputJob *making, const OutputOrder *order, Workspace *workspace, bool pseudonyms,
                 Error *error) {
    OutputKind kind = order->request.kind;
    making->request = order->request;
    bool ok =
        views_open(workspace, making->log, order->run, &making->insight, making->progress, error) &&
        (!pseudonyms || rename_students(making, workspace, error)) &&
        (KINDS[kind].write ? KINDS[kind].write : fill_class_table)(making, error);
    insight_close(&making->insight);
    arena_free(&making->arena);
    log_free(&making->renamed);
    return ok;
}

static bool fill_table(const void *order, Workspace *workspace, const Log *log, bool pseudonyms,
                       Table *table, Progress *progress, Error *error) {
    return make(&(OutputJob){.log = log, .table = table, .progress = progress}, order, workspace,
                pseudonyms, error);
}

static bool write_file(const void *order, Workspace *workspace, const Log *log,
                       const Destination *destination, Progress *progress, Error *error) {
    OutputJob making = {.log = log, .progress = progress};
    return outfile_open(&making.file, destination->path, destination->overwrite, error) &&
           outfile_close(&making.file,
                         make(&making, order, workspace, destination->pseudonyms, error), error);
}

static bool write_figure(const void *order, Workspace *workspace, const Log *log,
                         const Destination *destination, Progress *progress, Error *error) {
    Drawing *figure = KINDS[((const OutputOrder *)order)->request.kind].figure;
    Table table = {0};
    Outfile file;
    bool ok = fill_table(order, workspace, log, destination->pseudonyms, &table, progress, error) &&
              table_finish(&table, error) &&
              outfile_open(&file, destination->path, destination->overwrite, error) &&
              outfile_close(&file, figure(&table, file.stream, error), error);
    table_free(&table);
    return ok;
}

void output_offer(App *app, OutputRequest request) {
    const Log *log = shared_log(app);
    const char *ending = KINDS[request.kind].ending;
    bool is_table = !request.figure && strstr(ending, ".csv");
    OutputOrder order = {request, shared_run(app) ? shared_run(app)->name : NULL};
    Buffer name = {0};
    if (request.kind == OUTPUT_STUDENT || request.kind == OUTPUT_TIMELINES ||
        request.kind == OUTPUT_TERMS || request.kind == OUTPUT_STUDENT_REPORT)
        shared_add_student_name(app, log, request.student, &name);
    else
        buffer_add_text(&name, request.class_name ? request.class_name : log->name);
    buffer_printf(&name, "-%.*s%s", (int)strcspn(ending, "."), ending,
                  request.figure ? ".svg" : outfile_ending(ending));
    dialog_export(app, &(Export){is_table ? _("Export") : _("Save"), buffer_text(&name),
                                 KINDS[request.kind].has_students, &order, sizeof order, log,
                                 is_table ? fill_table : NULL,
                                 is_table         ? NULL
                                 : request.figure ? write_figure
                                                  : write_file});
    buffer_free(&name);
}
