#include "bank/files/corpus.h"

#include "base/i18n.h"
#include "base/paths.h"
#include "base/system.h"
#include "formats/containers/rows.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool visit_line(const char *line, Buffer *copy, CorpusVisitor *visit, void *context,
                       Error *error) {
    enum { MOST_CELLS = 16 };
    buffer_truncate(copy, 0);
    buffer_add_text(copy, line);
    char *rest = copy->bytes, *cells[MOST_CELLS];
    int count = 0;
    while (rest && count < MOST_CELLS)
        cells[count++] = split_off(&rest, "\t");
    return buffer_ok(copy, error) && visit(context, cells, count, error);
}

/* By whole lines, since a quotation mark is plain text there. */
static bool read_file(const char *path, CorpusVisitor *visit, void *context, Error *error) {
    Rows *rows = rows_open(&(RowSource){.path = path}, error);
    if (!rows)
        return false;
    rows_choose_lines(rows, true);
    Buffer copy = {0};
    Row row;
    bool ok = true;
    while (ok && rows_next(rows, &row))
        ok = row.line == 1 || visit_line(row.cell[0], &copy, visit, context, error);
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

bool corpus_visit(const char *name, CorpusVisitor *visit, void *context, Progress *progress,
                  Error *error) {
    char folder[PATH_MAX];
    struct dirent **files = NULL;
    int count = scandir(paths_data_file(name, folder), &files, is_table, alphasort);
    bool ok = count >= 0 || error_set(error, _("cannot read %s; install ktlab again"), folder);
    progress_begin(progress, _("reading questions"), count);
    for (int i = 0; i < count; i++) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, files[i]->d_name);
        ok = ok && read_file(path, visit, context, error) && progress_update(progress, i, error);
        free(files[i]);
    }
    free(files);
    return ok;
}

static bool add_example(void *examples, char **cells, int count, Error *error) {
    enum { VERDICT, CATEGORIES, EQUATION, TEXT };
    if (count <= TEXT)
        return true;
    const char *labels[TERM_KINDS] = {
        [TERM_VERDICT] = cells[VERDICT], [TERM_CATEGORY] = cells[CATEGORIES]};
    return examples_add_named(examples, NULL, cells[TEXT], labels, error);
}

bool corpus_read(Examples *examples, Progress *progress, Error *error) {
    return corpus_visit("corpus", add_example, examples, progress, error);
}
