#include "base/paths.h"
#include "base/text.h"
#include "cli/figures.h"

#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

const char *call_next(const Call *call, const char *option, size_t *cursor) {
    while (*cursor < call->given.count) {
        const GivenOption *given = &call->given.items[(*cursor)++];
        if (!strcmp(given->name, option))
            return given->value;
    }
    return NULL;
}

const char *call_text(const Call *call, const char *option, const char *fallback) {
    size_t cursor = 0;
    for (const char *value; (value = call_next(call, option, &cursor));)
        fallback = value;
    return fallback;
}

bool call_flag(const Call *call, const char *option) {
    return call_text(call, option, NULL);
}

bool call_real(const Call *call, const char *option, double low, double high, double *value,
               Error *error) {
    const char *text = call_text(call, option, NULL);
    if (text && !(text_to_number(text, value) && *value >= low && *value <= high))
        return error_usage(error, _("--%s takes a number from %g to %g, not '%s'"), option, low,
                           high, text);
    return true;
}

bool call_integer(const Call *call, const char *option, int low, int high, int *value,
                  Error *error) {
    double number = *value;
    if (!call_real(call, option, low, high, &number, error) || number != floor(number))
        return error_usage(error, _("--%s takes a whole number from %d to %d, not '%s'"), option,
                           low, high, call_text(call, option, ""));
    *value = (int)number;
    return true;
}

/* The path that the user named, or else `usual`, filled in. */
static const char *workspace_path(const Call *call, char usual[static PATH_MAX], Error *error) {
    const char *path = call_text(call, "db", getenv("KTLAB_DB"));
    return path && *path ? path : paths_user_file("workspace.db", usual, error) ? usual : NULL;
}

Workspace *call_workspace(Call *call, Error *error) {
    if (call->workspace)
        return call->workspace;
    char usual[PATH_MAX];
    const char *path = workspace_path(call, usual, error);
    if (!path || (path == usual && !paths_make_folders(usual, error)))
        return NULL;
    return call->workspace = workspace_open(path, call_flag(call, "read-only"), error);
}

bool call_has_workspace(const Call *call) {
    char usual[PATH_MAX];
    const char *path = workspace_path(call, usual, &(Error){0});
    return path && !access(path, F_OK);
}

FILE *call_output(Call *call, Error *error) {
    const char *path = call_text(call, "output", "-");
    if (!strcmp(path, "-"))
        return stdout;
    signal(SIGPIPE, SIG_IGN); /* a closed pipe for the messages must not cost the file */
    if (call_flag(call, "read-only"))
        error_usage(error, _("--read-only writes no files; leave out --output"));
    else if (!call->outfile.stream)
        outfile_open(&call->outfile, path, call_flag(call, "force"), error);
    return call->outfile.stream;
}

bool call_format(const Call *call, TableFormat usual, TableFormat *format, Error *error) {
    const char *path = call_text(call, "output", "");
    const char *name = call_flag(call, "json") ? "json" : call_text(call, "as", NULL);
    bool known = table_format_of_file(path, usual, format, error);
    if (name && *format == TABLE_XLSX)
        return error_usage(error, _("%s would not be a workbook; choose another ending"), path);
    return name ? table_format_named(name, format, error) : known;
}

FILE *call_output_ending(Call *call, const char *endings, Error *error) {
    return outfile_check_ending(call_text(call, "output", ""), endings, error)
               ? call_output(call, error)
               : NULL;
}

static bool wants_figure(const Call *call) {
    return verb_figure(call->verb) &&
           !strcasecmp(outfile_ending(call_text(call, "output", "")), ".svg");
}

Table *call_table(Call *call, TableFormat usual, Error *error) {
    if (wants_figure(call)) {
        if (call_flag(call, "json") || call_flag(call, "as"))
            error_usage(error, _("an .svg file holds a chart; leave out --json and --as"));
        else if (call_output(call, error))
            return &call->table;
        return NULL;
    }
    const char *path = call_text(call, "output", "");
    TableFormat format;
    if (verb_figure(call->verb) && !table_format_of_file(path, usual, &format, error)) {
        error_usage(error,
                    _("this cannot be saved as '%.20s'; end the name with .svg for the chart, or "
                      "with .csv or .xlsx for its numbers"),
                    outfile_ending(path));
        return NULL;
    }
    FILE *out = call_format(call, usual, &format, error) ? call_output(call, error) : NULL;
    if (!out)
        return NULL;
    table_output(&call->table, out, format);
    return &call->table;
}

static void print_visible(const char *format, va_list arguments, const char *ending) {
    char text[2048];
    vsnprintf(text, sizeof text, format, arguments);
    Buffer visible = {0};
    text_add_visible(&visible, text);
    cli_progress_erase();
    fprintf(stderr, "%s%s", visible.failed ? _("out of memory") : buffer_text(&visible), ending);
    buffer_free(&visible);
}

void cli_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_visible(format, arguments, "\n");
    va_end(arguments);
}

bool call_confirm(const Call *call, Error *error, const char *format, ...) {
    if (call_flag(call, "yes"))
        return true;
    bool can_ask = isatty(STDIN_FILENO);
    va_list arguments;
    va_start(arguments, format);
    print_visible(format, arguments, can_ask ? " [y/N] " : "\n");
    va_end(arguments);
    char answer[16];
    if (can_ask && fgets(answer, sizeof answer, stdin) && (*answer == 'y' || *answer == 'Y'))
        return true;
    return error_set(error, _("nothing was changed; add --yes to go ahead"));
}

bool call_finish(Call *call, bool ok, Error *error) {
    cli_progress_erase();
    bool table_is_aside = call->table.out == stdout; /* the file does not depend on it */
    ok = ok && (table_is_aside || table_finish(&call->table, error));
    if (ok && call->outfile.stream && wants_figure(call))
        ok = verb_figure(call->verb)(&call->table, call->outfile.stream, error);
    if (call->outfile.stream)
        ok = outfile_close(&call->outfile, ok, error);
    ok = ok && (!table_is_aside || table_finish(&call->table, error));
    if (ok && (fflush(stdout) || ferror(stdout)))
        ok = error_set(error, _("cannot write the result to standard output"));
    table_free(&call->table);
    workspace_close(call->workspace);
    free(call->given.items);
    return ok;
}
