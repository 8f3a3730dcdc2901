/* A teacher's views as tables, for the verbs and for the panes' exports. */
#pragma once

#include "base/table.h"
#include "insight/class/curves.h"
#include "insight/class/items.h"

typedef struct {
    const Log *log;
    Insight *insight;       /* of that log; only for the tables that say so */
    const char *class_name; /* NULL for everyone */
    int test;               /* or ALL_TESTS */
    int student, concept;   /* each -1 for all */
    bool together;          /* the classes as one, and not side by side */
    bool every_alert;
    Arena *arena;
    Progress *progress;
} ClassQuery;

/* Adds its columns and rows to a table that has none. */
typedef bool ClassTable(const ClassQuery *query, Table *table, Error *error);

ClassTable class_table_tests;    /* a row for each test and class */
ClassTable class_table_scores;   /* for each test and student, absent or not */
ClassTable class_table_lesson;   /* for each question, in the order in which to go over them */
ClassTable class_table_options;  /* for each question and option */
ClassTable class_table_mistakes; /* for each wrong answer of the student, the latest first */

/* These need the insight. */
ClassTable class_table_curves; /* for each concept, class and occasion */
ClassTable class_table_alerts;
ClassTable class_table_groups; /* for each member */
