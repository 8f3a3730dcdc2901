/* The form that starts a training, and its task. */
#include "ui/panes/review/trainer.h"

#include "app/review.h"
#include "base/text.h"
#include "ui/dialogs/path.h"
#include "ui/pane.h"

#include <stdlib.h>
#include <unistd.h>

enum { FIELD_START, FIELD_LOSS, FIELD_UPSAMPLE, FIELD_MINE, FIELD_EPOCHS, FIELD_PATH };
enum { START_CURRENT, START_NOTHING };

static void watch(void *context, const TagCurvePoint *point) {
    TaggerTrainer *trainer = context;
    int at = trainer->points;
    if (at == MOST_TAGGER_EPOCHS)
        return;
    trainer->curves[CURVE_TRAIN_LOSS][at] = point->train_loss;
    trainer->curves[CURVE_VALID_LOSS][at] = point->valid_loss;
    trainer->curves[CURVE_VALID_F1][at] = point->valid_f1;
    trainer->points = at + 1;
}

static bool train(void *context, Workspace *workspace, Progress *progress, Error *error) {
    TaggerTrainer *trainer = context;
    LoadedBank loaded;
    bool ok = bank_open(workspace, trainer->bank, &loaded, progress, error) &&
              bank_retrain(&loaded, &trainer->request, &trainer->result, progress, error);
    bank_close(&loaded);
    return ok;
}

static void trained(App *app, void *context, const Error *error) {
    TaggerTrainer *trainer = context;
    trainer->failed = error;
    if (error)
        trainer->failure = *error;
    else
        trainer_show_table(trainer, RETRAINED_COMPARISON);
    if (!trainer->watched && error)
        app_error(app, error);
    else if (!trainer->watched)
        app_status(app, _("The tagger is trained; the action \"show training\" has its figures."));
}

static bool read_form(App *app, TaggerTrainer *trainer, const Form *form, Error *error) {
    double epochs;
    if (!text_to_number(form_text(form, FIELD_EPOCHS), &epochs) || epochs != floor(epochs) ||
        epochs < 1 || epochs > MOST_TAGGER_EPOCHS)
        return error_set(error, _("Epochs is a whole number from 1 to %d."), MOST_TAGGER_EPOCHS);
    char path[PATH_MAX];
    if (!access(path_from_typing(form_text(form, FIELD_PATH), path), F_OK))
        return error_set(error, _("%s already exists; choose another name."), path);
    buffer_truncate(&trainer->base, 0);
    if (!labels_chosen_tagger(app_workspace(app), &trainer->base, error))
        return false;
    memcpy(trainer->path, path, sizeof path);
    trainer->request = (Retraining){.start = {trainer->base.size ? trainer->base.bytes : NULL,
                                              form_choice(form, FIELD_START) == START_NOTHING},
                                    .settings = tag_usual_settings(),
                                    .path = *path ? trainer->path : NULL,
                                    .watch = watch,
                                    .context = trainer};
    TagSettings *settings = &trainer->request.settings;
    settings->loss = form_choice(form, FIELD_LOSS);
    settings->upsample = form_choice(form, FIELD_UPSAMPLE);
    settings->mine_hard = form_choice(form, FIELD_MINE);
    settings->epochs = (int)epochs;
    return true;
}

static bool submitted(App *app, void *context, Form *form, Error *error) {
    TaggerTrainer *trainer = context;
    if (!read_form(app, trainer, form, error))
        return false;
    list_free(&trainer->list);
    retrained_free(&trainer->result);
    trainer->points = 0;
    trainer->started = true;
    trainer_show(app, trainer);
    task_start(
        app, (TaskSpec){_("Training the tagger"), train, trained, trainer, .slot = &trainer->task});
    return true;
}

static void add_path(Form *form) {
    char path[32];
    int number = 0;
    do
        snprintf(path, sizeof path, "trained-%d.tagger", ++number);
    while (!access(path, F_OK));
    form_add_text(form, _("Save as"), _("Leave it blank to measure only."), path);
}

void trainer_ask(App *app, TaggerTrainer *trainer, const char *bank) {
    if (trainer->task) {
        trainer_show(app, trainer);
        return;
    }
    Form *form = dialog_form(app, _("Train a tagger"), submitted, NULL, trainer);
    if (!form)
        return;
    snprintf(trainer->bank, sizeof trainer->bank, "%s", bank);
    TagSettings usual = tag_usual_settings();
    const char *starts[] = {_("the tagger in use"), _("nothing")}, *losses[LOSS_KINDS];
    for (int loss = 0; loss < LOSS_KINDS; loss++)
        losses[loss] = tag_loss_name(loss);
    char epochs[16];
    snprintf(epochs, sizeof epochs, "%d", usual.epochs);
    form->button = _("Train");
    form_add_choice(form, _("Start from"),
                    _("It learns the labels that a person gave or confirmed."), starts,
                    COUNT_OF(starts), START_CURRENT);
    form_add_choice(form, _("Loss"), _("Focal and asymmetric loss favour rare labels."), losses,
                    LOSS_KINDS, usual.loss);
    form_add_flag(form, _("Up-sample"), _("Repeat the questions of rare labels."), usual.upsample);
    form_add_flag(form, _("Mine hard ones"), _("Repeat the questions that it gets most wrong."),
                  usual.mine_hard);
    form_add_text(form, _("Epochs"), _("Passes over the questions."), epochs);
    add_path(form);
}

static bool use_tagger(void *path, Workspace *workspace, Progress *progress, Error *error) {
    return review_use_tagger(workspace, *(char *)path ? path : NULL, progress, error);
}

static void tagger_chosen(App *app, void *path, const Error *error) {
    app_error(app, error);
    if (!error && *(char *)path)
        app_status(app, _("The workspace now tags with %s."), (char *)path);
    free(path);
}

void trainer_use_tagger(App *app, const char *path) {
    char *copy = strdup(path ? path : "");
    if (copy)
        task_start(
            app, (TaskSpec){_("Changing the tagger"), use_tagger, tagger_chosen, .context = copy});
    else
        app_status(app, "%s", _("out of memory"));
}

void trainer_free(TaggerTrainer *trainer) {
    list_free(&trainer->list);
    retrained_free(&trainer->result);
    buffer_free(&trainer->base);
}
