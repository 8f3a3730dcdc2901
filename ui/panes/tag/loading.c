/* The tagger and the labelled questions, which are loaded in the background. */
#include "ui/panes/tag/tag.h"

#include <zlib.h>

static bool load_tagger(void *result, Progress *progress UNUSED, Error *error) {
    ChosenTagger *chosen = result;
    return (chosen->tagger = bank_tagger(chosen->head.workspace, error));
}

static void release_tagger(void *result) {
    tagger_free(((ChosenTagger *)result)->tagger);
}

static bool load_library(void *result, Progress *progress, Error *error) {
    LoadedLibrary *loaded = result;
    return library_load(loaded->head.workspace, &loaded->library, progress, error);
}

static void release_library(void *result) {
    library_free(&((LoadedLibrary *)result)->library);
}

static const DerivedType TAGGER = {N_("Loading the tagger"),
                                   DERIVED_FROM_WORKSPACE,
                                   sizeof(ChosenTagger),
                                   sizeof(int64_t),
                                   load_tagger,
                                   .release = release_tagger};
static const DerivedType LIBRARY = {N_("Loading labelled questions"),
                                    DERIVED_FROM_WORKSPACE,
                                    sizeof(LoadedLibrary),
                                    sizeof(int64_t),
                                    load_library,
                                    .release = release_library};

static void read_stamps(App *app, Tag *tag) {
    Workspace *workspace = app_workspace(app);
    Buffer stamp = {0};
    Error error;
    buffer_truncate(&tag->tagger_path, 0);
    if (labels_chosen_tagger(workspace, &tag->tagger_path, &error) &&
        bank_tagger_stamp(workspace, &stamp, &error) &&
        labels_stamp(workspace, &tag->library_stamp, &error))
        tag->tagger_stamp = (int64_t)crc32_z(0, (const Bytef *)buffer_text(&stamp), stamp.size);
    else
        app_status(app, "%s", error.message);
    buffer_free(&stamp);
}

void tag_follow_workspace(App *app, Tag *tag, unsigned changes) {
    if (changes & (CHANGED_WORKSPACE | CHANGED_RETRY))
        read_stamps(app, tag);
    bool changed = derived_update(app, &tag->chosen_tagger, &TAGGER, NULL, &tag->tagger_stamp);
    changed |= derived_update(app, &tag->labelled, &LIBRARY, NULL, &tag->library_stamp);
    const ChosenTagger *chosen = tag->chosen_tagger.shown;
    LoadedLibrary *loaded = tag->labelled.shown;
    tag->tagger = chosen ? chosen->tagger : NULL;
    tag->library = loaded ? &loaded->library : NULL;
    if (changed)
        tag_text_changed(app, tag);
}
