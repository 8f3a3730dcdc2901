#include "bank/terms/replay.h"

#include "base/text.h"
#include "tag/spellings.h"
#include "text/glyphs.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

static const char *const SECTIONS[TERM_KINDS] = {"verdicts", "categories", "labels", "topics",
                                                 "forms"};

typedef struct {
    cJSON *item;
    TermKind kind;
    const char *id, *english, *chinese;
    int parent;
    int into; /* the node that it was merged into, or -1 */
    bool id_is_path;
} TermNode;

typedef struct {
    int node;
    const char *name;
} FormerName;

/* Nodes are numbered as the keys. Running out of memory sets `storage->failed`. */
typedef struct {
    ReplayedTerms *result;
    Arena *storage;
    cJSON *root;
    TermNode *nodes;
    ARRAY(FormerName) former;
} TermReplay;

static const char *path_of(TermReplay *replay, const TermNode *node) {
    if (node->parent < 0)
        return node->english;
    const char *path = arena_printf(replay->storage, "%s" PATH_JOINT "%s",
                                    replay->nodes[node->parent].id, node->english);
    return path ? path : "";
}

static bool same_spelling(const char *a, const char *b) {
    char first[LONGEST_TERM_NAME + 1], second[LONGEST_TERM_NAME + 1];
    return spelling_fold(a, first) && spelling_fold(b, second) && !strcmp(first, second);
}

static void read_nodes(TermReplay *replay, const Taxonomy *first) {
    for (int number = 0; number < first->count; number++) {
        const Term *term = &first->terms[number];
        TermNode *node = &replay->nodes[number];
        *node = (TermNode){NULL,          term->kind,   term->id, term->english,
                           term->chinese, term->parent, -1,       false};
        node->id_is_path = term->parent < 0 ? !strcmp(term->id, term->english)
                                            : same_spelling(term->id, path_of(replay, node));
        replay->storage->failed |= names_add(&replay->result->keys, term->id) < 0;
    }
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        cJSON *list = cJSON_GetObjectItemCaseSensitive(replay->root, SECTIONS[kind]);
        for (cJSON *item = list ? list->child : NULL; item; item = item->next)
            replay
                ->nodes[taxonomy_find(first,
                                      cJSON_GetObjectItemCaseSensitive(item, "id")->valuestring)]
                .item = item;
    }
}

static int living(const TermReplay *replay, int node) {
    while (node >= 0 && replay->nodes[node].into >= 0)
        node = replay->nodes[node].into;
    return node;
}

static int find(const TermReplay *replay, const char *key) {
    return living(replay, names_find(&replay->result->keys, key));
}

static bool lies_within(const TermReplay *replay, int node, int ancestor) {
    while (node >= 0 && node != ancestor)
        node = replay->nodes[node].parent;
    return node >= 0;
}

static void remember(TermReplay *replay, int node, const char *name) {
    replay->storage->failed |= !ARRAY_PUSH(replay->former, (FormerName){node, name});
}

static void renew_ids(TermReplay *replay, int number);

/* Gives the children of `from` to `to`, which may be the same. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void pass_children(TermReplay *replay, int from, int to) {
    for (int child = 0; child < replay->result->keys.count; child++) {
        if (replay->nodes[child].parent == from && replay->nodes[child].into < 0) {
            replay->nodes[child].parent = to;
            renew_ids(replay, child);
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void merge(TermReplay *replay, int number, int into) {
    TermNode *node = &replay->nodes[number];
    node->into = into;
    remember(replay, into, node->id);
    remember(replay, into, node->english);
    remember(replay, into, node->chinese);
    const cJSON *aliases = cJSON_GetObjectItemCaseSensitive(node->item, "aliases");
    for (const cJSON *alias = aliases ? aliases->child : NULL; alias; alias = alias->next)
        remember(replay, into, alias->valuestring);
    pass_children(replay, number, into);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void renew_ids(TermReplay *replay, int number) {
    TermNode *node = &replay->nodes[number];
    if (!node->id_is_path)
        return;
    remember(replay, number, node->id);
    node->id = path_of(replay, node);
    for (int other = 0; other < replay->result->keys.count; other++) {
        const TermNode *rival = &replay->nodes[other];
        if (other != number && rival->into < 0 && rival->kind == node->kind &&
            rival->parent == node->parent && same_spelling(rival->id, node->id)) {
            replay->result->collided = true;
            merge(replay, number, other);
            return;
        }
    }
    pass_children(replay, number, number);
}

static int add(TermReplay *replay, const TermChange *change, int parent) {
    TermKind kind = 0;
    while (kind < TERM_KINDS && strcmp(term_kind_key(kind), change->term) != 0)
        kind++;
    int number = replay->result->keys.count;
    if (kind == TERM_KINDS || names_find(&replay->result->keys, change->uid) >= 0)
        return -1;
    cJSON *list = cJSON_GetObjectItemCaseSensitive(replay->root, SECTIONS[kind]),
          *item = cJSON_CreateObject();
    if (!cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(replay->root, SECTIONS[kind]),
                              item)) {
        cJSON_Delete(item);
        item = NULL;
    }
    if (!item || names_add(&replay->result->keys, change->uid) < 0) {
        replay->storage->failed = true;
        return -1;
    }
    parent = parent >= 0 && replay->nodes[parent].kind == kind ? parent : -1;
    replay->nodes[number] =
        (TermNode){item, kind, "", change->name, change->name, parent, -1, true};
    renew_ids(replay, number);
    return number;
}

/* A term with a name in each language keeps the other one. */
static void rename_node(TermReplay *replay, int number, const char *name) {
    TermNode *node = &replay->nodes[number];
    bool both = !strcmp(node->english, node->chinese), chinese = false;
    for (const char *at = name; *at;)
        chinese |= is_han(text_next(&at));
    remember(replay, number, chinese ? node->chinese : node->english);
    node->english = both || !chinese ? name : node->english;
    node->chinese = both || chinese ? name : node->chinese;
    renew_ids(replay, number);
}

static void apply(TermReplay *replay, const TermChange *change) {
    TermNode *nodes = replay->nodes;
    int target = find(replay, change->target);
    int term =
        change->action == TERM_ADD ? add(replay, change, target) : find(replay, change->term);
    if (term < 0 || (target >= 0 &&
                     (nodes[target].kind != nodes[term].kind || lies_within(replay, target, term))))
        return;
    if (change->action == TERM_RENAME) {
        rename_node(replay, term, change->name);
    } else if (change->action == TERM_MOVE && (target >= 0 || !*change->target)) {
        nodes[term].parent = target;
        renew_ids(replay, term);
    } else if (change->action == TERM_MERGE && target >= 0) {
        merge(replay, term, target);
    }
}

/* NULL only removes the member. */
static void set_member(TermReplay *replay, cJSON *item, const char *key, const char *text) {
    cJSON_DeleteItemFromObjectCaseSensitive(item, key);
    replay->storage->failed |= text && !cJSON_AddStringToObject(item, key, text);
}

/* Takes a spelling for a term of this kind, and says whether it was free. */
static bool take_spelling(TermReplay *replay, Names *taken, TermKind kind, const char *name) {
    char folded[LONGEST_TERM_NAME + 2] = {(char)('0' + kind)};
    int before = taken->count;
    if (name && spelling_fold(name, folded + 1) && folded[1])
        replay->storage->failed |= names_add(taken, folded) < 0;
    return taken->count > before;
}

/* A list of first ids, in a compound or under "excludes", gets the present ones. */
static void write_ids(TermReplay *replay, cJSON *list) {
    for (cJSON *id = list ? list->child : NULL; id; id = id->next)
        replay->storage->failed |=
            !cJSON_SetValuestring(id, replay->nodes[find(replay, id->valuestring)].id);
}

static void write_node(TermReplay *replay, const TermNode *node, Names *taken) {
    set_member(replay, node->item, "id", node->id);
    set_member(replay, node->item, "en", node->english);
    set_member(replay, node->item, "zh", node->chinese);
    set_member(replay, node->item, "parent",
               node->parent < 0 ? NULL : replay->nodes[node->parent].id);
    write_ids(replay, cJSON_GetObjectItemCaseSensitive(node->item, "excludes"));
    take_spelling(replay, taken, node->kind, node->id);
    take_spelling(replay, taken, node->kind, node->english);
    take_spelling(replay, taken, node->kind, node->chinese);
    const cJSON *aliases = cJSON_GetObjectItemCaseSensitive(node->item, "aliases");
    for (const cJSON *alias = aliases ? aliases->child : NULL; alias; alias = alias->next)
        take_spelling(replay, taken, node->kind, alias->valuestring);
}

static void add_alias(TermReplay *replay, cJSON *item, const char *name) {
    cJSON *aliases = cJSON_GetObjectItemCaseSensitive(item, "aliases"),
          *alias = cJSON_CreateString(name);
    if (!cJSON_AddItemToArray(aliases ? aliases : cJSON_AddArrayToObject(item, "aliases"), alias)) {
        cJSON_Delete(alias);
        replay->storage->failed = true;
    }
}

static void write_nodes(TermReplay *replay) {
    Names taken = {0};
    int count = replay->result->keys.count;
    for (int number = 0; number < count; number++)
        if (replay->nodes[number].into < 0)
            write_node(replay, &replay->nodes[number], &taken);
    for (size_t i = replay->former.count; i--;) {
        const FormerName *former = &replay->former.items[i];
        const TermNode *node = &replay->nodes[living(replay, former->node)];
        if (take_spelling(replay, &taken, node->kind, former->name))
            add_alias(replay, node->item, former->name);
    }
    for (const TermNode *node = replay->nodes; node < replay->nodes + count; node++)
        if (node->into >= 0)
            cJSON_Delete(cJSON_DetachItemViaPointer(
                cJSON_GetObjectItemCaseSensitive(replay->root, SECTIONS[node->kind]), node->item));
    cJSON *compounds = cJSON_GetObjectItemCaseSensitive(replay->root, "compounds");
    for (cJSON *compound = compounds ? compounds->child : NULL; compound; compound = compound->next)
        write_ids(replay, compound);
    names_free(&taken);
}

static bool number_terms(TermReplay *replay, Error *error) {
    ReplayedTerms *result = replay->result;
    char *json = replay->storage->failed ? NULL : cJSON_Print(replay->root);
    bool ok = json ? (result->taxonomy = taxonomy_parse(json, error)) != NULL : error_memory(error);
    cJSON_free(json);
    result->terms = ARENA_NEW(replay->storage, int, result->keys.count);
    result->key_of = ARENA_NEW(replay->storage, int, result->keys.count);
    ok = ok && arena_ok(replay->storage, error);
    for (int key = 0; ok && key < result->keys.count; key++) {
        int node = living(replay, key);
        result->terms[key] = taxonomy_find(result->taxonomy, replay->nodes[node].id);
        result->key_of[result->terms[key]] = node;
    }
    return ok;
}

bool terms_replay(const char *json, const TermChanges *changes, ReplayedTerms *terms,
                  Error *error) {
    *terms = (ReplayedTerms){0};
    Taxonomy *first = taxonomy_parse(json, error);
    if (!first || !changes->count)
        return (terms->taxonomy = first);
    TermReplay replay = {terms, &terms->storage, .root = cJSON_Parse(json)};
    replay.nodes = ARENA_NEW(&terms->storage, TermNode, first->count + changes->count);
    terms->storage.failed |= !replay.root;
    if (!terms->storage.failed)
        read_nodes(&replay, first);
    for (size_t i = 0; !terms->storage.failed && i < changes->count; i++) {
        terms->collided = false;
        if (!changes->items[i].undone && changes->items[i].action != TERM_UNDO)
            apply(&replay, &changes->items[i]);
    }
    if (!terms->storage.failed)
        write_nodes(&replay);
    bool ok = number_terms(&replay, error);
    free(replay.former.items);
    cJSON_Delete(replay.root);
    taxonomy_free(first);
    return ok;
}

void replayed_terms_free(ReplayedTerms *terms) {
    taxonomy_free(terms->taxonomy);
    names_free(&terms->keys);
    arena_free(&terms->storage);
    *terms = (ReplayedTerms){0};
}
