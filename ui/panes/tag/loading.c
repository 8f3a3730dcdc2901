/* Loads the tagger and the labelled questions in tasks. */
#include "ui/panes/tag/tag.h"

#include <stdlib.h>

typedef struct {
    Tag *tag;
    Load *supply;
    Tagger *tagger;
    Library library;
} LoadJob;

static bool load_tagger(void *context, Workspace *workspace, Progress *progress UNUSED,
                        Error *error) {
    return (((LoadJob *)context)->tagger = bank_tagger(workspace, error));
}

static bool load_library(void *context, Workspace *workspace, Progress *progress, Error *error) {
    return library_load(workspace, &((LoadJob *)context)->library, progress, error);
}

static void delivered(App *app, void *context, const Error *error) {
    LoadJob *delivery = context;
    Tag *tag = delivery->tag;
    LoadJob spare = *delivery;
    if (!error && delivery->tagger) {
        spare.tagger = tag->tagger;
        tag->tagger = delivery->tagger;
    } else if (!error) {
        spare.library = tag->library;
        tag->library = delivery->library;
    } else if (!task_was_abandoned(error)) {
        delivery->supply->failed = true;
        delivery->supply->failure = *error;
    }
    if (!error)
        tag_text_changed(app, tag);
    tagger_free(spare.tagger);
    library_free(&spare.library);
    free(delivery);
}

static void order(App *app, Tag *tag, Load *supply, TaskSpec spec) {
    LoadJob *delivery = calloc(1, sizeof *delivery);
    supply->failed = !delivery;
    if (!delivery) {
        error_memory(&supply->failure);
        return;
    }
    *delivery = (LoadJob){.tag = tag, .supply = supply};
    task_start(app, (TaskSpec){spec.title, spec.work, delivered, delivery, &supply->task,
                               .view_only = true});
}

static bool is_missing(const Load *supply, const void *loaded, bool retry) {
    return !supply->task && (supply->failed ? retry : !loaded);
}

void tag_follow_workspace(App *app, Tag *tag, bool retry) {
    Buffer path = {0};
    int64_t stamp = 0;
    Error error;
    if (!labels_chosen_tagger(app_workspace(app), &path, &error) ||
        !labels_stamp(app_workspace(app), &stamp, &error)) {
        app_status(app, "%s", error.message);
        buffer_free(&path);
        return;
    }
    if (strcmp(buffer_text(&path), buffer_text(&tag->tagger_path)) != 0 ||
        is_missing(&tag->tagger_supply, tag->tagger, retry))
        order(app, tag, &tag->tagger_supply,
              (TaskSpec){.title = _("Loading the tagger"), .work = load_tagger});
    if (stamp != tag->library_stamp || is_missing(&tag->library_supply, tag->library.index, retry))
        order(app, tag, &tag->library_supply,
              (TaskSpec){.title = _("Loading labelled questions"), .work = load_library});
    buffer_free(&tag->tagger_path);
    tag->tagger_path = path;
    tag->library_stamp = stamp;
}
