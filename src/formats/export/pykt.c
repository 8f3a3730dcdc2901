/* pyKT's sequence files, and their keyid2idx.json. pyKT indexes embeddings by id, so students,
 * questions and concepts are written as their numbers in the Log. Its loaders want rows of one
 * length, so a student's steps are cut into rows and the last is padded with -1.
 *
 * KTQueDataset takes a step for each response, with its concepts joined by _. KTDataset takes a
 * step for each concept of each response, and is_repeat marks all but the first. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/text.h"
#include "formats/export/export.h"
#include "store/pseudonyms.h"

#include <errno.h>

enum { ROW_STEPS = 200 }; /* pyKT's usual maxlen */

enum { QUESTIONS, CONCEPTS, RESPONSES, TIMESTAMPS, USETIMES, SELECTMASKS, IS_REPEAT, LISTS };

typedef struct {
    size_t response;
    int place; /* among its question's concepts */
} PyktStep;

typedef struct {
    const Log *log;
    bool by_concept, has[LISTS];
    PyktStep steps[ROW_STEPS];
    int count;
} Sequences;

static int concept_count(const Log *log, int question) {
    return log->concept_first[question + 1] - log->concept_first[question];
}

/* KTDataset takes -1 for padding, so there a question without concepts gets one of its own. */
static void add_concepts(Buffer *out, const Sequences *rows, PyktStep step) {
    const Log *log = rows->log;
    int question = log->question[step.response], count = concept_count(log, question);
    const int *concepts = log->concept + log->concept_first[question];
    if (!count)
        text_add_integer(out, rows->by_concept ? log->concepts.count : -1, 1);
    for (int i = step.place; i < (rows->by_concept ? MIN(step.place + 1, count) : count); i++) {
        buffer_add(out, "_", i > step.place);
        text_add_integer(out, concepts[i], 1);
    }
}

static void add_item(Buffer *out, const Sequences *rows, int list, PyktStep step) {
    const Log *log = rows->log;
    size_t at = step.response;
    if (list == CONCEPTS)
        add_concepts(out, rows, step);
    else if (list == TIMESTAMPS || list == USETIMES)
        text_add_fixed(out, 1000 * (list == TIMESTAMPS ? log->time[at] : log->duration[at]), 0);
    else
        text_add_integer(out,
                         list == QUESTIONS   ? log->question[at]
                         : list == RESPONSES ? log->correct[at]
                                             : list == SELECTMASKS || step.place,
                         1);
}

/* pyKT's times and durations are milliseconds, and have no way to say "unknown". */
static void find_lists(Sequences *rows) {
    const Log *log = rows->log;
    memset(rows->has, true, sizeof rows->has);
    rows->has[IS_REPEAT] = rows->by_concept;
    rows->has[TIMESTAMPS] = log->time;
    rows->has[USETIMES] = log->duration;
    for (size_t i = 0; i < log->responses; i++) {
        rows->has[TIMESTAMPS] &= log->time && log->time[i] >= 1e8;
        rows->has[USETIMES] &= log->duration && log->duration[i] >= 0;
    }
}

static bool write_text(Buffer *text, FILE *out, Error *error) {
    bool ok = buffer_ok(text, error) &&
              (fwrite(text->bytes, text->size, 1, out) ||
               error_set(error, _("cannot write the result: %s"), strerror(errno)));
    buffer_free(text);
    return ok;
}

static void add_row(Buffer *line, Sequences *rows, int student) {
    int8_t fold = rows->log->fold[student];
    buffer_printf(line, "%d,%d", fold == FOLD_NONE ? student % FOLD_COUNT : fold, student);
    for (int list = 0; list < LISTS; list++) {
        for (int i = 0; rows->has[list] && i < ROW_STEPS; i++) {
            buffer_add(line, ",\"", i ? 1 : 2);
            if (i < rows->count)
                add_item(line, rows, list, rows->steps[i]);
            else
                buffer_add(line, "-1", 2);
        }
        buffer_add(line, "\"", rows->has[list]);
    }
    buffer_add(line, "\n", 1);
    rows->count = 0;
}

static void add_student(Buffer *text, Sequences *rows, int student) {
    const Log *log = rows->log;
    for (size_t at = log->first[student]; at < log->first[student + 1]; at++) {
        int steps = rows->by_concept ? MAX(concept_count(log, log->question[at]), 1) : 1;
        for (int place = 0; place < steps; place++) {
            if (rows->count == ROW_STEPS)
                add_row(text, rows, student);
            rows->steps[rows->count++] = (PyktStep){at, place};
        }
    }
    add_row(text, rows, student);
}

static bool write_sequences(const Log *log, bool by_concept, FILE *out, Progress *progress,
                            Error *error) {
    static const char *const NAMES[LISTS] = {"questions", "concepts",    "responses", "timestamps",
                                             "usetimes",  "selectmasks", "is_repeat"};
    Sequences rows = {log, .by_concept = by_concept};
    Buffer text = {0};
    find_lists(&rows);
    buffer_add_text(&text, "fold,uid");
    for (int list = 0; list < LISTS; list++)
        if (rows.has[list])
            buffer_printf(&text, ",%s", NAMES[list]);
    buffer_add(&text, "\n", 1);
    progress_begin(progress, _("Writing"), log->students.count);
    bool ok = write_text(&text, out, error);
    for (int s = 0; ok && s < log->students.count; s++) {
        add_student(&text, &rows, s);
        ok = write_text(&text, out, error) && progress_update(progress, s, error);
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
        most = MAX(most, concept_count(log, q));
    buffer_add_text(&json, "{");
    add_numbering(&json, "questions", &log->questions);
    add_numbering(&json, "concepts", &log->concepts);
    add_numbering(&json, "uid", &log->students);
    buffer_printf(&json, "\"max_concepts\": %d}\n", most);
    return write_text(&json, out, error);
}

static bool load(const ExportSource *source, Log *log, Error *error) {
    return log_load(source->workspace, source->dataset, log, source->progress, error) &&
           (!source->pseudonyms || pseudonyms_apply(source->workspace, log, NULL, error));
}

static bool export_sequences(const ExportSource *source, bool by_concept, FILE *out, Error *error) {
    Log log;
    bool ok = load(source, &log, error) &&
              write_sequences(&log, by_concept, out, source->progress, error);
    log_free(&log);
    return ok;
}

bool export_pykt(const ExportSource *source, FILE *out, Error *error) {
    return export_sequences(source, false, out, error);
}

bool export_pykt_concepts(const ExportSource *source, FILE *out, Error *error) {
    return export_sequences(source, true, out, error);
}

bool export_pykt_ids(const ExportSource *source, FILE *out, Error *error) {
    Log log;
    bool ok = load(source, &log, error) && write_ids(&log, out, error);
    log_free(&log);
    return ok;
}
