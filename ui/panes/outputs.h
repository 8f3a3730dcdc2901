/* The files that the teacher's panes save. Each is computed afresh in a task, by the functions
 * that its verb calls. */
#pragma once

#include "insight/clusters/map.h"
#include "insight/clusters/similarity.h"
#include "ui/pane.h"

typedef enum {
    OUTPUT_MASTERY,
    OUTPUT_TESTS,
    OUTPUT_SCORES,
    OUTPUT_LESSON,
    OUTPUT_CURVES,
    OUTPUT_ALERTS,
    OUTPUT_GROUPS,
    OUTPUT_QUESTIONS,
    OUTPUT_STUDENT,
    OUTPUT_TIMELINES,
    OUTPUT_TERMS,
    OUTPUT_CLUSTERS,
    OUTPUT_CLASS_REPORT,
    OUTPUT_STUDENT_REPORT,
    OUTPUT_WORKBOOK,
} OutputKind;

/* Each kind reads the fields that mean something to it. */
typedef struct {
    OutputKind kind;
    const char *class_name; /* NULL for everyone; it must outlive every task */
    int student;            /* in shared_log */
    int test;               /* or ALL_TESTS */
    int after, question;    /* of an explanation */
    bool every_alert;
    bool figure; /* the table's chart, as SVG */
    Subject subject;
    int k;
    MapMethod method;
} OutputRequest;

/* Asks where to save it, for the current log and run. */
void output_offer(App *app, OutputRequest request);
