#include "tag/taxonomy.h"

#include "base/i18n.h"
#include "base/paths.h"
#include "base/text.h"

#include <cJSON.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 200, MOST_FILE_BYTES = 4 << 20 };

static const char *const SECTIONS[] = {"verdicts", "categories", "labels", "compounds", NULL};
static const char *const TERM_KEYS[] = {"id",    "en",      "zh",      "group",
                                        "alone", "untyped", "aliases", NULL};

/* The name without spaces, capitals or full-width forms; false if it is too long. */
static bool fold_name(const char *name, char folded[static LONGEST_NAME + 1]) {
    if (strlen(name) > LONGEST_NAME)
        return false;
    while (*name) {
        const char *start = name;
        int32_t c = text_next(&name);
        c = c >= 0xFF01 && c <= 0xFF5E ? c - 0xFF01 + '!' : c;
        if (c > ' ' && c < 0x80)
            *folded++ = (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
        else if (c > 0xA0 && c != 0x3000)
            folded = mempcpy(folded, start, name - start);
    }
    *folded = '\0';
    return true;
}

TermList taxonomy_resolve(const Taxonomy *taxonomy, const char *name) {
    char folded[LONGEST_NAME + 1];
    int spelling = fold_name(name, folded) ? names_find(&taxonomy->spellings, folded) : -1;
    return spelling < 0 ? (TermList){0} : taxonomy->meanings.items[spelling];
}

int taxonomy_find(const Taxonomy *taxonomy, const char *id) {
    TermList found = taxonomy_resolve(taxonomy, id);
    return found.count == 1 && !strcmp(taxonomy->terms[*found.terms].id, id) ? *found.terms : -1;
}

int taxonomy_match(const Taxonomy *taxonomy, const Term *foreign) {
    TermList found = taxonomy_resolve(taxonomy, foreign->id);
    return found.count == 1 ? *found.terms : -1;
}

bool taxonomy_is_flat(const Taxonomy *taxonomy) {
    int categories = taxonomy->first[TERM_LABEL] - taxonomy->first[TERM_CATEGORY];
    return taxonomy->spellings.count == categories && !taxonomy->group_count;
}

static bool add_spelling(Taxonomy *taxonomy, const char *name, TermList meaning, Error *error) {
    char folded[LONGEST_NAME + 1];
    if (!name || !fold_name(name, folded) || !*folded)
        return error_set(error, _("every id, name and alias must be a text of 1 to %d bytes"),
                         LONGEST_NAME);
    size_t size = meaning.count * sizeof *meaning.terms;
    TermList known = taxonomy_resolve(taxonomy, name);
    if (known.count)
        return (known.count == meaning.count && !memcmp(known.terms, meaning.terms, size)) ||
               error_set(error, _("'%s' stands for two different terms; rename one"), name);
    meaning.terms = arena_copy(&taxonomy->storage, meaning.terms, size);
    return (meaning.terms && ARRAY_PUSH(taxonomy->meanings, meaning) &&
            names_add(&taxonomy->spellings, folded) >= 0) ||
           error_memory(error);
}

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

static bool read_term(Taxonomy *taxonomy, const cJSON *item, TermKind kind, Names *groups,
                      Error *error) {
    if (!check_keys(item, TERM_KEYS, error))
        return false;
    const char *id = cJSON_GetStringValue(member(item, "id"));
    if (!id || strpbrk(id, ";,|") || *id == '!' || !strcmp(id, "-") || !strcmp(id, "?"))
        return error_set(error, _("each term needs an \"id\" without ; , | or a leading !"));
    const char *english = cJSON_GetStringValue(member(item, "en"));
    const char *chinese = cJSON_GetStringValue(member(item, "zh"));
    const char *group = kind == TERM_VERDICT ? "" : cJSON_GetStringValue(member(item, "group"));
    int number = taxonomy->count++;
    Arena *storage = &taxonomy->storage;
    Term *term = &taxonomy->terms[number];
    *term = (Term){.id = arena_text(storage, id),
                   .english = arena_text(storage, english ? english : id),
                   .chinese = arena_text(storage, chinese ? chinese : id),
                   .quoted_id = quote(storage, id),
                   .kind = kind,
                   .group = group ? names_add(groups, group) : -1,
                   .alone = cJSON_IsTrue(member(item, "alone")),
                   .untyped = cJSON_IsTrue(member(item, "untyped"))};
    if (!term->quoted_id || storage->failed || (group && term->group < 0))
        return error_memory(error);
    TermList meaning = {&number, 1};
    const cJSON *aliases = member(item, "aliases");
    if (aliases && !cJSON_IsArray(aliases))
        return error_set(error, _("\"%s\" must be a list"), "aliases");
    for (const cJSON *alias = aliases ? aliases->child : NULL; alias; alias = alias->next)
        if (!add_spelling(taxonomy, cJSON_GetStringValue(alias), meaning, error))
            return false;
    return add_spelling(taxonomy, id, meaning, error) &&
           add_spelling(taxonomy, term->english, meaning, error) &&
           add_spelling(taxonomy, term->chinese, meaning, error);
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
    taxonomy->terms = ARENA_NEW(&taxonomy->storage, Term, count);
    Names groups = {0};
    bool ok = arena_ok(&taxonomy->storage, error);
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        const cJSON *list = member(root, SECTIONS[kind]);
        for (const cJSON *item = list ? list->child : NULL; ok && item; item = item->next) {
            int place = taxonomy->count - taxonomy->first[kind] + 1;
            if (!(ok = read_term(taxonomy, item, kind, &groups, error)))
                error_locate(error, _("%s, entry %d"), SECTIONS[kind], place);
        }
    }
    taxonomy->group_count = groups.count;
    names_free(&groups);
    return ok;
}

static bool read_compound(Taxonomy *taxonomy, const cJSON *compound, Error *error) {
    int terms[16], count = 0;
    for (const cJSON *id = compound->child; id && count < COUNT_OF(terms); id = id->next)
        if (cJSON_IsString(id) && (terms[count] = taxonomy_find(taxonomy, id->valuestring)) >= 0)
            count++;
    if (!compound->string || !count || count != cJSON_GetArraySize(compound))
        return error_set(error, _("the compound '%s' must list 1 to %d ids of this taxonomy"),
                         compound->string ? compound->string : "", COUNT_OF(terms));
    return add_spelling(taxonomy, compound->string, (TermList){terms, count}, error);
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
        taxonomy = taxonomy_parse(json, error);
    if (!taxonomy)
        error_locate(error, "%s", path);
    if (file)
        fclose(file);
    free(json);
    return taxonomy;
}

Taxonomy *taxonomy_flat(const Names *ids, Error *error) {
    Buffer json = {0};
    Names seen = {0}; /* spellings of one id count once */
    buffer_add_text(&json, "{\"categories\":[");
    for (int i = 0; i < ids->count; i++) {
        char folded[LONGEST_NAME + 1];
        int before = seen.count;
        json.failed |= names_add(&seen, fold_name(ids->text[i], folded) ? folded : "") < 0;
        if (seen.count == before)
            continue;
        buffer_add_text(&json, before ? ",{\"id\":" : "{\"id\":");
        text_add_json(&json, ids->text[i]);
        buffer_add_text(&json, "}");
    }
    buffer_add_text(&json, "]}");
    Taxonomy *taxonomy = buffer_ok(&json, error) ? taxonomy_parse(json.bytes, error) : NULL;
    names_free(&seen);
    buffer_free(&json);
    return taxonomy;
}

void taxonomy_free(Taxonomy *taxonomy) {
    if (!taxonomy)
        return;
    names_free(&taxonomy->spellings);
    free(taxonomy->meanings.items);
    arena_free(&taxonomy->storage);
    free(taxonomy);
}

bool taxonomy_excludes(const Taxonomy *taxonomy, int a, int b) {
    const Term *one = &taxonomy->terms[a], *other = &taxonomy->terms[b];
    return a != b && one->kind == other->kind &&
           (one->alone || other->alone || (one->group >= 0 && one->group == other->group));
}

const char *term_name(const Term *term) {
    /* TRANSLATORS: the language of a taxonomy's names to show: "en" or "zh". */
    return strcmp(_("en"), "zh") ? term->english : term->chinese;
}

const char *term_kind_key(TermKind kind) {
    return kind == TERM_VERDICT ? "verdict" : SECTIONS[kind];
}

bool term_list_has(TermList list, int term) {
    for (int i = 0; i < list.count; i++)
        if (list.terms[i] == term)
            return true;
    return false;
}

void term_list_format(const Taxonomy *taxonomy, TermList list, Buffer *out) {
    for (int i = 0; i < list.count; i++)
        buffer_printf(out, "%s%s", i ? ";" : "", taxonomy->terms[list.terms[i]].id);
}
