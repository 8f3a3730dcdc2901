/* A run in one file: "ktlabrun", the format's version, the fields of visit_parcel, the weights,
 * and the XXH3 of all that. Every number takes 8 bytes, little-endian; text and weights follow
 * their size. */
#include "base/i18n.h"
#include "base/outfile.h"
#include "base/text.h"
#include "research/exported_run.h"
#include "research/transfer.h"
#include "store/backup.h"

#include <endian.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

enum { FORMAT_VERSION = 1, WORD = 8, WORDS_A_POINT = 9, LONGEST_TEXT = 4096 };

static const char MAGIC[WORD] = {'k', 't', 'l', 'a', 'b', 'r', 'u', 'n'};
static const off_t LARGEST_FILE = (off_t)1 << 30; /* SQLite holds no larger weights */

/* One walk over the fields serves for both writing and reading. */
typedef struct {
    Buffer *out; /* NULL when reading */
    const char *at, *end;
    Arena *arena;
    bool damaged;
} Codec;

/* The next `size` bytes of the file, or NULL if it has fewer. */
static const char *take(Codec *codec, uint64_t size) {
    codec->damaged |= size > (uint64_t)(codec->end - codec->at);
    if (codec->damaged)
        return NULL;
    codec->at += size;
    return codec->at - size;
}

static void visit_word(Codec *codec, uint64_t *word) {
    if (codec->out) {
        buffer_add(codec->out, &(uint64_t){htole64(*word)}, WORD);
        return;
    }
    const char *bytes = take(codec, WORD);
    *word = 0;
    if (bytes)
        memcpy(word, bytes, WORD);
    *word = le64toh(*word);
}

static void visit_integer(Codec *codec, int *integer) {
    uint64_t word = (uint64_t)*integer;
    visit_word(codec, &word);
    *integer = (int)word;
    codec->damaged |= (uint64_t)*integer != word;
}

static void visit_real(Codec *codec, double *real) {
    uint64_t word;
    memcpy(&word, real, WORD);
    visit_word(codec, &word);
    memcpy(real, &word, WORD);
}

static void visit_text(Codec *codec, const char **text) {
    uint64_t size = codec->out ? strlen(*text) : 0;
    visit_word(codec, &size);
    if (codec->out) {
        buffer_add(codec->out, *text, size);
        return;
    }
    const char *bytes = take(codec, size);
    codec->damaged |=
        !bytes || size > LONGEST_TEXT || memchr(bytes, 0, size) || !text_is_utf8(bytes, size);
    *text = codec->damaged ? "" : arena_copy(codec->arena, bytes, size);
}

static void visit_metrics(Codec *codec, Metrics *metrics) {
    double *figures[] = {&metrics->auc, &metrics->accuracy, &metrics->log_loss, &metrics->rmse,
                         &metrics->calibration_error};
    for (int i = 0; i < COUNT_OF(figures); i++)
        visit_real(codec, figures[i]);
}

static void visit_run(Codec *codec, Run *run) {
    const char **texts[] = {&run->name,     &run->dataset,    &run->model,  &run->protocol,
                            &run->settings, &run->experiment, &run->created};
    int *integers[] = {&run->fold,         &run->seed,   &run->threads,
                       &run->exact_epochs, &run->epochs, &run->best_epoch};
    for (int i = 0; i < COUNT_OF(texts); i++)
        visit_text(codec, texts[i]);
    for (int i = 0; i < COUNT_OF(integers); i++)
        visit_integer(codec, integers[i]);
    visit_real(codec, &run->seconds);
    visit_real(codec, &run->seconds_to_best);
    visit_metrics(codec, &run->valid);
    visit_metrics(codec, &run->test);
    visit_metrics(codec, &run->baseline);
}

static void visit_curve(Codec *codec, ExportedRun *exported) {
    visit_integer(codec, &exported->point_count);
    if (!codec->out) {
        codec->damaged |= exported->point_count < 0 ||
                          exported->point_count > (codec->end - codec->at) / (WORD * WORDS_A_POINT);
        if (!codec->damaged)
            exported->points = ARENA_NEW(codec->arena, CurvePoint, exported->point_count);
    }
    for (int i = 0; exported->points && i < exported->point_count; i++) {
        CurvePoint *point = &exported->points[i];
        visit_real(codec, &point->epoch);
        visit_real(codec, &point->train_loss);
        visit_metrics(codec, &point->valid);
        visit_real(codec, &point->train_seconds);
        visit_real(codec, &point->seconds);
    }
}

static void visit_parcel(Codec *codec, ExportedRun *exported) {
    visit_run(codec, &exported->run);
    visit_word(codec, &exported->fingerprint);
    visit_curve(codec, exported);
    uint64_t size = exported->weights.size;
    visit_word(codec, &size);
    if (codec->out)
        buffer_add(codec->out, buffer_text(&exported->weights), size);
    else if (take(codec, size))
        buffer_add(&exported->weights, codec->at - size, size);
}

static bool write_parcel(ExportedRun *exported, FILE *stream, Error *error) {
    Buffer bytes = {0};
    Codec codec = {.out = &bytes};
    buffer_add(&bytes, MAGIC, WORD);
    visit_word(&codec, &(uint64_t){FORMAT_VERSION});
    visit_parcel(&codec, exported);
    visit_word(&codec, &(uint64_t){XXH3_64bits(bytes.bytes, bytes.size)});
    bool ok = buffer_ok(&bytes, error);
    if (ok)
        fwrite(bytes.bytes, 1, bytes.size, stream);
    buffer_free(&bytes);
    return ok;
}

bool run_export(Workspace *workspace, const char *name, const char *path, bool overwrite,
                Progress *progress, Error *error) {
    Outfile file;
    if (!backup_may_replace(workspace, path, error) || !outfile_open(&file, path, overwrite, error))
        return false;
    Arena arena = {0};
    Identities identities = {0};
    ExportedRun exported = {0};
    Run run;
    bool ok = runs_find(workspace, name, &arena, &run, error) &&
              (run.state == RUN_DONE ||
               error_set(error, _("run '%s' has not finished; resume it first"), name)) &&
              identities_learn(&identities, workspace, run.dataset, progress, error) &&
              exported_run_pack(workspace, &identities, &run, &exported, error) &&
              write_parcel(&exported, file.stream, error);
    exported_run_free(&exported);
    identities_free(&identities);
    arena_free(&arena);
    return outfile_close(&file, ok, error);
}

static bool not_a_run(Error *error) {
    return error_set(error, _("this is not a ktlab run file; make one with `ktlab run export`"));
}

static bool read_stream(FILE *stream, Buffer *bytes, Error *error) {
    struct stat status;
    char magic[WORD];
    if (fstat(fileno(stream), &status) || status.st_size < WORD || status.st_size > LARGEST_FILE ||
        fread(magic, 1, WORD, stream) != WORD || memcmp(magic, MAGIC, WORD) != 0)
        return not_a_run(error);
    rewind(stream);
    if (!buffer_extend(bytes, status.st_size))
        return error_memory(error);
    return fread(bytes->bytes, 1, bytes->size, stream) == bytes->size ||
           error_set(error, _("cannot read: %s"), strerror(errno));
}

static bool decode(const Buffer *bytes, ExportedRun *exported, Error *error) {
    Codec codec = {
        .at = bytes->bytes + WORD, .end = bytes->bytes + bytes->size, .arena = &exported->storage};
    int version = 0;
    visit_integer(&codec, &version);
    if (!codec.damaged && version > FORMAT_VERSION)
        return error_set(error,
                         _("this run file has format %d and this ktlab reads up to %d; install a "
                           "newer ktlab"),
                         version, FORMAT_VERSION);
    exported->run = (Run){.state = RUN_DONE, .note = "", .has_weights = true};
    visit_parcel(&codec, exported);
    uint64_t checksum = 0;
    visit_word(&codec, &checksum);
    if (!arena_ok(&exported->storage, error) || !buffer_ok(&exported->weights, error))
        return false;
    return (!codec.damaged && codec.at == codec.end && version == FORMAT_VERSION &&
            checksum == XXH3_64bits(bytes->bytes, bytes->size - WORD)) ||
           error_set(error, _("the run file is damaged or cut short; copy or export it again"));
}

static bool read_parcel(const char *path, ExportedRun *exported, Error *error) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return error_set(error, _("cannot read: %s"), strerror(errno));
    Buffer bytes = {0};
    bool ok = read_stream(stream, &bytes, error) && decode(&bytes, exported, error);
    buffer_free(&bytes);
    fclose(stream);
    return ok;
}

bool run_import(Workspace *workspace, const char *path, const char *name, Table *report,
                Progress *progress, Error *error) {
    Identities identities = {0};
    ExportedRun exported = {0};
    ImportedRun delivery;
    bool ok = read_parcel(path, &exported, error);
    const char *own_name = exported.run.name;
    exported.run.name = name ? name : own_name;
    ok = ok && identities_learn(&identities, workspace, exported.run.dataset, progress, error) &&
         exported_run_deliver(workspace, &identities, &exported, &delivery, error);
    if (ok) {
        delivery_report_start(report);
        delivery_report(report, path, own_name, &delivery);
    } else {
        error_locate(error, "%s", path);
    }
    exported_run_free(&exported);
    identities_free(&identities);
    return ok;
}
