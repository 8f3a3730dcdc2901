/* The current dataset's responses. A search goes through all of them, and lists the first. */
#include "ui/panes/data/data.h"

#include <stdlib.h>

enum { MOST_LISTED = 20000 };

typedef struct Found {
    DataPane *pane;
    int64_t dataset;
    Search search;
    Table table;
    char words[LONGEST_LINE_INPUT + 1];
} Found;

static void free_found(Found *found) {
    if (!found)
        return;
    table_free(&found->table);
    free(found->search.responses.items);
    free(found);
}

static void show(DataPane *pane, Found *found) {
    response_list_show(&pane->responses, pane, &found->table);
    pane->responses.list.empty = _("No response matches; Esc clears the search.");
    free_found(pane->found);
    pane->found = found;
}

static bool search(void *context, Workspace *workspace, Progress *progress, Error *error) {
    Found *found = context;
    return listing_search(workspace, found->dataset, &found->search, &found->table, progress,
                          error);
}

static void searched(App *app, void *context, const Error *error) {
    Found *found = context;
    if (error)
        free_found(found);
    else
        show(found->pane, found);
    app_error(app, error);
}

void responses_search(App *app, DataPane *pane) {
    Found *found = calloc(1, sizeof *found);
    if (!found) {
        app_status(app, "%s", _("out of memory"));
        return;
    }
    found->pane = pane;
    found->dataset = pane->current.id;
    snprintf(found->words, sizeof found->words, "%s", input_text(&pane->words));
    found->search =
        (Search){.words = found->words, .anonymous = shared_names_hidden(app), .most = MOST_LISTED};
    task_start(app, (TaskSpec){_("Searching"), search, searched, found, &pane->searching,
                               .view_only = true});
}

void responses_draw(App *app, DataPane *pane, Rect area) {
    Rect line = rect_inset(rect_cut_top(&area, 1), 1, 0);
    draw_span(&line, pane->typing ? STYLE_ACCENT : STYLE_DIM, "/ ");
    pane->words.placeholder = _("find by student, class, question or concept, and right or wrong");
    input_draw(&pane->words, line, pane->typing);
    if (pane->typing)
        app_hints(app, _("Enter keep  Esc clear"));
    char title[128];
    snprintf(title, sizeof title,
             pane->found && pane->found->search.more ? _("The first %d; / finds the others")
                                                     : _("Responses: %d"),
             pane->responses.list.count);
    if (pane->found)
        list_draw_boxed(&pane->responses.list, area, title, !pane->typing);
    else if (pane->searching)
        task_draw(pane->searching, area);
}

bool responses_key(App *app, DataPane *pane, const Key *key) {
    if (key->code == K_ESCAPE && (pane->typing || pane->words.text.size)) {
        pane->typing = false;
        input_set(&pane->words, "");
        responses_search(app, pane);
        return true;
    }
    if (pane->typing ? key->code == K_ENTER : key_command(key) == '/') {
        pane->typing = !pane->typing;
        return true;
    }
    InputResult typed = pane->typing ? input_key(&pane->words, key) : INPUT_IGNORED;
    if (typed == INPUT_CHANGED)
        responses_search(app, pane);
    ListResult result = typed ? LIST_USED : list_key(&pane->responses.list, key);
    return result && result != LIST_OPENED;
}

const Response *responses_selected(const DataPane *pane) {
    int row = pane->found ? list_row(&pane->responses.list) : -1;
    return row < 0 ? NULL : &pane->found->search.responses.items[row];
}

const char *responses_selected_text(const DataPane *pane, int listing_column) {
    return response_list_text(&pane->responses, list_row(&pane->responses.list), listing_column);
}

void responses_free(DataPane *pane) {
    task_abandon(&pane->searching);
    list_free(&pane->responses.list);
    input_free(&pane->words);
    free_found(pane->found);
    pane->responses.list = (List){0};
    pane->words = (Input){0};
    pane->found = NULL;
}
