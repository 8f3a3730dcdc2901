/* The models, and the settings that each takes. */
#pragma once

#include "base/buffer.h"

typedef struct {
    const char *key;
    enum { SETTING_INTEGER, SETTING_REAL, SETTING_CHOICE } kind;
    double usual, low, high; /* a choice's value is its index */
    const char *help;
    const char *const *choices; /* ended by NULL */
} Setting;

typedef struct {
    const char *name, *summary;
    const Setting *settings; /* ended by {0} */
    bool has_irt;
} ModelInfo;

/* The first is the default. NULL past the last. */
const ModelInfo *model_info(int index);
const ModelInfo *model_info_named(const char *name, Error *error);

enum { MOST_SETTINGS = 24 };

typedef struct {
    const ModelInfo *model;
    double values[MOST_SETTINGS];
} Settings;

/* Starts from the model's defaults and applies "key=value key=value" (or NULL). A bad key or
 * value is an ERROR_USAGE that names the allowed ones. */
bool settings_parse(Settings *settings, const char *model, const char *text, Error *error);
void settings_format(const Settings *settings, Buffer *out);
void setting_format_value(const Setting *setting, double value, Buffer *out);
void setting_format_allowed(const Setting *setting, Buffer *out);

/* 0 for a setting that the model does not have. */
double settings_get(const Settings *settings, const char *key);
