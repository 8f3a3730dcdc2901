/* Saving questions to a bank, where they wait for review, and making a paper a test. */
#include "app/paper.h"
#include "ui/panes/tag/tag.h"

#include <stdlib.h>
#include <time.h>

typedef struct {
    const char *text, *bank;
    int first, count, added;
    PaperTest test;
    EditResult done;
    Arena storage;
} Saving;

/* NULL after saying that memory ran out. */
static Saving *begin(App *app, const Tag *tag) {
    Saving *saving = calloc(1, sizeof *saving);
    if (saving)
        saving->text = arena_text(&saving->storage, input_text(&tag->input));
    else
        app_status(app, "%s", _("out of memory"));
    return saving;
}

static bool save(void *context, Workspace *workspace, Progress *progress, Error *error) {
    Saving *saving = context;
    return arena_ok(&saving->storage, error) &&
           paper_save(workspace, saving->text, saving->first, saving->count, saving->bank,
                      &saving->added, progress, error);
}

static void saved(App *app, void *context, const Error *error) {
    Saving *saving = context;
    if (error)
        app_error(app, error);
    else if (saving->count > 1)
        app_status(app, _("New questions in '%s', which wait for review: %d."), saving->bank,
                   saving->added);
    else
        app_status(app,
                   saving->added ? _("Saved to the bank '%s', where it waits for review.")
                                 : _("The bank '%s' already has this question."),
                   saving->bank);
    arena_free(&saving->storage);
    free(saving);
}

static void start(App *app, const Tag *tag, int first, int count) {
    Saving *saving = begin(app, tag);
    if (!saving)
        return;
    saving->bank = arena_text(&saving->storage, tag->bank);
    saving->first = first;
    saving->count = count;
    task_start(app, (TaskSpec){_("Saving questions"), save, saved, .context = saving});
}

void tag_save(App *app, void *self) {
    start(app, self, ((Tag *)self)->selected, 1);
}

void tag_save_all(App *app, void *self) {
    start(app, self, 0, (int)((Tag *)self)->paper.questions.count);
}

static bool make_test(void *context, Workspace *workspace, Progress *progress, Error *error) {
    Saving *saving = context;
    return arena_ok(&saving->storage, error) &&
           paper_make_test(workspace, saving->text, &saving->test, &saving->done, progress, error);
}

static void test_made(App *app, void *context, const Error *error) {
    Saving *saving = context;
    app_error(app, error);
    if (!error) {
        app_open(app, PANE_DATA,
                 &(Target){.dataset = saving->test.dataset, .test = saving->test.name});
        app_status(app, "%s", saving->done.text);
    }
    arena_free(&saving->storage);
    free(saving);
}

enum { FIELD_NAME, FIELD_DATE, FIELD_DATASET };

static bool test_named(App *app, void *context, Form *form, Error *error) {
    if (!*form_text(form, FIELD_NAME) || !*form_text(form, FIELD_DATASET))
        return error_set(error, _("Give the test and the dataset a name."));
    Saving *saving = begin(app, context);
    if (!saving)
        return true;
    Arena *storage = &saving->storage;
    saving->test = (PaperTest){arena_text(storage, form_text(form, FIELD_DATASET)),
                               arena_text(storage, form_text(form, FIELD_NAME)),
                               arena_text(storage, form_text(form, FIELD_DATE))};
    task_start(app, (TaskSpec){_("Making the test"), make_test, test_made, .context = saving});
    return true;
}

void tag_make_test(App *app, void *self) {
    const Tag *tag = self;
    Form *form = dialog_form(app, _("Make the paper a test"), test_named, NULL, self);
    if (!form)
        return;
    char today[16] = "";
    struct tm local;
    if (localtime_r(&(time_t){time(NULL)}, &local))
        strftime(today, sizeof today, "%Y-%m-%d", &local);
    form->button = _("Make the test");
    form_add_text(form, _("Name"), _("Its questions get their concepts from the tagger."),
                  tag->title);
    form_add_text(form, _("Date"), _("When it is sat."), today);
    form_add_text(form, _("Dataset"), _("A new dataset, or one to add to."),
                  shared_dataset(app) ? shared_dataset(app) : _("my class"));
}

static bool named(App *app, void *context, const char *name, Error *error) {
    Tag *tag = context;
    if (!banks_check_name(name, error))
        return false;
    snprintf(tag->bank, sizeof tag->bank, "%s", name);
    app_status(app, _("Ctrl-S now saves to the bank '%s'."), name);
    return true;
}

void tag_choose_bank(App *app, void *self) {
    dialog_prompt(app, _("Save questions to which bank?"), _("Bank"), ((Tag *)self)->bank, named,
                  self);
}
