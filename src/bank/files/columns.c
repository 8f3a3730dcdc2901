#include "bank/files/columns.h"

#include "base/i18n.h"
#include "formats/cells/values.h"
#include "formats/import/column_map.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_HEADING = 30 }; /* in bytes, of an unknown one over the questions */

static const char *const ROLE_NAMES[BANK_ROLES] = {
    "verdict", "categories", "labels", "topics",  "form",  "text",     "id",
    "status",  "weight",     "answer", "options", "marks", "concepts", "difficulty"};

/* As word_key gives them. Where a role has one column, an earlier heading beats a later one. */
static const char *const HEADINGS[BANK_ROLES] = {
    [TERM_VERDICT] = "verdict|awp|isawp|判定|结论|是否awp|是否应用题|是否算术文字题",
    [TERM_CATEGORY] = "categories|category|problemtype|类别|分类|题目类别|问题类型",
    [TERM_LABEL] = "labels|label|tags|tag|knowledgepoints|knowledgepoint|标签|知识点|考点",
    [TERM_TOPIC] = "topics",
    [TERM_FORM] = "form",
    [BANK_TEXT] = ("text|questiontext|originaltext|stem|题干|题目内容|试题内容|题目文本|文本|"
                   "question|problem|题目|试题|问题|content|内容"),
    [BANK_ID] = "id|questionid|qid|problemid|题目id|题目编号|试题编号|编号|题号|question",
    [BANK_STATUS] = "status",
    [BANK_WEIGHT] = "weight|权重",
    [BANK_ANSWER] = "answer|correctanswer|answerkey|key|答案|正确答案|标准答案|参考答案|ans",
    [BANK_OPTIONS] = "options|option|choices|选项|备选项",
    [BANK_MARKS] = "fullmarks|marks|maxmarks|maxpoints|maximum|points|分值|满分|分数",
    [BANK_CONCEPTS] = "concepts|concept|skills|skill|kc|topic|概念|技能",
    [BANK_DIFFICULTY] = "difficulty|难度|难易度|难度系数|难易程度|难度等级",
};

const char *bank_role_name(BankRole role) {
    return ROLE_NAMES[role];
}

static bool has_several_columns(int role) {
    return role < TERM_KINDS || role == BANK_OPTIONS;
}

/* How well a heading suits a role: 0 is best, and -1 not at all. "tag1" and "tag2" are "tag", and
 * "B" and "option B" are options. */
static int suitability(const char *heading, int role) {
    char word[WORD_SIZE];
    size_t size = strlen(word_key(heading, word));
    if (role == BANK_OPTIONS && size && word[size - 1] >= 'a' && word[size - 1] <= 'f') {
        word[--size] = '\0';
        return size ? word_place(word, "option|choice|选项") : 0;
    }
    while (has_several_columns(role) && size && isdigit((unsigned char)word[size - 1]))
        word[--size] = '\0';
    return word_place(word, HEADINGS[role]);
}

bool bank_heading_is_text(const char *heading) {
    return suitability(heading, BANK_TEXT) >= 0;
}

static bool is_level(const char *heading) {
    char word[WORD_SIZE];
    size_t size = strlen(word_key(heading, word));
    if (word_has(word, "一级|二级|三级|四级|五级|1级|2级|3级|4级|5级"))
        return word_has(word, "知识点|考点|分类|类别|目录|标签|主题");
    if (!size || !isdigit((unsigned char)word[size - 1]))
        return false;
    word[size - 1] = '\0';
    return word_place(word, "level|topiclevel|categorylevel") >= 0;
}

static void find_levels(BankColumns *columns) {
    int count = 0;
    for (int column = 0; column < columns->width; column++)
        count += columns->roles[column] == BANK_NO_ROLE && is_level(columns->header[column]);
    for (int column = 0; count > 1 && !columns->mapped[TERM_CATEGORY] && column < columns->width;
         column++)
        if (columns->roles[column] == BANK_NO_ROLE && is_level(columns->header[column]))
            columns->roles[column] = BANK_LEVEL;
}

/* Gives the role the best of the columns that have none yet. */
static bool guess(const Row *header, int role, int *roles, int *chosen, Error *error) {
    int best = -1, equals = 0;
    for (int column = 0; column < header->count; column++) {
        int suits = roles[column] == BANK_NO_ROLE ? suitability(header->cell[column], role) : -1;
        if (suits >= 0 && has_several_columns(role))
            roles[column] = role;
        equals += suits >= 0 && suits == best;
        if (suits >= 0 && (best < 0 || suits < best)) {
            best = suits;
            equals = 0;
            *chosen = column;
        }
    }
    if (best >= 0)
        roles[*chosen] = role;
    return !equals || (role != BANK_TEXT && role != BANK_ID && role != BANK_WEIGHT) ||
           error_set(error, _("two columns are named '%s'; rename one"), header->cell[*chosen]);
}

/* Where the map gives columns by number, the file may have no header. */
static bool holds_a_question(const Row *row, int text) {
    for (int column = 0; column < row->count; column++)
        for (int role = 0; role < BANK_ROLES; role++)
            if (role != BANK_OPTIONS && suitability(row->cell[column], role) >= 0)
                return false;
    return strlen(row->cell[text]) > LONGEST_HEADING || strpbrk(row->cell[text], "0123456789?");
}

bool bank_columns_read(const Row *header, const char *map, int otherwise, BankColumns *columns,
                       Error *error) {
    bank_columns_free(columns);
    int at[BANK_ROLES], *roles = columns->roles = ARENA_NEW(&columns->storage, int, header->count);
    columns->header = ARENA_NEW(&columns->storage, const char *, header->count);
    bool numbered;
    if (!arena_ok(&columns->storage, error))
        return false;
    if (!column_map_find(map, ROLE_NAMES, BANK_ROLES, header, at, &numbered, error) &&
        error->kind == ERROR_USAGE)
        return false;
    for (int column = 0; column < header->count; column++)
        roles[column] = BANK_NO_ROLE;
    for (int role = 0; role < BANK_ROLES; role++)
        if ((columns->mapped[role] = at[role] != MAP_UNSAID) && at[role] >= 0)
            roles[at[role]] = role;
    if (!columns->mapped[BANK_TEXT] && !guess(header, BANK_TEXT, roles, &at[BANK_TEXT], error))
        return false;
    if (at[BANK_TEXT] == MAP_UNSAID && otherwise >= 0)
        roles[at[BANK_TEXT] = otherwise] = BANK_TEXT;
    if (at[BANK_TEXT] < 0)
        return true;
    if (!column_map_find(map, ROLE_NAMES, BANK_ROLES, header, (int[BANK_ROLES]){0}, &numbered,
                         error))
        return false;
    bool headless = numbered && holds_a_question(header, at[BANK_TEXT]);
    for (int role = 0; !headless && role < BANK_ROLES; role++)
        if (at[role] == MAP_UNSAID && !guess(header, role, roles, &at[role], error))
            return false;
    for (int column = 0; column < header->count; column++)
        columns->header[column] =
            arena_text(&columns->storage, headless ? "" : header->cell[column]);
    if (!arena_ok(&columns->storage, error))
        return false;
    columns->width = header->count;
    columns->rows_before = !headless;
    columns->text = at[BANK_TEXT];
    columns->id = at[BANK_ID] < 0 ? -1 : at[BANK_ID];
    columns->weight = at[BANK_WEIGHT] < 0 ? -1 : at[BANK_WEIGHT];
    columns->status = at[BANK_STATUS] < 0 ? -1 : at[BANK_STATUS];
    find_levels(columns);
    return true;
}

bool bank_columns_find(Rows *rows, const char *map, BankColumns *columns, Error *error) {
    bank_columns_free(columns);
    Row row;
    int passed = 0;
    for (; passed < HEADER_ROWS && rows_next(rows, &row); passed++) {
        /* Older versions of doccano call the text "data". */
        int data = column_called(&row, "label") >= 0 ? column_called(&row, "data") : -1;
        if (!bank_columns_read(&row, map, data, columns, error)) {
            if (error->kind != ERROR_USAGE)
                error_locate(error, _("%s, line %lld"), rows_name(rows), (long long)row.line);
            return false;
        }
        if (columns->text >= 0)
            break;
    }
    if (columns->text >= 0 && !columns->rows_before) {
        rows_rewind(rows);
        for (int i = 0; i < passed; i++)
            rows_next(rows, &row);
    }
    columns->rows_before += passed;
    return rows_ok(rows, error);
}

bool bank_columns_have_text(const BankColumns *columns, const Rows *rows, Error *error) {
    return columns->text >= 0 ||
           error_set(error,
                     _("%s has no column of questions; head one 'text', or name it with "
                       "--map text=COLUMN. A .txt file may hold one question a line"),
                     rows_name(rows));
}

int bank_column_headed(const BankColumns *columns, const char *heading) {
    for (int column = 0; column < columns->width; column++)
        if (!strcmp(columns->header[column], heading))
            return column;
    return -1;
}

void bank_columns_free(BankColumns *columns) {
    arena_free(&columns->storage);
    *columns = (BankColumns){.text = -1, .id = -1, .weight = -1, .status = -1};
}
