#include "app/views.h"

#include "base/i18n.h"
#include "measure/calibration_file.h"
#include "store/calibrations.h"
#include "store/datasets.h"

bool views_find_source(Workspace *workspace, const char *name, Arena *arena, Run **run,
                       const char **dataset, Error *error) {
    bool exists;
    *run = NULL;
    *dataset = name;
    if (!datasets_exists(workspace, name, &exists, error))
        return false;
    if (exists)
        return true;
    if (!runs_exists(workspace, name, &exists, error))
        return false;
    if (!exists)
        return error_set(error,
                         _("there is no run or dataset '%s'; 'ktlab runs' and "
                           "'ktlab datasets' list them"),
                         name);
    *run = ARENA_NEW(arena, Run, 1);
    if (!arena_ok(arena, error) || !runs_find(workspace, name, arena, *run, error))
        return false;
    *dataset = (*run)->dataset;
    return true;
}

bool views_find_student(const Log *log, const char *wanted, int *student, Error *error) {
    *student = names_find(&log->students, wanted);
    if (*student >= 0)
        return true;
    Buffer ids = {0};
    int count = 0;
    for (int s = 0; s < log->students.count; s++) {
        if (strcmp(log->student_name[s], wanted) != 0)
            continue;
        buffer_printf(&ids, "%s'%s'", count++ ? ", " : "", log->students.text[s]);
        *student = s;
    }
    if (count > 1)
        error_set(error, _("%d students are called '%s'; give one of the ids %s"), count, wanted,
                  buffer_text(&ids));
    else if (!count)
        error_set(error, _("the dataset '%s' has no answers from a student '%s'"), log->name,
                  wanted);
    buffer_free(&ids);
    return count == 1;
}

/* With fewer responses a fit takes a moment, and looking at a dataset writes nothing. */
enum { FEWEST_TO_KEEP = 100000 };

static bool recall_calibration(Workspace *workspace, int64_t dataset, int64_t revision,
                               Calibration *calibration, bool *found, Error *error) {
    void *image;
    size_t size;
    if (!calibrations_load(workspace, dataset, revision, &calibration->storage, &image, &size,
                           error))
        return false;
    *found = image && calibration_read(calibration, image, size);
    if (!*found)
        calibration_free(calibration);
    return true;
}

/* A view is right without it, so a full disk or a busy workspace is no failure here. */
static void keep_calibration(Workspace *workspace, const Insight *insight) {
    Buffer image = {0};
    Error ignored;
    if (!workspace->read_only && calibration_write(&insight->calibration, &image, &ignored))
        calibrations_save(workspace, insight->log->dataset, insight->log->revision, image.bytes,
                          image.size, &ignored);
    buffer_free(&image);
}

static bool suits(const Calibration *calibration, const Log *log) {
    bool ok = calibration->question_count == log->questions.count &&
              calibration->concept_count == log->concepts.count;
    for (int k = NO_CONCEPT; ok && k < log->concepts.count; k++)
        ok = calibration_concept(calibration, k)->strand < log->strands.count;
    return ok;
}

bool views_open(Workspace *workspace, const Log *log, const char *run, Insight *insight,
                Progress *progress, Error *error) {
    bool large = log->responses >= FEWEST_TO_KEEP, found = false;
    *insight = (Insight){0};
    if (large && !recall_calibration(workspace, log->dataset, log->revision, &insight->calibration,
                                     &found, error))
        return false;
    if (found && suits(&insight->calibration, log)) {
        if (!insight_open_calibrated(log, insight, error))
            return false;
    } else {
        insight_close(insight);
        if (!insight_open(log, insight, progress, error))
            return false;
        if (large)
            keep_calibration(workspace, insight);
    }
    return !run || insight_use_run(workspace, run, insight, error);
}

/* `*found` stays false, and nothing is left to free, unless the calibration and the id are there.
 */
static bool load_one_student(Workspace *workspace, const char *name, const char *id, Log *log,
                             Insight *insight, bool *found, Error *error) {
    Dataset dataset;
    if (!datasets_find(workspace, name, &insight->storage, &dataset, error) ||
        !recall_calibration(workspace, dataset.id, dataset.revision, &insight->calibration, found,
                            error) ||
        (*found && !log_load_student(workspace, name, id, log, error)))
        return false;
    *found = *found && log->students.count == 1 && log->revision == dataset.revision &&
             suits(&insight->calibration, log);
    if (!*found) {
        insight_close(insight);
        log_free(log);
    }
    return true;
}

bool views_open_student(Workspace *workspace, const char *dataset, const char *wanted,
                        const char *run, Log *log, int *student, Insight *insight,
                        Progress *progress, Error *error) {
    bool found = false;
    *log = (Log){0};
    *insight = (Insight){0};
    *student = 0;
    if (!run && !load_one_student(workspace, dataset, wanted, log, insight, &found, error))
        return false;
    if (found)
        return insight_open_calibrated(log, insight, error);
    return log_load(workspace, dataset, log, progress, error) &&
           views_find_student(log, wanted, student, error) &&
           views_open(workspace, log, run, insight, progress, error);
}
