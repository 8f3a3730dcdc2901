#include "app/views.h"

#include "base/i18n.h"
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
    for (int s = 0; s < log->students.count; s++) {
        if (strcmp(log->student_name[s], wanted) != 0)
            continue;
        if (*student >= 0)
            return error_set(error, _("two students are called '%s'; give an id, '%s' or '%s'"),
                             wanted, log->students.text[*student], log->students.text[s]);
        *student = s;
    }
    return *student >= 0 ||
           error_set(error, _("the dataset '%s' has no answers from a student '%s'"), log->name,
                     wanted);
}

bool views_open(Workspace *workspace, const Log *log, const char *run, Insight *insight,
                Progress *progress, Error *error) {
    return insight_open(log, insight, progress, error) &&
           (!run || insight_use_run(workspace, run, insight, error));
}
