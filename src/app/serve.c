#include "app/serve.h"

#include "base/i18n.h"
#include "base/text.h"
#include "formats/cells/dates.h"
#include "formats/cells/values.h"

#include <cJSON.h>
#include <float.h>

enum { LONGEST_REQUEST = 1 << 16, MOST_CONCEPTS_GIVEN = 64 };

typedef struct {
    LiveDataset *live;
    const cJSON *object;
    NewAnswer answer;
    bool other_concepts; /* they were given for a stored question, and are not its own */
    Arena *arena;
    Buffer *out;
} ServeRequest;

/* A value as a table's cell would hold it, without spaces around it; NULL for a list, an object,
 * null or "". */
static const char *cell_of(const cJSON *item, Arena *arena) {
    if (cJSON_IsNumber(item))
        return arena_printf(arena, "%.15g", item->valuedouble);
    if (cJSON_IsBool(item))
        return cJSON_IsTrue(item) ? "1" : "0";
    const char *text = cJSON_IsString(item) ? item->valuestring : "";
    text += strspn(text, " \t");
    int size = (int)strlen(text);
    while (size && strchr(" \t", text[size - 1]))
        size--;
    return !size ? NULL : text[size] ? arena_printf(arena, "%.*s", size, text) : text;
}

static const char *field(const ServeRequest *request, const char *key) {
    return cell_of(cJSON_GetObjectItemCaseSensitive(request->object, key), request->arena);
}

static bool read_id(const ServeRequest *request, const char *key, const char **id, Error *error) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(request->object, key);
    if (cJSON_IsNumber(item) && fabs(item->valuedouble) >= 1e15)
        return error_set(error, _("\"%s\" is too long for a JSON number; put it in quotes"), key);
    return (*id = field(request, key)) || error_set(error, _("the request needs \"%s\""), key);
}

static bool read_amount(const ServeRequest *request, const char *key, double *amount,
                        Error *error) {
    const char *text = field(request, key);
    return !text || (text_to_number(text, amount) && *amount >= 0 && *amount < FLT_MAX) ||
           error_set(error, _("\"%s\" must be a number, 0 or more"), key);
}

static bool has_concept(const NewAnswer *answer, const char *name) {
    for (int i = 0; i < answer->concept_count; i++)
        if (!strcmp(answer->concepts[i], name))
            return true;
    return false;
}

static bool add_concept(ServeRequest *request, const char **concepts, const char *name,
                        Error *error) {
    NewAnswer *answer = &request->answer;
    if (!name || answer->concept_count == MOST_CONCEPTS_GIVEN)
        return error_set(error, _("\"concepts\" must be up to %d names"), MOST_CONCEPTS_GIVEN);
    if (!live_dataset_resolve_concept(request->live, &name, request->arena, error))
        return false;
    if (!has_concept(answer, name))
        concepts[answer->concept_count++] = name;
    return true;
}

static bool gives_other_concepts(const ServeRequest *request) {
    const NewAnswer *answer = &request->answer;
    const Log *log = live_dataset_log(request->live);
    int question = live_dataset_question(request->live, answer->question);
    if (question < 0 || !answer->concept_count)
        return false;
    int shared = 0, first = log->concept_first[question], end = log->concept_first[question + 1];
    for (int i = first; i < end; i++)
        shared += has_concept(answer, log->concepts.text[log->concept[i]]);
    return shared != answer->concept_count || shared != end - first;
}

static bool read_question(ServeRequest *request, Error *error) {
    NewAnswer *answer = &request->answer;
    const char **concepts = arena_reserve(request->arena, MOST_CONCEPTS_GIVEN, sizeof *concepts);
    const char *test = field(request, "assessment"), *list = field(request, "concepts");
    if (!arena_ok(request->arena, error) || !read_id(request, "question", &answer->question, error))
        return false;
    if (test) {
        const char *id = arena_printf(request->arena, "%s / %s", test, answer->question);
        if (!id || live_dataset_question(request->live, id) < 0)
            return error_set(error, _("the test '%s' has no question '%s'; make the test first"),
                             test, answer->question);
        answer->question = id;
    }
    answer->concepts = concepts;
    const cJSON *given = cJSON_GetObjectItemCaseSensitive(request->object, "concepts");
    bool ok = true;
    for (const cJSON *item = given ? given->child : NULL; ok && item; item = item->next)
        ok = add_concept(request, concepts, cell_of(item, request->arena), error);
    Buffer name = {0};
    while (ok && list && concepts_next(&list, CONCEPTS_NATIVE, &name))
        ok = add_concept(request, concepts, arena_text(request->arena, buffer_text(&name)), error);
    request->arena->failed |= name.failed;
    buffer_free(&name);
    request->other_concepts = gives_other_concepts(request);
    return ok && arena_ok(request->arena, error);
}

/* As in a table, `correct` decides, then the points, and then the key. */
static bool read_mark(ServeRequest *request, Error *error) {
    const Log *log = live_dataset_log(request->live);
    Response *response = &request->answer.response;
    int question = live_dataset_question(request->live, request->answer.question);
    const char *correct = field(request, "correct"), *key = field(request, "key");
    const char *choice = field(request, "choice");
    if (!key && question >= 0 && *live_dataset_key(request->live, question))
        key = live_dataset_key(request->live, question);
    if (choice)
        choice = arena_text(request->arena, choice_spelled(choice, key, (char[WORD_SIZE]){0}));
    request->answer.choice = choice;
    if (!read_amount(request, "points", &response->points, error) ||
        !read_amount(request, "maximum", &response->maximum, error))
        return false;
    if (isnan(response->maximum) && question >= 0 && log->full_marks[question] > 0)
        response->maximum = log->full_marks[question];
    if (!isnan(response->points) && !(response->maximum > 0))
        return error_set(error, _("the request needs \"%s\""), "maximum");
    if (!isnan(response->points) &&
        !points_judge(response->points, response->maximum, live_dataset_pass(request->live),
                      &response->correct, error))
        return false;
    Mark mark = NO_MARK;
    if (correct && !(mark_parse(correct, &mark) && mark.kind != MARK_NONE &&
                     (mark.kind != MARK_POINTS || mark.points == 0 || mark.points == 1)))
        return error_set(error, _("\"correct\" must be 1 or 0; give part marks as \"points\""));
    if (correct)
        response->correct = mark.kind == MARK_POINTS ? mark.points == 1 : mark.kind == MARK_RIGHT;
    else if (isnan(response->points) && choice && key)
        response->correct = choice_matches_key(choice, key);
    else if (isnan(response->points))
        return error_set(error, _("the request needs \"%s\""), choice ? "key" : "correct");
    if (isnan(response->points))
        response->points = response->correct * response->maximum;
    return true;
}

static bool serve_answer(ServeRequest *request, Error *error) {
    Response *response = &request->answer.response;
    if (!read_question(request, error) || !read_mark(request, error) ||
        !read_amount(request, "duration", &response->duration, error) ||
        !read_amount(request, "hints", &response->hints, error) ||
        !read_amount(request, "attempts", &response->attempts, error) ||
        !arena_ok(request->arena, error) ||
        !live_dataset_answer(request->live, &request->answer, error))
        return false;
    buffer_printf(request->out, "{\"ok\":true,\"correct\":%d", response->correct);
    return true;
}

static void add_number(Buffer *out, const char *before, double number, int decimals) {
    buffer_add_text(out, before);
    text_add_fixed(out, number, decimals);
}

static void add_string(Buffer *out, const char *before, const char *text) {
    buffer_add_text(out, before);
    text_add_json(out, text);
}

static bool serve_chance(ServeRequest *request, Error *error) {
    float p;
    if (!read_question(request, error) ||
        !live_dataset_chance(request->live, &request->answer, &p, error))
        return false;
    add_number(request->out, "{\"p\":", p, 6);
    return true;
}

static bool serve_mastery(ServeRequest *request, Error *error) {
    StudentMastery mastery;
    if (!live_dataset_mastery(request->live, &request->answer, request->arena, &mastery, error))
        return false;
    Buffer *out = request->out;
    buffer_add_text(out, "{\"mastery\":[");
    for (int i = 0; i < mastery.seen; i++) {
        const Mastery *cell = &mastery.concepts[i].now;
        add_string(out, i ? ",{\"concept\":" : "{\"concept\":",
                   live_dataset_log(request->live)->concepts.text[cell->concept]);
        add_number(out, ",\"mastery\":", cell->mastery, 4);
        add_number(out, ",\"low\":", cell->low, 4);
        add_number(out, ",\"high\":", cell->high, 4);
        add_string(out, ",\"level\":", mastery_level_name(cell->level));
        add_number(out, ",\"answers\":", cell->answers, 0);
        add_number(out, ",\"points\":", cell->points, 2);
        add_number(out, ",\"possible\":", cell->possible, 2);
        buffer_add_text(out, "}");
    }
    buffer_add_text(out, "]");
    return true;
}

static bool serve_next(ServeRequest *request, Error *error) {
    const Log *log = live_dataset_log(request->live);
    int question, concept;
    float p;
    if (!live_dataset_next(request->live, &request->answer, request->arena, &question, &concept,
                           error))
        return false;
    if (question < 0)
        return error_set(error,
                         _("no question of this dataset has a concept, so none can be chosen"));
    request->answer.question = log->questions.text[question];
    if (!live_dataset_chance(request->live, &request->answer, &p, error))
        return false;
    add_string(request->out, "{\"question\":", request->answer.question);
    add_string(request->out, ",\"concept\":", log->concepts.text[concept]);
    add_number(request->out, ",\"p\":", p, 6);
    return true;
}

static bool is_known(const char *key) {
    static const char *const KEYS[] = {"op",       "student",  "question", "correct",
                                       "time",     "concepts", "name",     "class",
                                       "points",   "maximum",  "choice",   "key",
                                       "duration", "hints",    "attempts", "assessment"};
    for (int i = 0; i < COUNT_OF(KEYS); i++)
        if (!strcmp(KEYS[i], key))
            return true;
    return false;
}

/* Refuses the values that `field` would pass over. */
static bool check_values(const cJSON *object, Error *error) {
    for (const cJSON *item = object->child; item; item = item->next) {
        bool nested =
            cJSON_IsObject(item) || (cJSON_IsArray(item) && strcmp(item->string, "concepts") != 0);
        if (is_known(item->string) &&
            (nested || cJSON_GetObjectItemCaseSensitive(object, item->string) != item))
            return error_set(error, _("\"%s\" must have one plain value"), item->string);
    }
    return true;
}

/* A misspelt key must not be lost without a word. */
static void list_ignored(const ServeRequest *request) {
    int count = 0;
    for (const cJSON *item = request->object->child; item; item = item->next)
        if (!is_known(item->string) ||
            (request->other_concepts && !strcmp(item->string, "concepts")))
            add_string(request->out, count++ ? "," : ",\"ignored\":[", item->string);
    buffer_add_text(request->out, count ? "]}\n" : "}\n");
}

static bool serve_object(ServeRequest *request, Error *error) {
    static const struct {
        const char *name;
        bool (*serve)(ServeRequest *request, Error *error); /* leaves the reply open */
    } OPS[] = {{"answer", serve_answer},
               {"chance", serve_chance},
               {"mastery", serve_mastery},
               {"next", serve_next}};
    const char *op = field(request, "op"), *time = field(request, "time");
    int found = 0;
    while (found < COUNT_OF(OPS) && !(op && !strcmp(op, OPS[found].name)))
        found++;
    if (found == COUNT_OF(OPS))
        return error_set(error, _("\"op\" must be answer, chance, mastery or next"));
    NewAnswer *answer = &request->answer;
    *answer = (NewAnswer){.name = field(request, "name"),
                          .group = field(request, "class"),
                          .response = RESPONSE_NONE};
    DateReader dates = {.numbers = NUMBERS_SECONDS};
    if (!check_values(request->object, error) ||
        !read_id(request, "student", &answer->student, error) ||
        !live_dataset_resolve_student(request->live, &answer->student, request->arena, error) ||
        (time && !date_read(&dates, time, &answer->response.time, error)))
        return false;
    if (dates.guessed || dates.year_assumed)
        return error_set(error, _("give \"time\" as seconds since 1970, or as 2026-09-18T10:30"));
    if (!arena_ok(request->arena, error) || !OPS[found].serve(request, error))
        return false;
    list_ignored(request);
    return true;
}

static bool serve_line(LiveDataset *live, RawLine line, Arena *arena, Buffer *out, Error *error) {
    if (!line.bytes || line.size > LONGEST_REQUEST)
        return error_set(error, _("a request may have %d bytes at most"), LONGEST_REQUEST);
    bool is_text = strlen(line.bytes) == line.size && text_is_utf8(line.bytes, line.size) &&
                   !strstr(line.bytes, "\\u0000");
    cJSON *object = is_text ? cJSON_ParseWithOpts(line.bytes, NULL, true) : NULL;
    bool ok = cJSON_IsObject(object)
                  ? serve_object(&(ServeRequest){live, object, .arena = arena, .out = out}, error)
                  : error_set(error, _("the line is not one JSON object in UTF-8"));
    cJSON_Delete(object);
    return ok || (arena->failed && error_memory(error)); /* a value that was lost is not missing */
}

static void add_error(Buffer *out, const Error *error) {
    add_string(out, "{\"error\":", error->message);
    buffer_add_text(out, "}\n");
}

bool serve_lines(LiveDataset *live, const RawLine *lines, size_t count, Buffer *out, Error *error) {
    size_t start = out->size;
    Arena arena = {0};
    Error failure;
    bool sound = live_dataset_refresh(live, &failure);
    for (size_t i = 0; sound && i < count; i++) {
        arena_reset(&arena);
        if (!serve_line(live, lines[i], &arena, out, &failure))
            add_error(out, &failure);
        sound = live_dataset_is_sound(live);
    }
    arena_free(&arena);
    if (!sound || (!out->failed && !live_dataset_commit(live, &failure))) {
        buffer_truncate(out, start); /* these replies rest on answers that were not stored */
        for (size_t i = 0; i < count; i++)
            add_error(out, &failure);
    }
    return buffer_ok(out, error);
}
