/* The columns of a grade sheet that stand beside its marks: answers, points lost and totals. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "formats/layouts/sheet.h"

enum { FURTHEST_PARTNER = 200 }; /* columns between a question's answers and its marks */

enum { FEWEST_LOST_ROWS = 4 }; /* whose totals show points lost; two may by chance */

/* What students wrote is no mark, even where it reads "true" or "1". */
bool sheet_holds_choices(const char *label) {
    char word[WORD_SIZE];
    word_folded(label, word);
    return word_has(word, "作答|答案|选项|response |right answer") && !word_has(word, "得分|score");
}

/* The label's key without one of these endings; sets whether it had one. */
static const char *without_ending(const char *label, const char *endings, bool *had,
                                  char key[static WORD_SIZE]) {
    word_key(label, key);
    *had = false;
    for (char *at = key; *at && !*had; at++)
        if ((*had = word_place(at, endings) >= 0))
            *at = '\0';
    return key;
}

void sheet_pair_choices(const Sheet *sheet, Candidate *candidates) {
    for (int i = 0; i < sheet->width; i++) {
        char mine[WORD_SIZE], theirs[WORD_SIZE];
        bool scores, answers;
        without_ending(candidates[i].label, "得分|score|points|marks|mark", &scores, mine);
        if (!candidates[i].wanted || !candidates[i].numbered)
            continue;
        int reach = scores ? FURTHEST_PARTNER : 1;
        for (int j = MAX(i - reach, 0); j <= MIN(i + reach, sheet->width - 1); j++) {
            without_ending(candidates[j].label, "作答|答案|选项|answer|response|choice", &answers,
                           theirs);
            if (answers && !*theirs) /* the lower row of a header */
                word_key(candidates[j].section, theirs);
            if (j != i && (scores || answers) && !strcmp(mine, theirs) &&
                candidates[i].choices < 0 &&
                strcmp(candidates[i].label, candidates[j].label) != 0) {
                candidates[i].choices = j;
                candidates[i].maximum = fmax(candidates[i].maximum, candidates[j].maximum);
                candidates[j].wanted = false;
            }
        }
    }
}

static bool says_points_lost(const char *text) {
    char word[WORD_SIZE];
    word_folded(text, word);
    return word_has(word, "扣分|失分|丢分|points lost|marks lost|lost marks|deduction") &&
           !word_has(word, "得分") && !label_is_summary(text, false);
}

static bool is_lost_column(const Candidate *at) {
    return at->wanted && (says_points_lost(at->label) || says_points_lost(at->section));
}

void sheet_find_direction(Intake *intake, const Sheet *sheet, Candidate *candidates,
                          QuestionGrid *grid) {
    int gains = 0, ticks = 0, losses = 0, labelled = 0;
    for (int i = 0; i < sheet->width; i++) {
        if (is_lost_column(&candidates[i])) {
            labelled += candidates[i].numbered;
        } else if (candidates[i].wanted && candidates[i].numbered &&
                   !cells_are_answers(&sheet->tallies[i],
                                      row_cell(&sheet->describing[SHEET_KEYS], i),
                                      candidates[i].maximum, false)) {
            gains += sheet->tallies[i].gains;
            ticks += sheet->tallies[i].ticks;
            losses += sheet->tallies[i].losses;
        }
    }
    CellRule rule = intake->options->cells;
    grid->lost = rule ? rule == CELLS_LOST
                      : says_points_lost(intake->assessment) || (!gains && labelled) ||
                            (losses && gains == ticks);
    for (int i = 0; i < sheet->width; i++)
        if (is_lost_column(&candidates[i]) && (gains || !candidates[i].numbered))
            candidates[i].wanted = false;
}

/* The letter x means "wrong" to some teachers and "done" to others, so only a total, which is then
 * checked, or the user can say that it is a cross. */
bool sheet_find_one_sided(Intake *intake, const Sheet *sheet, QuestionGrid *grid) {
    CellCounts all = {0};
    for (size_t i = 0; i < grid->columns.count; i++) {
        const CellCounts *tally = &sheet->tallies[grid->columns.items[i].column];
        if (grid->columns.items[i].key || tally->numbers || tally->scores)
            return true;
        all.marks += tally->marks;
        all.gains += tally->gains;
        all.empty += tally->empty;
        all.letters += tally->letters;
    }
    for (size_t i = 0; all.gains == all.marks && i < grid->columns.count; i++)
        grid->columns.items[i].ticked = sheet->tallies[grid->columns.items[i].column].gains > 1;
    if (all.gains || !all.marks || !all.empty || intake->options->cells == CELLS_GAINED)
        return true;
    if (all.letters && !grid->lost && grid->total < 0) {
        intake->line = 0;
        return error_set(intake->error,
                         _("the only marks are x. If they are the wrong answers, give --cells "
                           "lost; if they are the right ones, replace each x with 1"));
    }
    grid->lost = grid->crosses = true;
    return true;
}

static bool is_read(const Sheet *sheet, const QuestionGrid *grid, int column) {
    for (size_t i = 0; i < grid->columns.count; i++)
        if (grid->columns.items[i].column == column || grid->columns.items[i].choices == column)
            return true;
    return columns_role(&sheet->columns, column) != ROLE_COUNT;
}

/* Where each section has a total of the same name, none is known to be the whole one. */
static int likeliest_total(const Sheet *sheet, const Candidate *candidates, const bool *unread) {
    int best = -1, best_rank = 0;
    bool twice = false;
    for (int i = 0; i < sheet->width; i++) {
        int rank =
            unread[i] && sheet->tallies[i].marks ? role_rank(ROLE_TOTAL, candidates[i].label) : -1;
        twice |= best >= 0 && rank == best_rank;
        if (rank >= 0 && (best < 0 || rank < best_rank)) {
            best = i;
            best_rank = rank;
            twice = false;
        }
    }
    return twice ? -1 : best;
}

/* Whether most of the first rows' cells, as points gained or `lost`, come to their totals. */
static bool totals_agree(const Intake *intake, const QuestionGrid *grid, bool lost) {
    int agreeing = 0, differing = 0;
    for (int row = intake->header + 1; row < intake->head_count; row++) {
        double total, sum = 0, full = 0, points;
        for (size_t i = 0; i < grid->columns.count; i++) {
            const GridColumn *column = &grid->columns.items[i];
            full += column->maximum;
            if (number_read(row_cell(&intake->head[row], column->column), &points))
                sum += points;
        }
        bool telling = sum != full && 2 * sum != full; /* not the full marks, nor right both ways */
        if (telling && number_read(row_cell(&intake->head[row], grid->total), &total) && total > 0)
            *(fabs((lost ? full - sum : sum) - total) <= 0.5 ? &agreeing : &differing) += 1;
    }
    return agreeing >= (lost ? FEWEST_LOST_ROWS : 1) + 5 * differing;
}

void sheet_find_total(Intake *intake, const Sheet *sheet, const Candidate *candidates,
                      QuestionGrid *grid) {
    Checksum *checksum = &intake->checksum;
    bool *unread = ARENA_NEW(&intake->file_storage, bool, sheet->width);
    if (!unread)
        return;
    for (int i = 0, next = 0; i < sheet->width; i++) {
        bool question = next < (int)grid->columns.count && grid->columns.items[next].column == i;
        next += question;
        unread[i] = !question && !is_read(sheet, grid, i);
    }
    grid->total = layout_total(intake, likeliest_total(sheet, candidates, unread));
    if (grid->total >= sheet->width)
        grid->total = -1;
    if (grid->total >= 0) {
        grid->certain = totals_agree(intake, grid, false);
        grid->lost |= !intake->options->cells && !grid->certain && totals_agree(intake, grid, true);
        checksum->header = candidates[grid->total].label;
        checksum->maximum = candidates[grid->total].maximum;
        if (isnan(checksum->maximum))
            grid_label(intake, checksum->header, true, &checksum->maximum);
    }
    Buffer others = {0};
    for (int i = 0; i < sheet->width; i++) {
        const char *label = candidates[i].label;
        if (!unread[i] || i == grid->total ||
            !(*label || sheet->tallies[i].marks + sheet->tallies[i].others))
            continue;
        buffer_printf(&others, *label ? "%s%s" : "%s%s#%d", others.size ? ", " : "", label, i + 1);
        if (sheet->tallies[i].numbers && checksum->extra_count < CHECKSUM_EXTRAS)
            checksum->extras[checksum->extra_count++] = i;
    }
    intake_note_list(intake, _("Columns skipped, as they are not questions: %s"), &others);
}
