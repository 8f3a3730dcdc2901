/* The 2-D map. Its cursor is the selected item, which the arrows move to a neighbour. */
#include "base/text.h"
#include "ui/panes/concepts/concepts.h"
#include "ui/widgets/canvas.h"

enum { MOST_ZOOM = 7, CELLS_FOR_A_LABEL = 12, CELLS_FOR_A_SYMBOL = 4 };

typedef struct {
    Rect area;
    const MapState *side;
    const MapPoint *points;
    const Names *items;
    const Clusters *clusters; /* NULL until they have come */
} MapPlot;

/* In cells from the plot's top left; NaN for an item without a place. */
typedef struct {
    float x, y;
} MapCell;

static MapPlot plot_of(const ConceptsPane *pane) {
    const Mapped *mapped = pane->side->mapped.shown;
    const Clustered *clustered = pane->side->clustered.shown;
    return (MapPlot){pane->plot, pane->side, mapped->points,
                     map_state_items(pane->side, mapped->head.log),
                     clustered ? &clustered->clusters : NULL};
}

static MapCell place_of(const MapPlot *plot, int item) {
    float scale = (float)(1 << plot->side->zoom);
    MapPoint point = plot->points[item], corner = plot->side->corner;
    return (MapCell){(point.x - corner.x) * scale * ((float)plot->area.width - 0.01f),
                     (point.y - corner.y) * scale * ((float)plot->area.height - 0.01f)};
}

static bool in_view(const MapPlot *plot, MapCell place) {
    return place.x >= 0 && place.y >= 0 && place.x < (float)plot->area.width &&
           place.y < (float)plot->area.height;
}

/* Moves the view, as little as will keep the selected point `margin` of a view from its edges. */
static void pan(MapState *side, float margin) {
    const Mapped *mapped = side->mapped.shown;
    float span = 1 / (float)(1 << side->zoom), near = margin * span, far = span - near;
    MapPoint *corner = &side->corner;
    if (mapped && side->selected >= 0 && !isnan(mapped->points[side->selected].x)) {
        MapPoint point = mapped->points[side->selected];
        *corner = (MapPoint){CLAMP(corner->x, point.x - far, point.x - near),
                             CLAMP(corner->y, point.y - far, point.y - near)};
    }
    *corner = (MapPoint){CLAMP(corner->x, 0, 1 - span), CLAMP(corner->y, 0, 1 - span)};
}

void map_view_zoom(MapState *side, int step) {
    side->zoom = CLAMP(side->zoom + step, 0, MOST_ZOOM);
    pan(side, 0.5f);
}

static int cluster_of(const MapPlot *plot, int item) {
    return plot->clusters ? plot->clusters->cluster[item] : -1;
}

static Style style_of(const MapPlot *plot, int item) {
    return cluster_of(plot, item) < 0 ? STYLE_PLAIN : style_series(cluster_of(plot, item));
}

static void draw_symbol(const MapPlot *plot, int item, Style extra) {
    MapCell place = place_of(plot, item);
    if (in_view(plot, place))
        draw_character(plot->area, (int)place.x, (int)place.y, style_of(plot, item) | extra,
                       cluster_symbol(cluster_of(plot, item)));
}

/* For a crowd: dots, with each cluster's symbol on its most answered member. */
static void draw_dots(const MapPlot *plot) {
    Canvas canvas = canvas_begin(plot->area);
    for (int item = 0; item < plot->items->count; item++) {
        MapCell place = place_of(plot, item);
        if (in_view(plot, place))
            canvas_dot(&canvas, (int)(place.x * DOTS_ACROSS), (int)(place.y * DOTS_DOWN),
                       style_of(plot, item), cluster_symbol(cluster_of(plot, item)));
    }
    canvas_end(&canvas);
    for (int c = 0; plot->clusters && c < plot->clusters->count; c++)
        draw_symbol(plot, plot->clusters->members[plot->clusters->first[c]], STYLE_BOLD);
}

static bool is_free(const int *row, int from, int width, int limit) {
    bool clear = from >= 0 && from + width <= limit;
    for (int x = from; clear && x < from + width; x++)
        clear = !row[x];
    return clear;
}

/* To the right of the point or else to its left, where that covers nothing. The selected item's
 * label is drawn whatever it covers. Returns whether the row, `lower` than the point's, had room.
 */
static bool place_label(const MapPlot *plot, int *owners, int item, const char *text, int lower) {
    MapCell place = place_of(plot, item);
    bool selected = item == plot->side->selected;
    int x = (int)place.x, y = (int)place.y + lower, limit = plot->area.width;
    if (y < 0 || y >= plot->area.height)
        return false;
    int length = text_width(text), width = MIN(length, limit / 3) + 1;
    int *row = owners + (size_t)y * limit;
    bool right = selected ? x + 1 + width <= limit || x < width
                          : is_free(row, x + 1, width + (x + 1 + width < limit), limit);
    if (!right && !selected && !is_free(row, x - width - 1, width + 1, limit))
        return false;
    int from = right ? x + 1 : x - width;
    width = MIN(width, limit - from);
    for (int i = 0; i < width; i++)
        row[from + i] = 1 + item;
    Rect label = {plot->area.x + from, plot->area.y + y, width, 1};
    Style style = selected ? style_of(plot, item) | STYLE_REVERSE | STYLE_BOLD : STYLE_DIM;
    draw_fill(label, style, " ");
    draw_text((Rect){label.x + right, label.y, width - 1, 1}, style, text);
    return true;
}

static void draw_label(const MapPlot *plot, int *owners, int item) {
    if (!in_view(plot, place_of(plot, item)))
        return;
    Buffer text = {0};
    map_state_add_label(plot->side, ((const DerivedResult *)plot->side->mapped.shown)->log, item,
                        &text);
    static const int ROWS[] = {0, 1, -1};
    int tries = plot->side->subject == SUBJECT_CONCEPTS ? COUNT_OF(ROWS) : 1;
    for (int i = 0; i < tries; i++)
        if (place_label(plot, owners, item, buffer_text(&text), ROWS[i]))
            break;
    buffer_free(&text);
}

static void draw_points(const MapPlot *plot, int *owners) {
    int cells = plot->area.width * plot->area.height, visible = 0;
    int count = plot->items->count, selected = plot->side->selected;
    memset(owners, 0, cells * sizeof *owners);
    for (int item = 0; item < count; item++) {
        MapCell place = place_of(plot, item);
        if (in_view(plot, place)) {
            owners[(int)place.y * plot->area.width + (int)place.x] = 1 + item;
            visible++;
        }
    }
    bool crowded = visible * CELLS_FOR_A_SYMBOL > cells;
    if (crowded)
        draw_dots(plot);
    for (int item = 0; !crowded && item < count; item++)
        draw_symbol(plot, item, STYLE_BOLD);
    if (selected >= 0) {
        draw_label(plot, owners, selected);
        draw_symbol(plot, selected, STYLE_REVERSE | STYLE_BOLD);
    }
    for (int item = 0; visible * CELLS_FOR_A_LABEL <= cells && item < count; item++)
        if (item != selected)
            draw_label(plot, owners, item);
}

void map_view_draw(ConceptsPane *pane, Rect area) {
    MapState *side = pane->side;
    const SimilarityResult *measured = side->measured.shown;
    const char *title =
        side->subject == SUBJECT_CONCEPTS ? _("Map of concepts") : _("Map of questions");
    Rect inside = draw_box(area, title, pane->focus == PART_MAP);
    pane->plot = rect_inset(inside, 1, 0);
    if (!derived_draw_until_shown(&side->mapped, inside))
        return;
    pan(side, 0.15f);
    MapPlot plot = plot_of(pane);
    size_t cells = (size_t)plot.area.width * plot.area.height;
    bool has_room =
        array_reserve(&pane->owners.items, &pane->owners.capacity, cells + 1, sizeof(int));
    pane->owners.count = has_room ? cells : 0;
    if (has_room)
        draw_points(&plot, pane->owners.items);
    const DerivedResult *mapped = side->mapped.shown;
    char note[256];
    snprintf(note, sizeof note,
             measured->similarity.learned      ? _("%s of learned vectors, zoom %dx")
             : measured->similarity.components ? _("%s of answer patterns, zoom %dx")
                                               : _("%s of mere chance, zoom %dx"),
             *(const MapMethod *)mapped->request == MAP_TSNE ? "t-SNE" : "PCA", 1 << side->zoom);
    draw_box_note(area, note);
}

/* The item nearest to `from`. With a direction, it lies at least a cell that way, and straight
 * ahead counts as nearer. A cell is twice as high as it is wide. */
static int nearest(const MapPlot *plot, MapCell from, MapCell direction) {
    int best = -1;
    float least = INFINITY;
    bool directed = direction.x || direction.y;
    for (int item = 0; item < plot->items->count; item++) {
        MapCell place = place_of(plot, item);
        float ahead = (floorf(place.x) - floorf(from.x)) * direction.x +
                      (floorf(place.y) - floorf(from.y)) * direction.y;
        float across = (place.x - from.x) * (direction.y ? 2.0f : 1.0f);
        float down = (place.y - from.y) * (direction.x ? 4.0f : 2.0f);
        float distance = across * across + down * down;
        if (distance < least && (!directed || ahead >= 1)) {
            least = distance;
            best = item;
        }
    }
    return best;
}

static int item_under(const ConceptsPane *pane, const MapPlot *plot, const Key *click) {
    int x = click->x - plot->area.x, y = click->y - plot->area.y;
    size_t cell = (size_t)y * plot->area.width + x;
    int item = cell < pane->owners.count ? pane->owners.items[cell] - 1 : -1;
    return item >= 0 && item < plot->items->count
               ? item
               : nearest(plot, (MapCell){(float)x + 0.5f, (float)y + 0.5f}, (MapCell){0});
}

bool map_view_key(ConceptsPane *pane, const Key *key) {
    if (!pane->side->mapped.shown)
        return false;
    if (key_is_mouse(key) && !rect_contains(pane->plot, key->x, key->y))
        return false;
    int32_t code = key_motion(key);
    if (code == K_WHEEL_UP || code == K_WHEEL_DOWN) {
        map_view_zoom(pane->side, code == K_WHEEL_UP ? 1 : -1);
        return true;
    }
    MapPlot plot = plot_of(pane);
    int selected = pane->side->selected; /* none, until the clusters are known */
    MapCell from = selected < 0 ? (MapCell){0} : place_of(&plot, selected);
    MapCell direction = {(float)((code == K_RIGHT) - (code == K_LEFT)),
                         (float)((code == K_DOWN) - (code == K_UP))};
    if (code != K_CLICK && !direction.x && !direction.y)
        return false;
    int item = code == K_CLICK ? item_under(pane, &plot, key)
                               : nearest(&plot, isnan(from.x) ? (MapCell){0} : from, direction);
    if (item >= 0)
        lists_select(pane, item);
    return true;
}
