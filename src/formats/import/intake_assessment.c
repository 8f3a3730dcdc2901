/* The name and date of the assessment that a file is. */
#include "base/i18n.h"
#include "formats/import/sheets.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <xxhash.h>

/* Drops what is left at a title's ends once its date is taken out. */
static const char *tidy_title(Buffer *title) {
    static const char *const LOOSE[] = {" ",  "-",  "_",    ",",    ":",    "：",
                                        "，", "()", "（）", "日期", "时间", "Date"};
    for (int i = 0; i < COUNT_OF(LOOSE); i++) {
        size_t size = strlen(LOOSE[i]);
        if (title->size >= size && !strcmp(title->bytes + title->size - size, LOOSE[i])) {
            buffer_truncate(title, title->size - size);
            i = -1;
        }
    }
    return buffer_text(title) + strspn(buffer_text(title), " -_,:");
}

/* The date within the text, or NaN. The rest of the text is added to `rest`. */
static double take_date(DateReader *reader, const char *text, Buffer *rest) {
    size_t from, to;
    double time = date_within(reader, text, &from, &to);
    buffer_add(rest, text, from);
    buffer_add_text(rest, text + to);
    return time;
}

/* A name that the dataset has for another day gets its date after it. */
static bool name_assessment(Intake *intake, const char *name, double time) {
    Catalog *catalog = &intake->catalog;
    int known = names_find(&catalog->assessment_names, name);
    Buffer full = {0};
    buffer_add_text(&full, name);
    if (!*name || (known >= 0 && fabs(catalog->assessment_times.items[known] - time) > 0)) {
        buffer_add(&full, " ", *name != '\0');
        date_add_text(&full, time);
    }
    int index = full.failed ? -1 : catalog_assessment(catalog, buffer_text(&full), time);
    buffer_free(&full);
    if (index < 0)
        return error_memory(intake->error);
    intake->assessment = catalog->assessment_names.text[index];
    intake->assessment_time = isnan(time) ? catalog->assessment_times.items[index] : time;
    return true;
}

/* The middle of the year, or of the school year, that the text names; 0 for none. */
static double year_named(const char *text) {
    enum { YEAR = 31556952 };
    for (size_t digits; *text; text += digits ? digits : 1) {
        digits = strspn(text, "0123456789");
        long year = digits == 4 ? strtol(text, NULL, 10) : 0;
        if (year >= 1990 && year < 2100) {
            bool spans = text[4] && strchr("-/~", text[4]) &&
                         strtol(text + 5, NULL, 10) % 100 == (year + 1) % 100;
            return ((double)year - 1970 + (spans ? 1.1 : 0.5)) * YEAR;
        }
    }
    return 0;
}

/* A date without a year takes that of the dataset's test with the same name and day; else that of
 * the title or the file's name; else the one nearest the dataset's last test, if that is long ago;
 * else the latest. */
static double find_year(Intake *intake, const char *title, const char *file, const char *name) {
    enum { LONG_AGO = 365 * 86400 };
    const Catalog *catalog = &intake->catalog;
    int known = names_find(&catalog->assessment_names, name);
    double stored = known < 0 ? NAN : catalog->assessment_times.items[known], last = NAN;
    size_t from, to;
    if (stored > 0 && date_within(&(DateReader){.near = stored}, title, &from, &to) == stored)
        return stored;
    for (size_t i = 0; i < catalog->assessment_times.count; i++)
        last = fmax(last, catalog->assessment_times.items[i]);
    DateReader reader = {.near = year_named(title) ? year_named(title) : year_named(file)};
    if (!reader.near && last < (double)time(NULL) - LONG_AGO)
        reader.near = last;
    intake_note(intake, _("The date has no year, so one was chosen; --date gives another."));
    return date_within(&reader, title, &from, &to);
}

/* Sheets for several classes are one test. Other sheets are tests of their own, and are named by
 * the sheet where their titles do not tell them apart. */
static void add_sheet(Intake *intake, Buffer *name, Buffer *stem) {
    const char *sheet = rows_sheets(intake->rows)->count > 1 ? rows_sheet(intake->rows) : NULL;
    if (!sheet)
        return;
    char *within = name->size ? strstr(name->bytes, sheet) : NULL;
    if (sheet_names_class(sheet) && within) {
        const char *rest = within + strlen(sheet) + strspn(within + strlen(sheet), " ");
        memmove(within, rest, strlen(rest) + 1);
        buffer_truncate(name, strlen(name->bytes));
    }
    if (sheet_names_class(sheet))
        return;
    if (strcmp(sheet, "Sheet1") != 0)
        buffer_printf(stem, " %s", sheet);
    if (*tidy_title(name) && intake->first_pass->named_by_sheet)
        buffer_printf(name, " %s", sheet);
}

bool intake_assessment(Intake *intake, const char *title) {
    const ImportOptions *options = intake->options;
    Buffer name = {0}, stem = {0};
    DateReader of_title = {.order = intake->dates.order}, of_stem = of_title;
    const char *file = intake_file_stem(intake);
    double time = take_date(&of_title, title, &name);
    double stem_time = take_date(&of_stem, file, &stem);
    const DateReader *reader = isnan(time) ? &of_stem : &of_title;
    const char *dated = isnan(time) ? file : title;
    bool ok = true;
    intake->dates.local = true;
    if (options->date) {
        ok = intake_time(intake, options->date, &time);
    } else if (reader->guessed) {
        intake->dates.guessed = true;
        intake->guessed_date = dated;
        intake->guessed_line = 0;
    }
    time = isnan(time) ? stem_time : time;
    if (options->assessment) {
        buffer_truncate(&name, 0);
        buffer_add_text(&name, options->assessment);
    }
    add_sheet(intake, &name, &stem);
    const char *chosen = options->assessment ? buffer_text(&name) : tidy_title(&name);
    intake->fingerprint +=
        XXH3_64bits(chosen, strlen(chosen)); /* a file's own name is no part of what it says */
    if (!*chosen && !*(chosen = tidy_title(&stem)) && isnan(time))
        chosen = options->name;
    if (reader->year_assumed && !options->date)
        time = find_year(intake, dated, file, chosen);
    ok = ok && buffer_ok(&name, intake->error) && buffer_ok(&stem, intake->error) &&
         arena_ok(&intake->file_storage, intake->error) && name_assessment(intake, chosen, time);
    buffer_free(&name);
    buffer_free(&stem);
    return ok;
}
