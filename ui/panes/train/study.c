#include "ui/panes/train/study.h"

#include "base/i18n.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Study *study;
    const StudyType *type;
    StudyRequest request;
    Arena storage;
    Table tables[STUDY_TABLES];
} Work;

static bool same_text(const char *a, const char *b) {
    return a && b ? !strcmp(a, b) : a == b;
}

static bool same_subject(const StudyRequest *a, const StudyRequest *b) {
    return same_text(a->names[0], b->names[0]) && same_text(a->names[1], b->names[1]) &&
           a->validation == b->validation && a->mean_over_datasets == b->mean_over_datasets;
}

static StudyRequest copy_request(StudyRequest request, Arena *arena) {
    for (int i = 0; i < COUNT_OF(request.names); i++)
        if (request.names[i])
            request.names[i] = arena_text(arena, request.names[i]);
    return request;
}

static void free_tables(Table *tables) {
    for (int i = 0; i < STUDY_TABLES; i++)
        table_free(&tables[i]);
}

static bool work_out(void *context, Workspace *workspace, Progress *progress, Error *error) {
    Work *work = context;
    bool ok = arena_ok(&work->storage, error) &&
              work->type->work(&work->request, workspace, work->tables, progress, error);
    for (int i = 0; ok && i < STUDY_TABLES; i++)
        ok = table_finish(&work->tables[i], error);
    return ok;
}

static void take_result(App *app UNUSED, void *context, const Error *error) {
    Work *work = context;
    Study *study = work->study;
    bool wanted = !task_was_abandoned(error);
    if (wanted && !error) {
        free_tables(study->tables);
        memcpy(study->tables, work->tables, sizeof study->tables);
        work->type->show(&study->list, study->tables);
    } else {
        free_tables(work->tables);
    }
    if (wanted)
        study->ready = !error;
    if (wanted && error)
        study->failure = *error;
    arena_free(&work->storage);
    free(work);
}

int64_t study_stamp(const Run *run) {
    return run ? 4 * run->id + 2 * (run->state == RUN_DONE) + run->stale : 0;
}

void study_ask(App *app, Study *study, const StudyType *type, StudyRequest request) {
    bool same = same_subject(&study->request, &request);
    bool retry = study->retry && !study->ready && !study->task;
    study->retry = false;
    if (same && request.stamp == study->request.stamp && !retry)
        return;
    study->ready &= same; /* an earlier answer stays in view until the new one comes */
    Work *work = malloc(sizeof *work);
    if (!work) {
        task_abandon(&study->task);
        error_memory(&study->failure);
        return;
    }
    *work = (Work){.study = study, .type = type};
    work->request = copy_request(request, &work->storage);
    arena_reset(&study->storage);
    study->request = copy_request(work->request, &study->storage);
    task_start(app, (TaskSpec){.title = _(type->title),
                               .work = work_out,
                               .done = take_result,
                               .context = work,
                               .slot = &study->task,
                               .log = request.log,
                               .view_only = true});
}

bool study_draw_until_ready(const Study *study, Rect area) {
    if (!study->ready && study->task)
        task_draw(study->task, draw_box(area, NULL, false));
    else if (!study->ready)
        task_draw_failure(&study->failure, draw_box(area, NULL, false));
    return study->ready;
}

void study_draw_note(Rect box, bool validation, const char *protocol) {
    char note[128];
    snprintf(note, sizeof note, validation ? _("validation, %s") : _("test fold, %s"), protocol);
    draw_box_note(box, note);
}

void study_free(Study *study) {
    list_free(&study->list);
    free_tables(study->tables);
    arena_free(&study->storage);
}
