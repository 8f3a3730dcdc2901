/* ktlab paper */
#include "app/paper.h"
#include "cli/tag/settings.h"
#include "tag/describe.h"
#include "text/paste.h"

#include <math.h>

static bool read_text(const Call *call, Buffer *text, Error *error) {
    RowSource source = call_bank_file(call, NULL).source;
    Rows *rows = rows_open(&source, error);
    if (!rows)
        return false;
    rows_choose_lines(rows, true);
    int64_t last = 0;
    for (Row row; text->size <= PASTE_MOST_BYTES && rows_next(rows, &row); last = row.line) {
        buffer_add_text(text, row.line > last + 1 ? "\n" : "");
        for (int i = 0; i < row.count; i++)
            buffer_printf(text, "%s%s", row.cell[i], i + 1 < row.count ? " " : "\n");
    }
    bool ok = rows_ok(rows, error) && buffer_ok(text, error);
    rows_close(rows);
    return ok;
}

static void add_span(Buffer *out, const char *text, Span span) {
    buffer_add(out, text + span.start, span.end - span.start);
}

static void put_cell(Table *table, Buffer *cell) {
    table_text(table, cell->size ? cell->bytes : NULL);
    table->failed |= cell->failed;
    buffer_truncate(cell, 0);
}

static void put_span(Table *table, const char *text, Span span, Buffer *cell) {
    add_span(cell, text, span);
    put_cell(table, cell);
}

/* `brief` keeps to what fits a terminal. */
static bool put_question(const Tagger *tagger, const char *text, const PastedQuestion *question,
                         bool brief, Tagging *tagging, Buffer *cell, Table *table, Error *error) {
    const Taxonomy *taxonomy = tagger_taxonomy(tagger);
    add_span(cell, text, question->text);
    if (!tagger_tag(tagger, buffer_text(cell), tagging, error)) {
        error_locate(error, _("question %s"), question->label);
        return false;
    }
    buffer_truncate(cell, 0);
    table_text(table, question->label);
    put_span(table, text, question->section, cell);
    if (question->marks == floor(question->marks) && question->marks < INT32_MAX)
        table_integer(table, (int64_t)question->marks);
    else
        table_real(table, question->marks);
    TermList concepts =
        tagging->accepted[taxonomy->levels[TERM_TOPIC] ? TERM_TOPIC : TERM_CATEGORY];
    for (int i = 0; i < concepts.count; i++)
        buffer_printf(cell, "%s%s", i ? ";" : "", term_name(&taxonomy->terms[concepts.terms[i]]));
    put_cell(table, cell);
    put_span(table, text, question->answer, cell);
    put_span(table, text, question->stem, cell);
    if (brief)
        return true;
    for (int i = 0; i < MOST_OPTIONS; i++)
        put_span(table, text, question->options[i], cell);
    put_span(table, text, question->explanation, cell);
    describe_cells(tagger, tagging, "", (Detail){0}, table);
    return true;
}

static bool put_paper(Call *call, const Tagger *tagger, const char *text, const Paper *paper,
                      Error *error) {
    static const Column COLUMNS[] = {
        {"question", 0}, {"section", 0}, {"marks", 2},      {"concepts", 0}, {"answer", 0},
        {"text", 0},     {"A", 0},       {"B", 0},          {"C", 0},        {"D", 0},
        {"E", 0},        {"F", 0},       {"explanation", 0}};
    Table *table = call_table(call, TABLE_TEXT, error);
    if (!table)
        return false;
    bool brief = table->format == TABLE_TEXT, ok = true;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS) - (brief ? MOST_OPTIONS + 1 : 0));
    if (!brief)
        describe_columns(tagger, (Detail){0}, table);
    Tagging tagging = {0};
    Buffer cell = {0};
    for (size_t i = 0; ok && i < paper->questions.count; i++)
        ok = put_question(tagger, text, &paper->questions.items[i], brief, &tagging, &cell, table,
                          error);
    tagging_free(&tagging);
    buffer_free(&cell);
    return ok;
}

static bool make_test(Call *call, const char *text, Error *error) {
    PaperTest test = {call_text(call, "add-to", NULL), call_text(call, "name", NULL),
                      call_text(call, "date", NULL)};
    if (!test.dataset)
        return (!test.name && !test.date) ||
               error_usage(error, _("--name and --date go with --add-to"));
    if (call_flag(call, "model"))
        return error_usage(error, _("a test gets its concepts from the workspace's tagger; choose "
                                    "it with `ktlab tagger use`"));
    Workspace *workspace = call_workspace(call, error);
    EditResult done;
    if (!workspace || !paper_make_test(workspace, text, &test, &done, cli_progress(), error))
        return false;
    cli_note("%s", done.text);
    return true;
}

static bool run(Call *call, Error *error) {
    Buffer text = {0};
    Paper paper = {0};
    Tagger *tagger = NULL;
    bool ok = read_text(call, &text, error) && paste_split(buffer_text(&text), &paper, error) &&
              (paper.questions.count || error_set(error, _("the paper holds no question"))) &&
              make_test(call, text.bytes, error) && (tagger = call_tagger(call, error)) &&
              put_paper(call, tagger, text.bytes, &paper, error);
    tagger_free(tagger);
    paper_free(&paper);
    buffer_free(&text);
    return ok;
}

const Verb PAPER_VERB = {
    "paper",
    "[FILE]",
    N_("split a test paper into its numbered questions, and tag them"),
    "paper midterm.txt --output questions.xlsx",
    (const Option[]){{"add-to", "DATASET",
                      N_("also make it a test of this dataset, with concepts, ready for marks")},
                     {"name", "NAME", N_("of that test (default: the paper's title)")},
                     {"date", "DATE", N_("of that test")},
                     OPTION_TAGGER,
                     OPTION_QUESTION_ENCODING,
                     OPTIONS_TABLE,
                     {0}},
    run,
};
