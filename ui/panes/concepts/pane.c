/* The Concepts pane: its layout, keys and actions. */
#include "base/text.h"
#include "ui/panes/concepts/concepts.h"
#include "ui/panes/outputs.h"

#include <stdlib.h>

static void show_subject(ConceptsPane *pane, Subject subject) {
    for (int part = 0; part < PART_COUNT; part++)
        list_free(&pane->lists[part]);
    pane->side = &pane->sides[subject];
    pane->side->subject = subject;
    lists_bind_clusters(pane);
    lists_bind_surroundings(pane);
}

static void update(App *app, ConceptsPane *pane) {
    const Log *log = shared_log(app);
    if (log && !log->concepts.count && pane->side->subject == SUBJECT_CONCEPTS)
        show_subject(pane, SUBJECT_QUESTIONS);
    if (log && pane->target.size) {
        int item = names_find(map_state_items(pane->side, log), buffer_text(&pane->target));
        pane->side->selected = item;
        buffer_truncate(&pane->target, 0);
    }
    int before = pane->side->selected;
    unsigned news = map_state_update(app, pane->side);
    if (news & NEW_CLUSTERS || before != pane->side->selected)
        lists_bind_clusters(pane);
    if (news & NEW_SURROUNDINGS) {
        lists_bind_surroundings(pane);
        lists_select(pane, pane->side->selected);
    }
}

static void changed(App *app, void *self, unsigned changes) {
    ConceptsPane *pane = self;
    pane->app = app;
    for (int i = 0; changes & CHANGED_DATASET && i < COUNT_OF(pane->sides); i++) {
        pane->sides[i].selected = -1;
        pane->sides[i].zoom = 0;
    }
    if (!pane->side)
        show_subject(pane, SUBJECT_CONCEPTS);
}

static void open_on(App *app UNUSED, void *self, const Target *target) {
    ConceptsPane *pane = self;
    if (!target->question && !target->concept)
        return;
    show_subject(pane, target->question ? SUBJECT_QUESTIONS : SUBJECT_CONCEPTS);
    buffer_truncate(&pane->target, 0);
    buffer_add_text(&pane->target, target->question ? target->question : target->concept);
}

static void lay_out(ConceptsPane *pane, Rect area) {
    Rect *areas = pane->areas;
    Rect below = rect_cut_bottom(&area, CLAMP(area.height * 3 / 10, 4, 14));
    Rect side = rect_cut_right(&area, MIN(area.width * 42 / 100, 60));
    int clusters = pane->lists[PART_CLUSTERS].source.rows;
    clusters =
        clusters ? clusters : wrap_height(clusters_none_found(pane->side->subject), side.width - 4);
    areas[PART_MAP] = area;
    areas[PART_CLUSTERS] = rect_cut_top(&side, MIN(clusters + 2, side.height / 2));
    areas[PART_MEMBERS] = side;
    areas[PART_NEIGHBOURS] = rect_cut_left(&below, below.width * 45 / 100);
    areas[PART_RELATED] = below;
}

static void draw(App *app, void *self, Rect area) {
    ConceptsPane *pane = self;
    update(app, pane);
    if (!shared_draw_until_log(app, area) || !derived_draw_until_shown(&pane->side->measured, area))
        return;
    lay_out(pane, area);
    map_view_draw(pane, pane->areas[PART_MAP]);
    lists_draw(pane);
    app_hints(app, _("Tab part  +- zoom  [] clusters  / find"));
}

/* The first two lists select as they move; the others when a row is opened. */
static void follow_list(ConceptsPane *pane, int row, bool opened) {
    const Clustered *clustered = pane->side->clustered.shown;
    const Neighbourhood *around = pane->side->surroundings.shown;
    if (pane->focus == PART_MEMBERS) {
        lists_select(pane, clustered->clusters.members[row]);
    } else if (pane->focus == PART_CLUSTERS) {
        list_clear_filter(&pane->lists[PART_MEMBERS]);
        lists_select(pane, clustered->clusters.members[clustered->clusters.first[row]]);
    } else if (opened && pane->focus == PART_NEIGHBOURS) {
        lists_select(pane, around->neighbours[row].index);
    } else if (opened) {
        Subject other =
            pane->side->subject == SUBJECT_CONCEPTS ? SUBJECT_QUESTIONS : SUBJECT_CONCEPTS;
        const Names *items = map_state_items(&(MapState){.subject = other}, around->head.log);
        buffer_add_text(&pane->target, items->text[around->related[row]]);
        show_subject(pane, other);
    }
}

static bool key(App *app, void *self, const Key *pressed) {
    ConceptsPane *pane = self;
    update(app, pane);
    if (!pane->side->measured.shown)
        return false;
    List *list = &pane->lists[pane->focus];
    if (pane_focus_key(&pane->focus, pane->areas, PART_COUNT, pressed)) {
        list->filtering = false;
        return true;
    }
    if (!list->filtering && key_starts_search(pressed))
        pane->focus = PART_MEMBERS;
    if (pane->focus == PART_MAP)
        return map_view_key(pane, pressed);
    list = &pane->lists[pane->focus];
    ListResult result = list_key(list, pressed);
    if ((result == LIST_MOVED || result == LIST_OPENED) && list->count)
        follow_list(pane, list_row(list), result == LIST_OPENED);
    return result != LIST_IGNORED;
}

static MapState *map_state_of(void *pane) {
    return ((ConceptsPane *)pane)->side;
}

static void switch_subject(App *app UNUSED, void *self) {
    show_subject(self, map_state_of(self)->subject == SUBJECT_CONCEPTS ? SUBJECT_QUESTIONS
                                                                       : SUBJECT_CONCEPTS);
}

static void switch_method(App *app UNUSED, void *self) {
    map_state_of(self)->method = map_state_of(self)->method == MAP_TSNE ? MAP_PCA : MAP_TSNE;
}

static void zoom_in(App *app UNUSED, void *self) {
    map_view_zoom(map_state_of(self), 1);
}

static void zoom_out(App *app UNUSED, void *self) {
    map_view_zoom(map_state_of(self), -1);
}

static void step_clusters(MapState *side, int step) {
    const Clustered *clustered = side->clustered.shown;
    int k = side->clustered.task && side->k ? side->k : clustered->clusters.count;
    side->k = CLAMP(k + step, 1, MOST_CLUSTERS);
}

static void more_clusters(App *app UNUSED, void *self) {
    step_clusters(map_state_of(self), 1);
}

static void fewer_clusters(App *app UNUSED, void *self) {
    step_clusters(map_state_of(self), -1);
}

static bool count_entered(App *app UNUSED, void *context, const char *text, Error *error) {
    double k = 0;
    if (*text && !(text_to_number(text, &k) && k >= 1 && k <= MOST_CLUSTERS && k == floor(k)))
        return error_usage(error, _("Give a whole number from 1 to %d, or nothing."),
                           MOST_CLUSTERS);
    map_state_of(context)->k = (int)k;
    return true;
}

static void ask_count(App *app, void *self) {
    dialog_prompt(app, _("Clusters; leave it empty to let the answers decide"), _("How many"), "",
                  count_entered, self);
}

static void offer_clusters(App *app, void *self, bool figure) {
    const MapState *side = map_state_of(self);
    output_offer(app, (OutputRequest){.kind = OUTPUT_CLUSTERS,
                                      .subject = side->subject,
                                      .k = side->k,
                                      .method = side->method,
                                      .figure = figure});
}

static void export_clusters(App *app, void *self) {
    offer_clusters(app, self, false);
}

static void save_map(App *app, void *self) {
    offer_clusters(app, self, true);
}

static const char *no_map(App *app, void *self) {
    return why_no_result(app, map_state_of(self)->mapped.shown);
}

static const char *no_clusters(App *app, void *self) {
    return why_no_result(app, map_state_of(self)->clustered.shown);
}

static const char *no_other_subject(App *app, void *self UNUSED) {
    const Log *log = shared_log(app);
    return log && !log->concepts.count ? _("These questions have no concepts.")
                                       : why_no_result(app, log);
}

static void release(void *self) {
    ConceptsPane *pane = self;
    for (int part = 0; part < PART_COUNT; part++)
        list_free(&pane->lists[part]);
    for (int i = 0; i < COUNT_OF(pane->sides); i++)
        map_state_free(&pane->sides[i]);
    buffer_free(&pane->target);
    free(pane->owners.items);
}

// clang-format off
static const Action ACTIONS[] = {
    {'v', N_("switch"), N_("Switch between concepts and questions."),
     switch_subject, no_other_subject, ACTION_FOOTER},
    {'+', N_("zoom in"), N_("Zoom in on the selected point."), zoom_in, no_map, 0},
    {'-', N_("zoom out"), N_("Zoom out."), zoom_out, no_map, 0},
    {']', N_("more clusters"), N_("Make one cluster more."), more_clusters, no_clusters, 0},
    {'[', N_("fewer clusters"), N_("Make one cluster fewer."), fewer_clusters, no_clusters, 0},
    {'#', N_("cluster count"), N_("Type the number of clusters, or let the answers decide."),
     ask_count, no_clusters, 0},
    {'m', N_("method"), N_("Draw the map by t-SNE or by PCA."), switch_method, no_map, ACTION_FOOTER},
    {'F', N_("save figure"), N_("Save the chart as SVG."), save_map, no_map, ACTION_WRITES},
    {'e', N_("export"), N_("Save the clusters and the map as a table."),
     export_clusters, no_clusters, ACTION_FOOTER | ACTION_WRITES},
    {0},
};
// clang-format on

const Pane CONCEPTS_PANE = {
    .title = N_("Concepts"),
    .summary = N_("Which concepts and questions belong together?"),
    .size = sizeof(ConceptsPane),
    .actions = ACTIONS,
    .changed = changed,
    .draw = draw,
    .key = key,
    .open = open_on,
    .free = release,
};
