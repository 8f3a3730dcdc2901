/* ktlab tag: reads a batch of questions, shares it among threads, and writes it in order. */
#include "bank/files/columns.h"
#include "bank/files/lines.h"
#include "base/numeric.h"
#include "base/pool.h"
#include "base/text.h"
#include "cli/tag/settings.h"
#include "tag/describe.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum { USUAL_MOST_THREADS = 8 };

typedef struct {
    _Alignas(64) Tagging tagging;
    Buffer out;
    Arena scratch;
    int64_t good, bad, first_bad_line;
    Error first_problem;
} TagWorker;

typedef struct {
    Tagger *tagger;
    Detail detail;
    bool json_in, json_out;
    FILE *out;
    Table *table; /* NULL unless the output is one */
    QuestionLines lines;
    int64_t lines_before; /* the batch */
    Pool *pool;
    TagWorker workers[POOL_MOST_THREADS];
} TagBatch;

/* A question, or the problem that its line has. */
typedef struct {
    int64_t line;
    const char *id, *text, *problem;
} InputLine;

static void write_json(const TagBatch *batch, TagWorker *worker, const InputLine *item) {
    Buffer *out = &worker->out;
    buffer_add_text(out, "{");
    describe_json(batch->tagger, &worker->tagging, item->text, batch->detail, out);
    if (item->id) {
        buffer_add_text(out, ",\"id\":");
        text_add_json(out, item->id);
    }
    if (item->problem) {
        buffer_add_text(out, ",\"error\":");
        text_add_json(out, item->problem);
    }
    buffer_add_text(out, "}\n");
}

static void write_text(const TagBatch *batch, TagWorker *worker, const InputLine *item) {
    Buffer *out = &worker->out;
    buffer_printf(out, "%lld. ", (long long)item->line);
    text_add_visible(out, item->problem ? item->problem : item->text);
    buffer_add_text(out, "\n");
    if (!item->problem)
        describe_text(batch->tagger, &worker->tagging, item->text, batch->detail, out);
}

static void write_row(const TagBatch *batch, TagWorker *worker, const InputLine *item) {
    table_integer(batch->table, item->line);
    table_text(batch->table, item->id);
    table_text(batch->table, item->text);
    describe_cells(batch->tagger, &worker->tagging, item->text, batch->detail, batch->table);
    table_text(batch->table, item->problem);
}

static void tag_item(const TagBatch *batch, TagWorker *worker, InputLine item) {
    Error error;
    if (!item.problem && !tagger_tag(batch->tagger, item.text, &worker->tagging, &error))
        item.problem = error.message;
    if (item.problem) {
        item.text = "";
        tagging_clear(&worker->tagging);
        if (!worker->bad++) {
            worker->first_bad_line = item.line;
            error_set(&worker->first_problem, "%s", item.problem);
        }
    }
    worker->good += !worker->tagging.empty;
    (batch->table ? write_row : batch->json_out ? write_json : write_text)(batch, worker, &item);
}

static void tag_share(void *context, int number, int workers) {
    TagBatch *batch = context;
    TagWorker *worker = &batch->workers[number];
    size_t count = batch->lines.batch.count, end = pool_share(count, number + 1, workers);
    for (size_t i = pool_share(count, number, workers); i < end; i++) {
        InputLine item = {.line = batch->lines_before + (int64_t)i + 1};
        Error error;
        if (!question_line_parse(batch->lines.batch.items[i], batch->json_in, &worker->scratch,
                                 &item.text, &item.id, &error))
            item.problem = error.message;
        tag_item(batch, worker, item);
        arena_reset(&worker->scratch);
    }
}

static bool flush(TagBatch *batch, Error *error) {
    for (int i = 0; i < pool_size(batch->pool); i++) {
        Buffer *text = &batch->workers[i].out;
        if (!buffer_ok(text, error))
            return false;
        fwrite(buffer_text(text), 1, text->size, batch->out);
        buffer_truncate(text, 0);
    }
    return (!fflush(batch->out) && !ferror(batch->out)) ||
           error_set(error, _("cannot write the result to standard output"));
}

static bool tag_lines(TagBatch *batch, const char *path, Error *error) {
    bool read = question_lines_open(&batch->lines, path, error), written = true;
    if (read && isatty(batch->lines.fd))
        cli_note("%s", _("Type or paste one question a line. Ctrl-D ends."));
    while (written && read && (read = question_lines_next(&batch->lines, error)) &&
           batch->lines.batch.count) {
        pool_run(batch->pool, tag_share, batch);
        batch->lines_before += (int64_t)batch->lines.batch.count;
        written = flush(batch, error);
    }
    if (!read)
        error_locate(error, "%s", path);
    question_lines_close(&batch->lines);
    return read && written;
}

static bool tag_rows(TagBatch *batch, Rows *rows, const BankColumns *columns, Error *error) {
    TagWorker *worker = batch->workers;
    for (Row row; rows_next(rows, &row);) {
        const char *id = row_cell(&row, columns->id);
        tag_item(batch, worker,
                 (InputLine){row.line, *id ? id : NULL, row_cell(&row, columns->text), NULL});
        if (worker->out.size > BUFSIZ && !flush(batch, error))
            return false;
    }
    return flush(batch, error) && rows_ok(rows, error);
}

/* A file that `may_be_list` and has no header is one question a line. */
static bool tag_table(TagBatch *batch, const BankFile *file, bool may_be_list, Error *error) {
    BankColumns columns = {0};
    Rows *rows = rows_open(&file->source, error);
    bool ok = rows && bank_columns_find(rows, file->map, &columns, error);
    if (rows && may_be_list && columns.text < 0) {
        rows_choose_lines(rows, true);
        columns.text = 0;
        ok = true;
    }
    ok = ok && bank_columns_have_text(&columns, rows, error) &&
         tag_rows(batch, rows, &columns, error);
    bank_columns_free(&columns);
    rows_close(rows);
    return ok;
}

/* Bad lines are noted. They are a failure only when there was no good one. */
static bool report_problems(const TagBatch *batch, Error *error) {
    const TagWorker *first = NULL;
    long long good = 0, bad = 0;
    for (const TagWorker *at = batch->workers; at < batch->workers + POOL_MOST_THREADS; at++) {
        good += at->good, bad += at->bad;
        if (at->bad && (!first || at->first_bad_line < first->first_bad_line))
            first = at;
    }
    if (!first)
        return true;
    error_set(error, _("line %lld: %s (lines not tagged: %lld)"), (long long)first->first_bad_line,
              first->first_problem.message, bad);
    if (good)
        cli_note("%s", error->message);
    return good;
}

static bool has_ending(const char *path, const char *ending) {
    size_t size = strlen(path), own = strlen(ending);
    return size > own && !strcasecmp(path + size - own, ending);
}

static bool tag_file(const Call *call, TagBatch *batch, Error *error) {
    static const char *const TABLES[] = {".csv", ".tsv", ".xlsx", ".json", ".gz"};
    BankFile file = call_bank_file(call, NULL);
    file.source.progress = NULL;
    bool is_table = file.map || file.source.sheet;
    for (int i = 0; i < COUNT_OF(TABLES); i++)
        is_table |= has_ending(file.source.path, TABLES[i]);
    batch->json_in = has_ending(file.source.path, ".jsonl");
    return is_table || file.source.encoding ? tag_table(batch, &file, !is_table, error)
                                            : tag_lines(batch, file.source.path, error);
}

static bool open_output(Call *call, TagBatch *batch, Error *error) {
    static const Column BEFORE[] = {{"line", 0}, {"id", 0}, {"text", 0}}, AFTER = {"error", 0};
    TableFormat format;
    if (!call_format(call, TABLE_TEXT, &format, error) || !(batch->out = call_output(call, error)))
        return false;
    batch->json_out = format == TABLE_JSON;
    if (format == TABLE_JSON || format == TABLE_TEXT)
        return true;
    table_output(batch->table = &call->table, batch->out, format);
    table_columns(batch->table, BEFORE, COUNT_OF(BEFORE));
    describe_columns(batch->tagger, batch->detail, batch->table);
    table_columns(batch->table, &AFTER, 1);
    return true;
}

static bool run(Call *call, Error *error) {
    TagBatch batch = {.detail = {call_flag(call, "all"), call_flag(call, "words")}};
    int threads = MIN(pool_cores(), USUAL_MOST_THREADS);
    bool ok = call_integer(call, "threads", 1, POOL_MOST_THREADS, &threads, error) &&
              (batch.tagger = call_tagger(call, error)) && open_output(call, &batch, error) &&
              (batch.pool = pool_create(call->table.out ? 1 : threads, error)) &&
              tag_file(call, &batch, error) && table_finish(&call->table, error) &&
              report_problems(&batch, error);
    call->table.out = NULL; /* finished here, while its column names still exist */
    for (int i = 0; i < POOL_MOST_THREADS; i++) {
        tagging_free(&batch.workers[i].tagging);
        buffer_free(&batch.workers[i].out);
        arena_free(&batch.workers[i].scratch);
    }
    pool_free(batch.pool);
    tagger_free(batch.tagger);
    return ok;
}

const Verb TAG_VERB = {
    "tag",
    "[FILE]",
    N_("judge and tag questions, one a line or in a table"),
    "tag questions.txt --output tagged.csv",
    (const Option[]){OPTION_TAGGER,
                     {"words", NULL, N_("show the words that drove each result")},
                     {"all", NULL, N_("give the probability of every term")},
                     {"threads", "N", N_("how many threads to use")},
                     OPTIONS_BANK_FILE,
                     OPTIONS_TABLE,
                     {0}},
    run,
};
