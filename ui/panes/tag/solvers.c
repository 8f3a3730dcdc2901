#include "ui/panes/tag/solvers.h"

#include "ui/widgets/chart.h"

enum { COLUMN_NAME, COLUMN_BAR, COLUMN_CHANCE, COLUMN_ANSWERS };

typedef struct {
    char dataset[BANK_NAME_SIZE];
    int64_t commits;
} LinksRequest;

/* Its basis is the tagger, which owns the map's taxonomy. */
typedef struct {
    DerivedResult head;
    LinkMap map;
} LoadedLinks;

typedef struct {
    DerivedResult head;
    Chance *chances;
    int count;
} ClassChances;

static bool load_links(void *result, Progress *progress UNUSED, Error *error) {
    LoadedLinks *links = result;
    const LinksRequest *request = links->head.request;
    return links_load(links->head.workspace, request->dataset,
                      ((ChosenTagger *)links->head.basis)->tagger, &links->head.arena, &links->map,
                      error);
}

static bool open_model(void *result UNUSED, Progress *progress UNUSED, Error *error UNUSED) {
    return true;
}

static bool estimate_chances(void *result, Progress *progress, Error *error) {
    ClassChances *estimate = result;
    return chances_of_class(&estimate->head.basis->insight, estimate->head.request, NULL,
                            &estimate->head.arena, &estimate->chances, &estimate->count, progress,
                            error);
}

static const DerivedType LINKS = {N_("Linking categories to concepts"),
                                  DERIVED_FROM_WORKSPACE,
                                  sizeof(LoadedLinks),
                                  sizeof(LinksRequest),
                                  load_links,
                                  .subject_size = BANK_NAME_SIZE};
static const DerivedType MODEL = {N_("Estimating chances"), DERIVED_FROM_MODEL,
                                  sizeof(DerivedResult), .work = open_model};
static const DerivedType CHANCES = {
    N_("Estimating chances"), DERIVED_FROM_BASIS, sizeof(ClassChances),
    sizeof(LinkedConcepts),   estimate_chances,   .subject_size = sizeof(LinkedConcepts)};

const LinkMap *solvers_map(const Solvers *solvers) {
    const LoadedLinks *links = solvers->links.shown;
    return links && (void *)links->head.basis == solvers->tagger ? &links->map : NULL;
}

static const ClassChances *estimate_of(const Solvers *solvers) {
    return solvers->concepts.count ? solvers->chances.shown : NULL;
}

static const Chance *chance_at(void *context, int row) {
    return &estimate_of(context)->chances[row];
}

static double cell_number(void *context, int row, int column) {
    return column == COLUMN_ANSWERS ? (double)chance_at(context, row)->answers
                                    : chance_at(context, row)->p;
}

static void cell_text(void *context, int row, int column, Buffer *out) {
    const Solvers *solvers = context;
    const Chance *chance = chance_at(context, row);
    if (column == COLUMN_NAME)
        shared_add_student_name(solvers->app, estimate_of(solvers)->head.log, chance->student, out);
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
    const ClassChances *estimate = estimate_of(solvers);
    list_set(&solvers->list,
             (ListSource){COLUMNS, COUNT_OF(COLUMNS), estimate ? estimate->count : 0, solvers,
                          cell_text, cell_number, .draw = draw_cell});
}

/* Typing starts no work until the concepts change. */
static void update(App *app, Solvers *solvers) {
    solvers->app = app;
    const char *dataset = shared_dataset(app);
    const ClassChances *before = estimate_of(solvers);
    if (dataset && solvers->tagger) {
        LinksRequest request = {.commits = solvers->commits};
        snprintf(request.dataset, sizeof request.dataset, "%s", dataset);
        derived_update(app, &solvers->links, &LINKS, solvers->tagger, &request);
    }
    const LinkMap *map = dataset && solvers->asked ? solvers_map(solvers) : NULL;
    const Log *log = map ? shared_log(app) : NULL;
    solvers->concepts =
        log ? chances_concepts(map, solvers->subjects, log) : (LinkedConcepts){.unlinked = -1};
    bool changed = false;
    if (solvers->concepts.count) {
        derived_update(app, &solvers->model, &MODEL, NULL, NULL);
        changed = derived_update(app, &solvers->chances, &CHANCES, solvers->model.shown,
                                 &solvers->concepts);
    }
    if (changed || before != estimate_of(solvers))
        list_students(solvers);
}

void solvers_ask(App *app, Solvers *solvers, ChosenTagger *tagger, const TermList *subjects) {
    solvers->tagger = tagger;
    solvers->asked = subjects;
    solvers->subjects = subjects ? *subjects : (TermList){0};
    update(app, solvers);
}

void solvers_changed(App *app, Solvers *solvers, unsigned changes) {
    solvers->commits += (changes & CHANGED_WORKSPACE) != 0;
    update(app, solvers);
    if (changes & CHANGED_NAMES)
        list_students(solvers);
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
                  term_name(&solvers_map(solvers)->taxonomy->terms[solvers->concepts.unlinked]));
    draw_wrapped(area, STYLE_WARN, buffer_text(&text));
    buffer_free(&text);
}

static const char *notice_of(const Solvers *solvers) {
    const Derived *parts[] = {&solvers->links, &solvers->model, &solvers->chances};
    for (int i = 0; i < (solvers->concepts.count ? COUNT_OF(parts) : 1); i++) {
        const Error *failure = derived_failure(parts[i]);
        if (failure)
            return failure->kind == ERROR_STOPPED ? _("Press Ctrl-L to start again.")
                                                  : failure->message;
    }
    if (!solvers->asked)
        return _("Each student's chance on the question shows here.");
    return solvers->subjects.count
               ? _("Working it out.")
               : _("It has no topic or category, so nothing leads to the class's concepts.");
}

void solvers_draw(Solvers *solvers, Rect area, bool focused) {
    const ClassChances *estimate = estimate_of(solvers);
    if (estimate) {
        draw_concepts(solvers, estimate->head.log, rect_inset(rect_cut_top(&area, 1), 1, 0));
        list_draw(&solvers->list, area, focused);
    } else if (!solvers->concepts.count && solvers->concepts.unlinked >= 0) {
        draw_unlinked(solvers, rect_inset(area, 1, 0));
    } else {
        draw_wrapped(rect_inset(area, 1, 0), STYLE_DIM, notice_of(solvers));
    }
}

bool solvers_key(App *app, Solvers *solvers, const Key *key) {
    ListResult result = list_key(&solvers->list, key);
    if (result == LIST_OPENED) {
        int student = chance_at(solvers, list_row(&solvers->list))->student;
        app_open(app, PANE_STUDENT,
                 &(Target){.student = estimate_of(solvers)->head.log->students.text[student]});
    }
    return result != LIST_IGNORED;
}

void solvers_free(Solvers *solvers) {
    list_free(&solvers->list);
    derived_free(&solvers->chances);
    derived_free(&solvers->model);
    derived_free(&solvers->links);
    shared_release(solvers->picking_from);
    buffer_free(&solvers->picking_for);
}
