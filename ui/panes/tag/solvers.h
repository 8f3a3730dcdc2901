/* Each student's chance on the question, through the concepts that its categories link to.
 * Zeroed, it is ready. It must stay in place. */
#pragma once

#include "insight/class/chances.h"
#include "ui/task.h"
#include "ui/widgets/list.h"

typedef struct Links {
    struct Solvers *solvers;
    const char *dataset;
    Tagger *tagger; /* that owns the map's taxonomy */
    LinkMap map;
    Arena storage;
} Links;

typedef struct Solvers {
    App *app;
    const Taxonomy *taxonomy; /* NULL without a question */
    TermList categories;

    Links *links; /* NULL until they have come */
    bool links_outdated;
    LinkedConcepts concepts;
    struct ChancesJob *estimate; /* for `concepts`; NULL until it has come */
    Task *linking, *estimating;
    bool failed;
    Error failure;
    List list;

    /* What the open concept picker is about. */
    const Log *picking_from;
    Buffer picking_for;
} Solvers;

/* Both must last until the next call. Without a taxonomy, there is no question. */
void solvers_ask(App *app, Solvers *solvers, const Taxonomy *taxonomy, TermList categories);
void solvers_changed(App *app, Solvers *solvers, unsigned changes);

/* Give it the inside of a box. */
void solvers_draw(App *app, Solvers *solvers, Rect area, bool focused);
bool solvers_key(App *app, Solvers *solvers, const Key *key);
void solvers_free(Solvers *solvers);

/* links.c */

/* Why the map cannot be edited now, or NULL. */
const char *solvers_without_links(App *app, const Solvers *solvers);

/* Lists the categories with their concepts; choosing one opens the concept picker. */
void solvers_edit_links(App *app, Solvers *solvers);
void solvers_pick_concepts(App *app, Solvers *solvers, int category);
