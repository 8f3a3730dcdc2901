#include "ui/panes/describe.h"

#include "base/text.h"
#include "text/readable.h"
#include "ui/widgets/chart.h"

enum { SAMPLE = 256 };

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
    while (length && first[length - 1] != ' ')
        length--;
    return length;
}

void add_question_label(const Log *log, int question, Buffer *out) {
    static const char JOIN[] = " / ";
    const char *id = log->questions.text[question];
    int assessment = log->assessment[question];
    const char *test = assessment < 0 ? "" : log->assessments[assessment].name;
    size_t length = strlen(test);
    if (!length || strncmp(id, test, length) != 0 ||
        strncmp(id + length, JOIN, strlen(JOIN)) != 0) {
        buffer_add_text(out, id);
        return;
    }
    buffer_add_text(out, id + length + strlen(JOIN));
    if (log->assessment_count > 1)
        buffer_printf(out, ", %s", test + (assessment < SAMPLE ? shared_words(log) : 0));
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
        return width_of_texts(log->student_name, count, text_width(_("student")) + 1, most);
    char longest[64];
    snprintf(longest, sizeof longest, _("Student %d"), count);
    return text_width(longest);
}

bool log_has_classes(const Log *log) {
    return width_of_texts(log->student_group, log->students.count, 0, 1);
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
