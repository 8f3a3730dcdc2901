#include "trace/settings.h"

#include "base/i18n.h"
#include "base/system.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const ModelInfo *model_info_named(const char *name, Error *error) {
    Buffer names = {0};
    const ModelInfo *info;
    for (int i = 0; (info = model_info(i)) && strcasecmp(info->name, name) != 0; i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", info->name);
    if (!info)
        error_usage(error, _("there is no model '%s'; choose one of %s"), name,
                    buffer_text(&names));
    buffer_free(&names);
    return info;
}

void setting_format_value(const Setting *setting, double value, Buffer *out) {
    if (setting->kind == SETTING_CHOICE)
        buffer_add_text(out, setting->choices[(int)value]);
    else
        buffer_printf(out, "%.12g", value);
}

void setting_format_allowed(const Setting *setting, Buffer *out) {
    if (setting->kind != SETTING_CHOICE)
        buffer_printf(out,
                      setting->kind == SETTING_INTEGER ? _("a whole number from %.12g to %.12g")
                                                       : _("a number from %.12g to %.12g"),
                      setting->low, setting->high);
    for (int i = 0; setting->choices && setting->choices[i]; i++)
        buffer_printf(out, "%s%s", i ? ", " : "", setting->choices[i]);
}

void settings_format(const Settings *settings, Buffer *out) {
    for (int i = 0; settings->model->settings[i].key; i++) {
        buffer_printf(out, "%s%s=", i ? " " : "", settings->model->settings[i].key);
        setting_format_value(&settings->model->settings[i], settings->values[i], out);
    }
}

static int index_of(const ModelInfo *model, const char *key) {
    for (int i = 0; model->settings[i].key; i++)
        if (!strcasecmp(model->settings[i].key, key))
            return i;
    return -1;
}

double settings_get(const Settings *settings, const char *key) {
    int index = index_of(settings->model, key);
    return index < 0 ? 0 : settings->values[index];
}

static bool read_value(const Setting *setting, const char *text, double *value) {
    if (setting->kind != SETTING_CHOICE)
        return text_to_number(text, value) && *value >= setting->low && *value <= setting->high &&
               (setting->kind == SETTING_REAL || *value == floor(*value));
    for (*value = 0; setting->choices[(int)*value]; ++*value)
        if (!strcasecmp(setting->choices[(int)*value], text))
            return true;
    return false;
}

static bool apply(Settings *settings, char *pair, Error *error) {
    const ModelInfo *model = settings->model;
    char *value = pair;
    const char *key = split_off(&value, "=");
    int index = index_of(model, key);
    if (index >= 0 && value && read_value(&model->settings[index], value, &settings->values[index]))
        return true;
    Buffer allowed = {0};
    if (index < 0) {
        for (int i = 0; model->settings[i].key; i++)
            buffer_printf(&allowed, "%s%s", i ? ", " : "", model->settings[i].key);
        error_usage(error, _("%s has no setting '%s'; its settings are %s"), model->name, key,
                    buffer_text(&allowed));
    } else {
        setting_format_allowed(&model->settings[index], &allowed);
        error_usage(error, _("the setting '%s' cannot be '%s'; allowed: %s"), key,
                    value ? value : "", buffer_text(&allowed));
    }
    buffer_free(&allowed);
    return false;
}

bool settings_parse(Settings *settings, const char *model, const char *text, Error *error) {
    *settings = (Settings){.model = model ? model_info_named(model, error) : model_info(0)};
    if (!settings->model)
        return false;
    for (int i = 0; settings->model->settings[i].key; i++)
        settings->values[i] = settings->model->settings[i].usual;
    char *copy = strdup(text ? text : ""), *rest = copy;
    bool ok = copy || error_memory(error);
    for (char *pair; ok && (pair = strtok_r(rest, " ,", &rest));)
        ok = apply(settings, pair, error);
    free(copy);
    return ok;
}
