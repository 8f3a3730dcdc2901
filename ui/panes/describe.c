#include "ui/panes/describe.h"

#include "base/text.h"
#include "insight/class/curves.h"
#include "text/readable.h"

#include <ctype.h>
#include <time.h>

enum { SAMPLE = 256, SHORT_NAME = 12 };

int percent(double chance) {
    return (int)fmax(0, fmin(99, round(100 * chance)));
}

void add_decimal(Buffer *out, double value) {
    if (isfinite(value))
        buffer_printf(out, "%.2f", fabs(value) < 0.005 ? 0 : value);
}

void add_interval(Buffer *out, double low, double high) {
    if (!isnan(low))
        buffer_printf(out, "%d-%d", percent(low), percent(high));
}

void add_marks(Buffer *out, double points, double possible) {
    buffer_printf(out, "%g/%g", round(10 * points) / 10, round(10 * possible) / 10);
}

void add_evidence(Buffer *out, const Mastery *cell) {
    buffer_printf(out, "%d%%", percent(cell->mastery));
    if (!isnan(cell->low))
        buffer_printf(out, " (%d-%d)", percent(cell->low), percent(cell->high));
    buffer_printf(out, " %s, ", _(mastery_level_name(cell->level)));
    buffer_add_text(out, _("marks"));
    buffer_add_text(out, " ");
    add_marks(out, cell->points, cell->possible);
}

void add_share(Buffer *out, double share) {
    if (!isnan(share))
        buffer_printf(out, "%.0f%%", 100 * share);
}

static bool day_of(double time, struct tm *day) {
    return time_is_date(time) && gmtime_r(&(time_t){(time_t)time}, day);
}

void add_day(Buffer *out, double time) {
    struct tm day;
    if (day_of(time, &day))
        buffer_printf(out, "%d-%02d-%02d", day.tm_year + 1900, day.tm_mon + 1, day.tm_mday);
}

ChartTick tick_of_occasion(int test, double time) {
    ChartTick tick = {.x = NAN};
    struct tm day;
    if (day_of(time, &day) && strftime(tick.label, sizeof tick.label, "%m-%d", &day))
        tick.x = time;
    else if (test >= 0)
        snprintf(tick.label, sizeof tick.label, "#%d", test + 1);
    return tick;
}

void ticks_settle(ChartTick *ticks, int count) {
    bool dated = true;
    for (int i = 0; i < count; i++)
        dated &= i ? ticks[i].x > ticks[i - 1].x : !isnan(ticks[i].x);
    for (int i = 0; !dated && i < count; i++)
        ticks[i].x = i;
}

void add_absentee(const App *app, const Log *log, const Absence *absence, Buffer *out) {
    if (absence->student >= 0)
        shared_add_student_name(app, log, absence->student, out);
    else
        buffer_add_text(out, shared_names_hidden(app) ? _("A student") : absence->name);
}

void draw_chance(Rect cell, double chance) {
    draw_printf(rect_cut_right(&cell, 3), STYLE_PLAIN, "%3d", percent(chance));
    chart_bar(cell, style_level(chance), chance);
}

void add_question_concepts(const Log *log, int question, Buffer *out) {
    for (int k = log->concept_first[question]; k < log->concept_first[question + 1]; k++) {
        buffer_add_text(out, k > log->concept_first[question] ? ", " : "");
        buffer_add_text(out, log->concepts.text[log->concept[k]]);
    }
}

/* How many bytes of whole words every assessment's name starts with. */
static size_t shared_words(const Log *log) {
    const char *first = log->assessments[0].name;
    size_t length = strlen(first);
    for (int i = 1; i < MIN(log->assessment_count, SAMPLE); i++)
        while (strncmp(first, log->assessments[i].name, length) != 0)
            length--;
    /* Chinese has no spaces, so there a name may start with any number, as "8周测验" does. */
    while (length && first[length - 1] != ' ' &&
           !((unsigned char)first[length - 1] > 127 && isdigit((unsigned char)first[length])))
        length--;
    return length;
}

const char *question_number(const Log *log, int question) {
    static const char JOIN[] = " / ";
    const char *id = log->questions.text[question];
    int assessment = log->assessment[question];
    const char *test = assessment < 0 ? "" : log->assessments[assessment].name;
    size_t length = strlen(test);
    bool joined = length && !strncmp(id, test, length) && !strncmp(id + length, JOIN, strlen(JOIN));
    return joined ? id + length + strlen(JOIN) : id;
}

void add_question_label(const Log *log, int question, Buffer *out) {
    const char *number = question_number(log, question);
    int test = log->assessment[question];
    buffer_add_text(out, number);
    if (number == log->questions.text[question] || log->assessment_count == 1)
        return;
    const char *name = log->assessments[test].name;
    bool shorten = test < SAMPLE && text_width(name) > SHORT_NAME;
    buffer_printf(out, ", %s", name + (shorten ? shared_words(log) : 0));
}

void add_question(const Log *log, int question, bool or_concepts, Buffer *out) {
    add_question_label(log, question, out);
    buffer_add_text(out, " ");
    if (or_concepts && !*log->question_text[question])
        add_question_concepts(log, question, out);
    else
        readable_add(out, log->question_text[question]);
}

/* Counted from the end, where numbered ids are longest. */
int width_of_texts(const char *const *texts, int count, int least, int most) {
    for (int i = count - 1; i >= 0 && least < most; i -= 1 + count / SAMPLE) {
        int width = text_width(texts[i]);
        least = MAX(least, width);
    }
    return MIN(least, most);
}

int width_of_students(const App *app, const Log *log, int most) {
    int count = log->students.count;
    if (!shared_names_hidden(app))
        return width_of_texts(shared_student_labels(log), count, text_width(_("student")) + 1,
                              most);
    char longest[64];
    snprintf(longest, sizeof longest, _("Student %d"), count);
    return text_width(longest);
}

bool log_has_classes(const Log *log) {
    return width_of_texts(log->student_group, log->students.count, 0, 1);
}

bool draw_until_answers(App *app, Rect area) {
    if (!shared_draw_until_log(app, area))
        return false;
    if (!shared_log(app)->responses)
        draw_empty(area, _("No marks yet"),
                   _("Press 1 to type a test's marks, or to import them."));
    return shared_log(app)->responses;
}

const char *why_no_result(App *app, const void *result) {
    if (result)
        return NULL;
    if (!shared_dataset(app))
        return _("There is no dataset yet; import a file in the Data pane.");
    return _("The results are not ready yet.");
}

const char *run_caveat(App *app) {
    return shared_run(app) ? _("a run's forecast; R leaves it") : "";
}
