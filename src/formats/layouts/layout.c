#include "formats/layouts/layout.h"

#include "base/i18n.h"

#include <string.h>

/* The most particular first. */
static const Layout *const LAYOUTS[] = {
    &ASSISTMENTS_LAYOUT, &DATASHOP_LAYOUT, &PYKT_LAYOUT,   &MOODLE_LAYOUT,
    &CANVAS_LAYOUT,      &EDNET_LAYOUT,    &TABLE_LAYOUT,  &SHEET_LAYOUT,
    &TURNED_LAYOUT,      &BLOCKS_LAYOUT,   &MATRIX_LAYOUT,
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

bool row_is_binary(const Row *row, int first) {
    for (int i = first; i < row->count; i++) {
        Mark mark;
        if (!mark_parse(row->cell[i], &mark) ||
            (mark.kind == MARK_POINTS && mark.points != 0 && mark.points != 1))
            return false;
    }
    return first < row_width(row);
}

bool label_is_summary(const char *text, bool may_be_name) {
    static const char OTHERS[] = "class|group|grand|question|item|per|of|the|by|score|scores|mark|"
                                 "marks|points|grade|correct|students|%";
    static const char WORDS[] =
        "total|totals|subtotal|sum|average|averages|avg|mean|median|mode|overall|highest|lowest|"
        "rank|ranking|percent|percentage|pct|count|stdev|stddev|sd|std|variance|facility|accuracy";
    static const char PARTS[] =
        "平均|均分|总分|總分|合计|合計|总计|總計|小计|总得分|总成绩|最高|最低|"
        "中位数|得分率|正确率|错误率|及格率|优秀率|标准差|人数|排名|名次|"
        "区分度|全卷|方差|众数|失分率|满分率|总失分|总扣分|standard dev|% correct|pass rate";
    char word[WORD_SIZE], *rest;
    if (word_has(word_key(text, word), PARTS) || word_has(word_folded(text, word), PARTS))
        return true;
    bool summary = false, other = false;
    for (char *part = strtok_r(word, " _.:/()", &rest); part;
         part = strtok_r(NULL, " _.:/()", &rest)) {
        bool says_so = word_place(part, WORDS) >= 0;
        summary |= says_so;
        other |= !says_so && word_place(part, OTHERS) < 0 && !strpbrk(part, "0123456789");
    }
    return summary && !(other && may_be_name);
}

bool layout_columns(const Intake *intake, int row, Columns *columns) {
    Error ignored; /* explain_mismatch reports it, if no row fits */
    return columns_find(&intake->head[row], intake->options->map, columns, &ignored);
}

void layout_prefer(const Intake *intake, Columns *columns, Role role, int column) {
    const char *map = intake->options->map ? intake->options->map : "", *name = role_name(role);
    for (const char *at = strstr(map, name); at; at = strstr(at + 1, name))
        if ((at == map || strchr(", ", at[-1])) && at[strlen(name)] == '=')
            return;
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
    bool mapped = columns_find(header, intake->options->map, &columns, intake->error);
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
                return LAYOUTS[i];
    }
    intake->header = 0;
    if (known)
        explain_mismatch(intake);
    else
        unknown_layout(wanted, intake->error);
    return NULL;
}
