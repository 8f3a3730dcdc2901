/* The Class pane: five views of one class. A large screen shows the first four together. */
#include "ui/panes/class/class.h"
#include "ui/panes/outputs.h"

enum { ROOMY_WIDTH = 130, ROOMY_HEIGHT = 36 };

static const struct {
    const char *name;
    OutputKind output;
} VIEWS[VIEW_COUNT] = {{N_("Heat map"), OUTPUT_MASTERY},
                       {N_("Weakest"), OUTPUT_CONCEPTS},
                       {N_("Alerts"), OUTPUT_ALERTS},
                       {N_("Groups"), OUTPUT_GROUPS},
                       {N_("Questions"), OUTPUT_QUESTIONS}};

typedef struct {
    DerivedResult head;
    ClassMastery mastery;
} MasteryResult;

static bool measure(void *result, Progress *progress, Error *error) {
    MasteryResult *measured = result;
    return mastery_of_class(&measured->head.insight, NULL, &measured->head.arena,
                            &measured->mastery, progress, error);
}

static const char *class_of(const DerivedResult *findings) {
    return *(const char *const *)findings->request;
}

static bool summarise(void *result, Progress *progress UNUSED, Error *error) {
    Overview *overview = result;
    overview->mastery = &((const MasteryResult *)overview->head.basis)->mastery;
    return class_summarise(overview->mastery, class_of(result), &overview->head.arena,
                           &overview->summary, error) &&
           heat_map_arrange(overview, error);
}

static bool analyse_items(void *result, Progress *progress, Error *error) {
    Items *items = result;
    return items_analyse(items->head.log, class_of(result), &items->head.arena, &items->analysis,
                         progress, error);
}

static void bind_overview(ClassPane *pane) {
    heat_map_bind(pane);
    needs_bind(pane);
}

/* Only what the view needs is computed: the question table needs no model. */
static void update(App *app, ClassPane *pane) {
    static const DerivedType MASTERY = {N_("Reading the class"), DERIVED_FROM_MODEL,
                                        sizeof(MasteryResult), .work = measure};
    static const DerivedType OVERVIEW = {N_("Summing up the class"),
                                         DERIVED_FROM_BASIS,
                                         sizeof(Overview),
                                         sizeof(char *),
                                         summarise,
                                         .brief = true};
    static const DerivedType ITEMS = {N_("Analysing the questions"), DERIVED_FROM_LOG,
                                      sizeof(Items), sizeof(char *), .work = analyse_items};
    if (pane->view == VIEW_QUESTIONS) {
        if (derived_update(app, &pane->items, &ITEMS, NULL, &pane->class_name))
            questions_bind(pane);
        return;
    }
    derived_update(app, &pane->mastery, &MASTERY, NULL, NULL);
    if (derived_update(app, &pane->overview, &OVERVIEW, pane->mastery.shown, &pane->class_name))
        bind_overview(pane);
}

static const DerivedResult *shown(const ClassPane *pane) {
    return pane->view == VIEW_QUESTIONS ? pane->items.shown : pane->overview.shown;
}

static void changed(App *app, void *self, unsigned changes) {
    ClassPane *pane = self;
    const Log *log = changes & CHANGED_DATASET ? shared_log(app) : NULL;
    pane->app = app;
    if (log && log->dataset != pane->dataset) {
        pane->dataset = log->dataset;
        pane->class_name = NULL;
    }
    if (changes & CHANGED_NAMES) {
        for (int view = 0; view < VIEW_QUESTIONS; view++)
            list_clear_filter(&pane->lists[view]);
        bind_overview(pane);
    }
}

void class_open_student(ClassPane *pane, int student, int concept) {
    const Log *log = ((const DerivedResult *)pane->overview.shown)->log;
    app_open(pane->app, PANE_STUDENT,
             &(Target){.student = log->students.text[student],
                       .concept = concept < 0 ? NULL : log->concepts.text[concept]});
}

static void draw_tabs(App *app, ClassPane *pane, Rect line) {
    for (int view = 0; view < VIEW_COUNT; view++)
        pane->tabs[view] = draw_tab(&line, _(VIEWS[view].name), view == pane->view);
    line = rect_inset(line, 1, 0);
    const char *class_name = shown(pane) ? class_of(shown(pane)) : pane->class_name;
    line.width -= draw_right(line, STYLE_BOLD, class_name ? class_name : _("everyone"));
    if (pane->view != VIEW_QUESTIONS && shown(pane))
        draw_right(rect_inset(line, 1, 0), STYLE_WARN, run_caveat(app));
}

static void lay_out(ClassPane *pane, Rect area) {
    memset(pane->areas, 0, sizeof pane->areas);
    if (area.width < ROOMY_WIDTH || area.height < ROOMY_HEIGHT || pane->view == VIEW_QUESTIONS) {
        pane->areas[pane->view] = area;
        return;
    }
    Rect below = rect_cut_bottom(&area, area.height / 3);
    pane->areas[VIEW_HEAT_MAP] = area;
    pane->areas[VIEW_CONCEPTS] = rect_cut_left(&below, below.width * 3 / 10);
    pane->areas[VIEW_ALERTS] = rect_cut_left(&below, below.width / 2);
    pane->areas[VIEW_GROUPS] = below;
}

static bool draw_until_ready(App *app, const ClassPane *pane, Rect area) {
    if (pane->view == VIEW_QUESTIONS)
        return shared_draw_until_log(app, area) && derived_draw_until_shown(&pane->items, area);
    return shared_draw_until_log(app, area) && derived_draw_until_shown(&pane->mastery, area) &&
           derived_draw_until_shown(&pane->overview, area);
}

static void draw(App *app, void *self, Rect area) {
    ClassPane *pane = self;
    update(app, pane);
    if (shared_dataset(app)) {
        draw_tabs(app, pane, rect_cut_top(&area, 1));
        app_hints(app, shown(pane) ? _("Tab view  Enter open  / find  s sort") : _("Tab view"));
    }
    lay_out(pane, area);
    if (!draw_until_ready(app, pane, area))
        return;
    for (int view = 0; view < VIEW_COUNT; view++) {
        if (!pane->areas[view].width)
            continue;
        if (view == VIEW_HEAT_MAP)
            heat_map_draw(pane, pane->areas[view]);
        else if (view == VIEW_QUESTIONS)
            questions_draw(pane, pane->areas[view]);
        else
            needs_draw(pane, view, pane->areas[view]);
    }
}

static bool choose_view(ClassPane *pane, const Key *key) {
    int before = pane->view;
    if (key_is_mouse(key))
        pane_focus_key(&pane->view, pane->areas, VIEW_COUNT, key);
    bool stepped = pane_focus_key(&pane->view, pane->tabs, VIEW_COUNT, key);
    if (pane->view != before)
        pane->lists[before].filtering = false;
    return stepped;
}

static bool key(App *app, void *self, const Key *pressed) {
    ClassPane *pane = self;
    if (choose_view(pane, pressed))
        return true;
    update(app, pane);
    if (!shown(pane))
        return false;
    if (pane->view == VIEW_HEAT_MAP)
        return heat_map_key(pane, pressed);
    List *list = &pane->lists[pane->view];
    ListResult result = list_key(list, pressed);
    if (result == LIST_OPENED && pane->view == VIEW_QUESTIONS)
        app_open(app, PANE_CONCEPTS,
                 &(Target){.question = shown(pane)->log->questions.text[list_row(list)]});
    else if (result == LIST_OPENED)
        needs_open(pane);
    return result != LIST_IGNORED;
}

static void class_picked(App *app UNUSED, void *context, int index, const char *item) {
    ClassPane *pane = context;
    pane->class_name = index ? arena_text(&pane->kept, item) : NULL;
}

static void choose_class(App *app, void *self) {
    const ClassPane *pane = self;
    Names names = {0};
    Arena arena = {0};
    Error error;
    bool ok = class_names(shared_log(app), &names, &error);
    const char **items = ARENA_NEW(&arena, const char *, names.count + 1);
    if (!ok || !arena_ok(&arena, &error)) {
        app_error(app, &error);
    } else if (!names.count && !pane->class_name) {
        app_status(app, _("This dataset has no classes; import it with a class or group column."));
    } else {
        for (int i = 0; i <= names.count; i++)
            items[i] = i ? names.text[i - 1] : _("everyone");
        dialog_pick(app, _("Class or group"), items, names.count + 1,
                    pane->class_name ? 1 + names_find(&names, pane->class_name) : 0, class_picked,
                    self);
    }
    arena_free(&arena);
    names_free(&names);
}

static void toggle_flagged(App *app UNUSED, void *self) {
    ClassPane *pane = self;
    pane->only_flagged = !pane->only_flagged;
    list_apply_filter(&pane->lists[VIEW_QUESTIONS]);
}

static void offer(App *app, const ClassPane *pane, OutputKind kind) {
    output_offer(app, (OutputRequest){.kind = kind, .class_name = pane->class_name});
}

static void export_view(App *app, void *self) {
    offer(app, self, VIEWS[((const ClassPane *)self)->view].output);
}

static void save_report(App *app, void *self) {
    offer(app, self, OUTPUT_CLASS_REPORT);
}

static void save_workbook(App *app, void *self) {
    offer(app, self, OUTPUT_WORKBOOK);
}

static const char *no_log(App *app, void *self UNUSED) {
    return why_no_result(app, shared_log(app));
}

static const char *no_view(App *app, void *self) {
    return why_no_result(app, shown(self));
}

static const char *not_in(const ClassPane *pane, int view) {
    if (pane->view == view)
        return why_no_result(pane->app, shown(pane));
    return view == VIEW_QUESTIONS ? _("This is for the Questions view; Tab gets there.")
                                  : _("This is for the heat map; Tab gets there.");
}

static const char *no_questions(App *app UNUSED, void *self) {
    return not_in(self, VIEW_QUESTIONS);
}

static const char *no_heat_map(App *app UNUSED, void *self) {
    return not_in(self, VIEW_HEAT_MAP);
}

static void release(void *self) {
    ClassPane *pane = self;
    for (int view = 0; view < VIEW_COUNT; view++)
        list_free(&pane->lists[view]);
    derived_free(&pane->overview);
    derived_free(&pane->mastery);
    derived_free(&pane->items);
    arena_free(&pane->kept);
}

// clang-format off
static const Action ACTIONS[] = {
    {K_ENTER, N_("open"), N_("Open the selected student, concept, group or question."),
     NULL, no_view, 0},
    {'f', N_("flagged"), N_("Show only the questions that misbehave, or all again."),
     toggle_flagged, no_questions, ACTION_FOOTER},
    {'c', N_("class"), N_("Look at one class or group, or at everyone."),
     choose_class, no_log, ACTION_FOOTER},
    {'p', N_("report"), N_("Save a printable HTML report on the class."),
     save_report, no_log, ACTION_FOOTER | ACTION_WRITES},
    {'e', N_("export"), N_("Save this view as a table."),
     export_view, no_view, ACTION_FOOTER | ACTION_WRITES},
    {'w', N_("workbook"), N_("Save the heat map as an Excel workbook."),
     save_workbook, no_log, ACTION_FOOTER | ACTION_WRITES},
    {'s', N_("sort by column"), N_("Sort the heat map by the cursor's column; again, to reverse."),
     NULL, no_heat_map, 0},
    {']', N_("more concepts"), N_("Move a screen to the right; [ moves left."),
     NULL, no_heat_map, 0},
    {0},
};
// clang-format on

const Pane CLASS_PANE = {
    .title = N_("Class"),
    .summary = N_("Who is weak at what? Which questions misbehave?"),
    .size = sizeof(ClassPane),
    .actions = ACTIONS,
    .changed = changed,
    .draw = draw,
    .key = key,
    .free = release,
};
