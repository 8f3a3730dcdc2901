/* pyKT's question-level CSV, and its keyid2idx.json. pyKT indexes embeddings by id, so students,
 * questions and concepts are written as their numbers in the Log. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/text.h"
#include "formats/export/export.h"
#include "store/pseudonyms.h"

#include <errno.h>

typedef void AddItem(Buffer *out, const Log *log, size_t response);

static void add_question(Buffer *out, const Log *log, size_t response) {
    text_add_integer(out, log->question[response], 1);
}

static void add_concepts(Buffer *out, const Log *log, size_t response) {
    const int *first = log->concept_first + log->question[response];
    if (first[0] == first[1])
        buffer_add_text(out, "-1");
    for (int i = first[0]; i < first[1]; i++) {
        buffer_add(out, "_", i > first[0]);
        text_add_integer(out, log->concept[i], 1);
    }
}

static void add_mark(Buffer *out, const Log *log, size_t response) {
    buffer_add(out, log->correct[response] ? "1" : "0", 1);
}

static void add_time(Buffer *out, const Log *log, size_t response) {
    text_add_fixed(out, log->time[response] * 1000, 0);
}

/* pyKT's timestamps are milliseconds, and have no way to say "unknown". */
static bool has_all_times(const Log *log) {
    for (size_t i = 0; log->time && i < log->responses; i++)
        if (!(log->time[i] >= 1e8))
            return false;
    return log->time;
}

static bool write_text(Buffer *text, FILE *out, Error *error) {
    bool ok = buffer_ok(text, error) &&
              (fwrite(text->bytes, text->size, 1, out) ||
               error_set(error, _("cannot write the result: %s"), strerror(errno)));
    buffer_free(text);
    return ok;
}

static bool write_sequences(const Log *log, FILE *out, Progress *progress, Error *error) {
    static AddItem *const LISTS[] = {add_question, add_concepts, add_mark, add_time};
    bool timed = has_all_times(log);
    Buffer line = {0};
    buffer_printf(&line, "fold,uid,questions,concepts,responses%s\n", timed ? ",timestamps" : "");
    progress_begin(progress, _("Writing"), log->students.count);
    bool ok = write_text(&line, out, error);
    for (int s = 0; ok && s < log->students.count; s++) {
        buffer_printf(&line, "%d,%d", log->fold[s] == FOLD_NONE ? s % FOLD_COUNT : log->fold[s], s);
        for (int i = 0; i < COUNT_OF(LISTS) - !timed; i++) {
            for (size_t at = log->first[s]; at < log->first[s + 1]; at++) {
                buffer_add_text(&line, at == log->first[s] ? ",\"" : ",");
                LISTS[i](&line, log, at);
            }
            buffer_add_text(&line, "\"");
        }
        buffer_add_text(&line, "\n");
        ok = write_text(&line, out, error) && progress_update(progress, s, error);
    }
    return ok;
}

static void add_numbering(Buffer *json, const char *key, const Names *names) {
    buffer_printf(json, "\"%s\": {", key);
    for (int i = 0; i < names->count; i++) {
        buffer_add(json, ", ", i ? 2 : 0);
        text_add_json(json, names->text[i]);
        buffer_printf(json, ": %d", i);
    }
    buffer_add_text(json, "},\n");
}

static bool write_ids(const Log *log, FILE *out, Error *error) {
    Buffer json = {0};
    int most = 1;
    for (int q = 0; q < log->questions.count; q++)
        most = MAX(most, log->concept_first[q + 1] - log->concept_first[q]);
    buffer_add_text(&json, "{");
    add_numbering(&json, "questions", &log->questions);
    add_numbering(&json, "concepts", &log->concepts);
    add_numbering(&json, "uid", &log->students);
    buffer_printf(&json, "\"max_concepts\": %d}\n", most);
    return write_text(&json, out, error);
}

static bool load(Workspace *workspace, const char *dataset, bool pseudonyms, Log *log,
                 Progress *progress, Error *error) {
    return log_load(workspace, dataset, log, progress, error) &&
           (!pseudonyms || pseudonyms_apply(workspace, log, NULL, error));
}

bool export_pykt(Workspace *workspace, const char *dataset, bool pseudonyms, FILE *out,
                 Progress *progress, Error *error) {
    Log log;
    bool ok = load(workspace, dataset, pseudonyms, &log, progress, error) &&
              write_sequences(&log, out, progress, error);
    log_free(&log);
    return ok;
}

bool export_pykt_ids(Workspace *workspace, const char *dataset, bool pseudonyms, FILE *out,
                     Progress *progress, Error *error) {
    Log log;
    bool ok =
        load(workspace, dataset, pseudonyms, &log, progress, error) && write_ids(&log, out, error);
    log_free(&log);
    return ok;
}
