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

void chart_mastery(Page *page, const Mastery *cell) {
    page_markup(page, "<td><svg class='bar'><rect width='100%%' height='18' fill='#f6f7f9'/>");
    segment(page, cell->level, 0, cell->mastery);
    if (!isnan(cell->low))
        page_markup(page, "<line class='curve' x1='%.1f%%' x2='%.1f%%' y1='9' y2='9'/>",
                    100 * cell->low, 100 * cell->high);
    page_markup(page, "</svg></td>");
}

void chart_bar_axis(Page *page, int columns_before) {
    page_markup(page, "<tr><td colspan=%d><td><svg class='bar'>", columns_before);
    for (int i = 0; i <= 2; i++)
        page_markup(page,
                    "<line class='axis' x1='%d%%' x2='%d%%' y1='13' y2='18'/>"
                    "<text x='%d%%' y='10' text-anchor='%s'>%d%%</text>",
                    50 * i, 50 * i, 50 * i,
                    i == 0   ? "start"
                    : i == 1 ? "middle"
                             : "end",
                    50 * i);
    page_markup(page, "<line class='axis' x2='100%%' y1='17.5' y2='17.5'/></svg>");
}

static void percent_axes(Page *page, const Frame *frame) {
    rule(page, frame, 0, "0%");
    rule(page, frame, 0.5, "50%");
    rule(page, frame, 1, "100%");
    page_markup(page, "<path class='axis' d='M%.1f %.1fv%.1fh%.1f'/>", frame->left, frame->top,
                frame->height, frame->width);
}

/* Under the axis: the month and day, or else the number. */
static void label_step(Page *page, const Frame *frame, double x, double time, int number) {
    const char *date = page_date(page, time);
    char text[16];
    snprintf(text, sizeof text, "%d", number);
    label(page, x, frame->top + frame->height + 15, "middle", strlen(date) > 5 ? date + 5 : text);
}

static double test_x(const Frame *frame, int place, int count) {
    return frame_x(frame, (place + 0.5) / count);
}

void chart_tests(Page *page, const TestPoint *points, int count) {
    static const Frame FRAME = {42, 24, 550, 120, 0, 1};
    page_markup(page, "<svg class='wide' viewBox='0 0 600 166'>");
    label(page, 4, 12, "start", _("Share of the marks. The dashed line is the class's mean."));
    percent_axes(page, &FRAME);
    for (int own = 0; own <= 1; own++) {
        page_markup(page, "<polyline class='curve%s' points='", own ? "" : " mean");
        for (int i = 0; i < count; i++)
            if (own ? points[i].score != NULL : points[i].class != NULL)
                page_markup(
                    page, "%.1f,%.1f ", test_x(&FRAME, i, count),
                    frame_y(&FRAME, own ? score_share(points[i].score) : points[i].class->share));
        page_markup(page, "'/>");
    }
    for (int i = 0; i < count; i++) {
        if (points[i].score)
            page_markup(page, "<circle class='right' cx='%.1f' cy='%.1f' r='3.2'/>",
                        test_x(&FRAME, i, count), frame_y(&FRAME, score_share(points[i].score)));
        label_step(page, &FRAME, test_x(&FRAME, i, count),
                   page->insight->log->assessments[points[i].test].time, i + 1);
    }
    page_markup(page, "</svg>");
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
    if (point->points > 0)
        page_markup(page, "<circle class='%s' cx='%.1f' cy='%.1f' r='3.2'/>",
                    point->points >= point->possible ? "right" : "partly", x, y);
    else
        page_markup(page, "<path class='wrong' d='M%.1f %.1fl6 6m0-6l-6 6'/>", x - 3, y - 3);
}

static double step_x(const Frame *frame, const Timeline *timeline, int step) {
    return frame_x(frame, 0.03 + 0.87 * step / MAX(1, timeline->count - 1));
}

void chart_timeline(Page *page, const Timeline *timeline, float now) {
    static const Frame FRAME = {38, 8, 214, 96, 0, 1};
    int stride = timeline->count / MOST_STEPS + 1;
    int last = timeline->count - 1;
    page_markup(page, "<svg viewBox='0 0 260 124'>");
    percent_axes(page, &FRAME);
    for (int i = 0; i <= last; i += MAX(last, 1))
        label_step(page, &FRAME, step_x(&FRAME, timeline, i), timeline->points[i].time, i + 1);
    page_markup(page, "<polygon class='band' points='");
    for (int i = -last; !isnan(timeline->points[0].low) && i <= last + 1; i += stride) {
        const TimelinePoint *point = &timeline->points[i > 0 ? i - 1 : -i];
        page_markup(page, "%.1f,%.1f ", step_x(&FRAME, timeline, (int)(point - timeline->points)),
                    frame_y(&FRAME, i > 0 ? point->high : point->low));
    }
    page_markup(page, "'/>");
    page_markup(page, "<polyline class='curve' points='");
    for (int i = (timeline->count - 1) % stride; i < timeline->count; i += stride)
        page_markup(page, "%.1f,%.1f ", step_x(&FRAME, timeline, i),
                    frame_y(&FRAME, timeline->points[i].mastery));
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
