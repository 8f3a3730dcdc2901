/* Reads a taxonomy from JSON. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/paths.h"
#include "base/text.h"
#include "tag/spellings.h"

#include <cJSON.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_FILE_BYTES = 4 << 20, HIGHEST_GRADE = 20, NO_ENTRY = -1 };

static const char *const SECTIONS[] = {"verdicts", "categories", "labels", "topics",
                                       "forms",    "compounds",  NULL};
static const char *const TERM_KEYS[] = {"id",       "en",      "zh",    "parent",  "grade",
                                        "group",    "alone",   "typed", "untyped", "options",
                                        "excludes", "aliases", NULL};

/* A term as its list has it. */
typedef struct {
    const cJSON *item;
    int parent, child, sibling; /* entries; the child is the first, and the sibling the next */
    int term;                   /* -1 until it is numbered */
} TermEntry;

typedef struct {
    Taxonomy *taxonomy;
    TermKind kind;
    TermEntry *entries; /* of the kind */
    int count;
    int at; /* the entry that a message is about */
    Names groups;
    Arena scratch;
} TaxonomyReader;

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static bool check_keys(const cJSON *object, const char *const *keys, Error *error) {
    if (!cJSON_IsObject(object))
        return error_set(error, _("expected an object with keys such as \"%s\""), keys[0]);
    for (const cJSON *item = object->child; item; item = item->next) {
        const char *const *key = keys;
        while (*key && strcmp(*key, item->string) != 0)
            key++;
        if (!*key)
            return error_set(error, _("unknown key \"%s\"; see ktlab's own taxonomy.json"),
                             item->string);
    }
    return true;
}

static const char *quote(Arena *storage, const char *text) {
    Buffer json = {0};
    text_add_json(&json, text);
    const char *quoted = json.failed ? NULL : arena_text(storage, json.bytes);
    buffer_free(&json);
    return quoted;
}

static const char *text_of(const cJSON *item, const char *key) {
    return cJSON_GetStringValue(member(item, key));
}

static bool list_entry(TaxonomyReader *reader, const cJSON *item, Names *ids, Error *error) {
    if (!check_keys(item, TERM_KEYS, error))
        return false;
    const char *id = text_of(item, "id");
    if (!id || strpbrk(id, ";,|") || *id == '!' || !strcmp(id, "-") || !strcmp(id, "?"))
        return error_set(error, _("each term needs an \"id\" without ; , | or a leading !"));
    if (names_find(ids, id) >= 0 || taxonomy_find(reader->taxonomy, id) >= 0)
        return error_set(error, _("'%s' stands for two different terms; rename one"), id);
    reader->entries[reader->count++] = (TermEntry){item, NO_ENTRY, NO_ENTRY, NO_ENTRY, -1};
    return names_add(ids, id) >= 0 || error_memory(error);
}

/* Called from the last entry to the first, so that siblings keep their order. */
static bool link_entry(TaxonomyReader *reader, const Names *ids, int *top, Error *error) {
    TermEntry *entry = &reader->entries[reader->at];
    const char *parent = text_of(entry->item, "parent");
    if (parent && (reader->kind == TERM_VERDICT || reader->kind == TERM_FORM))
        return error_set(error, _("verdicts and forms cannot have a \"parent\""));
    if (parent && (entry->parent = names_find(ids, parent)) < 0)
        return error_set(error, _("the parent '%s' is not the id of a term in this list"), parent);
    int *first = parent ? &reader->entries[entry->parent].child : top;
    entry->sibling = *first;
    *first = reader->at;
    return true;
}

static bool read_aliases(const cJSON *item, Term *term, Arena *storage, Error *error) {
    const cJSON *aliases = member(item, "aliases");
    if (!aliases)
        return true;
    if (!cJSON_IsArray(aliases))
        return error_set(error, _("\"%s\" must be a list"), "aliases");
    term->aliases = ARENA_NEW(storage, const char *, cJSON_GetArraySize(aliases));
    for (const cJSON *alias = aliases->child; term->aliases && alias; alias = alias->next)
        term->aliases[term->alias_count++] =
            arena_text(storage, cJSON_IsString(alias) ? alias->valuestring : "");
    return true;
}

static bool read_term(TaxonomyReader *reader, Error *error) {
    Taxonomy *taxonomy = reader->taxonomy;
    TermEntry *entry = &reader->entries[reader->at];
    const cJSON *item = entry->item, *grade = member(item, "grade");
    const char *id = text_of(item, "id"), *english = text_of(item, "en");
    const char *chinese = text_of(item, "zh");
    const char *group = reader->kind == TERM_VERDICT ? ""
                        : reader->kind == TERM_FORM  ? "\n"
                                                     : text_of(item, "group");
    if (grade && !(grade->valuedouble >= 1 && grade->valuedouble <= HIGHEST_GRADE))
        return error_set(error, _("a grade is a number from 1 to %d"), HIGHEST_GRADE);
    int parent = entry->parent < 0 ? -1 : reader->entries[entry->parent].term;
    Arena *storage = &taxonomy->storage;
    Term *term = &taxonomy->terms[entry->term = taxonomy->count++];
    *term = (Term){.id = arena_text(storage, id),
                   .english = arena_text(storage, english ? english : id),
                   .chinese = arena_text(storage, chinese ? chinese : id),
                   .quoted_id = quote(storage, id),
                   .kind = reader->kind,
                   .parent = parent,
                   .level = parent < 0 ? 0 : taxonomy->terms[parent].level + 1,
                   .end = taxonomy->count,
                   .grade = grade ? grade->valueint : 0,
                   .group = group ? names_add(&reader->groups, group) : -1,
                   .alone = cJSON_IsTrue(member(item, "alone")),
                   .typed = cJSON_IsTrue(member(item, "typed")),
                   .untyped = cJSON_IsTrue(member(item, "untyped")),
                   .options = cJSON_IsTrue(member(item, "options"))};
    if (!read_aliases(item, term, storage, error))
        return false;
    if (!term->quoted_id || storage->failed || (group && term->group < 0) ||
        names_add(&taxonomy->ids, id) < 0)
        return error_memory(error);
    taxonomy->levels[term->kind] = MAX(taxonomy->levels[term->kind], term->level + 1);
    taxonomy->bare &= term->kind == TERM_CATEGORY && !group && !term->alias_count;
    return true;
}

/* Numbers the entries depth first. Any that this does not reach lie under themselves. */
static bool read_tree(TaxonomyReader *reader, int top, Error *error) {
    Taxonomy *taxonomy = reader->taxonomy;
    const TermEntry *entries = reader->entries;
    for (reader->at = top; reader->at >= 0;) {
        if (!read_term(reader, error))
            return false;
        int next = entries[reader->at].child;
        for (int done = reader->at; next < 0 && done >= 0; done = entries[done].parent) {
            taxonomy->terms[entries[done].term].end = taxonomy->count;
            next = entries[done].sibling;
        }
        reader->at = next;
    }
    for (reader->at = 0; reader->at < reader->count; reader->at++)
        if (entries[reader->at].term < 0)
            return error_set(error, _("the parents of this term go round in a circle"));
    return true;
}

static bool spell_term(Taxonomy *taxonomy, int number, Error *error) {
    const Term *term = &taxonomy->terms[number];
    TermList one = {&number, 1};
    bool ok = spelling_add(taxonomy, term->id, (TermMeaning){one, SPELT_ID}, error) &&
              spelling_add(taxonomy, term->english, (TermMeaning){one, SPELT_NAME}, error) &&
              spelling_add(taxonomy, term->chinese, (TermMeaning){one, SPELT_NAME}, error);
    for (int i = 0; ok && i < term->alias_count; i++)
        ok = spelling_add(taxonomy, term->aliases[i], (TermMeaning){one, SPELT_ALIAS}, error);
    return ok;
}

static bool read_entries(TaxonomyReader *reader, const cJSON *list, Names *ids, Error *error) {
    int top = NO_ENTRY;
    reader->at = reader->count = 0;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next, reader->at++)
        if (!list_entry(reader, item, ids, error))
            return false;
    for (reader->at = reader->count - 1; reader->at >= 0; reader->at--)
        if (!link_entry(reader, ids, &top, error))
            return false;
    if (!read_tree(reader, top, error))
        return false;
    for (reader->at = 0; reader->at < reader->count; reader->at++)
        if (!spell_term(reader->taxonomy, reader->entries[reader->at].term, error))
            return false;
    return true;
}

static bool read_terms(Taxonomy *taxonomy, const cJSON *root, Error *error) {
    int count = 0;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        const cJSON *list = member(root, SECTIONS[kind]);
        if (list && !cJSON_IsArray(list))
            return error_set(error, _("\"%s\" must be a list"), SECTIONS[kind]);
        taxonomy->first[kind + 1] = count += cJSON_GetArraySize(list);
    }
    if (!count || count > MOST_TERMS || taxonomy->first[TERM_CATEGORY] == 1)
        return error_set(error,
                         _("a taxonomy needs 1 to %d terms, and no verdicts or at least two"),
                         MOST_TERMS);
    TaxonomyReader reader = {.taxonomy = taxonomy};
    reader.entries = ARENA_NEW(&reader.scratch, TermEntry, count);
    taxonomy->terms = ARENA_NEW(&taxonomy->storage, Term, count);
    taxonomy->bare = !member(root, "compounds");
    bool ok = arena_ok(&taxonomy->storage, error) && arena_ok(&reader.scratch, error);
    for (; ok && reader.kind < TERM_KINDS; reader.kind++) {
        Names ids = {0};
        if (!(ok = read_entries(&reader, member(root, SECTIONS[reader.kind]), &ids, error)))
            error_locate(error, _("%s, entry %d"), SECTIONS[reader.kind], reader.at + 1);
        names_free(&ids);
    }
    taxonomy->group_count = reader.groups.count;
    names_free(&reader.groups);
    arena_free(&reader.scratch);
    return ok;
}

/* A term that has since been removed is passed over, so that removing one needs no other edit. */
static bool read_exclusions(Taxonomy *taxonomy, const cJSON *list, Error *error) {
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        const cJSON *ids = member(item, "excludes");
        if (!ids)
            continue;
        int *terms = ARENA_NEW(&taxonomy->storage, int, cJSON_GetArraySize(ids)), count = 0;
        if (!cJSON_IsArray(ids) || !terms)
            return terms ? error_set(error, _("\"%s\" must be a list"), "excludes")
                         : error_memory(error);
        for (const cJSON *id = ids->child; id; id = id->next)
            count += cJSON_IsString(id) &&
                     (terms[count] = taxonomy_find(taxonomy, id->valuestring)) >= 0;
        taxonomy->terms[taxonomy_find(taxonomy, text_of(item, "id"))].excludes =
            (TermList){terms, count};
    }
    return true;
}

static bool read_compound(Taxonomy *taxonomy, const cJSON *compound, Error *error) {
    int terms[16], count = 0;
    for (const cJSON *id = compound->child; id && count < COUNT_OF(terms); id = id->next)
        if (cJSON_IsString(id) && (terms[count] = taxonomy_find(taxonomy, id->valuestring)) >= 0)
            count++;
    if (!compound->string || !count || count != cJSON_GetArraySize(compound))
        return error_set(error, _("the compound '%s' must list 1 to %d ids of this taxonomy"),
                         compound->string ? compound->string : "", COUNT_OF(terms));
    return spelling_add(taxonomy, compound->string, (TermMeaning){{terms, count}, SPELT_ALIAS},
                        error);
}

static bool read_json(Taxonomy *taxonomy, const char *json, Error *error) {
    if (!text_is_utf8(json, strlen(json)))
        return error_set(error, _("the text is not UTF-8; save it as UTF-8"));
    const char *stop = json;
    cJSON *root = cJSON_ParseWithOpts(json, &stop, true);
    if (!root) {
        int line = 1;
        for (const char *at = json; at < stop; at++)
            line += *at == '\n';
        return error_set(error, _("line %d: this is not valid JSON"), line);
    }
    bool ok = check_keys(root, SECTIONS, error) && read_terms(taxonomy, root, error);
    for (int kind = 0; ok && kind < TERM_KINDS; kind++)
        ok = read_exclusions(taxonomy, member(root, SECTIONS[kind]), error);
    const cJSON *compounds = member(root, "compounds");
    for (const cJSON *item = compounds ? compounds->child : NULL; ok && item; item = item->next)
        ok = read_compound(taxonomy, item, error);
    cJSON_Delete(root);
    taxonomy->json = arena_text(&taxonomy->storage, json);
    return ok && arena_ok(&taxonomy->storage, error);
}

Taxonomy *taxonomy_parse(const char *json, Error *error) {
    Taxonomy *taxonomy = calloc(1, sizeof *taxonomy);
    if (taxonomy ? read_json(taxonomy, json, error) : error_memory(error))
        return taxonomy;
    taxonomy_free(taxonomy);
    return NULL;
}

static Taxonomy *read_text(const char *text, Error *error) {
    static const char MARK[] = "\xEF\xBB\xBF";
    text += strncmp(text, MARK, strlen(MARK)) ? 0 : strlen(MARK);
    char first = text[strspn(text, " \t\r\n")];
    return first == '{' || first == '[' ? taxonomy_parse(text, error)
                                        : taxonomy_of_outline(text, error);
}

Taxonomy *taxonomy_load(const char *path, Error *error) {
    char shipped[PATH_MAX];
    path = path ? path : paths_data_file("taxonomy.json", shipped);
    Taxonomy *taxonomy = NULL;
    char *json = calloc(MOST_FILE_BYTES + 2, 1);
    FILE *file = fopen(path, "r");
    size_t size = file && json ? fread(json, 1, MOST_FILE_BYTES + 1, file) : 0;
    if (!json)
        error_memory(error);
    else if (!file || ferror(file))
        error_set(error, _("cannot read the taxonomy: %s"), strerror(errno));
    else if (size > MOST_FILE_BYTES)
        error_set(error, _("a taxonomy is at most %d MB"), MOST_FILE_BYTES >> 20);
    else
        taxonomy = read_text(json, error);
    if (!taxonomy)
        error_locate(error, "%s", path);
    if (file)
        fclose(file);
    free(json);
    return taxonomy;
}
