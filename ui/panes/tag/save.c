/* Saving questions to a bank, where they wait for review. */
#include "ui/panes/tag/tag.h"

#include <stdlib.h>

typedef struct {
    const char *bank, **texts;
    int count, added;
    Arena storage;
} Saving;

static bool save(void *context, Workspace *workspace, Progress *progress, Error *error) {
    Saving *saving = context;
    return arena_ok(&saving->storage, error) &&
           bank_add_texts(workspace, saving->bank, saving->texts, saving->count, &saving->added,
                          progress, error);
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

static void start(App *app, const Tag *tag, const PastedQuestion *questions, int count) {
    Saving *saving = calloc(1, sizeof *saving);
    if (!saving) {
        app_status(app, "%s", _("out of memory"));
        return;
    }
    saving->bank = arena_text(&saving->storage, tag->bank);
    saving->texts = ARENA_NEW(&saving->storage, const char *, count);
    saving->count = count;
    for (int i = 0; saving->texts && i < count; i++)
        saving->texts[i] =
            arena_copy(&saving->storage, input_text(&tag->input) + questions[i].text.start,
                       questions[i].text.end - questions[i].text.start);
    task_start(app, (TaskSpec){_("Saving questions"), save, saved, .context = saving});
}

void tag_save(App *app, void *self) {
    const Tag *tag = self;
    start(app, tag, tag->paper.questions.items + tag->selected, 1);
}

void tag_save_all(App *app, void *self) {
    const Tag *tag = self;
    start(app, tag, tag->paper.questions.items, (int)tag->paper.questions.count);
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
