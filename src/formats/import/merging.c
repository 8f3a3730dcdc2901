#include "formats/import/merging.h"

#include "base/i18n.h"
#include "base/numeric.h"

enum { MARKS_SHOWN = 8 };                       /* what fits in a dialog on a small screen */
enum { STUDENT, NAME, QUESTION, WAS, BECOMES }; /* the columns of MergeReport.marks */

static const char *cell_text(const Table *marks, size_t row, int column) {
    const Cell *cell = table_cell(marks, row, column);
    return cell->kind == CELL_TEXT ? cell->text : "";
}

static void list_marks(const MergeReport *merge, bool anonymous, size_t most, Buffer *out) {
    const Table *marks = &merge->marks;
    size_t shown = MIN(table_rows(marks), most);
    for (size_t row = 0; row < shown; row++) {
        const char *name = cell_text(marks, row, NAME);
        buffer_add_text(out, "  ");
        if (!anonymous)
            buffer_printf(out, "%s%s%s, ", cell_text(marks, row, STUDENT), *name ? " " : "", name);
        buffer_printf(out, _("%s: %s becomes %s"), cell_text(marks, row, QUESTION),
                      cell_text(marks, row, WAS), cell_text(marks, row, BECOMES));
        buffer_add_text(out, "\n");
    }
    if (merge->corrected > (int64_t)shown) {
        buffer_add_text(out, "  ");
        buffer_printf(out, _("and %lld more"), (long long)merge->corrected - (long long)shown);
        buffer_add_text(out, "\n");
    }
}

bool merging_plan(Intake *intake) {
    const ImportOptions *options = intake->options;
    ImportReport *report = intake->report;
    MergeReport *merge = &report->merge;
    if (!staging_merge(intake->staging, choice_matches_key, merge, intake->error))
        return false;
    report->added -= merge->repeated + merge->forgotten;
    if (!merge->changes && options->file_count == 1 && merge->repeated)
        intake_note(intake, _("%s adds nothing, as the dataset has it already."),
                    options->files[0]);
    list_marks(merge, options->anonymous, options->rehearsal ? SIZE_MAX : MARKS_SHOWN,
               &report->changed_marks);
    return buffer_ok(&report->changed_marks, intake->error);
}

bool merging_agreed(Intake *intake) {
    ImportReport *report = intake->report;
    if (!report->merge.asks ||
        intake_ask(intake, "%s",
                   _("Make these changes? Every other mark stays. If this is another test, give it "
                     "a name of its own.")))
        return true;
    report->question = arena_printf(&report->storage, "%s%s%s", buffer_text(&report->merge.notes),
                                    buffer_text(&report->changed_marks), intake->error->message);
    return !report->question && error_memory(intake->error);
}
