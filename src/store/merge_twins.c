/* Recognising a stored test by its marks, in a sheet whose title or date has been corrected.
 *
 * Two tests can have the same marks by chance, and a teacher can copy last week's file and forget
 * to change them. So the title or the date must still be the same, and the marks must be varied:
 * the evidence is how many of the agreeing marks are not the commonest one. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "store/merge.h"
#include "store/query.h"

#include <stdlib.h>

enum {
    MOST_ROWS = 1000000,   /* a larger table is no sheet that a teacher corrects */
    UNDATED_EVIDENCE = 3,  /* for a whole test, when neither copy has a date to compare */
    PARTIAL_EVIDENCE = 12, /* for part of a test: 24 even chances agree once in 16 million */
    EVIDENCE_A_SLIP = 20,  /* pays for one mark that was corrected as well */
    VALUE_GROUPS =
        41, /* 0 to 20 in halves; higher marks share them, which only lowers the evidence */
};

typedef struct {
    int64_t stored, same, different;
    int alike[VALUE_GROUPS], commonest; /* the same ones by their value, and the largest count */
} Agreement;

typedef struct {
    Merger *merger;
    Names labels;
    int *label;        /* by question: its label's number, or -1 */
    ResponseRows rows; /* the sheet's, with a label for the question, in order */
    Agreement *tests;  /* by stored assessment */
} TwinSearch;

static int by_cell(const void *left, const void *right) {
    const Response *a = left, *b = right;
    return a->student != b->student ? a->student - b->student : a->question - b->question;
}

static bool list_labels(TwinSearch *search, int assessment) {
    const Catalog *catalog = search->merger->catalog;
    for (int pass = 0; pass < 2; pass++)
        for (int q = 0; q < catalog->question_ids.count; q++) {
            const char *label = catalog_label(catalog, q);
            bool own = catalog->questions.items[q].assessment == assessment;
            if (pass)
                search->label[q] = names_find(&search->labels, label);
            else if (own && names_add(&search->labels, label) < 0)
                return false;
        }
    return true;
}

static bool take_row(void *context, const Response *response, Error *error) {
    TwinSearch *search = context;
    Response row = *response;
    if (!responses_locate(search->merger->catalog, response, &row.student, &row.question, error))
        return false;
    row.student = search->merger->student_of[row.student];
    row.question = search->label[row.question];
    return row.student < 0 || ARRAY_PUSH(search->rows, row) || error_memory(error);
}

static double points_of(const Response *response) {
    return isnan(response->points) ? response->correct : response->points;
}

/* A key or full marks may have been fixed since. */
static bool is_same_answer(const Response *stored, const Response *given) {
    if (stored->choice >= 0 && given->choice >= 0)
        return stored->choice == given->choice;
    return isnan(stored->points) || isnan(given->points) ? stored->correct == given->correct
                                                         : stored->points == given->points;
}

static bool compare_row(void *context, const Response *response, Error *error) {
    TwinSearch *search = context;
    const Merger *merger = search->merger;
    Response cell;
    if (!responses_locate(merger->catalog, response, &cell.student, &cell.question, error))
        return false;
    int assessment = merger->stored.questions.items[cell.question].assessment;
    if (assessment < 0)
        return true;
    Agreement *test = &search->tests[assessment];
    test->stored++;
    cell.question = search->label[cell.question];
    const Response *given =
        bsearch(&cell, search->rows.items, search->rows.count, sizeof cell, by_cell);
    if (!given)
        return true;
    const Response *filed = merge_find_row(&merger->file_marks, response->id);
    if (!is_same_answer(response, given) && !(filed && is_same_answer(filed, given))) {
        test->different++;
        return true;
    }
    int alike = ++test->alike[(int)fmod(fabs(2 * points_of(given)), VALUE_GROUPS)];
    test->commonest = MAX(test->commonest, alike);
    test->same++;
    return true;
}

/* The marks that were removed by hand are compared too. */
static bool compare_stored(TwinSearch *search, Error *error) {
    Merger *merger = search->merger;
    Query removed = query_start(merger->workspace,
                                "SELECT " RESPONSE_SQL " FROM file_marks m WHERE dataset = ?"
                                " AND NOT EXISTS (SELECT 1 FROM responses r WHERE r.id = m.id)",
                                "l", merger->dataset);
    bool ok = true;
    while (ok && query_row(&removed)) {
        Response row = responses_read_row(&removed, 0);
        ok = compare_row(search, &row, error);
    }
    return query_finish(&removed, error) && ok &&
           responses_scan(merger->workspace, merger->dataset, compare_row, search, merger->progress,
                          error);
}

static bool is_twin(TwinSearch *search, int assessment, int stored) {
    Merger *merger = search->merger;
    const Agreement *test = &search->tests[stored];
    const char *name = merger->catalog->assessment_names.text[assessment],
               *other = merger->stored.assessment_names.text[stored];
    double time = merger->catalog->assessment_times.items[assessment],
           other_time = merger->stored.assessment_times.items[stored];
    size_t title = merge_title_size(name);
    bool same_title = title == merge_title_size(other) && !strncmp(name, other, title);
    bool undated = isnan(time) && isnan(other_time);
    int64_t rows = (int64_t)search->rows.count;
    int64_t evidence = test->same - test->commonest;
    /* Late students may have been added since, so most of the stored marks are enough. */
    bool whole = test->same == rows && 2 * rows > test->stored &&
                 evidence >= (undated ? UNDATED_EVIDENCE : 1);
    bool nearly = 10 * test->same >= 9 * rows &&
                  evidence >= MAX(PARTIAL_EVIDENCE, EVIDENCE_A_SLIP * test->different);
    if (same_title || undated || time == other_time)
        return whole || nearly;
    if (nearly && !test->different)
        merge_note(merger,
                   _("'%s' has the very same marks as '%s'; check that it is another test."), name,
                   other);
    return false;
}

static int choose_twin(TwinSearch *search, int assessment, int alias) {
    /* A file that has a test's former name is that test's, unless its marks are another's. */
    if (alias >= 0 && search->tests[alias].same >= 2 * search->tests[alias].different)
        return alias;
    for (int a = search->merger->stored.assessment_names.count - 1; a >= 0; a--)
        if (is_twin(search, assessment, a))
            return a;
    return -1;
}

bool merge_find_twin(Merger *merger, int assessment, int alias, int *twin, Error *error) {
    Arena arena = {0};
    TwinSearch search = {merger, .label = ARENA_NEW(&arena, int, merger->catalog->questions.count),
                         .tests =
                             ARENA_NEW(&arena, Agreement, merger->stored.assessment_names.count)};
    bool ok = true, any = false;
    for (size_t i = 0; ok && i < merger->parts.count; i++) {
        const MergePart *part = &merger->parts.items[i];
        if (part->assessment != assessment || (part->named && alias < 0) || part->rows > MOST_ROWS)
            continue;
        ok = (any || (!arena.failed && list_labels(&search, assessment)) || error_memory(error)) &&
             merge_scan_part(merger, part, take_row, &search, error);
        any = true;
    }
    *twin = alias;
    if (ok && search.rows.count) {
        qsort(search.rows.items, search.rows.count, sizeof(Response), by_cell);
        ok = compare_stored(&search, error);
        *twin = ok ? choose_twin(&search, assessment, alias) : -1;
    }
    names_free(&search.labels);
    free(search.rows.items);
    arena_free(&arena);
    return ok;
}
