/* The Tag pane's state, shared by its files. */
#pragma once

#include "bank/library.h"
#include "text/paste.h"
#include "ui/pane.h"
#include "ui/panes/review/banks.h"
#include "ui/panes/review/trainer.h"
#include "ui/panes/tag/result.h"
#include "ui/panes/tag/solvers.h"

enum { MOST_NEAREST = 12 };
enum { TAG_INPUT, TAG_QUESTIONS, TAG_RESULT, TAG_NEAREST, TAG_SOLVERS, TAG_PARTS };

typedef struct {
    DerivedResult head;
    Library library;
} LoadedLibrary;

typedef struct {
    Derived chosen_tagger, labelled;
    int64_t tagger_stamp, library_stamp;
    Buffer tagger_path;   /* "" for the shipped one */
    const Tagger *tagger; /* these two are those of the shown results, or NULL */
    Library *library;

    Input input;
    Paper paper;
    char title[256]; /* the paper's, if it fits */
    int selected;    /* the question at the cursor */
    List list;
    const char **summaries; /* by question and column, made when first shown */
    Tagging summary_tagging;
    Arena summary_storage;

    /* Of the selected question. */
    Buffer text;
    bool tagged, failed; /* neither, when there is no text */
    Error failure;
    Tagging tagging;
    int subjects[MOST_SUBJECTS];
    Result result;
    Highlight highlights[MOST_HIGHLIGHTS];
    int highlight_count;
    SimilarText nearest[MOST_NEAREST];
    int nearest_count, nearest_top;
    Solvers solvers;

    int focus;
    Rect parts[TAG_PARTS];
    char bank[BANK_NAME_SIZE]; /* that questions are saved to */
    BankImporter importer;
    TaggerTrainer trainer;
} Tag;

/* loading.c: loads the tagger and the labelled questions, and again when they change. */
void tag_follow_workspace(App *app, Tag *tag, unsigned changes);

/* questions.c */

/* Splits the input into questions, and tags the one at the cursor. */
void tag_text_changed(App *app, Tag *tag);
void tag_select(App *app, Tag *tag, int question);
int tag_question_at_cursor(const Tag *tag);
void tag_highlight(Tag *tag);

/* draw.c */
void tag_draw(App *app, void *self, Rect area);

/* save.c */
void tag_save(App *app, void *self);
void tag_save_all(App *app, void *self);
void tag_make_test(App *app, void *self);
void tag_choose_bank(App *app, void *self);
