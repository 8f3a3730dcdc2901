/* A table as text, CSV, JSON Lines, Markdown or LaTeX. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/outfile.h"
#include "base/system.h"
#include "base/table_latex.h"
#include "base/table_xlsx.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define HEADER SIZE_MAX /* the row of column names */

typedef struct {
    const char *name, *row_start, *separator, *row_end;
} Syntax;

static const Syntax SYNTAX[] = {
    [TABLE_TEXT] = {"text", "", "  ", "\n"},
    [TABLE_CSV] = {"csv", "", ",", "\n"},
    [TABLE_JSON] = {"json", "{", ",", "}\n"},
    [TABLE_MARKDOWN] = {"markdown", "| ", " | ", " |\n"},
    [TABLE_LATEX] = {"latex", "", " & ", " \\\\\n"},
};

bool table_format_of_file(const char *path, TableFormat usual, TableFormat *format, Error *error) {
    static const struct {
        const char *ending;
        TableFormat format;
    } KNOWN[] = {{".xlsx", TABLE_XLSX},  {".csv", TABLE_CSV},     {".json", TABLE_JSON},
                 {".jsonl", TABLE_JSON}, {".md", TABLE_MARKDOWN}, {".tex", TABLE_LATEX}};
    *format = usual;
    for (int i = 0; i < COUNT_OF(KNOWN); i++)
        if (!strcasecmp(outfile_ending(path), KNOWN[i].ending))
            *format = KNOWN[i].format;
    return outfile_check_ending(path, ".xlsx .csv .jsonl .json .md .tex .txt", error);
}

bool table_format_named(const char *name, TableFormat *format, Error *error) {
    for (int i = 0; i < COUNT_OF(SYNTAX); i++) {
        if (!strcmp(name, SYNTAX[i].name)) {
            *format = i;
            return true;
        }
    }
    return error_usage(error, _("unknown format '%s'; use text, csv, json, markdown or latex"),
                       name);
}

static void add_csv(Buffer *out, const char *text, bool to_terminal) {
    size_t size = 0;
    bool quoted = *text == ' ';
    for (char byte; (byte = text[size]); size++)
        quoted |= byte == ',' || byte == '"' || byte == '\r' || byte == '\n';
    quoted |= size && text[size - 1] == ' ';
    if (quoted)
        buffer_add(out, "\"", 1);
    if (text_is_formula(text))
        buffer_add(out, "'", 1);
    if (!quoted && !to_terminal) {
        buffer_add(out, text, size);
        return;
    }
    while (*text) {
        int32_t character = text_next(&text);
        buffer_add(out, "\"", character == '"');
        text_add_character(out, to_terminal ? text_visible(character) : character);
    }
    buffer_add(out, "\"", quoted);
}

/* In LaTeX, a row that starts with [ or * is an argument of the line break before it. In Markdown,
 * an underscore within a word is plain. */
static void add_markup(Buffer *out, const char *text, TableFormat format) {
    const char *special = format == TABLE_LATEX ? "#$%&_{}\\^~<>|[*" : "\\`*_~$[]<>|&";
    for (int32_t before = ' ', character; *text; before = character) {
        character = text_visible(text_next(&text));
        bool in_word = format == TABLE_MARKDOWN && character == '_' && before < 0x80 &&
                       isalnum(before) && isalnum((unsigned char)*text);
        if (character >= 0x80 || !strchr(special, character) || in_word)
            text_add_character(out, character);
        else if (format == TABLE_LATEX && strchr("[*", character))
            buffer_printf(out, "{%c}", character);
        else if (format == TABLE_LATEX && strchr("\\^~<>|", character))
            buffer_printf(out, "\\texttt{\\char%d}", character);
        else
            buffer_printf(out, "\\%c", character);
    }
}

void table_add_latex(Buffer *out, const char *text) {
    add_markup(out, text, TABLE_LATEX);
}

static void add_cell(Table *table, size_t row, int column) {
    Buffer *out = &table->line;
    const char *key = table->columns[column].key;
    Cell cell = row == HEADER ? (Cell){CELL_TEXT, .text = key} : *table_cell(table, row, column);
    if (table->format == TABLE_JSON) {
        text_add_json(out, key);
        buffer_add_text(out, cell.kind == CELL_EMPTY ? ":null" : ":");
    }
    if (cell.kind != CELL_TEXT)
        table_format_cell(table, row, column, out);
    else if (table->format == TABLE_TEXT)
        text_add_visible(out, cell.text);
    else if (table->format == TABLE_CSV)
        add_csv(out, cell.text, table->to_terminal);
    else if (table->format == TABLE_JSON)
        text_add_json(out, cell.text);
    else
        add_markup(out, cell.text, table->format);
}

static bool is_numeric(const Table *table, int column) {
    for (size_t row = 0; row < table_rows(table); row++)
        if (table_cell(table, row, column)->kind != CELL_EMPTY)
            return table_cell(table, row, column)->kind != CELL_TEXT;
    return false;
}

static int cell_width(Table *table, size_t row, int column) {
    size_t start = table->line.size;
    add_cell(table, row, column);
    int width = text_width(buffer_text(&table->line) + start);
    buffer_truncate(&table->line, start);
    return width;
}

/* For plain text: each column's width, negative where it is aligned left. */
static int *measure_columns(Table *table) {
    int *widths = ARENA_NEW(&table->storage, int, table->column_count);
    for (int column = 0; widths && column < table->column_count; column++) {
        int widest = cell_width(table, HEADER, column);
        for (size_t row = 0; row < table_rows(table); row++) {
            int width = cell_width(table, row, column);
            widest = MAX(widest, width);
        }
        widths[column] = is_numeric(table, column) ? widest : -widest;
    }
    table->failed |= !widths;
    return widths;
}

static void add_spaces(Buffer *out, int count) {
    char *room = buffer_extend(out, count);
    if (room)
        memset(room, ' ', count);
}

static void write_row(Table *table, size_t row, const int *widths) {
    const Syntax *syntax = &SYNTAX[table->format];
    Buffer *line = &table->line;
    buffer_add_text(line, syntax->row_start);
    for (int column = 0; column < table->column_count; column++) {
        bool last = column + 1 == table->column_count;
        int padding = widths ? abs(widths[column]) - cell_width(table, row, column) : 0;
        if (widths && widths[column] > 0)
            add_spaces(line, padding);
        add_cell(table, row, column);
        if (widths && widths[column] < 0 && !last)
            add_spaces(line, padding);
        buffer_add_text(line, last ? syntax->row_end : syntax->separator);
    }
    if (!line->failed)
        fwrite(buffer_text(line), 1, line->size, table->out);
    buffer_truncate(line, 0);
}

static void write_header(Table *table, const int *widths) {
    if (table->format == TABLE_LATEX) {
        fputs("\\begin{tabular}{", table->out);
        for (int column = 0; column < table->column_count; column++)
            fputc(is_numeric(table, column) ? 'r' : 'l', table->out);
        fputs("}\n\\hline\n", table->out);
    }
    if (table->format != TABLE_JSON)
        write_row(table, HEADER, widths);
    if (table->format == TABLE_LATEX)
        fputs("\\hline\n", table->out);
    if (table->format == TABLE_MARKDOWN) {
        for (int column = 0; column < table->column_count; column++)
            fputs(is_numeric(table, column) ? "|--:" : "|---", table->out);
        fputs("|\n", table->out);
    }
    table->header_written = true;
}

void table_output(Table *table, FILE *out, TableFormat format) {
    table->out = out;
    table->format = format;
    table->to_terminal = isatty(fileno(system_unconverted(out)));
}

void table_write_rows(Table *table) {
    if (table->format == TABLE_XLSX) /* a workbook is written whole */
        return;
    const int *widths = table->format == TABLE_TEXT ? measure_columns(table) : NULL;
    if (!table->header_written)
        write_header(table, widths);
    for (size_t row = 0, rows = table_rows(table); row < rows; row++)
        write_row(table, row, widths);
    table->cells.count = 0;
    arena_reset(&table->storage);
}

bool table_finish(Table *table, Error *error) {
    if (table->out && !table->failed) {
        table_write_rows(table);
        if (table->format == TABLE_XLSX && !table_write_xlsx(table, error))
            return false;
        if (table->format == TABLE_LATEX)
            fputs("\\hline\n\\end{tabular}\n", table->out);
        if (fflush(table->out) || ferror(table->out))
            return error_set(error, _("cannot write the result: %s"), strerror(errno));
    }
    return !(table->failed || table->line.failed) || error_memory(error);
}
