/* Separated values. libcsv reads the rows that have quoted fields; the rest are split in place. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "formats/containers/container.h"

#include <csv.h>
#include <strings.h>

enum { SAMPLE_LINES = 60 };

typedef struct {
    struct csv_parser parser;
    char separator; /* a space stands for any run of spaces */
    int tabs;       /* in the first line that has any */
    bool row_ended, cell_failed;
} Csv;

/* Counts the separators outside quotes in each of the first lines. Returns how many lines. */
static int count_separators(const char *text, char separator, int counts[static SAMPLE_LINES]) {
    int lines = 0;
    for (text += strspn(text, "\r\n"); *text && lines < SAMPLE_LINES;
         text += strspn(text, "\r\n")) {
        bool quoted = false;
        int count = 0;
        text += strspn(text, " ");
        for (char last = ' '; *text && (quoted || !strchr("\r\n", *text)); last = *text++) {
            if (*text == '"' && (quoted || strchr(",;\t| \"\xBF", last)))
                quoted = !quoted;
            count += !quoted && *text == separator && (separator != ' ' || text[1] > ' ');
        }
        counts[lines++] = count;
    }
    return lines;
}

/* The separator that most lines have, and most have equally often. Spaces must be in every line
 * equally often, since they are common in text. */
static char choose_separator(const char *text) {
    char best = ',';
    int64_t best_score = 0;
    for (const char *candidate = ",\t;| "; *candidate; candidate++) {
        int counts[SAMPLE_LINES], lines = count_separators(text, *candidate, counts);
        int having = 0, agreeing = 0, usual = 0;
        for (int i = 0; i < lines; i++) {
            int same = 0;
            for (int j = 0; counts[i] && j < lines; j++)
                same += counts[j] == counts[i];
            having += counts[i] > 0;
            usual = same > agreeing ? counts[i] : usual;
            agreeing = MAX(agreeing, same);
        }
        if (*candidate == ' ' && (best_score || agreeing < MIN(lines, SAMPLE_LINES - 1) - 1))
            break;
        int64_t score = (int64_t)(having + agreeing) * ROWS_MOST_BYTES + usual;
        if (score > best_score) {
            best = *candidate;
            best_score = score;
        }
    }
    return best;
}

static bool open_csv(Rows *rows) {
    Csv *csv = rows->state;
    csv->separator = choose_separator(rows->lines.text.bytes);
    csv_init(&csv->parser, CSV_STRICT);
    csv_set_blk_size(&csv->parser, 1 << 16);
    return true;
}

/* Whether rows_keep would leave the cell as it is: no space at its ends, and no formula's guard. */
static bool is_plain(const char *start, const char *stop) {
    return stop > start && (signed char)*start > '\'' && *start != '=' &&
           (signed char)stop[-1] > ' ';
}

static bool split(Rows *rows, char separator, char *line, size_t size) {
    for (char *end = line + size, *stop; line <= end; line = stop + 1) {
        for (stop = line; stop < end && *stop != separator;)
            stop++;
        if (is_plain(line, stop) &&
            rows->cells.count < MIN(rows->cells.capacity, ROWS_MOST_COLUMNS)) {
            *stop = '\0';
            rows->cells.items[rows->cells.count++] = line;
        } else if ((stop > line || separator != ' ') &&
                   !rows_keep(rows, (int)rows->cells.count, line, stop - line)) {
            return false;
        }
    }
    return true;
}

static void end_field(void *text, size_t size, void *context) {
    Rows *rows = context;
    Csv *csv = rows->state;
    if (!csv->cell_failed)
        csv->cell_failed = !rows_put(rows, (int)rows->cells.count, text, size);
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    ((Csv *)((Rows *)context)->state)->row_ended = true;
}

static bool parse_quoted(Rows *rows, Csv *csv, char *line, size_t size) {
    csv->row_ended = false;
    csv_set_delim(&csv->parser, csv->separator);
    for (size_t total = size; line; total += size + 1) {
        if (total > ROWS_MOST_BYTES)
            return rows_too_long(rows);
        line[size] = '\n';
        if (csv_parse(&csv->parser, line, size + 1, end_field, end_row, rows) != size + 1)
            return csv_error(&csv->parser) != CSV_EPARSE
                       ? error_memory(&rows->error)
                       : error_set(&rows->error, _("a quotation mark is out of place; inside a "
                                                   "quoted field, write it twice"));
        line[size] = '\0';
        if (csv->row_ended || csv->cell_failed)
            return !csv->cell_failed;
        if (!lines_next(rows, &line, &size))
            return false;
    }
    return error_set(&rows->error, _("a quotation mark opens a field and none closes it; "
                                     "the file may have been cut short"));
}

/* A quotation mark inside a field, as in 5" pipe, is plain text. */
static bool has_quoted_field(const char *line, char separator) {
    for (const char *quote = strchr(line, '"'); quote; quote = strchr(quote + 1, '"')) {
        const char *before = quote;
        while (before > line && before[-1] == ' ' && separator != ' ')
            before--;
        if (before == line || before[-1] == separator)
            return true;
    }
    return false;
}

static int count_tabs(const char *line) {
    int tabs = 0;
    for (; *line; line++)
        tabs += *line == '\t';
    return tabs;
}

/* Tab-separated exports such as DataShop's quote nothing, so a field may start with a quotation
 * mark of its own. That shows in a line that has all its fields, one of which ends unclosed or goes
 * on after it has closed. */
static bool has_plain_quote(const Csv *csv, const char *line) {
    if (csv->separator != '\t' || count_tabs(line) != csv->tabs)
        return false;
    for (const char *end; *line; line = end + (*end != '\0')) {
        const char *closing = line + 1;
        end = line + strcspn(line, "\t");
        while (*line == '"' && closing < end && (*closing != '"' || closing[1] == '"'))
            closing += 1 + (*closing == '"');
        if (*line == '"' &&
            (closing < end ? closing + 1 + strspn(closing + 1, " ") < end : *end != '\0'))
            return true;
    }
    return false;
}

static bool next_csv(Rows *rows) {
    Csv *csv = rows->state;
    char *line;
    size_t size;
    if (!lines_next(rows, &line, &size))
        return false;
    rows->line = rows->lines.number;
    rows->ended = !line;
    if (!line)
        return true;
    if (rows->whole_lines)
        return rows_keep(rows, 0, line, size);
    if (rows->line == 1 && size == 5 && !strncasecmp(line, "sep=", 4)) { /* Excel's own hint */
        csv->separator = line[4];
        return true;
    }
    if (csv->separator == '\t' && !csv->tabs)
        csv->tabs = count_tabs(line);
    return has_quoted_field(line, csv->separator) && !has_plain_quote(csv, line)
               ? parse_quoted(rows, csv, line, size)
               : split(rows, csv->separator, line, size);
}

static void close_csv(Rows *rows) {
    csv_free(&((Csv *)rows->state)->parser);
}

const Container CSV_CONTAINER = {sizeof(Csv), open_csv, next_csv, close_csv};
