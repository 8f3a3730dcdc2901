#include "bank/files/export.h"

#include "bank/review/decide.h"
#include "base/i18n.h"
#include "base/text.h"

#include <string.h>

enum { FIELDS = 13 };

static const struct {
    const char *key;
    bool is_list;
} FIELD[FIELDS] = {{"id", false},
                   {"text", false},
                   {"verdict", false},
                   {"categories", true},
                   {"labels", true},
                   {"status", false},
                   {"annotator", false},
                   {"time", false},
                   {"note", false},
                   {"original_verdict", false},
                   {"original_categories", true},
                   {"original_labels", true},
                   {"source", false}};

static const char *latest_note(const BankQuestion *question) {
    const char *note = "";
    for (const Decision *decision = question->history; decision; decision = decision->next)
        if (!decision->undone && *decision->note)
            note = decision->note;
    return note;
}

static void add_json_list(Buffer *line, const char *cell) {
    Buffer name = {0};
    buffer_add_text(line, "[");
    for (int i = 0; strcmp(cell, "-") != 0 && example_next_name(&cell, &name); i++) {
        buffer_add(line, ",", i > 0);
        text_add_json(line, buffer_text(&name));
    }
    buffer_add_text(line, "]");
    line->failed |= name.failed;
    buffer_free(&name);
}

static void write_json(const char *const values[FIELDS], Table *table) {
    Buffer line = {0};
    for (int i = 0; i < FIELDS; i++) {
        if (!*values[i])
            continue;
        buffer_printf(&line, "%c\"%s\":", line.size ? ',' : '{', FIELD[i].key);
        (FIELD[i].is_list ? add_json_list : text_add_json)(&line, values[i]);
    }
    table->failed |= line.failed;
    fprintf(table->out, "%s}\n", buffer_text(&line));
    buffer_free(&line);
}

static void write_question(LoadedBank *loaded, const BankQuestion *question, Table *table) {
    const char *const *current = question->current.cell, *const *original = question->original.cell;
    const Decision *decided = question->decided;
    const char *values[FIELDS] = {question->id,
                                  question->text,
                                  current[TERM_VERDICT],
                                  current[TERM_CATEGORY],
                                  current[TERM_LABEL],
                                  status_name(bank_status(loaded, question)),
                                  decided ? decided->annotator : "",
                                  decided ? decided->time : "",
                                  latest_note(question),
                                  original[TERM_VERDICT],
                                  original[TERM_CATEGORY],
                                  original[TERM_LABEL],
                                  question->source};
    if (table->format == TABLE_JSON)
        write_json(values, table);
    for (int i = 0; table->format != TABLE_JSON && i < FIELDS; i++)
        table_text(table, values[i]);
}

bool bank_export(LoadedBank *loaded, bool trusted_only, Table *table, Progress *progress,
                 Error *error) {
    for (int i = 0; i < FIELDS; i++)
        table_columns(table, &(Column){FIELD[i].key, 0}, 1);
    progress_begin(progress, _("exporting"), loaded->bank.info.questions);
    for (int i = 0; i < loaded->bank.info.questions; i++) {
        if (!progress_update(progress, i, error))
            return false;
        if (!trusted_only || question_trusted(bank_question(loaded, i)))
            write_question(loaded, bank_question(loaded, i), table);
    }
    return bank_ok(loaded, error);
}
