/* The Tag pane: its keys and actions. */
#include "ui/panes/tag/tag.h"
#include "ui/widgets/text_view.h"

#include <stdlib.h>

static const char *no_question(App *app UNUSED, void *self) {
    return ((Tag *)self)->tagged ? NULL : _("Type or paste a question first.");
}

static const char *not_several(App *app UNUSED, void *self) {
    return ((Tag *)self)->paper.questions.count > 1 ? NULL : _("Paste several questions first.");
}

static const char *no_text(App *app UNUSED, void *self) {
    return ((Tag *)self)->input.text.size ? NULL : _("There is no text.");
}

static const char *no_links(App *app, void *self) {
    return solvers_without_links(app, &((Tag *)self)->solvers);
}

static const char *no_category(App *app, void *self) {
    const Tag *tag = self;
    if (!tag->tagged || !tag->solvers.subjects.count)
        return _("Type or paste a question that has a topic or a category first.");
    return solvers_without_links(app, &tag->solvers);
}

static const char *not_trained(App *app UNUSED, void *self) {
    return ((Tag *)self)->trainer.started ? NULL : _("No tagger has been trained here yet.");
}

static const char *is_shipped(App *app UNUSED, void *self) {
    return ((Tag *)self)->tagger_path.size ? NULL : _("The shipped tagger is in use.");
}

static void replace_text(App *app, Tag *tag, const char *text) {
    input_set(&tag->input, text);
    tag->focus = TAG_INPUT;
    list_free(&tag->list);
    tag_text_changed(app, tag);
}

static void clear(App *app, void *self) {
    replace_text(app, self, "");
}

static void pick_concepts(App *app, void *self) {
    Solvers *solvers = &((Tag *)self)->solvers;
    solvers_pick_concepts(app, solvers,
                          solvers->concepts.unlinked >= 0 ? solvers->concepts.unlinked
                                                          : solvers->subjects.terms[0]);
}

static void edit_links(App *app, void *self) {
    solvers_edit_links(app, &((Tag *)self)->solvers);
}

static void train_on(App *app, void *context, const char *bank) {
    trainer_ask(app, &((Tag *)context)->trainer, bank);
}

static void train(App *app, void *self) {
    importer_pick(app, &((Tag *)self)->importer, _("Train on which questions?"), train_on, self);
}

static void show_training(App *app, void *self) {
    trainer_show(app, &((Tag *)self)->trainer);
}

static void use_tagger(App *app, void *context UNUSED, const char *path) {
    trainer_use_tagger(app, path);
}

static void choose_tagger(App *app, void *self) {
    dialog_open_file(app, _("Tag with which model?"), false, use_tagger, self);
}

static void use_shipped(App *app, void *self) {
    use_tagger(app, self, NULL);
}

enum { SHOWN_WRITER = ACTION_FOOTER | ACTION_WRITES };

// clang-format off
static const Action ACTIONS[] = {
    {K_CTRL('s'), N_("save"), N_("Save the question to a bank, with these labels, for review."),
     tag_save, no_question, SHOWN_WRITER},
    {K_CTRL('n'), N_("make test"), N_("Make the paper a test with concepts, ready for marks."),
     tag_make_test, no_question, SHOWN_WRITER},
    {K_CTRL('u'), N_("clear"), N_("Clear the text."), clear, no_text, ACTION_FOOTER},
    {K_CTRL('o'), N_("concepts"), N_("Pick the dataset's concepts for this question's topic."),
     pick_concepts, no_category, SHOWN_WRITER},
    {K_CTRL('r'), N_("train"), N_("Train a tagger on your own labels, in the background."),
     train, NULL, SHOWN_WRITER},
    {0, N_("save all"), N_("Save every pasted question to the bank."),
     tag_save_all, not_several, ACTION_WRITES},
    {0, N_("save to"), N_("Name the bank that questions are saved to."),
     tag_choose_bank, NULL, ACTION_WRITES},
    {0, N_("concept map"), N_("See and change which concepts each topic or category leads to."),
     edit_links, no_links, ACTION_WRITES},
    {0, N_("show training"), N_("See the curves and figures of the latest training."),
     show_training, not_trained, 0},
    {0, N_("choose tagger"), N_("Tag with a model file of your own."),
     choose_tagger, NULL, ACTION_WRITES},
    {0, N_("shipped tagger"), N_("Tag with the shipped model again."),
     use_shipped, is_shipped, ACTION_WRITES},
    {0},
};
// clang-format on

/* A paste after a finished question is another question, not the rest of that one. */
static bool ends_a_question(const Input *input) {
    static const char *const ENDINGS[] = {"?", "？", "。", "．", ".", ")", "）"};
    for (int i = 0; input->cursor == input->text.size && i < COUNT_OF(ENDINGS); i++) {
        size_t size = strlen(ENDINGS[i]);
        if (input->cursor >= size && !strcmp(input->text.bytes + input->cursor - size, ENDINGS[i]))
            return true;
    }
    return false;
}

static bool input_part_key(App *app, Tag *tag, const Key *key) {
    if (key->code == K_ESCAPE) {
        tag->focus = tag->paper.questions.count > 1 ? TAG_QUESTIONS : TAG_RESULT;
        return true;
    }
    if (key->code == K_PASTE && ends_a_question(&tag->input))
        input_key(&tag->input, &(Key){.code = K_ENTER});
    size_t size = tag->input.text.size;
    InputResult result = input_key(&tag->input, key);
    if (result == INPUT_CHANGED || size != tag->input.text.size || key->code == K_PASTE)
        tag_text_changed(app, tag);
    else if (tag_question_at_cursor(tag) != tag->selected)
        tag_select(app, tag, tag_question_at_cursor(tag));
    return result != INPUT_IGNORED;
}

static bool questions_key(App *app, Tag *tag, const Key *key) {
    ListResult result = list_key(&tag->list, key);
    int row = list_row(&tag->list);
    if (row >= 0 && row != tag->selected) {
        tag->input.cursor = tag->input.first = tag->paper.questions.items[row].text.start;
        tag_select(app, tag, row);
    }
    if (result == LIST_OPENED && key->code == K_ENTER)
        tag->focus = TAG_INPUT;
    return result != LIST_IGNORED;
}

static bool part_key(App *app, Tag *tag, const Key *key) {
    int distance = scroll_distance(key, 3);
    switch (tag->focus) {
    case TAG_INPUT:
        return input_part_key(app, tag, key);
    case TAG_QUESTIONS:
        return questions_key(app, tag, key);
    case TAG_RESULT:
        return (distance || key_is_mouse(key)) && list_key(&tag->result.list, key) != LIST_IGNORED;
    case TAG_NEAREST:
        tag->nearest_top = CLAMP(tag->nearest_top + distance, 0, tag->nearest_count - 1);
        return distance;
    default:
        return solvers_key(app, &tag->solvers, key);
    }
}

static bool key(App *app, void *self, const Key *pressed) {
    Tag *tag = self;
    bool used = true;
    if (pressed->code == K_PASTE && tag->focus != TAG_INPUT)
        replace_text(app, tag, pressed->text);
    else if (!pane_focus_key(&tag->focus, tag->parts, TAG_PARTS, pressed))
        used = part_key(app, tag, pressed);
    if (!used && pressed->code == K_ENTER) {
        tag->focus = TAG_INPUT;
        used = true;
    }
    tag_highlight(tag);
    return used;
}

static void changed(App *app, void *self, unsigned changes) {
    Tag *tag = self;
    tag->input.multiline = true;
    if (!*tag->bank)
        snprintf(tag->bank, sizeof tag->bank, "saved");
    tag_follow_workspace(app, tag, changes);
    solvers_changed(app, &tag->solvers, changes);
    if (tag->focus == TAG_SOLVERS && !shared_dataset(app))
        tag->focus = TAG_RESULT;
}

static void open_on(App *app, void *self, const Target *target) {
    if (target->text)
        replace_text(app, self, target->text);
}

static void release(void *self) {
    Tag *tag = self;
    solvers_free(&tag->solvers);
    result_free(&tag->result);
    list_free(&tag->list);
    input_free(&tag->input);
    paper_free(&tag->paper);
    arena_free(&tag->summary_storage);
    tagging_free(&tag->summary_tagging);
    tagging_free(&tag->tagging);
    buffer_free(&tag->text);
    buffer_free(&tag->tagger_path);
    derived_free(&tag->chosen_tagger);
    derived_free(&tag->labelled);
    importer_free(&tag->importer);
    trainer_free(&tag->trainer);
}

const Pane TAG_PANE = {
    .title = N_("Tag"),
    .summary = N_("What does this question test, and who could solve it?"),
    .size = sizeof(Tag),
    .actions = ACTIONS,
    .changed = changed,
    .draw = tag_draw,
    .key = key,
    .open = open_on,
    .free = release,
};
