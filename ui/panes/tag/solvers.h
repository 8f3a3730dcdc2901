/* Each student's chance on the question, through the concepts that its topics and categories link
 * to. Zeroed, it is ready. It must stay in place. */
#pragma once

#include "bank/bank.h"
#include "insight/class/chances.h"
#include "ui/derived.h"
#include "ui/widgets/list.h"

typedef struct {
    DerivedResult head;
    Tagger *tagger;
} ChosenTagger;

typedef struct {
    App *app;
    ChosenTagger *tagger; /* NULL until it has come */
    bool asked;           /* there is a question */
    TermList subjects;

    Derived links, model, chances;
    int64_t commits; /* that the pane has heard of */
    LinkedConcepts concepts;
    List list;

    /* What the open concept picker is about. */
    const Log *picking_from;
    Buffer picking_for;
} Solvers;

/* The tagger and the subjects, which are NULL without a question, must last until the next call. */
void solvers_ask(App *app, Solvers *solvers, ChosenTagger *tagger, const TermList *subjects);
void solvers_changed(App *app, Solvers *solvers, unsigned changes);

/* The map of the current dataset and tagger, or NULL until it has come. */
const LinkMap *solvers_map(const Solvers *solvers);

/* Give it the inside of a box. */
void solvers_draw(Solvers *solvers, Rect area, bool focused);
bool solvers_key(App *app, Solvers *solvers, const Key *key);
void solvers_free(Solvers *solvers);

/* links.c */

/* Why the map cannot be edited now, or NULL. */
const char *solvers_without_links(App *app, const Solvers *solvers);

/* Lists the topics and categories with their concepts; choosing one opens the concept picker. */
void solvers_edit_links(App *app, Solvers *solvers);
void solvers_pick_concepts(App *app, Solvers *solvers, int term);
