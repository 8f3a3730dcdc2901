/* An experiment's JSON file. Wherever a list is allowed, one value may stand for a list of one. */
#include "base/i18n.h"
#include "base/text.h"
#include "research/experiment.h"
#include "trace/settings.h"

#include <cJSON.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 20, LONGEST_NAME = 40, MOST_KEYS = 100 };

static const char *const FILE_KEYS[] = {
    "name",   "about",   "datasets",           "models",  "settings", "protocols", "folds", "seeds",
    "epochs", "time_to", "mean_over_datasets", "compare", NULL};
static const char *const PROTOCOLS[] = {"strict", "paper", NULL};

typedef struct {
    Experiment *experiment;
    const cJSON *root;
    RunRequest job;                     /* the point of the grid that is being visited */
    const cJSON *chosen[MOST_SETTINGS]; /* the value or list of each of the model's settings */
    int points;
} SettingsGrid;

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

static const cJSON *first_of(const cJSON *values) {
    return values && cJSON_IsArray(values) ? values->child : values;
}

#define EACH(item, values)                                                                         \
    for (const cJSON *(item) = first_of(values); (item);                                           \
         (item) = (item) == (values) ? NULL : (item)->next)

static bool check_choice(const char *word, const char *const *allowed, Error *error) {
    Buffer list = {0};
    for (; *allowed && strcmp(word, *allowed) != 0; allowed++)
        buffer_printf(&list, "%s%s", list.size ? ", " : "", *allowed);
    if (!*allowed)
        error_usage(error, _("'%s' is not one of: %s"), word, buffer_text(&list));
    buffer_free(&list);
    return *allowed;
}

static bool at_key(bool ok, const char *key, Error *error) {
    if (!ok)
        error_locate(error, "\"%s\"", key);
    return ok;
}

/* `allowed` may be NULL for any keys. */
static bool check_object(const cJSON *object, const char *const *allowed, Error *error) {
    if (!cJSON_IsObject(object))
        return error_usage(error, _("this must be an object, in { }"));
    if (cJSON_GetArraySize(object) > MOST_KEYS)
        return error_usage(error, _("an object may have at most %d keys"), MOST_KEYS);
    for (const cJSON *item = object->child; item; item = item->next) {
        if (allowed && !check_choice(item->string, allowed, error))
            return false;
        if (member(object, item->string) != item)
            return error_usage(error, _("\"%s\" is given twice"), item->string);
        if (cJSON_IsArray(item) && !item->child)
            return error_usage(error, _("\"%s\" is an empty list"), item->string);
    }
    return true;
}

static bool check_text(const cJSON *value, Error *error) {
    return cJSON_IsString(value) || error_usage(error, _("this must be text, in quotes"));
}

static bool check_integers(const cJSON *root, const char *key, int low, int high, Error *error) {
    const cJSON *values = member(root, key);
    EACH(item, values) {
        double value = cJSON_GetNumberValue(item);
        if (!(value >= low && value <= high && value == floor(value)))
            return error_usage(error, _("\"%s\" takes whole numbers from %d to %d"), key, low,
                               high);
    }
    return true;
}

static bool check_protocols(const cJSON *values, Error *error) {
    EACH(item, values) {
        if (!check_text(item, error) || !check_choice(item->valuestring, PROTOCOLS, error))
            return false;
    }
    return true;
}

/* An entry of "datasets" or "models" is a name, or an object with a name and settings. */
static const char *entry_name(const cJSON *entry) {
    return cJSON_GetStringValue(cJSON_IsObject(entry) ? member(entry, "name") : entry);
}

static bool model_takes(const ModelInfo *model, const char *key) {
    for (const Setting *setting = model->settings; setting->key; setting++)
        if (!strcmp(setting->key, key))
            return true;
    return false;
}

/* A setting applies to those of the `models` that have it, and at least one must. */
static bool check_setting_key(const char *key, const cJSON *models, Error *error) {
    Buffer known = {0};
    Names listed = {0};
    bool taken = false;
    EACH(entry, models) {
        const ModelInfo *model = model_info_named(entry_name(entry), error);
        taken |= model_takes(model, key);
        for (const Setting *setting = model->settings; setting->key; setting++)
            if (names_find(&listed, setting->key) < 0 && names_add(&listed, setting->key) >= 0)
                buffer_printf(&known, "%s%s", known.size ? ", " : "", setting->key);
    }
    if (!taken)
        error_usage(error, _("'%s' is not one of: %s"), key, buffer_text(&known));
    buffer_free(&known);
    names_free(&listed);
    return taken;
}

static bool check_settings(const cJSON *owner, const cJSON *models, Error *error) {
    const cJSON *settings = member(owner, "settings");
    bool ok = !settings || check_object(settings, NULL, error);
    for (const cJSON *item = ok && settings ? settings->child : NULL; ok && item; item = item->next)
        ok = check_setting_key(item->string, models, error);
    return at_key(ok, "settings", error);
}

/* `models` are those that the entries' settings apply to; NULL when the entries are the models. */
static bool check_entries(const cJSON *entries, const cJSON *models, Error *error) {
    static const char *const KEYS[] = {"name", "settings", NULL};
    if (!entries)
        return error_usage(error, _("this key is missing"));
    EACH(entry, entries) {
        if (cJSON_IsObject(entry) && !check_object(entry, KEYS, error))
            return false;
        if (!entry_name(entry))
            return error_usage(error, _("each entry is a name in quotes, or an object with "
                                        "\"name\" and \"settings\""));
        if ((!models && !model_info_named(entry_name(entry), error)) ||
            !at_key(check_settings(entry, models ? models : entry, error), entry_name(entry),
                    error))
            return false;
    }
    return true;
}

static bool check_size(double runs, Error *error) {
    return runs <= MOST_JOBS ||
           error_usage(error, _("the grid has more than %d runs; split it"), MOST_JOBS);
}

static bool check_root(const cJSON *root, Error *error) {
    const cJSON *models = member(root, "models"), *mean = member(root, "mean_over_datasets");
    double pairs =
        (double)cJSON_GetArraySize(models) * cJSON_GetArraySize(member(root, "datasets"));
    return check_object(root, FILE_KEYS, error) && check_size(pairs, error) &&
           at_key(check_entries(models, NULL, error), "models", error) &&
           at_key(check_entries(member(root, "datasets"), models, error), "datasets", error) &&
           check_settings(root, models, error) &&
           at_key(check_protocols(member(root, "protocols"), error), "protocols", error) &&
           check_integers(root, "folds", 0, FOLD_COUNT - 1, error) &&
           check_integers(root, "seeds", 0, INT_MAX, error) &&
           check_integers(root, "epochs", 1, MOST_EXACT_EPOCHS, error) &&
           (!mean || cJSON_IsBool(mean) ||
            error_usage(error, _("\"%s\" takes true or false"), mean->string));
}

/* What a key that is left out stands for. */
static const cJSON *or_usual(const cJSON *root, const char *key, const cJSON *usual) {
    return member(root, key) ? member(root, key) : usual;
}

static bool add_repeats(SettingsGrid *grid, Error *error) {
    static const cJSON ZERO = {.type = cJSON_Number},
                       SEED = {.type = cJSON_Number, .valueint = USUAL_SEED};
    const cJSON *epochs = or_usual(grid->root, "epochs", &ZERO);
    const cJSON *folds = or_usual(grid->root, "folds", &ZERO);
    const cJSON *seeds = or_usual(grid->root, "seeds", &SEED);
    EACH(length, epochs) {
        EACH(fold, folds) {
            EACH(seed, seeds) {
                grid->job.exact_epochs = length->valueint;
                grid->job.fold = fold->valueint;
                grid->job.seed = seed->valueint;
                if (!check_size(++grid->points, error) ||
                    !experiment_add(grid->experiment, &grid->job, error))
                    return false;
            }
        }
    }
    return true;
}

static bool add_value(Buffer *text, const char *key, const cJSON *value, Error *error) {
    if (cJSON_IsNumber(value))
        buffer_printf(text, "%s=%.15g ", key, value->valuedouble);
    else if (cJSON_IsBool(value))
        buffer_printf(text, "%s=%s ", key, cJSON_IsTrue(value) ? "yes" : "no");
    else if (cJSON_IsString(value) && !strpbrk(value->valuestring, " \t\n,="))
        buffer_printf(text, "%s=%s ", key, value->valuestring);
    else
        return error_usage(error, _("\"%s\" takes a number, a word, or a list of them"), key);
    return buffer_ok(text, error);
}

/* Tries every value of each setting from `index` on, after the ones already in `text`. */
static bool add_combinations(SettingsGrid *grid, const ModelInfo *model, int index, Buffer *text,
                             Error *error) {
    const char *key = model->settings[index].key;
    if (!key) {
        grid->job.settings = buffer_text(text);
        return add_repeats(grid, error);
    }
    const cJSON *values = grid->chosen[index];
    if (!values)
        return add_combinations(grid, model, index + 1, text, error);
    size_t size = text->size;
    EACH(value, values) {
        if (!add_value(text, key, value, error) ||
            !add_combinations(grid, model, index + 1, text, error))
            return false;
        buffer_truncate(text, size);
    }
    return true;
}

static bool add_model(SettingsGrid *grid, const cJSON *dataset, const cJSON *entry, Error *error) {
    const ModelInfo *model = model_info_named(entry_name(entry), error);
    const cJSON *owners[] = {entry, dataset, grid->root}; /* the first to give a setting wins */
    for (int index = 0; model->settings[index].key; index++) {
        grid->chosen[index] = NULL;
        for (int i = 0; i < COUNT_OF(owners) && !grid->chosen[index]; i++)
            grid->chosen[index] = member(member(owners[i], "settings"), model->settings[index].key);
    }
    grid->job.model = model->name;
    Buffer text = {0};
    bool ok = add_combinations(grid, model, 0, &text, error);
    buffer_free(&text);
    return at_key(ok, model->name, error);
}

static bool add_grid(Experiment *experiment, const cJSON *root, Error *error) {
    static const cJSON UNNAMED = {.type = cJSON_NULL};
    const cJSON *datasets = member(root, "datasets"), *models = member(root, "models");
    const cJSON *protocols = or_usual(root, "protocols", &UNNAMED);
    SettingsGrid grid = {.experiment = experiment, .root = root};
    EACH(dataset, datasets) {
        EACH(protocol, protocols) {
            EACH(model, models) {
                grid.job.dataset = entry_name(dataset);
                if (!protocol_parse(protocol->valuestring, &grid.job.protocol, error) ||
                    !add_model(&grid, dataset, model, error))
                    return false;
            }
        }
    }
    return true;
}

/* The others race against one run on each dataset, fold and seed, so the model has one setting. */
static bool read_time_to(Experiment *experiment, const cJSON *value, Error *error) {
    if (!check_text(value, error))
        return false;
    const RunRequest *last = NULL;
    for (size_t i = 0; i < experiment->jobs.count; i++) {
        const RunRequest *job = &experiment->jobs.items[i];
        if (strcmp(job->model, value->valuestring) != 0)
            continue;
        if (last && !strcmp(last->dataset, job->dataset) &&
            (strcmp(last->settings, job->settings) != 0 || last->exact_epochs != job->exact_epochs))
            return error_usage(error, _("'%s' has several settings in this grid; give it one"),
                               job->model);
        last = job;
    }
    if (!last)
        return error_usage(error, _("'%s' is not one of the experiment's models"),
                           value->valuestring);
    experiment->time_to = last->model;
    return true;
}

static bool read_compared(Experiment *experiment, const cJSON *root, Error *error) {
    const cJSON *keys = member(root, "compare");
    experiment->compared = "";
    EACH(key, keys) {
        if (!check_text(key, error) ||
            (strcmp(key->valuestring, "epochs") != 0 &&
             !check_setting_key(key->valuestring, member(root, "models"), error)))
            return false;
        experiment->compared =
            arena_printf(&experiment->storage, "%s%s ", experiment->compared, key->valuestring);
        if (!experiment->compared)
            return error_memory(error);
    }
    return true;
}

/* Names go into run names and file names. Without one, the file's own name serves. */
static bool read_name(Experiment *experiment, const cJSON *value, const char *path, Error *error) {
    if (value && !check_text(value, error))
        return false;
    const char *name = value ? value->valuestring : basename(path);
    const char *extension = value ? NULL : strrchr(name, '.');
    size_t size = extension ? (size_t)(extension - name) : strlen(name);
    char *copy = arena_copy(&experiment->storage, name, size);
    if (!copy)
        return error_memory(error);
    for (char *at = copy; *at; at++)
        if ((unsigned char)*at <= ' ' || *at == '/')
            *at = '-';
    experiment->name = copy;
    return (size && size <= LONGEST_NAME && *copy != '-' && *copy != '.') ||
           error_usage(error, _("give a name of 1 to %d bytes that starts with a letter or digit"),
                       LONGEST_NAME);
}

static bool read_text(const char *path, Experiment *experiment, Error *error) {
    char *text = arena_alloc(&experiment->storage, MOST_BYTES + 2, 1);
    if (!text)
        return error_memory(error);
    experiment->text = text;
    FILE *file = fopen(path, "r");
    size_t size = file ? fread(text, 1, MOST_BYTES + 1, file) : 0;
    bool ok = (file && !ferror(file)) || error_set(error, _("cannot read: %s"), strerror(errno));
    if (file)
        fclose(file);
    if (ok && size > MOST_BYTES)
        return error_usage(error, _("an experiment file may hold at most 1 MB"));
    /* cJSON would cut the text, or a string in it, at a zero. */
    if (ok && (strlen(text) != size || strstr(text, "\\u0000") || !text_is_utf8(text, size)))
        return error_usage(error, _("this is not UTF-8 text; save it as UTF-8"));
    return ok;
}

static cJSON *parse(const char *text, Error *error) {
    const char *end = text;
    errno = 0;
    cJSON *root = cJSON_ParseWithOpts(text, &end, true);
    int line = 1;
    for (const char *at = text; !root && at < end; at++)
        line += *at == '\n';
    if (!root && errno == ENOMEM)
        error_memory(error);
    else if (!root)
        error_usage(error,
                    _("line %d is not valid JSON; look for a missing or extra comma, quote or "
                      "bracket"),
                    line);
    return root;
}

bool experiment_read(const char *path, Experiment *experiment, Error *error) {
    *experiment = (Experiment){0};
    cJSON *root = read_text(path, experiment, error) ? parse(experiment->text, error) : NULL;
    const cJSON *time_to = member(root, "time_to");
    bool ok = root && check_root(root, error) &&
              at_key(read_name(experiment, member(root, "name"), path, error), "name", error) &&
              at_key(read_compared(experiment, root, error), "compare", error) &&
              add_grid(experiment, root, error) &&
              (!time_to || at_key(read_time_to(experiment, time_to, error), "time_to", error));
    experiment->mean_over_datasets = cJSON_IsTrue(member(root, "mean_over_datasets"));
    cJSON_Delete(root);
    if (!ok)
        error_locate(error, "%s", path);
    return ok;
}
