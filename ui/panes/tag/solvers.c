#include "ui/panes/tag/solvers.h"

#include "app/views.h"
#include "bank/bank.h"
#include "ui/pane.h"
#include "ui/widgets/chart.h"

#include <stdlib.h>

enum { COLUMN_NAME, COLUMN_BAR, COLUMN_CHANCE, COLUMN_ANSWERS };

typedef struct ChancesJob {
    Solvers *solvers;
    const Log *log; /* held */
    const char *run;
    LinkedConcepts concepts;
    Chance *chances;
    int count;
    Arena storage;
} ChancesJob;

static void free_links(Links *links) {
    if (!links)
        return;
    tagger_free(links->tagger);
    arena_free(&links->storage);
    free(links);
}

static void free_estimate(ChancesJob *estimate) {
    if (!estimate)
        return;
    shared_release(estimate->log);
    arena_free(&estimate->storage);
    free(estimate);
}

static void fail(Solvers *solvers, const Error *error) {
    if (task_was_abandoned(error))
        return;
    solvers->failed = true;
    solvers->failure = *error;
}

static void *allocate(Solvers *solvers, size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        solvers->failed = !error_memory(&solvers->failure);
    return memory;
}

static const Chance *chance_at(void *context, int row) {
    return &((Solvers *)context)->estimate->chances[row];
}

static double cell_number(void *context, int row, int column) {
    return column == COLUMN_ANSWERS ? (double)chance_at(context, row)->answers
                                    : chance_at(context, row)->p;
}

static void cell_text(void *context, int row, int column, Buffer *out) {
    const Solvers *solvers = context;
    const Chance *chance = chance_at(context, row);
    if (column == COLUMN_NAME)
        shared_add_student_name(solvers->app, solvers->estimate->log, chance->student, out);
    else if (column == COLUMN_CHANCE)
        buffer_printf(out, "%.0f%%", 100 * chance->p);
    else if (column == COLUMN_ANSWERS)
        buffer_printf(out, "%d", chance->answers);
}

static bool draw_cell(void *context, int row, int column, Rect cell) {
    float p = chance_at(context, row)->p;
    if (column == COLUMN_BAR)
        chart_bar(cell, style_level(p), p);
    return column == COLUMN_BAR;
}

static void list_students(Solvers *solvers) {
    static const ListColumn COLUMNS[] = {{N_("student"), 0, false},
                                         {"", 6, true},
                                         {N_("chance"), 4, true},
                                         {N_("answers"), 3, true}};
    list_set(&solvers->list, (ListSource){COLUMNS, COUNT_OF(COLUMNS),
                                          solvers->estimate ? solvers->estimate->count : 0, solvers,
                                          cell_text, cell_number, .draw = draw_cell});
}

static void forget_estimate(Solvers *solvers) {
    task_abandon(&solvers->estimating);
    free_estimate(solvers->estimate);
    solvers->estimate = NULL;
    list_students(solvers);
}

static bool estimate_chances(void *context, Workspace *workspace, Progress *progress,
                             Error *error) {
    ChancesJob *estimate = context;
    Insight insight = {0};
    bool ok = arena_ok(&estimate->storage, error) &&
              views_open(workspace, estimate->log, estimate->run, &insight, progress, error) &&
              chances_of_class(&insight, &estimate->concepts, NULL, &estimate->storage,
                               &estimate->chances, &estimate->count, progress, error);
    insight_close(&insight);
    return ok;
}

static void estimated(App *app UNUSED, void *context, const Error *error) {
    ChancesJob *estimate = context;
    Solvers *solvers = estimate->solvers;
    if (error) {
        fail(solvers, error);
        free_estimate(estimate);
    } else {
        solvers->estimate = estimate;
        list_students(solvers);
    }
}

static void start_estimate(App *app, Solvers *solvers, const Log *log, const Run *run) {
    ChancesJob *estimate = allocate(solvers, sizeof *estimate);
    if (!estimate)
        return;
    *estimate = (ChancesJob){solvers, shared_hold(log), .concepts = solvers->concepts};
    estimate->run = run ? arena_text(&estimate->storage, run->name) : NULL;
    task_start(app, (TaskSpec){_("Estimating chances"), estimate_chances, estimated, estimate,
                               &solvers->estimating, .view_only = true});
}

static void update(App *app, Solvers *solvers);

static bool load_links(void *context, Workspace *workspace, Progress *progress UNUSED,
                       Error *error) {
    Links *links = context;
    return arena_ok(&links->storage, error) && (links->tagger = bank_tagger(workspace, error)) &&
           links_load(workspace, links->dataset, links->tagger, &links->storage, &links->map,
                      error);
}

static void linked(App *app, void *context, const Error *error) {
    Links *links = context;
    Solvers *solvers = links->solvers;
    free_links(error ? links : solvers->links);
    if (error) {
        fail(solvers, error);
    } else {
        solvers->links = links;
        update(app, solvers);
    }
}

static void start_linking(App *app, Solvers *solvers) {
    Links *links = allocate(solvers, sizeof *links);
    if (!links)
        return;
    links->solvers = solvers;
    links->dataset = arena_text(&links->storage, shared_dataset(app));
    solvers->links_outdated = false;
    task_start(app, (TaskSpec){_("Linking categories to concepts"), load_links, linked, links,
                               &solvers->linking, .view_only = true});
}

/* For a moment after another tagger is chosen, the map may be of another taxonomy. */
static bool links_fit(const Solvers *solvers) {
    return solvers->taxonomy && solvers->links &&
           !strcmp(solvers->taxonomy->json, solvers->links->map.taxonomy->json);
}

/* Starts whichever task the question now needs. Typing starts none until the concepts change. */
static void update(App *app, Solvers *solvers) {
    if (solvers->failed || !shared_dataset(app))
        return;
    if (!solvers->linking && (!solvers->links || solvers->links_outdated))
        start_linking(app, solvers);
    const Log *log = links_fit(solvers) ? shared_log(app) : NULL;
    LinkedConcepts now = {.unlinked = -1};
    if (log)
        now = chances_concepts(&solvers->links->map, solvers->categories, log);
    if (now.count != solvers->concepts.count ||
        memcmp(now.concepts, solvers->concepts.concepts, now.count * sizeof *now.concepts) != 0)
        forget_estimate(solvers);
    solvers->concepts = now;
    if (now.count && !solvers->estimate && !solvers->estimating)
        start_estimate(app, solvers, log, shared_run(app));
}

void solvers_ask(App *app, Solvers *solvers, const Taxonomy *taxonomy, TermList categories) {
    solvers->taxonomy = taxonomy;
    solvers->categories = categories;
    update(app, solvers);
}

void solvers_changed(App *app, Solvers *solvers, unsigned changes) {
    solvers->app = app;
    if (changes == CHANGED_PROGRESS)
        return;
    if (changes & (CHANGED_DATASET | CHANGED_RUN | CHANGED_RETRY)) {
        solvers->failed = false;
        forget_estimate(solvers);
    }
    const char *dataset = shared_dataset(app);
    if (changes & CHANGED_DATASET &&
        !(dataset && solvers->links && !strcmp(dataset, solvers->links->dataset))) {
        task_abandon(&solvers->linking);
        free_links(solvers->links);
        solvers->links = NULL;
    }
    solvers->links_outdated |= (changes & CHANGED_WORKSPACE) != 0;
    if (changes & CHANGED_NAMES)
        list_students(solvers);
    update(app, solvers);
}

static void draw_concepts(const Solvers *solvers, const Log *log, Rect line) {
    draw_span(&line, STYLE_DIM, "%s ", _("Through"));
    for (int i = 0; i < solvers->concepts.count; i++)
        draw_span(&line, STYLE_ACCENT, "%s%s", i ? ", " : "",
                  log->concepts.text[solvers->concepts.concepts[i]]);
}

static void draw_unlinked(const Solvers *solvers, Rect area) {
    Buffer text = {0};
    buffer_printf(&text, _("No concept of this dataset matches \"%s\". Ctrl-O picks some."),
                  term_name(&solvers->taxonomy->terms[solvers->concepts.unlinked]));
    draw_wrapped(area, STYLE_WARN, buffer_text(&text));
    buffer_free(&text);
}

void solvers_draw(App *app UNUSED, Solvers *solvers, Rect area, bool focused) {
    Rect padded = rect_inset(area, 1, 0);
    const char *notice = NULL;
    if (solvers->failed)
        notice = solvers->failure.kind == ERROR_STOPPED ? _("Press Ctrl-L to start again.")
                                                        : solvers->failure.message;
    else if (!solvers->taxonomy)
        notice = _("Each student's chance on the question shows here.");
    else if (!solvers->categories.count)
        notice = _("It has no category, so nothing leads to the class's concepts.");
    else if (!solvers->concepts.count && solvers->concepts.unlinked >= 0)
        draw_unlinked(solvers, padded);
    else if (!solvers->estimate)
        notice = _("Working it out.");
    if (notice)
        draw_wrapped(padded, STYLE_DIM, notice);
    if (notice || !solvers->estimate)
        return;
    draw_concepts(solvers, solvers->estimate->log, rect_inset(rect_cut_top(&area, 1), 1, 0));
    list_draw(&solvers->list, area, focused);
}

bool solvers_key(App *app, Solvers *solvers, const Key *key) {
    ListResult result = list_key(&solvers->list, key);
    if (result == LIST_OPENED) {
        int student = chance_at(solvers, list_row(&solvers->list))->student;
        app_open(app, PANE_STUDENT,
                 &(Target){.student = solvers->estimate->log->students.text[student]});
    }
    return result != LIST_IGNORED;
}

void solvers_free(Solvers *solvers) {
    list_free(&solvers->list);
    free_estimate(solvers->estimate);
    free_links(solvers->links);
    shared_release(solvers->picking_from);
    buffer_free(&solvers->picking_for);
}
