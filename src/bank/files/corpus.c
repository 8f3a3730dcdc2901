#include "bank/files/corpus.h"

#include "base/i18n.h"
#include "base/paths.h"
#include "formats/containers/rows.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static bool add_line(const char *line, Buffer *copy, Examples *examples, Error *error) {
    buffer_truncate(copy, 0);
    buffer_add_text(copy, line);
    if (!buffer_ok(copy, error))
        return false;
    char *text = copy->bytes;
    const char *cells[TERM_KINDS] = {0};
    cells[TERM_VERDICT] = strsep(&text, "\t");
    cells[TERM_CATEGORY] = strsep(&text, "\t");
    strsep(&text, "\t"); /* the equation */
    return !text || examples_add_named(examples, NULL, text, cells, error);
}

/* By whole lines, since a quotation mark is plain text there. */
static bool read_file(const char *path, Examples *examples, Error *error) {
    Rows *rows = rows_open(&(RowSource){.path = path}, error);
    if (!rows)
        return false;
    rows_choose_lines(rows, true);
    Buffer copy = {0};
    Row row;
    bool ok = true;
    while (ok && rows_next(rows, &row))
        ok = row.line == 1 || add_line(row.cell[0], &copy, examples, error);
    if (!ok)
        error_locate(error, _("%s, line %lld"), path, (long long)row.line);
    ok = ok && rows_ok(rows, error);
    buffer_free(&copy);
    rows_close(rows);
    return ok;
}

static int is_table(const struct dirent *entry) {
    return !fnmatch("*.tsv", entry->d_name, 0);
}

bool corpus_read(Examples *examples, Progress *progress, Error *error) {
    char folder[PATH_MAX];
    struct dirent **files = NULL;
    int count = scandir(paths_data_file("corpus", folder), &files, is_table, alphasort);
    bool ok = count >= 0 || error_set(error, _("cannot read %s; install ktlab again"), folder);
    progress_begin(progress, _("reading questions"), count);
    for (int i = 0; i < count; i++) {
        const char *path = arena_printf(&examples->storage, "%s/%s", folder, files[i]->d_name);
        ok = ok && arena_ok(&examples->storage, error) && read_file(path, examples, error) &&
             progress_update(progress, i, error);
        free(files[i]);
    }
    free(files);
    return ok;
}
