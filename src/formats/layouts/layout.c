#include "formats/layouts/layout.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "formats/import/column_map.h"

#include <ctype.h>
#include <string.h>

/* The most particular first. */
static const Layout *const LAYOUTS[] = {
    &ASSISTMENTS_LAYOUT, &DATASHOP_LAYOUT,   &PYKT_LAYOUT,  &MOODLE_LAYOUT, &CANVAS_LAYOUT,
    &EDNET_LAYOUT,       &RIIID_LAYOUT,      &XAPI_LAYOUT,  &KAHOOT_LAYOUT, &ZIPGRADE_LAYOUT,
    &FORMS_LAYOUT,       &GRADESCOPE_LAYOUT, &TABLE_LAYOUT, &SHEET_LAYOUT,  &TURNED_LAYOUT,
    &BLOCKS_LAYOUT,      &MATRIX_LAYOUT,
};

const char *import_layout_name(int index) {
    return index < COUNT_OF(LAYOUTS) ? LAYOUTS[index]->name : NULL;
}

int row_width(const Row *row) {
    int width = row->count;
    while (width && !*row->cell[width - 1])
        width--;
    return width;
}

int row_filled(const Row *row) {
    int filled = 0;
    for (int i = 0; i < row->count; i++)
        filled += *row->cell[i] != '\0';
    return filled;
}

int row_texts(const Row *row) {
    int texts = 0;
    for (int i = 0; i < row->count; i++)
        texts += row_starts_text(row, i);
    return texts;
}

bool row_starts_text(const Row *row, int column) {
    return *row->cell[column] && !(column && !strcmp(row->cell[column], row->cell[column - 1]));
}

static bool row_is_within_one(const Row *row, int first, bool whole) {
    for (int i = first; i < row->count; i++) {
        Mark mark;
        if (!mark_parse(row->cell[i], &mark) ||
            (mark.kind == MARK_POINTS &&
             (whole ? mark.points != 0 && mark.points != 1 : mark.points < 0 || mark.points > 1)))
            return false;
    }
    return first < row_width(row);
}

bool row_is_binary(const Row *row, int first) {
    return row_is_within_one(row, first, true);
}

bool row_holds_shares(const Row *row, int first) {
    return row_is_within_one(row, first, false);
}

bool label_is_summary(const char *text, bool may_be_name) {
    static const char OTHERS[] = "class|group|grand|question|item|per|of|the|by|score|scores|mark|"
                                 "marks|points|grade|correct|students|%|dev|standard|right|wrong|"
                                 "incorrect|answers|number|no|n";
    static const char WORDS[] =
        "total|totals|subtotal|sum|average|averages|avg|mean|median|mode|overall|highest|lowest|"
        "rank|ranking|percent|percentage|pct|count|stdev|stddev|sd|std|variance|facility|accuracy|"
        "deviation|discrimination";
    static const char PARTS[] =
        "平均|均分|总分|總分|合计|合計|总计|總計|小计|总得分|总成绩|最高|最低|"
        "中位数|得分率|正确率|错误率|及格率|优秀率|标准差|人数|排名|名次|"
        "分数段|人次|正答率|通过率|达标率|合格率|低分率|零分率|"
        "区分度|全卷|方差|众数|失分率|满分率|总失分|总扣分|standard dev|% correct|pass "
        "rate|numbercorrect|numberright|numberwrong|numberincorrect|numcorrect|no. correct|# "
        "correct|错题数|答对数|标准偏差|正确数";
    char word[WORD_SIZE], *rest;
    if (word_has(word_key(text, word), PARTS) || word_has(word_folded(text, word), PARTS))
        return true;
    bool summary = false, other = false, nameless = false;
    for (char *part = strtok_r(word, " _.:/()", &rest); part;
         part = strtok_r(NULL, " _.:/()", &rest)) {
        bool says_so = word_place(part, WORDS) >= 0;
        summary |= says_so;
        nameless = word_place(part, "average|averages|avg|total|totals|subtotal") >= 0;
        other |= !says_so && word_place(part, OTHERS) < 0 && !strpbrk(part, "0123456789");
    }
    /* No name ends in "average" or has a per cent sign, though a numbered question may. */
    nameless |= may_be_name && strchr(text, '%') && strchr(text, ' ');
    return (nameless && !isdigit((unsigned char)*text)) || (summary && !(other && may_be_name));
}

/* A column that the map names and the header lacks may be a companion file's. */
static bool map_columns(const Intake *intake, const Row *header, Columns *columns, Error *error) {
    if (columns_map(header, intake->map, columns, error))
        return true;
    bool elsewhere = false;
    int lacking = -1;
    for (int role = 0; role < ROLE_COUNT; role++) {
        elsewhere |= columns->at[role] == MAP_NOT_FOUND && intake->in_companion[role];
        lacking =
            columns->at[role] == MAP_NOT_FOUND && !intake->in_companion[role] ? role : lacking;
    }
    return elsewhere && error->kind != ERROR_USAGE &&
           (lacking < 0 ||
            error_set(error, _("none of the files has the column that --map names for '%s'"),
                      role_name(lacking)));
}

bool layout_columns(const Intake *intake, int row, Columns *columns) {
    const Row *header = &intake->head[row];
    Error ignored; /* explain_mismatch reports it, if no row fits */
    bool ok = map_columns(intake, header, columns, &ignored);
    bool unsaid = columns->at[ROLE_STUDENT] == MAP_UNSAID;
    columns_guess(header, columns);
    if (unsaid && !columns_identify_students(columns) && columns_named(header, "resp") >= 0)
        columns->at[ROLE_STUDENT] =
            columns_named(header, "id"); /* id, item, resp in psychometrics */
    return ok;
}

void layout_student_columns(const Intake *intake, const Row *lead, Columns *columns) {
    static const Role WANTED[] = {ROLE_STUDENT, ROLE_NAME, ROLE_GIVEN_NAME, ROLE_SURNAME,
                                  ROLE_CLASS,   ROLE_TIME, ROLE_DATE,       ROLE_FOLD};
    Columns mapped;
    map_columns(intake, &intake->head[intake->header], &mapped, &(Error){0});
    memset(columns->at, MAP_LEFT_OUT, sizeof columns->at);
    for (int i = 0; i < COUNT_OF(WANTED); i++)
        columns->at[WANTED[i]] = mapped.at[WANTED[i]];
    columns_guess(lead, columns);
}

bool layout_names_student(const Columns *columns, const Row *row) {
    static const Role NAMING[] = {ROLE_STUDENT, ROLE_NAME, ROLE_GIVEN_NAME, ROLE_SURNAME};
    const char *first = NULL;
    bool several = false;
    for (int i = 0; i < COUNT_OF(NAMING); i++) {
        const char *cell = columns_cell(columns, row, NAMING[i]);
        if (word_place(cell, "Total|Average|合计|平均分") >= 0) /* the numbering may run on */
            return false;
        several |= *cell && first && strcmp(cell, first) != 0;
        first = *cell && !first ? cell : first;
    }
    return several || (first && strcmp(first, "-") != 0 && !label_is_summary(first, true) &&
                       (row_filled(row) > 1 || row->unterminated));
}

int layout_total(Intake *intake, int column) {
    const Row *header = &intake->head[intake->header];
    Columns mapped;
    map_columns(intake, header, &mapped, &(Error){0});
    if (mapped.at[ROLE_TOTAL] != MAP_UNSAID)
        column = MAX(mapped.at[ROLE_TOTAL], -1);
    intake->checksum.header = column < 0 ? NULL : row_cell(header, column);
    if (column >= 0)
        intake_note(intake, _("The marks are checked against the column '%.80s'."),
                    intake->checksum.header);
    if (intake->file <= 1)
        intake->report->mapped[ROLE_TOTAL] = column;
    return intake_use(intake, column);
}

void layout_prefer(const Intake *intake, Columns *columns, Role role, int column) {
    if (!column_map_has(intake->map, role_name(role)))
        columns->at[role] = column;
}

/* The row that is most like a header: the first with the most cells. */
static int likeliest_header(const Intake *intake) {
    int best = 0;
    for (int row = 1; row < intake->head_count; row++)
        if (row_filled(&intake->head[row]) > 2 * row_filled(&intake->head[best]))
            best = row;
    return best;
}

static void explain_mismatch(Intake *intake) {
    const Row *header = &intake->head[intake->header = likeliest_header(intake)];
    Columns columns;
    intake->line = header->line;
    bool mapped = map_columns(intake, header, &columns, intake->error);
    columns_guess(header, &columns);
    intake_note_columns(intake, header, &columns);
    if (!mapped)
        return;
    if (intake->options->format && strcmp(intake->options->format, TABLE_LAYOUT.name) != 0) {
        error_set(intake->error, _("this is not the layout '%s'; leave out --format"),
                  intake->options->format);
        return;
    }
    if (intake->header + 1 == intake->head_count && columns_identify_students(&columns)) {
        error_set(intake->error, _("the file holds no answers; check that it has its marks"));
        return;
    }
    Role missing = !columns_identify_students(&columns) ? ROLE_STUDENT
                   : columns_have(&columns, ROLE_QUESTION) || columns_have(&columns, ROLE_CONCEPTS)
                       ? ROLE_CORRECT
                       : ROLE_QUESTION;
    Buffer names = {0};
    for (int i = 0; i < header->count && i < 20; i++)
        buffer_printf(&names, "%s%.30s", i ? ", " : "", header->cell[i]);
    error_set(
        intake->error,
        _("no column is recognised as '%s'; name it with --map %s=COLUMN. The columns are %s"),
        role_name(missing), role_name(missing), buffer_text(&names));
    buffer_free(&names);
}

static void unknown_layout(const char *name, Error *error) {
    Buffer names = {0};
    for (int i = 0; i < COUNT_OF(LAYOUTS); i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", LAYOUTS[i]->name);
    error_usage(error, _("unknown format '%s'; the formats are %s"), name, buffer_text(&names));
    buffer_free(&names);
}

static bool map_fits(Intake *intake) {
    Columns columns;
    Error error;
    if (map_columns(intake, &intake->head[intake->header], &columns, &error))
        return true;
    *intake->error = error;
    return false;
}

const Layout *layout_choose(Intake *intake) {
    const char *wanted = intake->options->format;
    bool known = false;
    if (!intake->head_count) {
        error_set(intake->error, _("the file is empty"));
        return NULL;
    }
    for (int i = 0; i < COUNT_OF(LAYOUTS); i++) {
        if (wanted && strcmp(wanted, LAYOUTS[i]->name) != 0)
            continue;
        known = true;
        for (intake->header = 0; intake->header < intake->head_count; intake->header++)
            if (LAYOUTS[i]->starts_at(intake, intake->header))
                return map_fits(intake) ? LAYOUTS[i] : NULL;
    }
    intake->header = 0;
    if (known)
        explain_mismatch(intake);
    else
        unknown_layout(wanted, intake->error);
    return NULL;
}
