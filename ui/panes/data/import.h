/* The import being set up in the Data pane. */
#pragma once

#include "formats/import/import.h"
#include "ui/derived.h"

#include <limits.h>

enum {
    TYPED_FILE,
    TYPED_QUESTIONS,
    TYPED_CONCEPT_NAMES,
    TYPED_STUDENTS,
    TYPED_MAP,
    TYPED_NAME,
    TYPED_FORMAT,
    TYPED_ENCODING,
    TYPED_SHEET,
    TYPED_ASSESSMENT,
    TYPED_DATE,
    TYPED_COUNT,
};

/* What the form says, without pointers, so that it can be copied and compared. */
typedef struct {
    char typed[TYPED_COUNT][PATH_MAX];
    ImportOptions options; /* all but its texts */
} ImportRequest;

/* The request's options. `file` and the request must outlive them. */
ImportOptions request_options(const ImportRequest *request, const char **file);

/* A form that has not been filled is zeroed. */
typedef struct {
    Form form;
    int new_choice; /* the place of "a new dataset" among the destinations */
} ImportForm;

/* `current` is offered first, unless its id is 0. */
void import_form_fill(ImportForm *form, const char *file, const Dataset *datasets, int count,
                      const Dataset *current);

/* As form_key. Naming a new dataset chooses it. */
FormResult import_form_key(ImportForm *form, const Key *key);

/* Offers the preview's columns and sheets as the choices of their fields. */
void import_form_offer(ImportForm *form, const ImportReport *preview);

/* Leaves the request's file and `anonymous` to the caller. */
bool import_form_read(const ImportForm *form, ImportRequest *request, Error *error);
bool import_field_is_file(int field);

/* Appends a message with each command-line option in it turned into the field that stands for it.
 * Returns the first such field, or -1. */
int import_form_reword(const ImportForm *form, const char *message, Buffer *out);
