#include "bank/files/columns.h"

#include "base/i18n.h"
#include "formats/cells/values.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char ROLE_NAMES[] = "verdict|categories|labels|topics|form|text|id|weight";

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
    [BANK_WEIGHT] = "weight|权重",
};

/* What the user's map gives each role: a heading, "" for no column, or NULL. */
typedef const char *Mapped[BANK_ROLES];

static bool parse_map(const char *map, Mapped mapped, Arena *arena, Error *error) {
    char *rest = arena_text(arena, map ? map : "");
    if (!arena_ok(arena, error))
        return false;
    for (char *pair; (pair = strtok_r(NULL, ",", &rest));) {
        char word[WORD_SIZE];
        const char *name = strsep(&pair, "=");
        int role = word_place(word_key(name, word), ROLE_NAMES);
        if (!pair || role < 0)
            return error_usage(error,
                               _("'%s' is not ROLE=COLUMN; the roles are text, id, verdict, "
                                 "categories, labels and weight"),
                               name);
        mapped[role] = pair + strspn(pair, " ");
    }
    return true;
}

/* How well a heading suits a role: 0 is best, and -1 not at all. "tag1" and "tag2" are "tag". */
static int suitability(const char *heading, int role, const char *mapped) {
    char word[WORD_SIZE], wanted[WORD_SIZE];
    size_t size = strlen(word_key(heading, word));
    if (mapped)
        return size && !strcmp(word, word_key(mapped, wanted)) ? 0 : -1;
    while (role < TERM_KINDS && size && isdigit((unsigned char)word[size - 1]))
        word[--size] = '\0';
    return word_place(word, HEADINGS[role]);
}

bool bank_heading_is_text(const char *heading) {
    return suitability(heading, BANK_TEXT, NULL) >= 0;
}

/* A column that the map gives to one role is not guessed for another. */
static int place(const Row *row, int column, int role, const Mapped mapped) {
    for (int other = 0; !mapped[role] && other < BANK_ROLES; other++)
        if (mapped[other] && suitability(row->cell[column], other, mapped[other]) == 0)
            return -1;
    return suitability(row->cell[column], role, mapped[role]);
}

static bool choose(const Row *row, int role, const Mapped mapped, int except, int *chosen,
                   Error *error) {
    int best = -1, equals = 0;
    *chosen = -1;
    for (int column = 0; column < row->count; column++) {
        int suits = column == except ? -1 : place(row, column, role, mapped);
        equals += suits >= 0 && suits == best;
        if (suits >= 0 && (best < 0 || suits < best)) {
            best = suits;
            equals = 0;
            *chosen = column;
        }
    }
    return !equals ||
           error_set(error, _("two columns are named '%s'; rename one"), row->cell[*chosen]);
}

static bool check_mapped(const Row *row, const Mapped mapped, Error *error) {
    for (int role = 0; role < BANK_ROLES; role++) {
        bool found = !mapped[role] || !*mapped[role];
        for (int column = 0; !found && column < row->count; column++)
            found = place(row, column, role, mapped) == 0;
        if (!found)
            return error_set(error, _("no column is named '%s'; check the map"), mapped[role]);
    }
    return true;
}

static bool read_header(const Row *row, const Mapped mapped, BankColumns *columns, Error *error) {
    if (!choose(row, BANK_TEXT, mapped, -1, &columns->text, error))
        return false;
    if (columns->text < 0)
        return true;
    columns->width = row->count;
    columns->header = ARENA_NEW(&columns->storage, const char *, row->count);
    for (int column = 0; columns->header && column < row->count; column++) {
        columns->header[column] = arena_text(&columns->storage, row->cell[column]);
        for (int kind = 0; kind < TERM_KINDS; kind++)
            if (place(row, column, kind, mapped) >= 0)
                columns->storage.failed |= !ARRAY_PUSH(columns->terms, (TermColumn){column, kind});
    }
    return arena_ok(&columns->storage, error) && check_mapped(row, mapped, error) &&
           choose(row, BANK_ID, mapped, columns->text, &columns->id, error) &&
           choose(row, BANK_WEIGHT, mapped, columns->text, &columns->weight, error);
}

bool bank_columns_find(Rows *rows, const char *map, BankColumns *columns, Error *error) {
    bank_columns_free(columns);
    Mapped mapped = {0};
    if (!parse_map(map, mapped, &columns->storage, error))
        return false;
    Row row;
    for (int i = 0; columns->text < 0 && i < HEADER_ROWS && rows_next(rows, &row); i++) {
        if (!read_header(&row, mapped, columns, error)) {
            error_locate(error, _("%s, line %lld"), rows_name(rows), (long long)row.line);
            return false;
        }
    }
    return rows_ok(rows, error);
}

bool bank_columns_have_text(const BankColumns *columns, const Rows *rows, Error *error) {
    return columns->text >= 0 ||
           error_set(error,
                     _("%s has no column of questions; head one 'text', or name it with "
                       "--map text=COLUMN. A .txt file may hold one question a line"),
                     rows_name(rows));
}

void bank_columns_unread(const BankColumns *columns, Buffer *out) {
    for (int column = 0; column < columns->width; column++) {
        bool read = column == columns->text || column == columns->id || column == columns->weight;
        for (size_t i = 0; i < columns->terms.count; i++)
            read |= columns->terms.items[i].column == column;
        if (!read && *columns->header[column])
            buffer_printf(out, "%s%s", out->size ? ", " : "", columns->header[column]);
    }
}

void bank_columns_free(BankColumns *columns) {
    free(columns->terms.items);
    arena_free(&columns->storage);
    *columns = (BankColumns){.text = -1, .id = -1, .weight = -1};
}
