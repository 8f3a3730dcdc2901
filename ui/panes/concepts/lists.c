/* The lists beside the map: clusters, their members, and what lies around the selected item. */
#include "base/text.h"
#include "text/readable.h"
#include "ui/panes/concepts/concepts.h"

char cluster_symbol(int cluster) {
    static const char SYMBOLS[] = "123456789ABCDEFGHIJKLMNPQRSTUVWXYZ";
    return cluster < 0 ? '.' : cluster < (int)sizeof SYMBOLS - 1 ? SYMBOLS[cluster] : '*';
}

static const Clustered *clustered_of(const void *pane) {
    return ((const ConceptsPane *)pane)->side->clustered.shown;
}

static const Neighbourhood *surroundings_of(const void *pane) {
    return ((const ConceptsPane *)pane)->side->surroundings.shown;
}

/* A question's id says little, so its wording or concepts follow. */
static void add_item(const Log *log, Subject subject, int item, Buffer *out) {
    if (subject == SUBJECT_CONCEPTS)
        buffer_add_text(out, log->concepts.text[item]);
    else
        add_question(log, item, true, out);
}

static const ListColumn CLUSTER_COLUMNS[] = {{NULL, 1, true}, {NULL, 4, true}, {NULL, 0, false}};

static void cluster_text(void *context, int row, int column, Buffer *out) {
    const Clustered *clustered = clustered_of(context);
    const MapState *side = ((const ConceptsPane *)context)->side;
    if (column == 0)
        buffer_printf(out, "%c", cluster_symbol(row));
    else if (column == 1)
        buffer_printf(out, "%.0f%%", 100 * clustered->clusters.stability[row]);
    else
        clusters_add_name(&clustered->clusters, row, map_state_items(side, clustered->head.log),
                          out);
}

static Style cluster_style(void *context UNUSED, int row, int column) {
    return row < 0       ? STYLE_PLAIN
           : column == 0 ? style_series(row) | STYLE_BOLD
           : column == 1 ? STYLE_DIM
                         : STYLE_PLAIN;
}

static const ListColumn MEMBER_COLUMNS[] = {{NULL, 1, true}, {NULL, 0, false}};

static void member_text(void *context, int row, int column, Buffer *out) {
    const Clustered *clustered = clustered_of(context);
    int item = clustered->clusters.members[row];
    if (column == 0)
        buffer_printf(out, "%c", cluster_symbol(clustered->clusters.cluster[item]));
    else
        add_item(clustered->head.log, ((const ConceptsPane *)context)->side->subject, item, out);
}

static Style member_style(void *context, int row, int column) {
    const Clusters *clusters = &clustered_of(context)->clusters;
    return column ? STYLE_PLAIN : cluster_style(NULL, clusters->cluster[clusters->members[row]], 0);
}

void lists_select(ConceptsPane *pane, int item) {
    const Clustered *clustered = clustered_of(pane);
    pane->side->selected = item;
    for (int row = 0; clustered && row < clustered->clusters.member_count; row++) {
        if (clustered->clusters.members[row] != item)
            continue;
        list_select(&pane->lists[PART_MEMBERS], row);
        if (clustered->clusters.count)
            list_select(&pane->lists[PART_CLUSTERS], clustered->clusters.cluster[item]);
    }
}

void lists_bind_clusters(ConceptsPane *pane) {
    const Clustered *clustered = clustered_of(pane);
    int count = clustered ? clustered->clusters.count : 0;
    pane->lists[PART_MEMBERS].empty = _("There are too few answers to tell what belongs together.");
    list_set(&pane->lists[PART_CLUSTERS],
             (ListSource){CLUSTER_COLUMNS, COUNT_OF(CLUSTER_COLUMNS), count, pane, cluster_text,
                          .style = cluster_style});
    list_set(&pane->lists[PART_MEMBERS],
             (ListSource){MEMBER_COLUMNS, COUNT_OF(MEMBER_COLUMNS),
                          clustered ? clustered->clusters.member_count : 0, pane, member_text,
                          .style = member_style});
    lists_select(pane, pane->side->selected);
}

static const ListColumn NEIGHBOUR_COLUMNS[] = {{NULL, 5, true}, {NULL, 0, false}};

static void neighbour_text(void *context, int row, int column, Buffer *out) {
    const Neighbourhood *around = surroundings_of(context);
    if (column == 0)
        add_decimal(out, around->neighbours[row].similarity);
    else
        add_item(around->head.log, ((const ConceptsPane *)context)->side->subject,
                 around->neighbours[row].index, out);
}

enum { RELATED_NAME, RELATED_ANSWERS, RELATED_RIGHT, RELATED_ATTENTION };
static const ListColumn QUESTION_COLUMNS[] = {{N_("question"), 0, false},
                                              {N_("n"), 5, true},
                                              {N_("right"), 4, true},
                                              {N_("attention"), 5, true}};
static const ListColumn CONCEPT_COLUMNS[] = {{NULL, 0, false}};

static double related_number(void *context, int row, int column) {
    const Neighbourhood *around = surroundings_of(context);
    const Insight *insight = &around->head.basis->insight;
    double answers = insight->answers[around->related[row]];
    return column == RELATED_ANSWERS ? answers
           : column == RELATED_RIGHT ? insight->right[around->related[row]] / answers
                                     : around->attention[row];
}

static void related_text(void *context, int row, int column, Buffer *out) {
    const Neighbourhood *around = surroundings_of(context);
    const Log *log = around->head.log;
    int item = around->related[row];
    if (((const ConceptsPane *)context)->side->subject == SUBJECT_QUESTIONS)
        buffer_add_text(out, log->concepts.text[item]);
    else if (column == RELATED_NAME)
        add_question(log, item, false, out);
    else if (column == RELATED_RIGHT)
        add_decimal(out, related_number(context, row, column));
    else if (!isnan(related_number(context, row, column)))
        buffer_printf(out, column == RELATED_ANSWERS ? "%.0f" : "%.3f",
                      related_number(context, row, column));
}

void lists_bind_surroundings(ConceptsPane *pane) {
    const Neighbourhood *around =
        surroundings_of(pane) ? surroundings_of(pane) : &(Neighbourhood){0};
    List *neighbours = &pane->lists[PART_NEIGHBOURS], *related = &pane->lists[PART_RELATED];
    bool of_concept = pane->side->subject == SUBJECT_CONCEPTS;
    neighbours->empty = _("The answers show nothing that goes with it.");
    list_clear_filter(neighbours);
    list_clear_filter(related);
    list_set(neighbours, (ListSource){NEIGHBOUR_COLUMNS, COUNT_OF(NEIGHBOUR_COLUMNS),
                                      around->neighbour_count, pane, .text = neighbour_text});
    list_set(related,
             (ListSource){of_concept ? QUESTION_COLUMNS : CONCEPT_COLUMNS,
                          of_concept ? RELATED_ATTENTION + !!around->attention : 1,
                          around->related_count, pane, related_text, .number = related_number});
    neighbours->cursor = related->cursor = 0;
}

static void draw_part(ConceptsPane *pane, int part, const char *title) {
    list_draw_boxed(&pane->lists[part], pane->areas[part], title, pane->focus == part);
}

static void draw_clusters(ConceptsPane *pane) {
    const Clustered *clustered = clustered_of(pane);
    if (!clustered) {
        draw_box(pane->areas[PART_CLUSTERS], _("Clusters"), pane->focus == PART_CLUSTERS);
        derived_draw_until_shown(&pane->side->clustered,
                                 draw_box(pane->areas[PART_MEMBERS], NULL, false));
        return;
    }
    char title[256];
    const Clusters *clusters = &clustered->clusters;
    if (clusters->count) {
        snprintf(title, sizeof title, _("Clusters: %d, and how stable"), clusters->count);
        draw_part(pane, PART_CLUSTERS, title);
    } else {
        Rect inside = draw_box(pane->areas[PART_CLUSTERS], _("No clusters"), false);
        draw_abridged(rect_inset(inside, 1, 0), STYLE_PLAIN,
                      clusters_none_found(pane->side->subject));
    }
    draw_part(pane, PART_MEMBERS, _("The most answered first"));
}

void lists_draw(ConceptsPane *pane) {
    const Neighbourhood *around = surroundings_of(pane);
    const Log *log = ((const DerivedResult *)pane->side->measured.shown)->log;
    char title[512];
    Buffer name = {0};
    if (around)
        map_state_add_label(pane->side, log, around->item, &name);
    draw_clusters(pane);
    snprintf(title, sizeof title, _("Nearest to %s"), buffer_text(&name));
    buffer_free(&name);
    draw_part(pane, PART_NEIGHBOURS, title);
    Buffer text = {0};
    if (around && pane->side->subject == SUBJECT_QUESTIONS)
        readable_add(&text, log->question_text[around->item]);
    const char *wording = buffer_text(&text);
    Rect area = pane->areas[PART_RELATED];
    list_draw_noted(&pane->lists[PART_RELATED], area,
                    pane->side->subject == SUBJECT_CONCEPTS ? _("Its questions")
                                                            : _("Its concepts"),
                    pane->focus == PART_RELATED, wording,
                    MIN(wrap_height(wording, area.width - 4), area.height - 4));
    buffer_free(&text);
}
