/* A run in one file of named tensors: its texts as facts, its figures, its curve, and the model's
 * own image as the bytes of the tensor "model". */
#include "base/i18n.h"
#include "base/outfile.h"
#include "base/tensor_file.h"
#include "base/text.h"
#include "research/run_file_1.h"
#include "research/transfer.h"
#include "store/backup.h"

#include <errno.h>

#include <string.h>
#include <sys/stat.h>

enum { FORMAT_VERSION = 2, LONGEST_TEXT = 4096 };
enum { METRIC_FIGURES = 5, POINT_FIGURES = 9 };
_Static_assert(sizeof(Metrics) == METRIC_FIGURES * sizeof(double) &&
                   sizeof(CurvePoint) == POINT_FIGURES * sizeof(double),
               "these are stored as rows of doubles, so a change needs a new FORMAT_VERSION");

static const char KIND[] = "run";
static const off_t LARGEST_FILE = (off_t)1 << 30; /* SQLite holds no larger weights */

static void visit_text(TensorFile *file, const char *key, const char **text, Arena *reading) {
    if (!reading) {
        tensor_file_add_fact(file, key, "%s", *text);
        return;
    }
    const char *found = tensor_file_fact(file, key);
    file->damaged |= strlen(found) > LONGEST_TEXT || !text_is_utf8(found, strlen(found));
    *text = arena_text(reading, found);
}

/* One list of the fields serves both ways. Texts that are read go into the arena `reading`. */
static void visit_run(TensorFile *file, ExportedRun *exported, const char **protocol,
                      Arena *reading) {
    Run *run = &exported->run;
    visit_text(file, "name", &run->name, reading);
    visit_text(file, "dataset", &run->dataset, reading);
    visit_text(file, "model", &run->model, reading);
    visit_text(file, "protocol", protocol, reading);
    visit_text(file, "settings", &run->settings, reading);
    visit_text(file, "experiment", &run->experiment, reading);
    visit_text(file, "created", &run->created, reading);
    visit_text(file, "origin", &run->origin, reading);
    visit_text(file, "frozen", &run->frozen, reading);
#define FIELD(name, type, count)                                                                   \
    { #name, type, 1, count, &run->name }
    const NamedTensor fields[] = {
        FIELD(fold, TENSOR_I32, 1),
        FIELD(seed, TENSOR_I32, 1),
        FIELD(threads, TENSOR_I32, 1),
        FIELD(exact_epochs, TENSOR_I32, 1),
        FIELD(epochs, TENSOR_I32, 1),
        FIELD(best_epoch, TENSOR_I32, 1),
        FIELD(seconds, TENSOR_F64, 1),
        FIELD(seconds_to_best, TENSOR_F64, 1),
        FIELD(valid, TENSOR_F64, METRIC_FIGURES),
        FIELD(test, TENSOR_F64, METRIC_FIGURES),
        FIELD(baseline, TENSOR_F64, METRIC_FIGURES),
        {"fingerprint", TENSOR_U64, 1, 1, &exported->fingerprint},
    };
    for (int i = 0; i < COUNT_OF(fields); i++) {
        if (reading)
            tensor_file_copy(file, fields[i]);
        else
            tensor_file_add(file, fields[i]);
    }
}

static bool write_run(ExportedRun *exported, FILE *stream, Error *error) {
    TensorFile file = {0};
    Buffer bytes = {0};
    const char *protocol = protocol_name(exported->run.protocol);
    visit_run(&file, exported, &protocol, NULL);
    tensor_file_add(&file, (NamedTensor){"curve", TENSOR_F64, exported->point_count, POINT_FIGURES,
                                         exported->points});
    tensor_file_add(&file, (NamedTensor){"model", TENSOR_U8, exported->weights.size, 1,
                                         exported->weights.bytes});
    bool ok = tensor_file_write(&file, KIND, FORMAT_VERSION, &bytes, error);
    if (ok)
        fwrite(bytes.bytes, 1, bytes.size, stream);
    buffer_free(&bytes);
    tensor_file_free(&file);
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
              write_run(&exported, file.stream, error);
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
    char start[TENSOR_FILE_SIGNATURE_SIZE];
    size_t size = fread(start, 1, sizeof start, stream);
    if (fstat(fileno(stream), &status) || status.st_size < (off_t)size ||
        status.st_size > LARGEST_FILE ||
        !(tensor_file_recognises(start, size) || run_file_1_recognises(start, size)))
        return not_a_run(error);
    rewind(stream);
    if (!buffer_extend(bytes, status.st_size))
        return error_memory(error);
    return fread(bytes->bytes, 1, bytes->size, stream) == bytes->size ||
           error_set(error, _("cannot read: %s"), strerror(errno));
}

static void read_tensors(TensorFile *file, ExportedRun *exported, const char **protocol) {
    size_t points, size;
    const void *curve = tensor_file_get_rows(file, "curve", TENSOR_F64, &points, POINT_FIGURES);
    const void *model = tensor_file_get_rows(file, "model", TENSOR_U8, &size, 1);
    visit_run(file, exported, protocol, &exported->storage);
    if (file->damaged)
        return;
    exported->points = arena_copy(&exported->storage, curve, points * sizeof(CurvePoint));
    exported->point_count = (int)points;
    buffer_add(&exported->weights, model, size);
}

static bool decode(const Buffer *bytes, ExportedRun *exported, Error *error) {
    TensorFile file = {0};
    const char *protocol = "";
    bool ok = true;
    exported->run =
        (Run){.origin = "", .frozen = "", .state = RUN_DONE, .note = "", .has_weights = true};
    if (run_file_1_recognises(bytes->bytes, bytes->size))
        file.damaged = !run_file_1_decode(bytes, exported, &protocol);
    else if ((ok = tensor_file_read(&file, bytes->bytes, bytes->size, KIND, error)))
        read_tensors(&file, exported, &protocol);
    bool damaged = file.damaged;
    int version = file.version;
    tensor_file_free(&file);
    if (!ok || !arena_ok(&exported->storage, error) || !buffer_ok(&exported->weights, error))
        return false;
    if (version > FORMAT_VERSION)
        return error_set(error,
                         _("this run file has format %d and this ktlab reads up to %d; install a "
                           "newer ktlab"),
                         version, FORMAT_VERSION);
    return (!damaged && protocol_parse(protocol, &exported->run.protocol, error)) ||
           error_set(error, _("the run file is damaged or cut short; copy or export it again"));
}

static bool read_run(const char *path, ExportedRun *exported, Error *error) {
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
    bool ok = read_run(path, &exported, error);
    const char *own_name = exported.run.name;
    exported.run.name = name ? name : own_name;
    ok = ok && identities_learn(&identities, workspace, exported.run.dataset, progress, error) &&
         exported_run_deliver(workspace, &identities, &exported, &delivery, error);
    if (ok) {
        delivery_report_start(report);
        exported.run.name = own_name;
        delivery_report(report, path, &exported.run, &delivery);
    } else {
        error_locate(error, "%s", path);
    }
    exported_run_free(&exported);
    identities_free(&identities);
    return ok;
}
