#include "trace/warm_start.h"

#include "base/numeric.h"
#include "store/datasets.h"

static bool is_word(const char *part, size_t size, const char *word) {
    return strlen(word) == size && !strncmp(part, word, size);
}

static bool is_in_part(const Param *param, const char *part, size_t size) {
    if (is_word(part, size, "embeddings") || is_word(part, size, "network"))
        return is_word(part, size, param->indexed_by ? "embeddings" : "network");
    return !strncmp(param->name, part, size);
}

static bool refuse_part(const Model *model, const char *part, size_t size, Error *error) {
    Names stems = {0};
    Buffer list = {0};
    for (const Param *at = model->params.items; at < model->params.items + model->params.count;
         at++)
        if (!at->measured)
            names_add_sized(&stems, at->name, strcspn(at->name, ". "));
    for (int i = 0; i < stems.count; i++)
        buffer_printf(&list, ", %s", stems.text[i]);
    error_format(error, ERROR_USAGE,
                 _("%s has no part '%.*s' to freeze; choose from embeddings, network%s"),
                 model->kind->info.name, (int)size, part, buffer_text(&list));
    buffer_free(&list);
    names_free(&stems);
    return false;
}

bool warm_start_freeze(Model *model, const char *parts, Error *error) {
    Param *first = model->params.items, *end = first + model->params.count;
    if (!*parts)
        return true;
    if (model->kind->sweep)
        return error_usage(error, _("%s has no parts to freeze"), model->kind->info.name);
    for (size_t size; *parts; parts += size + (parts[size] == ',')) {
        bool found = false;
        size = strcspn(parts, ",");
        for (Param *param = first; size && param < end; param++)
            if (!param->measured && is_in_part(param, parts, size))
                found = param->frozen = true;
        if (!found)
            return refuse_part(model, parts, size, error);
    }
    for (const Param *param = first; param < end; param++)
        if (!param->frozen)
            return true;
    return error_usage(
        error,
        _("every part would be frozen; to use a run as it is, give 'ktlab predict' --dataset"));
}

static bool same_shapes(const Params *a, const Params *b) {
    bool same = a->count == b->count;
    for (int i = 0; same && i < a->count; i++)
        same = a->items[i].rows == b->items[i].rows && a->items[i].cols == b->items[i].cols;
    return same;
}

bool warm_start_check(const Settings *settings, const Run *origin, const char *frozen,
                      Error *error) {
    Settings before;
    if (!settings_parse(&before, origin->model, origin->settings, error))
        return false;
    Model models[2];
    for (int i = 0; i < 2; i++) {
        model_start(&models[i], i ? &before : settings);
        models[i].vocabulary.known = models[i].vocabulary.known_concepts = 1;
    }
    bool ok = model_declare(&models[0], error) && model_declare(&models[1], error);
    if (ok &&
        (before.model != settings->model || !same_shapes(&models[0].params, &models[1].params) ||
         model_setting(&models[0], "heads") != model_setting(&models[1], "heads")))
        ok = error_usage(error,
                         _("a run that starts from '%s' keeps its model and sizes; change only "
                           "settings of training, such as rate or dropout"),
                         origin->name);
    ok = ok && warm_start_freeze(&models[0], frozen, error);
    model_free(&models[0]);
    model_free(&models[1]);
    return ok;
}

/* How many answers two students share: all of the shorter history, or none. */
static size_t shared_answers(const Log *log, int student, const Log *other, int namesake) {
    Responses a = log_history(log, student), b = log_history(other, namesake);
    size_t count = MIN(a.count, b.count);
    for (size_t i = 0; i < count; i++)
        if (a.correct[i] != b.correct[i] ||
            strcmp(log->questions.text[a.question[i]], other->questions.text[b.question[i]]) != 0)
            return 0;
    return count;
}

/* Two cohorts may number their students alike, and a few of those will answer alike by chance. So
 * only a fifth of a side's answers or more is a leak; a wrong fold gives nearly all. */
static bool side_leaks(const Log *log, const StudentSplit *split, Split side, const Log *other,
                       const Split *side_there) {
    size_t all = 0, shared = 0;
    for (int i = split->first[side]; i < split->first[side + 1]; i++) {
        int student = split->students[i];
        int namesake = names_find(&other->students, log->students.text[student]);
        all += log_history(log, student).count;
        if (namesake >= 0 && side_there[namesake] < side)
            shared += shared_answers(log, student, other, namesake);
    }
    return shared && 5 * shared >= all;
}

static bool find_leak(Workspace *workspace, const Run *origin, const Log *log,
                      const StudentSplit *split, bool *leaks, Error *error) {
    Log other = {0};
    Arena arena = {0};
    StudentSplit there;
    bool ok = origin->behind ? log_load_at(workspace, origin->dataset, origin->dataset_revision,
                                           &other, NULL, error)
                             : log_load(workspace, origin->dataset, &other, NULL, error);
    Split *sides = ARENA_NEW(&arena, Split, other.students.count + 1); /* SPLIT_TRAIN at first */
    if (ok && sides && run_has_test_fold(origin) &&
        division_make(&there, &other, origin->fold, false, &arena, error))
        for (int i = there.first[SPLIT_VALID]; i < there.first[SPLIT_ALL]; i++)
            sides[there.students[i]] = i < there.first[SPLIT_TEST] ? SPLIT_VALID : SPLIT_TEST;
    ok = ok && arena_ok(&arena, error);
    *leaks = ok && (side_leaks(log, split, SPLIT_VALID, &other, sides) ||
                    side_leaks(log, split, SPLIT_TEST, &other, sides));
    arena_free(&arena);
    log_free(&other);
    return ok;
}

bool warm_start_check_leak(Workspace *workspace, const Run *run, const Log *log,
                           const StudentSplit *split, Error *error) {
    Arena arena = {0};
    Names met = {0}; /* a deleted run's name may have been given again, so the chain can loop */
    Run origin = *run;
    bool ok = true, exists = run_has_test_fold(run), has_data = false, leaks = false;
    while (ok && exists && !leaks && *origin.origin && names_find(&met, origin.origin) < 0) {
        const char *name = origin.origin;
        ok = (names_add(&met, name) >= 0 || error_memory(error)) &&
             runs_exists(workspace, name, &exists, error) &&
             (!exists || (runs_find(workspace, name, &arena, &origin, error) &&
                          datasets_exists(workspace, origin.dataset, &has_data, error) &&
                          (!has_data || find_leak(workspace, &origin, log, split, &leaks, error))));
    }
    if (leaks)
        ok = error_usage(error,
                         _("the run '%s' has learned from answers that this run holds out; use the "
                           "same fold as it did, or other students"),
                         origin.name);
    names_free(&met);
    arena_free(&arena);
    return ok;
}

void warm_start_adopt(Model *model, const Model *origin) {

    model->version = origin->version;
    model->reads = origin->reads;
}

/* The origin's row that stands for the same thing, or -1. */
static int matching_row(const Vocabulary *ours, const Vocabulary *theirs, TableRows rows, int row) {
    int concepts = ours->known_concepts;
    if (rows == BY_CONCEPT_AND_ANSWER) {
        int concept = names_find(&theirs->concepts, ours->concepts.text[row / 2]);
        return concept < 0 ? -1 : 2 * concept + row % 2;
    }
    if ((rows == BY_CONCEPT || rows == BY_NODE) && row < concepts)
        return names_find(&theirs->concepts, ours->concepts.text[row]);
    if (rows == BY_CONCEPT) /* a last row, for unseen concepts */
        return theirs->known_concepts;
    const char *id = ours->questions.text[rows == BY_NODE ? row - concepts : row];
    int item = theirs->item_of.items[names_find(&theirs->log->questions, id)];
    return item >= theirs->known ? -1 : item + (rows == BY_NODE ? theirs->known_concepts : 0);
}

void warm_start_copy(Model *model, const Model *origin) {
    for (int i = 0; i < MIN(model->params.count, origin->params.count); i++) {
        const Param *to = &model->params.items[i], *from = &origin->params.items[i];
        for (int row = 0; !to->measured && to->cols == from->cols && row < to->rows; row++) {
            int source = to->indexed_by ? matching_row(&model->vocabulary, &origin->vocabulary,
                                                       to->indexed_by, row)
                                        : row;
            float *values = param_row(&model->params, to, row);
            if (source >= 0 && source < from->rows)
                memcpy(values, param_row(&origin->params, from, source), to->cols * sizeof *values);
            else if (to->frozen && !model->kind->pretrain)
                memset(values, 0, to->cols * sizeof *values);
        }
    }
}
