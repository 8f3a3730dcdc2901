#include "insight/report/charts.h"

#include "base/i18n.h"
#include "base/numeric.h"

enum { MOST_MARKS = 60, MOST_STEPS = 400, MOST_DOTS = 1500 };

/* A plotting area, and the values at its bottom and top. x runs from 0 to 1. */
typedef struct {
    double left, top, width, height;
    double low, high;
} Frame;

static double frame_x(const Frame *frame, double x) {
    return frame->left + x * frame->width;
}

static double frame_y(const Frame *frame, double y) {
    return frame->top + (frame->high - y) / (frame->high - frame->low) * frame->height;
}

static void label(Page *page, double x, double y, const char *anchor, const char *text) {
    page_markup(page, "<text x='%.1f' y='%.1f' text-anchor='%s'>", x, y, anchor);
    page_text(page, text);
    page_markup(page, "</text>");
}

static void rule(Page *page, const Frame *frame, double y, const char *text) {
    page_markup(page, "<path class='grid' d='M%.1f %.1fh%.1f'/>", frame->left, frame_y(frame, y),
                frame->width);
    label(page, frame->left - 7, frame_y(frame, y) + 4, "end", text);
}

static void segment(Page *page, MasteryLevel level, double start, double share) {
    page_markup(page, "<rect class='%s' x='%.1f%%' width='%.1f%%' height='18'/>",
                page_level_class(level), 100 * start, 100 * share);
}

void chart_mastery(Page *page, float mastery) {
    page_markup(page, "<td><svg class='bar'><rect width='100%%' height='18' fill='#f6f7f9'/>");
    segment(page, mastery_level(mastery), 0, mastery);
    page_markup(page, "</svg></td>");
}

void chart_levels(Page *page, const ConceptSummary *concept) {
    int weak = concept->weak_students, secure = concept->secure_students;
    int counts[] = {weak, concept->students - weak - secure, secure};
    double start = 0;
    page_markup(page, "<td style='width:45%%'><svg class='bar'>");
    for (int level = 0; level < COUNT_OF(counts); level++) {
        double share = (double)counts[level] / concept->students;
        segment(page, level, start, share);
        if (share > 0.022 * (1 + log10(counts[level] + 1)))
            page_markup(page, "<text x='%.1f%%' y='13' text-anchor='middle'>%d</text>",
                        100 * (start + share / 2), counts[level]);
        start += share;
    }
    page_markup(page, "</svg></td>");
}

static void mark(Page *page, const TimelinePoint *point, double x, double y) {
    if (point->right)
        page_markup(page, "<circle class='%s' cx='%.1f' cy='%.1f' r='3.2'/>",
                    point->right == point->answers ? "right" : "partly", x, y);
    else
        page_markup(page, "<path class='wrong' d='M%.1f %.1fl6 6m0-6l-6 6'/>", x - 3, y - 3);
}

static double step_x(const Frame *frame, const Timeline *timeline, int step) {
    return frame_x(frame, 0.03 + 0.87 * step / MAX(1, timeline->count - 1));
}

void chart_timeline(Page *page, const Timeline *timeline, float now) {
    static const Frame FRAME = {38, 8, 214, 96, 0, 1};
    int stride = timeline->count / MOST_STEPS + 1;
    page_markup(page, "<svg viewBox='0 0 260 112'>");
    rule(page, &FRAME, 0, "0%");
    rule(page, &FRAME, 0.5, "50%");
    rule(page, &FRAME, 1, "100%");
    page_markup(page, "<polyline class='curve' points='");
    for (int i = (timeline->count - 1) % stride; i < timeline->count; i += stride)
        page_markup(page, "%.1f,%.1f ", step_x(&FRAME, timeline, i),
                    frame_y(&FRAME, timeline->points[i].mastery));
    int last = timeline->count - 1;
    page_markup(page, "'/><path class='curve' stroke-dasharray='2' d='M%.1f %.1fL%.1f %.1f'/>",
                step_x(&FRAME, timeline, last), frame_y(&FRAME, timeline->points[last].mastery),
                frame_x(&FRAME, 1), frame_y(&FRAME, now));
    for (int i = 0; timeline->count <= MOST_MARKS && i < timeline->count; i++)
        mark(page, &timeline->points[i], step_x(&FRAME, timeline, i),
             frame_y(&FRAME, timeline->points[i].mastery));
    page_markup(page, "</svg>");
}

static bool is_plotted(const Item *item) {
    return item->students >= FEWEST_FOR_FLAGS && !isnan(item->discrimination);
}

void chart_items(Page *page, const Item *items, int count) {
    static const Frame FRAME = {40, 26, 540, 190, -0.5, 1};
    int plotted = 0;
    for (int q = 0; q < count; q++)
        plotted += is_plotted(&items[q]);
    if (!plotted)
        return;
    page_markup(page, "<svg class='wide' viewBox='0 0 600 256'>");
    label(page, 4, 12, "start", _("Discrimination"));
    rule(page, &FRAME, -0.5, "-0.5");
    rule(page, &FRAME, 0, "0");
    rule(page, &FRAME, 0.5, "0.5");
    rule(page, &FRAME, 1, "1");
    label(page, frame_x(&FRAME, 0), 232, "middle", "0%");
    label(page, frame_x(&FRAME, 0.5), 232, "middle", "50%");
    label(page, frame_x(&FRAME, 1), 232, "middle", "100%");
    label(page, frame_x(&FRAME, 0.5), 250, "middle", _("Facility"));
    for (int q = 0, passed = 0; q < count; q++)
        if (is_plotted(&items[q]) && passed++ % (plotted / MOST_DOTS + 1) == 0)
            page_markup(page, "<circle class='%s' cx='%.1f' cy='%.1f' r='3.2'/>",
                        items[q].flags ? "flagged" : "plain", frame_x(&FRAME, items[q].facility),
                        frame_y(&FRAME, MAX(items[q].discrimination, FRAME.low)));
    page_markup(page, "</svg>");
}
