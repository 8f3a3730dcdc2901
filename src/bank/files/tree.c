#include "bank/files/tree.h"

#include "base/i18n.h"
#include "base/numeric.h"

#include "formats/cells/values.h"

#include <ctype.h>
#include <strings.h>

enum { MOST_COLUMNS = 32, NO_COLUMN = -1 };

static const char LEVEL_HEADINGS[] =
    "level|l|strand|domain|area|unit|chapter|section|lesson|cluster|topic|subtopic|skill|concept|"
    "point|knowledgepoint|category|subcategory|path|name|term|领域|模块|主题|单元|章|节|章节|课时|"
    "知识点|考点|类别|分类|名称|路径|知识点名称";
static const char OTHER_HEADINGS[] =
    "no|number|code|grade|note|notes|description|comment|序号|编号|编码|代码|年级|备注|说明|描述";
static const char ID_HEADINGS[] = "id|编号|编码|code|知识点id";
static const char PARENT_HEADINGS[] =
    "parent|parentid|pid|上级|父级|父节点|上级编号|父id|上级知识点";

/* Where a sheet has its names. With a column of parents, a row is one term that names another. */
typedef struct {
    bool names[MOST_COLUMNS];
    int id, parent;
} TreeColumns;

static bool is_level_heading(const char *heading) {
    char word[WORD_SIZE];
    size_t size = strlen(word_key(heading, word));
    while (size && isdigit((unsigned char)word[size - 1]))
        word[--size] = '\0';
    const char *grade = strstr(word, "级"); /* 一级, 二级知识点, but not 年级 or 上级 */
    return word_place(word, LEVEL_HEADINGS) >= 0 ||
           (grade && grade - word <= 3 && !strstr(word, "年") &&
            word_place(word, PARENT_HEADINGS) < 0);
}

/* Whether the row is a header. Without one, every column is a level. */
static bool read_header(const Row *row, TreeColumns *columns) {
    int known = 0, filled = 0;
    TreeColumns headed = {.id = NO_COLUMN, .parent = NO_COLUMN};
    for (int i = 0; i < MIN(row->count, MOST_COLUMNS); i++) {
        char word[WORD_SIZE];
        word_key(row->cell[i], word);
        headed.id = word_place(word, ID_HEADINGS) >= 0 ? i : headed.id;
        headed.parent = word_place(word, PARENT_HEADINGS) >= 0 ? i : headed.parent;
        headed.names[i] = *word && is_level_heading(row->cell[i]);
        known += *word && (headed.names[i] || headed.id == i || headed.parent == i ||
                           word_place(word, OTHER_HEADINGS) >= 0);
        filled += *row->cell[i] != '\0';
    }
    bool is_header = 2 * known > filled && memchr(headed.names, true, sizeof headed.names);
    *columns = is_header ? headed : (TreeColumns){.id = NO_COLUMN, .parent = NO_COLUMN};
    if (!is_header)
        memset(columns->names, true, sizeof columns->names);
    return is_header;
}

/* `ends` has, by column, the length of the last row's path as far as that column. */
static void extend_by_levels(const Row *row, const TreeColumns *columns, size_t *ends,
                             Buffer *path) {
    bool begun = false;
    for (int i = 0; i < MOST_COLUMNS; i++) {
        if (columns->names[i] && *row_cell(row, i)) {
            buffer_truncate(path, i ? ends[i - 1] : 0);
            path_add_name(path, row->cell[i]);
            begun = true;
        }
        ends[i] = begun ? path->size : ends[i];
    }
}

/* `keys` and `known` list the earlier rows' ids or names, and their paths. */
static bool extend_by_parent(const Row *row, const TreeColumns *columns, Names *keys, Names *known,
                             Buffer *path, Error *error) {
    const char *name = row_cell(
        row, (int)((const bool *)memchr(columns->names, true, MOST_COLUMNS) - columns->names));
    const char *parent = row_cell(row, columns->parent),
               *key = columns->id < 0 ? name : row_cell(row, columns->id);
    int above = names_find(keys, parent), before = keys->count;
    if (above < 0 && *parent && strcmp(parent, "0") != 0 && strcmp(parent, "-") != 0)
        return error_set(
            error, _("the parent '%s' is not on an earlier row; put each term after its parent"),
            parent);
    buffer_truncate(path, 0);
    buffer_add_text(path, above >= 0 && known->count ? known->text[above] : "");
    path_add_name(path, name);
    int own = names_add(keys, key), whole = names_add(known, buffer_text(path));
    if (own < 0 || whole < 0)
        return error_memory(error);
    return (own == before && whole == before) ||
           error_set(error, _("'%s' stands for two different terms; rename one"),
                     own == before ? name : key);
}

static Taxonomy *read_sheet(Rows *rows, Error *error) {
    TreeColumns columns;
    Names paths = {0}, keys = {0};
    Buffer path = {0};
    size_t ends[MOST_COLUMNS] = {0};
    bool ok = true;
    Row row;
    for (bool first = true; ok && rows_next(rows, &row); first = false) {
        if (first && read_header(&row, &columns))
            continue;
        if (columns.parent < 0) {
            extend_by_levels(&row, &columns, ends, &path);
            ok = names_add(&paths, buffer_text(&path)) >= 0 || error_memory(error);
        } else if (!(ok = extend_by_parent(&row, &columns, &keys, &paths, &path, error))) {
            error_locate(error, _("%s, line %lld"), rows_name(rows), (long long)row.line);
        }
    }
    ok = ok && rows_ok(rows, error) && buffer_ok(&path, error);
    Taxonomy *taxonomy = ok ? taxonomy_of_paths(&paths, error) : NULL;
    if (ok && !taxonomy)
        error_locate(error, "%s", rows_name(rows));
    names_free(&paths);
    names_free(&keys);
    buffer_free(&path);
    return taxonomy;
}

Taxonomy *taxonomy_read(const RowSource *source, Error *error) {
    static const char *const SHEETS[] = {".csv", ".tsv", ".xlsx", ".xls", ".ods"};
    const char *ending = source->path ? strrchr(source->path, '.') : NULL;
    bool is_sheet = false;
    for (int i = 0; ending && i < COUNT_OF(SHEETS); i++)
        is_sheet |= !strcasecmp(ending, SHEETS[i]);
    if (!is_sheet)
        return taxonomy_load(source->path, error);
    Rows *rows = rows_open(source, error);
    Taxonomy *taxonomy = rows ? read_sheet(rows, error) : NULL;
    rows_close(rows);
    return taxonomy;
}
