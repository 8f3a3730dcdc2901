/* The verbs that join tagging to tracing. */
#include "bank/bank.h"
#include "cli/insight/view.h"
#include "formats/cells/values.h"
#include "insight/class/chances.h"

static void add_link(Table *table, const Term *category, const Link *link) {
    Buffer concepts = {0};
    for (int i = 0; i < link->count; i++)
        concepts_join(&concepts, link->concepts[i]);
    table_text(table, category->id);
    table_text(table, term_name(category));
    table_text(table, link_source_name(link->source));
    cell_buffer(table, &concepts);
}

static bool list_links(Call *call, Error *error) {
    static const Column COLUMNS[] = {{"category", 0}, {"name", 0}, {"source", 0}, {"concepts", 0}};
    Workspace *workspace = call_workspace(call, error);
    Tagger *tagger = workspace ? bank_tagger(workspace, error) : NULL;
    Arena arena = {0};
    LinkMap map;
    Table *table = tagger && links_load(workspace, call->operands[0], tagger, &arena, &map, error)
                       ? call_table(call, TABLE_TEXT, error)
                       : NULL;
    if (table) {
        table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
        for (int t = 0; t < map.taxonomy->count; t++)
            if (term_may_link(&map.taxonomy->terms[t]))
                add_link(table, &map.taxonomy->terms[t], &map.links[t]);
    }
    arena_free(&arena);
    tagger_free(tagger);
    return table;
}

static const Term *find_category(const Taxonomy *taxonomy, const char *name, Error *error) {
    int exact = taxonomy_find(taxonomy, name);
    TermList meanings = exact >= 0 ? (TermList){&exact, 1} : taxonomy_resolve(taxonomy, name);
    if (meanings.count != 1 || !term_may_link(&taxonomy->terms[meanings.terms[0]]))
        meanings = taxonomy_resolve_as(taxonomy, TERM_TOPIC, name);
    if (meanings.count == 1 && term_may_link(&taxonomy->terms[meanings.terms[0]]))
        return &taxonomy->terms[meanings.terms[0]];
    error_usage(error, _("'%s' is not a category; 'ktlab concepts links' lists them"), name);
    return NULL;
}

static bool choose_link(Call *call, Error *error) {
    int count = call->operand_count - 2;
    bool automatic = call_flag(call, "automatic");
    if ((count > 0) + automatic + call_flag(call, "none") != 1)
        return error_usage(error, _("give concepts, or --none, or --automatic"));
    Workspace *workspace = call_workspace(call, error);
    Tagger *tagger = workspace ? bank_tagger(workspace, error) : NULL;
    const Term *category =
        tagger ? find_category(tagger_taxonomy(tagger), call->operands[1], error) : NULL;
    const char *const *concepts = automatic ? NULL : (const char *const *)call->operands + 2;
    bool ok = category &&
              links_choose(workspace, call->operands[0], category->id, concepts, count, error);
    tagger_free(tagger);
    return ok;
}

static bool show_predicted(View *view, Error *error) {
    static const Column COLUMNS[] = {{"question", 0}, {"concepts", 0}, {"text", 0}};
    if (!VIEW_TABLE(view, COLUMNS, error))
        return false;
    for (int q = 0; q < view->log.questions.count; q++) {
        if (!view->log.concepts_predicted[q])
            continue;
        cell_name(view->table, &view->log.questions, q);
        cell_question_concepts(view->table, &view->log, q);
        table_text(view->table, view->log.question_text[q]);
    }
    return true;
}

static bool tag_questions(Call *call, Error *error) {
    Workspace *workspace = call_workspace(call, error);
    return workspace && cli_join(workspace, call->operands[0], error) &&
           view_run_on_log(call, show_predicted, error);
}

static bool explain_no_concept(const View *view, const Taxonomy *taxonomy, int category,
                               Error *error) {
    if (category < 0)
        return error_set(error, _("the tagger finds no category in this text; name its concepts "
                                  "with --concept"));
    const Term *term = &taxonomy->terms[category];
    return error_set(error,
                     _("no concept matches the category '%s'; add --concept, or run: "
                       "ktlab concepts link %s %s CONCEPT"),
                     term_name(term), view->log.name, term->id);
}

static bool concepts_of_text(View *view, const char *text, LinkedConcepts *linked, Error *error) {
    Workspace *workspace = view->call->workspace;
    Tagger *tagger = bank_tagger(workspace, error);
    Tagging tagging = {0};
    LinkMap map;
    int room[MOST_SUBJECTS];
    bool ok = tagger && tagger_tag(tagger, text, &tagging, error) &&
              links_load(workspace, view->log.name, tagger, &view->arena, &map, error);
    if (ok) {
        *linked = chances_concepts(&map, tagging_subjects(&tagging, room), &view->log);
        ok = linked->count || explain_no_concept(view, map.taxonomy, linked->unlinked, error);
    }
    tagging_free(&tagging);
    tagger_free(tagger);
    return ok;
}

static bool choose_concepts(View *view, LinkedConcepts *linked, Error *error) {
    size_t cursor = 0;
    int concept;
    for (const char *name; (name = call_next(view->call, "concept", &cursor));) {
        if (!view_find_concept(view, name, &concept, error))
            return false;
        chances_add_concept(linked, &view->log, name);
    }
    return linked->count || concepts_of_text(view, view->call->operands[1], linked, error);
}

static bool show_chances(View *view, Error *error) {
    static const Column COLUMNS[] = {
        {"student", 0}, {"name", 0}, {"p", 4}, {"answers", 0}, {"concepts", 0}};
    LinkedConcepts linked = {0};
    Chance *chances;
    int count;
    if (!choose_concepts(view, &linked, error) ||
        !chances_of_class(&view->insight, &linked, view->class_name, &view->arena, &chances, &count,
                          cli_progress(), error) ||
        !VIEW_TABLE(view, COLUMNS, error))
        return false;
    for (int i = 0; i < count; i++) {
        cell_student(view->table, &view->log, chances[i].student);
        table_real(view->table, chances[i].p);
        table_integer(view->table, chances[i].answers);
        cell_concepts(view->table, &view->log, linked.concepts, linked.count);
    }
    return true;
}

static bool chances(Call *call, Error *error) {
    if (call->operand_count < 2 && !call_flag(call, "concept"))
        return error_usage(error, _("give the question's text, or --concept"));
    return view_run(call, NULL, show_chances, error);
}

const Verb CONCEPTS_LINKS_VERB = {
    "concepts links",
    "DATASET",
    N_("show which concepts each of the tagger's categories stands for"),
    "concepts links grade5",
    (const Option[]){OPTIONS_TABLE, {0}},
    list_links,
};

const Verb CONCEPTS_LINK_VERB = {
    "concepts link",
    "DATASET CATEGORY [CONCEPT...]",
    N_("choose the concepts that a category stands for"),
    "concepts link grade5 travel Speed",
    (const Option[]){{"none", NULL, N_("link the category to no concept")},
                     {"automatic", NULL, N_("forget the choice")},
                     {0}},
    choose_link,
};

const Verb CONCEPTS_TAG_VERB = {
    "concepts tag",
    "DATASET",
    N_("give concepts to questions that have only text, and apply reviewed labels"),
    "concepts tag grade5",
    (const Option[]){OPTIONS_TABLE, {0}},
    tag_questions,
};

const Verb CHANCES_VERB = {
    "chances",
    "DATASET [TEXT]",
    N_("show each student's chance of solving a new question"),
    "chances grade5 'A train goes 180 km in 3 hours. How fast is it?'",
    (const Option[]){{"concept", "NAME", N_("a concept of the question, in place of the tagger's")},
                     OPTION_CLASS,
                     OPTION_PSEUDONYMS,
                     OPTIONS_VIEW,
                     {0}},
    chances,
};
