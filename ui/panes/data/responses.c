/* The current dataset's responses. A search goes through all of them, and lists the first. */
#include "ui/panes/data/data.h"

#include <stdlib.h>

enum { MOST_LISTED = 20000 };

typedef struct {
    int64_t dataset, anonymous; /* the subject */
    int64_t revision;
    char words[LONGEST_LINE_INPUT + 8 - LONGEST_LINE_INPUT % 8];
} SearchRequest;

typedef struct {
    DerivedResult head;
    Search search;
    Table table;
} Found;

static bool search(void *result, Progress *progress, Error *error) {
    Found *found = result;
    const SearchRequest *request = found->head.request;
    found->search =
        (Search){.words = request->words, .anonymous = request->anonymous, .most = MOST_LISTED};
    return listing_search(found->head.workspace, request->dataset, &found->search, &found->table,
                          progress, error);
}

static void release_found(void *result) {
    Found *found = result;
    table_free(&found->table);
    free(found->search.responses.items);
}

void responses_search(App *app, DataPane *pane) {
    static const DerivedType SEARCH = {N_("Searching"),
                                       DERIVED_FROM_WORKSPACE,
                                       sizeof(Found),
                                       sizeof(SearchRequest),
                                       search,
                                       .subject_size = offsetof(SearchRequest, revision),
                                       .release = release_found};
    static const Table NOTHING;
    SearchRequest request = {pane->current.id, shared_names_hidden(app), pane->current.revision,
                             ""};
    snprintf(request.words, sizeof request.words, "%s", input_text(&pane->words));
    if (!derived_update(app, &pane->found, &SEARCH, NULL, &request))
        return;
    const Found *found = pane->found.shown;
    response_list_show(&pane->responses, pane, found ? &found->table : &NOTHING);
    pane->responses.list.empty = _("No response matches; Esc clears the search.");
}

void responses_draw(App *app, DataPane *pane, Rect area) {
    const Found *found = pane->found.shown;
    Rect line = rect_inset(rect_cut_top(&area, 1), 1, 0);
    draw_span(&line, pane->typing ? STYLE_ACCENT : STYLE_DIM, "/ ");
    pane->words.placeholder = _("find by student, class, question or concept, and right or wrong");
    input_draw(&pane->words, line, pane->typing);
    if (pane->typing)
        app_hints(app, _("Enter keep  Esc clear"));
    char title[128];
    snprintf(title, sizeof title,
             found && found->search.more ? _("The first %d; / finds the others")
                                         : _("Responses: %d"),
             pane->responses.list.count);
    if (derived_draw_until_shown(&pane->found, area))
        list_draw_boxed(&pane->responses.list, area, title, !pane->typing);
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
    const Found *found = pane->found.shown;
    int row = found ? list_row(&pane->responses.list) : -1;
    return row < 0 ? NULL : &found->search.responses.items[row];
}

const char *responses_selected_text(const DataPane *pane, int listing_column) {
    return response_list_text(&pane->responses, list_row(&pane->responses.list), listing_column);
}

void responses_free(DataPane *pane) {
    derived_free(&pane->found);
    list_free(&pane->responses.list);
    input_free(&pane->words);
    pane->responses.list = (List){0};
    pane->words = (Input){0};
    pane->found = (Derived){0};
}
