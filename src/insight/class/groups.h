/* Small groups, each from one class, whose members are weak at the same concept. */
#pragma once

#include "insight/mastery.h"

enum { LARGEST_GROUP = 6 }; /* as many as sit round one table */

typedef struct {
    const char *class_name; /* "" for none */
    int concept;
    float mastery; /* the members' mean */
    int count;
    int *students; /* weakest first */
} NeedGroup;

typedef struct {
    int count;
    NeedGroup *items; /* class by class, the weakest first; a student is in at most one */
} NeedGroups;

/* A student's need is their weakest weak concept. One who would be alone with it joins classmates
 * on another of their weak concepts, if there are any. A need that many share is split by mastery.
 */
bool groups_form(const ClassMastery *mastery, const int *students, int count, Arena *arena,
                 NeedGroups *groups, Error *error);
