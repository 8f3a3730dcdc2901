/* The objects of a JSON file, one at a time: one on each line, or the elements of one array. */
#pragma once

#include "formats/containers/container.h"

#include <cJSON.h>

enum { JSON_MOST_DEPTH = 32 };

/* The first member of the container's state. */
typedef struct {
    Buffer line;
    Buffer element;   /* gathered from its lines */
    const char *rest; /* of the line in which the last element ended */
    enum { PLACE_START, PLACE_LINES, PLACE_ARRAY, PLACE_PAST_ARRAY } place;
} JsonText;

/* The next object, with its numbers as strings, or NULL at the end. A string in an array stands
 * for {"text": string}. The caller deletes it. */
bool json_next_object(Rows *rows, cJSON **object);
