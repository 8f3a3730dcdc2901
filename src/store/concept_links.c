#include "store/concept_links.h"

#include "store/query.h"

bool concept_links_list(Workspace *workspace, int64_t dataset, Arena *arena, ChosenLink **links,
                        int *count, Error *error) {
    *links = NULL;
    *count = 0;
    Query query = query_start(workspace,
                              "SELECT category, concept, count(*) OVER () FROM concept_links"
                              " WHERE dataset = ? ORDER BY rowid",
                              "l", dataset);
    while (query_row(&query) &&
           (*links || (*links = ARENA_NEW(arena, ChosenLink, query_int(&query, 2)))))
        (*links)[(*count)++] = (ChosenLink){arena_text(arena, query_text(&query, 0)),
                                            arena_text(arena, query_text(&query, 1))};
    return query_finish(&query, error) && arena_ok(arena, error);
}

bool concept_links_set(Workspace *workspace, int64_t dataset, const char *category,
                       const char *const *concepts, int count, Error *error) {
    if (!workspace_begin(workspace, error))
        return false;
    bool ok =
        query_run(workspace, error, "DELETE FROM concept_links WHERE dataset = ? AND category = ?",
                  "lt", dataset, category);
    ok =
        ok &&
        query_run(
            workspace, error,
            "UPDATE banks SET applied = 0 WHERE dataset = (SELECT name FROM datasets WHERE id = ?)",
            "l", dataset);
    for (int i = 0; ok && concepts && (i < count || !i); i++)
        ok = query_run(workspace, error, "INSERT INTO concept_links VALUES (?, ?, ?)", "ltt",
                       dataset, category, count ? concepts[i] : NULL);
    return workspace_end(workspace, ok, error);
}
