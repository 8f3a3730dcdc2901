/* Which stored test each of the files' tests is. */
#include "base/i18n.h"
#include "store/merge.h"
#include "store/query.h"

#include <time.h>

size_t merge_title_size(const char *name) {
    const char *space = strrchr(name, ' '), *date = space ? space + 1 : name;
    bool dated = strspn(date, "0123456789") == 4 && date[4] == '-' &&
                 strspn(date, "0123456789-T:.Z") == strlen(date) &&
                 strlen(date) >= strlen("2026-09-07");
    return !dated ? strlen(name) : space ? (size_t)(space - name) : 0;
}

/* The stored test that had this one's name before it was renamed or redated. It is `sure` if the
 * date was the same too. */
static bool find_alias(Merger *merger, int a, int *alias, bool *sure, Error *error) {
    const char *name = merger->catalog->assessment_names.text[a];
    Query row = query_start(merger->workspace,
                            "SELECT assessment, time = ?4 AS sure FROM assessment_aliases"
                            " WHERE dataset = ?1 AND name IN (?2, ?3) AND coalesce(time = ?4, 1)"
                            " ORDER BY sure DESC, assessment DESC",
                            "lttd", merger->dataset, name,
                            arena_copy(&merger->storage, name, merge_title_size(name)),
                            merger->catalog->assessment_times.items[a]);
    bool found = query_row(&row);
    *alias = found ? catalog_assessment_numbered(&merger->stored, query_int(&row, 0)) : -1;
    *sure = *alias >= 0 && query_int(&row, 1);
    return query_finish(&row, error);
}

static const char *day_text(double seconds, char text[static 32]) {
    struct tm day;
    time_t time = (time_t)seconds;
    return gmtime_r(&time, &day) && strftime(text, 32, "%Y-%m-%d", &day) ? text : "";
}

static bool correct_test(Merger *merger, int stored, const char *name, double time) {
    Catalog *catalog = merger->catalog;
    const char *old_name = catalog->assessment_names.text[stored];
    double old_time = merger->stored.assessment_times.items[stored];
    TestCorrection correction = {catalog->assessment_numbers.items[stored], name,
                                 time == old_time ? NAN : time};
    char day[32];
    if (name)
        merge_note(merger, _("These are the marks of '%s', which is renamed '%s'."), old_name,
                   name);
    if (!isnan(correction.time)) {
        merge_note(merger, _("These are the marks of '%s', whose date becomes %s."), old_name,
                   day_text(time, day));
        catalog->assessment_times.items[stored] = time;
    }
    if (!name && isnan(correction.time))
        return true;
    merger->rewrites = true;
    merger->report->asks |= name || !isnan(old_time);
    return ARRAY_PUSH(merger->corrections, correction);
}

/* The stored test that this very sheet made, under another file name; or -1. */
static bool find_copy(Merger *merger, int a, int *copy, Error *error) {
    int64_t number = -1;
    bool ok = true;
    for (size_t i = 0; ok && i < merger->parts.count; i++)
        if (merger->parts.items[i].assessment == a)
            ok = query_integer(merger->workspace, &number, error,
                               "SELECT test FROM imports WHERE dataset = ? AND published"
                               " AND fingerprint = ? AND test NOT NULL ORDER BY id DESC",
                               "ll", merger->dataset, merger->parts.items[i].fingerprint);
    *copy = catalog_assessment_numbered(&merger->stored, number);
    return ok;
}

static bool identify(Merger *merger, int a, int *target, Error *error) {
    Catalog *catalog = merger->catalog;
    const char *name = catalog->assessment_names.text[a];
    double time = catalog->assessment_times.items[a];
    const char *hidden = merge_hide_forgotten(merger, name);
    if (hidden != name) {
        *target = hidden ? catalog_assessment(catalog, hidden, time) : -1;
        return *target >= 0 || error_memory(error);
    }
    int alias, twin;
    bool sure;
    if (!find_alias(merger, a, &alias, &sure, error) || !find_copy(merger, a, target, error))
        return false;
    *target = sure ? alias : *target;
    if (*target >= 0)
        return true;
    if (!merge_find_twin(merger, a, alias, &twin, error))
        return false;
    *target = twin < 0 ? a : twin;
    if (twin < 0 || twin == alias)
        return true;
    const char *old_name = catalog->assessment_names.text[twin];
    size_t title = merge_title_size(name);
    bool keeps_name = strlen(old_name) == title && !strncmp(old_name, name, title);
    return correct_test(merger, twin, keeps_name ? NULL : name, time) || error_memory(error);
}

bool merge_tests(Merger *merger, Error *error) {
    Catalog *catalog = merger->catalog;
    int stored = merger->stored.assessment_names.count;
    /* Hiding a name in a title may add one more. */
    for (int a = 0; a < catalog->assessment_names.count; a++) {
        int target = a;
        double time = catalog->assessment_times.items[a];
        if (a >= stored && stored + merger->forgotten.count && !identify(merger, a, &target, error))
            return false;
        bool dated = a < stored && isnan(merger->stored.assessment_times.items[a]);
        if ((dated && !correct_test(merger, a, NULL, time)) ||
            !ARRAY_PUSH(merger->test_of, target) ||
            !ARRAY_PUSH(catalog->assessment_dropped, target != a))
            return error_memory(error);
        merger->rewrites |= a < stored && time < merger->stored.assessment_times.items[a];
        merger->redirected |= target != a;
        merger->report->changes |= a >= stored && target == a;
    }
    return true;
}
