#include "formats/import/sheets.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "formats/layouts/sheet.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>
#include <xxhash.h>

enum { FEWEST_COPIED_MARKS = 12 }; /* fewer may be the same by chance */

/* How surely a sheet holds marks. Only the surest are read: a roll or a summary may look like a
 * grade sheet, a table of statistics like a turned one, and a tool's other sheets repeat its raw
 * one. */
enum { SURE_NOT, SURE_UNNUMBERED, SURE_BARE, SURE_CLEARLY, SURE_OF_TOOL };

typedef struct {
    int sureness;
    uint64_t header;
} Verdict;

bool sheet_names_class(const char *sheet) {
    const char *ban = strstr(sheet, "班");
    size_t digits = strspn(sheet, "0123456789");
    return (ban && ban > sheet && !ban[strlen("班")] && !word_has(sheet, "全班|各班|分班")) ||
           (!strncasecmp(sheet, "class ", strlen("class ")) && strpbrk(sheet, "0123456789")) ||
           (digits && digits <= 2 && isupper((unsigned char)sheet[digits]) && !sheet[digits + 1]);
}

/* A column for each of the other sheets makes a summary of them. */
static bool sums_up_sheets(const Intake *intake) {
    const Row *header = &intake->head[intake->header];
    for (int i = 0; i < header->count; i++)
        if (header->cell[i][strspn(header->cell[i], "0123456789")] &&
            sheet_is_numbered_question(header->cell[i]) &&
            names_find(rows_sheets(intake->rows), header->cell[i]) >= 0)
            return true;
    return false;
}

static Verdict judge_sheet(Intake *intake) {
    size_t notes = intake->notes.size;
    const Layout *layout = layout_choose(intake);
    *intake->error = (Error){0};
    buffer_truncate(&intake->notes, notes);
    if (!layout || (layout == &SHEET_LAYOUT && !sheet_has_marks(intake)))
        return (Verdict){0};
    Verdict verdict = {SURE_CLEARLY, 0};
    const Row *header = &intake->head[intake->header];
    for (int i = 0; i < row_width(header); i++)
        verdict.header =
            XXH3_64bits_withSeed(header->cell[i], strlen(header->cell[i]), verdict.header);
    if (layout == &KAHOOT_LAYOUT)
        verdict.sureness = SURE_OF_TOOL;
    else if (layout == &TURNED_LAYOUT || layout == &MATRIX_LAYOUT || layout == &BLOCKS_LAYOUT)
        verdict.sureness = SURE_BARE;
    else if (layout == &SHEET_LAYOUT && (!sheet_lists_questions(intake) || sums_up_sheets(intake)))
        verdict.sureness = SURE_UNNUMBERED;
    return verdict;
}

static bool choose_surest(Intake *intake, const Verdict *verdicts, SheetList *chosen) {
    const Names *sheets = rows_sheets(intake->rows);
    int best = 0;
    for (int i = 1; i < sheets->count; i++)
        best = verdicts[i].sureness > verdicts[best].sureness ? i : best;
    Buffer lists[2] = {0};
    bool ok = true;
    for (int i = 0; ok && i < sheets->count; i++) {
        bool read = i == best || (verdicts[i].sureness == verdicts[best].sureness &&
                                  verdicts[i].sureness > SURE_NOT &&
                                  (verdicts[i].sureness > SURE_UNNUMBERED ||
                                   verdicts[i].header == verdicts[best].header));
        buffer_printf(&lists[read], "%s%s", lists[read].size ? ", " : "", sheets->text[i]);
        ok = !read || ARRAY_PUSH(*chosen, i);
    }
    intake_note_list(intake, _("Sheets read: %s"), &lists[1]);
    intake_note_list(intake, _("Sheets not read, as they show no marks by question: %s"),
                     &lists[0]);
    return ok || error_memory(intake->error);
}

bool sheets_choose(Intake *intake, SheetList *chosen) {
    int count = intake->options->sheet ? 0 : rows_sheets(intake->rows)->count;
    if (count < 2)
        return true;
    Verdict *verdicts = calloc(count, sizeof *verdicts);
    intake->cover =
        arena_text(&intake->report->storage, grid_title(intake, MIN(intake->head_count, 2)));
    bool ok =
        (verdicts && intake->cover && !intake->file_storage.failed) || error_memory(intake->error);
    for (int i = 0; ok && i < count; i++) {
        rows_choose_sheet_at(intake->rows, i);
        if ((ok = intake_open(intake, intake->rows)))
            verdicts[i] = judge_sheet(intake);
        ok = ok && arena_ok(&intake->file_storage, intake->error);
    }
    ok = ok && choose_surest(intake, verdicts, chosen);
    free(verdicts);
    return ok;
}

SheetRelation sheets_relate(Intake *intake, int first) {
    bool copy = intake->sheet_marks >= FEWEST_COPIED_MARKS, other = false;
    for (size_t s = 0; s < intake->students.count; s++) {
        IntakeStudent *student = &intake->students.items[s];
        if (student->marked_file != intake->file)
            continue;
        bool earlier = student->earlier.file >= first;
        bool same = earlier && student->earlier.hash == student->marks_hash;
        bool one_test = earlier && student->earlier.assessment == student->assessment;
        const double *times = intake->catalog.assessment_times.items;
        bool other_day = earlier && student->assessment >= 0 && student->earlier.assessment >= 0 &&
                         fabs(times[student->assessment] - times[student->earlier.assessment]) > 0;
        copy &= same && !other_day;
        other |= one_test && !same && intake->assessment;
        student->earlier.file = intake->file;
        student->earlier.assessment = student->assessment;
        student->earlier.hash = student->marks_hash;
    }
    return other ? SHEET_IS_OTHER : copy ? SHEET_IS_COPY : SHEET_IS_NEW;
}
