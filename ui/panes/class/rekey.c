/* Correcting a question's key, and taking that back. */
#include "app/edits.h"
#include "ui/panes/class/class.h"

#include <stdlib.h>

typedef struct {
    ClassPane *pane;
    const char *dataset, *question, *key; /* without a question, it undoes `change` */
    int64_t change;
    EditResult done;
} KeyEdit;

static bool edit(void *context, Workspace *workspace, Progress *progress UNUSED, Error *error) {
    KeyEdit *job = context;
    return job->question
               ? edit_key(workspace, job->dataset, job->question, job->key, &job->done, error)
               : edit_undo(workspace, job->dataset, job->change, &job->done, error);
}

static void edited(App *app, void *context, const Error *error) {
    KeyEdit *job = context;
    app_error(app, error);
    if (!error) {
        job->pane->key_change = job->question ? job->done.change : 0;
        app_status(app, job->pane->key_change ? _("%s (u takes it back)") : "%s", job->done.text);
    }
    free(job);
}

static void start(ClassPane *pane, const char *question, const char *key) {
    KeyEdit *job = malloc(sizeof *job);
    const char *dataset = arena_text(&pane->kept, shared_dataset(pane->app));
    key = arena_text(&pane->kept, key);
    if (!job || pane->kept.failed) {
        app_status(pane->app, "%s", _("out of memory"));
        free(job);
        return;
    }
    *job = (KeyEdit){pane, dataset, question, key, .change = pane->key_change};
    task_start(pane->app, (TaskSpec){_("Marking again"), edit, edited, .context = job});
}

static bool key_entered(App *app, void *context, const char *text, Error *error UNUSED) {
    ClassPane *pane = context;
    if (shared_dataset(app))
        start(pane, pane->rekeyed, text);
    return true;
}

void rekey(App *app, void *self) {
    ClassPane *pane = self;
    const Log *log = ((const DerivedResult *)pane->steps[CLASS_VIEWS[pane->view]->step].shown)->log;
    int likely,
        question = (pane->view == VIEW_LESSON ? lesson_question : alerts_question)(pane, &likely);
    pane->rekeyed = arena_text(&pane->kept, log->questions.text[question]);
    if (likely >= 0)
        start(pane, pane->rekeyed, log->choices.text[likely]);
    else
        dialog_prompt(app, log->questions.text[question], _("Key"), log->question_answer[question],
                      key_entered, pane);
}

void rekey_undo(App *app UNUSED, void *self) {
    start(self, NULL, "");
}
