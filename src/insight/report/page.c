#include "insight/report/page.h"

#include "base/i18n.h"
#include "base/text.h"
#include "formats/cells/dates.h"
#include "text/readable.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Orange against blue, which survives colour blindness; every colour has a number or word too. */
static const char STYLE[] =
    "*{box-sizing:border-box;print-color-adjust:exact;-webkit-print-color-adjust:exact}"
    "body{font:14px/1.45 system-ui,'Noto Sans CJK SC','Microsoft YaHei',sans-serif;color:#1d2530;"
    "background:#fff;max-width:60em;margin:2em auto;padding:0 1.5em;overflow-wrap:break-word}"
    "h1{font-size:1.9em;margin:0}h3{font-size:1em;margin:0}"
    "h2{font-size:1.25em;margin:1.7em 0 .4em;border-bottom:2px solid #1d2530;break-after:avoid}"
    "p{margin:.4em 0}small,.note,footer{color:#5b6675}footer{margin-top:2.5em;font-size:.86em}"
    ".figures{display:flex;gap:.8em;margin:1.2em 0}"
    ".figures div{flex:1;padding:.6em .9em;background:#f2f4f7;border-radius:6px}"
    ".figures b{display:block;font-size:1.7em;line-height:1.2}"
    "table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}"
    "th,td{padding:.25em .55em;text-align:left;border-bottom:1px solid #dde1e7}"
    "th{font-size:.86em;color:#5b6675;vertical-align:bottom}tr,figure{break-inside:avoid}"
    ".n{text-align:right;white-space:nowrap}.name{min-width:11em}small{font-size:.86em}"
    ".heat .name{width:15em}.heat td{padding:.12em .3em;font-size:.9em}"
    ".heat td:not(.name){text-align:center;border:1px solid #fff;min-width:2.3em}"
    ".heat th:not(:first-child){padding:.25em 0}"
    ".heat th span{display:block;writing-mode:vertical-rl;max-height:11em;margin:auto;"
    "text-align:right;line-height:1.15}"
    ".heat th span:lang(zh){writing-mode:horizontal-tb;max-height:none;padding:0 .2em;"
    "text-align:center;overflow-wrap:anywhere}"
    "sub{display:block;font-size:.75em;line-height:1.1;color:#3c4654;white-space:nowrap}"
    ".w{background:#f3a76f;fill:#f3a76f}.d{background:#e6e8ea;fill:#d3d7dc}"
    ".s{background:#92bfe4;fill:#92bfe4}.u{color:#8a94a1}.e{fill:#e6e8ea}"
    ".key{padding:.1em .7em;margin-right:.4em;border-radius:3px;font-size:.86em}"
    "svg{display:block;width:100%;font-size:11px}svg.bar{height:18px;min-width:14em}"
    "svg.wide{max-width:44em;margin:.6em auto}svg text{fill:#3c4654}"
    ".grid{stroke:#dde1e7}.curve{fill:none;stroke:#3c4654;stroke-width:1.4}"
    ".right{fill:#2b6ca8}.partly{fill:#fff;stroke:#3c4654}.wrong{stroke:#cf5a12;stroke-width:2}"
    ".flagged{fill:#cf5a12}.plain{fill:#2b6ca8;opacity:.45}"
    ".panels{display:grid;grid-template-columns:repeat(3,1fr);gap:1em}figure{margin:0;min-width:0}"
    ".sheet{break-before:page;margin-bottom:4em}.sheet:first-of-type{break-before:auto}"
    ".sheet h1{font-size:1.6em}.sheet h2{margin-top:1.1em}.sheet li{margin:.3em 0}"
    ".line{max-width:22em;white-space:nowrap;overflow:hidden;text-overflow:ellipsis}"
    ".blanks{white-space:pre-wrap;margin:1em 0 1.5em}.wording{white-space:pre-wrap;margin:0}"
    ".question{display:flex;gap:.6em;margin:1em 0}.question>div{flex:1}"
    ".question>small{white-space:nowrap}.room{height:4.5em}.question,.mistake{break-inside:avoid}"
    ".mistake{padding:.2em 0;border-bottom:1px solid #dde1e7}.mistake>*{margin-right:1em}"
    ".brief{display:inline-block;width:49%;vertical-align:top}"
    ".answer{display:inline-block;margin-right:1.2em}.mean{stroke-dasharray:4 3;stroke:#8a94a1}"
    ".band{fill:#2b6ca8;opacity:.14}.axis{stroke:#5b6675;fill:none}"
    ".fraction{display:inline-flex;flex-direction:column;vertical-align:middle;text-align:center;"
    "margin:0 .15em;font-size:.9em;line-height:1.2}.fraction>span{padding:0 .15em}"
    ".fraction>span+span,.root{border-top:1px solid}.index{vertical-align:sub}"
    ".power{vertical-align:super}.index,.power{font-size:.72em;line-height:0}"
    "@page{size:A4;margin:14mm}@media print{body{margin:0;padding:0;max-width:none;font-size:11px}"
    ".sheet{font-size:13px;margin:0}}";

void page_markup(Page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(page->out, format, arguments);
    va_end(arguments);
}

static void add_escaped(Buffer *out, int32_t character) {
    character = text_visible(character);
    if (character < 0x80 && strchr("&<>\"'", character))
        buffer_printf(out, "&#%d;", character);
    else
        text_add_character(out, character);
}

void page_text(Page *page, const char *text) {
    buffer_truncate(&page->text, 0);
    while (*text)
        add_escaped(&page->text, text_next(&text));
    fputs(buffer_text(&page->text), page->out);
}

/* Every part is two spans deep, so that one end closes any of them. */
void page_maths(Page *page, const char *text) {
    static const char *const MARKUP[] = {[MATHS_FRACTION] = "<span class=fraction><span>",
                                         [MATHS_POWER] = "<span class=power><span>",
                                         [MATHS_INDEX] = "<span class=index><span>",
                                         [MATHS_ROOT] = "<span class=root><span>",
                                         [MATHS_DENOMINATOR] = "</span><span>",
                                         [MATHS_END] = "</span></span>"};
    buffer_truncate(&page->maths, 0);
    buffer_truncate(&page->text, 0);
    readable_add_marked(&page->maths, text);
    for (const char *at = buffer_text(&page->maths); *at;) {
        int32_t character = text_next(&at);
        if (character <= MATHS_END || character == '\n')
            buffer_add_text(&page->text, character == '\n' ? "<br>" : MARKUP[character]);
        else
            add_escaped(&page->text, character);
    }
    fputs(buffer_text(&page->text), page->out);
}

void page_wording(Page *page, const char *text, const char *options) {
    page_markup(page, "<p class=wording>");
    page_maths(page, text);
    if (*options && !strstr(text, options)) {
        page_markup(page, "<br>");
        page_maths(page, options);
    }
    page_markup(page, "</p>");
}

const char *page_date(Page *page, double time) {
    enum { DAY = 86400 };
    Buffer date = {0};
    date_add_text(&date, floor(time / DAY) * DAY);
    const char *text = arena_text(&page->arena, buffer_text(&date));
    page->text.failed |= date.failed;
    buffer_free(&date);
    return text ? text : "";
}

void page_element(Page *page, const char *tag, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    bool made = vasprintf(&text, format, arguments) >= 0;
    va_end(arguments);
    page->text.failed |= !made;
    if (!made)
        return;
    page_markup(page, "<%s>", tag);
    page_text(page, text);
    page_markup(page, "</%.*s>", (int)strcspn(tag, " "), tag);
    free(text);
}

void page_open(Page *page, const char *title) {
    page_markup(page, "<!DOCTYPE html>\n<html lang=\"");
    page_text(page, _("en"));
    page_markup(page,
                "\"><head><meta charset=\"utf-8\">"
                "<meta name=\"viewport\" content=\"width=device-width\">"
                "<meta http-equiv=\"Content-Security-Policy\""
                " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<style>%s</style>\n",
                STYLE);
    page_element(page, "title", "%s · %s", title, page->insight->log->name);
    page_markup(page, "</head><body>\n");
}

void page_begin_sheet(Page *page, const char *heading, int student) {
    page->sheets++;
    page_markup(page, "\n<section class=sheet>");
    page_element(page, "h1", "%s", heading);
    if (student < 0)
        return;
    const char *class = page->insight->log->student_group[student];
    char today[16];
    strftime(today, sizeof today, "%F", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    page_markup(page, "<p>");
    page_student(page, student);
    page_element(page, "span class=note", " · %s%s%s", class, *class ? " · " : "", today);
    page_markup(page, "</p>");
}

void page_end_sheet(Page *page) {
    page_markup(page, "</section>");
}

void page_begin(Page *page, const char *heading) {
    const Insight *insight = page->insight;
    page_open(page, heading);
    page_element(page, "h1", "%s", heading);
    if (insight->run)
        page_element(page, "p class=note", _("Dataset %s, as forecast by run %s"),
                     insight->log->name, insight->run);
    else
        page_element(page, "p class=note", _("Dataset %s"), insight->log->name);
}

bool page_end(Page *page, bool ok, Error *error) {
    if (ok)
        page_element(
            page, "footer", "%s",
            _("Mastery is the share of marks that a student would get today on a concept's "
              "usual questions. It is an estimate, and lies within its range four times "
              "in five. Made with ktlab."));
    return page_close(page, ok, error);
}

bool page_close(Page *page, bool ok, Error *error) {
    page_markup(page, "</body></html>\n");
    ok =
        ok && buffer_ok(&page->text, error) && buffer_ok(&page->maths, error) &&
        arena_ok(&page->arena, error) &&
        (!ferror(page->out) || error_set(error, _("cannot write the report: %s"), strerror(errno)));
    buffer_free(&page->text);
    buffer_free(&page->maths);
    arena_free(&page->arena);
    return ok;
}

void page_table(Page *page, const Heading *headings, int count) {
    page_markup(page, "<table><thead><tr>");
    for (const Heading *heading = headings; heading < headings + count; heading++)
        page_element(page, heading->numeric ? "th class=n" : "th", "%s",
                     heading->text ? _(heading->text) : "");
    page_markup(page, "</thead><tbody>");
}

void page_cell(Page *page, Buffer *text) {
    page_element(page, "td", "%s", buffer_text(text));
    page->text.failed |= text->failed;
    buffer_free(text);
}

void page_question(Page *page, int question) {
    const Log *log = page->insight->log;
    page_markup(page, "<td>");
    page_element(page, "b", "%s", log->questions.text[question]);
    page_markup(page, " <small>");
    page_maths(page, log->question_text[question]);
    page_markup(page, "</small></td>");
}

void page_table_end(Page *page) {
    page_markup(page, "</tbody></table>\n");
}

static void add_number(Page *page, const char *tag, const char *format, double number) {
    if (isnan(number))
        page_element(page, tag, "–");
    else
        page_element(page, tag, format, number);
}

void page_number(Page *page, const char *format, double number) {
    add_number(page, "td class=n", format, number);
}

void page_mastery(Page *page, const Mastery *cell) {
    page_number(page, "%.0f%%", 100 * cell->mastery);
    if (isnan(cell->low))
        page_number(page, "%.0f", NAN);
    else
        page_element(page, "td class=n", "%.0f–%.0f", 100 * cell->low, 100 * cell->high);
    page_element(page, "td class=n", "%g / %g", cell->points, cell->possible);
}

void page_figure(Page *page, const char *label, const char *format, double number) {
    page_markup(page, "<div>");
    add_number(page, "b", format, number);
    page_text(page, label);
    page_markup(page, "</div>");
}

void page_student(Page *page, int student) {
    const Log *log = page->insight->log;
    page_text(page, log->student_name[student]);
    if (strcmp(log->student_name[student], log->students.text[student]) != 0)
        page_element(page, "small", " %s", log->students.text[student]);
}

void page_legend(Page *page) {
    page_markup(page, "<p>");
    page_element(page, "span class='key w'", _("weak: below %.0f%%"), 100 * MASTERY_WEAK);
    page_element(page, "span class='key d'", "%s", _(mastery_level_name(LEVEL_DEVELOPING)));
    page_element(page, "span class='key s'", _("secure: from %.0f%%"), 100 * MASTERY_SECURE);
    page_element(page, "span class=key", _("no colour: %s"),
                 _(mastery_level_name(LEVEL_TOO_EARLY)));
    page_markup(page, "</p>");
}

const char *page_level_class(MasteryLevel level) {
    static const char *const CLASSES[] = {"w", "d", "s", "u", "e"};
    return CLASSES[level];
}
