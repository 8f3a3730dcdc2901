#include "base/i18n.h"
#include "formats/import/intake.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { MOST_CONCEPTS = 256 }; /* of one question */

static uint64_t hash_text(const char *text) {
    return XXH3_64bits(text, strlen(text));
}

static const char *scoped_id(Intake *intake, const char *assessment, const char *label) {
    Buffer *id = &intake->id;
    buffer_truncate(id, 0);
    buffer_printf(id, "%s" SCOPE_SEPARATOR, assessment);
    if (!id->failed && !strncmp(label, id->bytes, id->size)) /* as an export writes it */
        return label;
    buffer_add_text(id, label);
    return id->failed ? NULL : id->bytes;
}

int intake_question(Intake *intake, const char *assessment, const char *label) {
    Catalog *catalog = &intake->catalog;
    bool named = assessment && *assessment;
    if (!value_check(label, intake->error) || (named && !value_check(assessment, intake->error)))
        return -1;
    assessment = named ? assessment : intake->assessment;
    const char *id = assessment ? scoped_id(intake, assessment, label) : label;
    int question = id ? catalog_question(catalog, id) : -1;
    while (question >= (int)intake->questions.count)
        if (!ARRAY_PUSH(intake->questions, (IntakeQuestion){.latest.other = -1}))
            question = -1;
    if (question < 0) {
        error_memory(intake->error);
        return -1;
    }
    IntakeQuestion *state = &intake->questions.items[question];
    /* Among many questions these are far from the cache, and the row's answer needs them next. */
    __builtin_prefetch((const char *)(state + 1) - 1);
    __builtin_prefetch(&catalog->questions.items[question].assessment);
    if (!state->seen) {
        state->seen = true;
        state->described = catalog->questions.items[question].concept_count &&
                           !catalog->questions.items[question].predicted;
        state->hash = hash_text(named ? id : label);
        if (assessment) {
            catalog->questions.items[question].assessment =
                catalog_assessment(catalog, assessment, NAN);
            catalog->questions.items[question].changed = true;
        }
    }
    return question;
}

const char *intake_alias(Intake *intake, Aliases *aliases, const char *key, const char *meaning) {
    int index = key && meaning ? names_add(&aliases->keys, key) : -1;
    if (index == (int)aliases->meanings.count &&
        !ARRAY_PUSH(aliases->meanings, arena_text(&intake->catalog.storage, meaning)))
        return NULL;
    return index < 0 || index >= (int)aliases->meanings.count ? NULL
                                                              : aliases->meanings.items[index];
}

const char *intake_name_concept(Intake *intake, const char *text, const char *name) {
    int known = names_find(&intake->concept_names.keys, text);
    if (known >= 0 && known < (int)intake->concept_names.meanings.count)
        return intake->concept_names.meanings.items[known];
    char *spelling = word_spelling(name);
    const char *first = intake_alias(intake, &intake->concept_spellings, spelling, name);
    free(spelling);
    if (first && strcmp(first, name) != 0)
        intake_note(intake, _("The concept '%s' is read as '%s'."), name, first);
    return intake_alias(intake, &intake->concept_names, text, first);
}

bool intake_index_concepts(Intake *intake) {
    bool ok = true;
    for (int c = 0; ok && c < intake->catalog.concepts.count; c++) {
        const char *name = intake->catalog.concepts.text[c];
        char *spelling = word_spelling(name);
        ok = intake_alias(intake, &intake->concept_spellings, spelling, name);
        free(spelling);
    }
    return ok || error_memory(intake->error);
}

/* Outside the native table, a cell may be a program's list: [1, 2], ['a', 'b'] or 1_2. */
ConceptList concept_list(const char *cell, const char *separators) {
    bool typed = !strcmp(separators, CONCEPTS_TYPED);
    if (value_is_missing(cell))
        return (ConceptList){"", separators, false};
    if (typed && *cell == '[' && cell[strlen(cell) - 1] == ']' && !strchr(cell + 1, '['))
        return (ConceptList){cell, ",", true};
    bool numbered = typed && !cell[strspn(cell, "0123456789,_; ")];
    return (ConceptList){cell, numbered ? CONCEPTS_NUMBERED : separators, false};
}

static void strip_list_marks(Buffer *concept) {
    const char *marks = "[]'\" ";
    while (concept->size && strchr(marks, concept->bytes[concept->size - 1]))
        buffer_truncate(concept, concept->size - 1);
    size_t start = strspn(concept->bytes, marks);
    memmove(concept->bytes, concept->bytes + start, concept->size - start);
    buffer_truncate(concept, concept->size - start);
}

bool intake_next_concept(Intake *intake, ConceptList *list) {
    Buffer *concept = &intake->concept;
    while (concepts_next(&list->at, list->separators, concept)) {
        if (list->bracketed)
            strip_list_marks(concept);
        if (!concept->size || !strcmp(concept->bytes, "-1") || !strcmp(concept->bytes, "noskill"))
            continue;
        const char *name = intake_name_concept(intake, concept->bytes, concept->bytes);
        buffer_truncate(concept, 0);
        buffer_add_text(concept, name ? name : "");
        concept->failed |= !name;
        return !concept->failed;
    }
    return false;
}

int intake_question_of_concepts(Intake *intake, const char *cell, const char *separators) {
    Buffer id = {0};
    for (ConceptList list = concept_list(cell, separators); intake_next_concept(intake, &list);)
        concepts_join(&id, intake->concept.bytes);
    int question = buffer_ok(&id, intake->error)
                       ? intake_question(intake, NULL, id.size ? id.bytes : "(none)")
                       : -1;
    buffer_free(&id);
    return question;
}

uint64_t intake_add_concept(Intake *intake, Catalog *catalog, int question) {
    int concept = catalog_add_concept(catalog, question, intake->concept.bytes), place = 0;
    const CatalogQuestion *entry = &catalog->questions.items[question];
    if (concept < 0)
        return error_memory(intake->error);
    if (entry->concept_count > MOST_CONCEPTS)
        return error_set(intake->error,
                         _("the question '%.80s' has more than %d concepts, which is the limit; "
                           "check which column holds the concepts"),
                         catalog->question_ids.text[question], MOST_CONCEPTS);
    while (entry->concepts[place] != concept)
        place++;
    return (uint64_t)1 << place % 64;
}

bool intake_concepts(Intake *intake, int question, const char *cell, const char *separators) {
    IntakeQuestion *state = &intake->questions.items[question];
    uint64_t hash = *cell ? hash_text(cell) : 0;
    if (hash == state->cell)
        return true;
    if (!value_is_missing(cell) && !value_check(cell, intake->error))
        return false;
    CatalogQuestion *entry = &intake->catalog.questions.items[question];
    uint64_t bits = 0;
    int before = entry->concept_count;
    for (ConceptList list = concept_list(cell, separators); intake_next_concept(intake, &list);) {
        if (!bits && (entry->predicted || (intake->assessment && !state->concepts)))
            entry->concept_count = 0;
        entry->predicted = false;
        uint64_t bit = intake_add_concept(intake, &intake->catalog, question);
        if (!bit)
            return false;
        bits |= bit;
    }
    bool all_new = bits && __builtin_popcountll(bits) == entry->concept_count - before;
    if (all_new && state->described && !state->concepts && !intake->assessment &&
        !intake_ask(intake,
                    _("The dataset's question '%s' has other concepts than '%s'. Is it the same "
                      "question? If this is another test, give the assessment a name."),
                    intake->catalog.question_ids.text[question], cell))
        return false;
    state->cell = hash;
    state->concepts = bits;
    return buffer_ok(&intake->concept, intake->error);
}

void intake_text(Intake *intake, int question, const char *text) {
    CatalogQuestion *entry = &intake->catalog.questions.items[question];
    if (!*text || intake->questions.items[question].worded || value_is_error(text))
        return;
    intake->questions.items[question].worded = true;
    entry->text = arena_text(&intake->catalog.storage, text);
    entry->changed = true;
}

void intake_key(Intake *intake, int question, const char *key) {
    CatalogQuestion *entry = &intake->catalog.questions.items[question];
    IntakeQuestion *state = &intake->questions.items[question];
    if (value_is_missing(key) || state->key == KEY_VARIES)
        return;
    if (state->key == KEY_GIVEN && entry->answer && !strcmp(entry->answer, key))
        return;
    entry->answer = state->key == KEY_GIVEN ? NULL : arena_text(&intake->catalog.storage, key);
    entry->changed = true;
    state->key = state->key == KEY_GIVEN ? KEY_VARIES : KEY_GIVEN;
}

void intake_strand(Intake *intake, int question, const char *strand) {
    const CatalogQuestion *entry = &intake->catalog.questions.items[question];
    for (int i = 0; !value_is_missing(strand) && i < entry->concept_count; i++) {
        const char *known = catalog_strand(&intake->catalog, entry->concepts[i]);
        if (!known || strcmp(known, strand) != 0)
            catalog_set_strand(&intake->catalog, entry->concepts[i], strand);
    }
}

bool intake_set_parent(Intake *intake, const char *concept, const char *parent) {
    return intake_alias(intake, &intake->concept_parents, concept, parent);
}

void intake_give_parents(Intake *intake) {
    const Aliases *parents = &intake->concept_parents, *names = &intake->concept_names;
    for (size_t i = 0; i < parents->meanings.count; i++) {
        int concept = names_find(&intake->catalog.concepts, parents->keys.text[i]);
        int named = names_find(&names->keys, parents->meanings.items[i]);
        if (concept >= 0)
            catalog_set_strand(&intake->catalog, concept,
                               named < 0 ? parents->meanings.items[i]
                                         : names->meanings.items[named]);
    }
}
