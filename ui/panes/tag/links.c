/* LabelEdit the map from the tagger's topics and categories to the dataset's concepts. */
#include "ui/pane.h"
#include "ui/panes/tag/solvers.h"

#include <stdlib.h>

enum { AUTOMATIC, FIRST_CONCEPT }; /* the picker's items */

const char *solvers_without_links(App *app, const Solvers *solvers) {
    if (!shared_dataset(app))
        return _("There is no dataset yet; import a file in the Data pane.");
    return solvers_map(solvers) && shared_log(app) ? NULL : _("The dataset is still loading.");
}

static void concepts_picked(App *app, void *context, const bool *ticked, int count) {
    const Solvers *solvers = context;
    const Log *log = solvers->picking_from;
    const char **concepts = calloc(count, sizeof *concepts);
    int chosen = 0;
    for (int item = FIRST_CONCEPT; concepts && item < count; item++)
        if (ticked[item])
            concepts[chosen++] = log->concepts.text[item - FIRST_CONCEPT];
    Error error;
    if (concepts ? !links_choose(app_workspace(app), log->name, buffer_text(&solvers->picking_for),
                                 ticked[AUTOMATIC] ? NULL : concepts, chosen, &error)
                 : !error_memory(&error))
        app_error(app, &error);
    free(concepts);
}

void solvers_pick_concepts(App *app, Solvers *solvers, int number) {
    const Log *log = shared_hold(shared_log(app));
    shared_release(solvers->picking_from);
    solvers->picking_from = log;
    const Term *term = &solvers_map(solvers)->taxonomy->terms[number];
    const Link *link = &solvers_map(solvers)->links[number];
    buffer_truncate(&solvers->picking_for, 0);
    buffer_add_text(&solvers->picking_for, term->id);
    Arena arena = {0};
    int count = log->concepts.count + FIRST_CONCEPT;
    const char **items = ARENA_NEW(&arena, const char *, count);
    bool *ticked = ARENA_NEW(&arena, bool, count);
    const char *title = arena_printf(&arena, _("The concepts of \"%s\""), term_name(term));
    if (arena.failed || solvers->picking_for.failed) {
        app_status(app, "%s", _("out of memory"));
    } else {
        items[AUTOMATIC] = _("(forget my choice, and link by names and questions)");
        for (int concept = 0; concept < log->concepts.count; concept++)
            items[FIRST_CONCEPT + concept] = log->concepts.text[concept];
        for (int i = 0; i < link->count; i++) {
            int concept = names_find(&log->concepts, link->concepts[i]);
            ticked[FIRST_CONCEPT + concept] = concept >= 0;
        }
        dialog_pick_many(app, title, items, count, ticked, concepts_picked, solvers);
    }
    arena_free(&arena);
}

static void category_picked(App *app, void *context, int index, const char *item UNUSED) {
    Solvers *solvers = context;
    if (solvers_without_links(app, solvers))
        return;
    const Taxonomy *taxonomy = solvers_map(solvers)->taxonomy;
    for (int term = 0; term < taxonomy->count; term++)
        if (term_may_link(&taxonomy->terms[term]) && !index--)
            solvers_pick_concepts(app, solvers, term);
}

static const char *describe_link(const LinkMap *map, int category, Arena *arena) {
    const Link *link = &map->links[category];
    Buffer item = {0};
    const Term *term = &map->taxonomy->terms[category];
    buffer_printf(&item, "%*s%s\t", 2 * term->level, "", term_name(term));
    for (int i = 0; i < link->count; i++)
        buffer_printf(&item, "%s%s", link->concepts[i], i + 1 < link->count ? ", " : " ");
    buffer_printf(&item, "(%s)", _(link_source_name(link->source)));
    arena->failed |= item.failed;
    const char *text = arena_text(arena, buffer_text(&item));
    buffer_free(&item);
    return text;
}

void solvers_edit_links(App *app, Solvers *solvers) {
    const LinkMap *map = solvers_map(solvers);
    int count = 0;
    Arena arena = {0};
    const char **items = ARENA_NEW(&arena, const char *, map->taxonomy->count);
    for (int term = 0; items && term < map->taxonomy->count; term++)
        if (term_may_link(&map->taxonomy->terms[term]))
            items[count++] = describe_link(map, term, &arena);
    if (arena.failed)
        app_status(app, "%s", _("out of memory"));
    else
        dialog_pick(app, _("Terms and their concepts"), items, count, 0, category_picked, solvers);
    arena_free(&arena);
}
