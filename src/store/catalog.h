/* A dataset's students, questions and assessments in memory: everything but its responses.
 * Zeroed, a Catalog is empty and ready. Running out of memory sets `storage.failed`. */
#pragma once

#include "base/buffer.h"
#include "base/names.h"
#include "store/datasets.h"
#include "store/log_load.h"

typedef struct {
    int number;               /* what its responses call it */
    const char *name, *group; /* NULL for none */
    int8_t fold;
    bool changed; /* catalog_save writes it */
} CatalogStudent;

typedef struct QuestionValue {
    int attribute;
    const char *value;
    struct QuestionValue *next;
} QuestionValue;

typedef struct {
    int number;
    int assessment;      /* or -1 */
    const char *text;    /* NULL for none, like the next two */
    const char *answer;  /* its key or model answer */
    const char *options; /* one a line, each after its label: "A. 12" */
    double full_marks;   /* 0 where unknown */
    int *concepts, concept_count;
    QuestionValue *values;
    bool predicted, changed;
} CatalogQuestion;

/* An assessment's sheet lists the student. Both are indexes in the catalog. */
typedef struct {
    int assessment, student;
} RollEntry;

/* Each array is in the order of the Names beside it. */
typedef struct {
    Names student_ids, question_ids, assessment_names, concepts, attributes;
    ARRAY(CatalogStudent) students;
    ARRAY(CatalogQuestion) questions;
    ARRAY(double) assessment_times;
    ARRAY(int) assessment_numbers;  /* as stored */
    ARRAY(bool) assessment_dropped; /* as far as any is: catalog_save passes over them */
    int stored_choices;             /* catalog_save writes the others */
    CatalogBounds next;             /* the numbers for new entries */
    Names choices;                  /* a Response's `choice` is a number here */
    ARRAY(const char *) strands;    /* by concept, as far as any has one: see catalog_strand */
    ARRAY(RollEntry) roll;
    ARRAY(ClassMove) moves; /* by student, then time */
    Arena storage;
} Catalog;

/* A question of an assessment has the id "ASSESSMENT / LABEL". */
#define SCOPE_SEPARATOR " / "
const char *catalog_label(const Catalog *catalog, int question);

/* Each gives the entry's index, adding it when new; -1 when memory ran out. */
int catalog_student(Catalog *catalog, const char *id);
int catalog_question(Catalog *catalog, const char *id);
int catalog_assessment(Catalog *catalog, const char *name, double time);
int catalog_choice(Catalog *catalog, const char *text);

/* Notes that the assessment's sheet has a row for the student, with marks or without. */
void catalog_enrol(Catalog *catalog, int assessment, int student);

/* A concept's parent in a tree; NULL for none. */
void catalog_set_strand(Catalog *catalog, int concept, const char *strand);
const char *catalog_strand(const Catalog *catalog, int concept);

/* Gives the question the concept, if it lacks it. Returns the concept's index, or -1. */
int catalog_add_concept(Catalog *catalog, int question, const char *concept);
void catalog_set_value(Catalog *catalog, int question, const char *attribute, const char *value);

/* NULL where it is not given. */
const char *catalog_value(const Catalog *catalog, int question, int attribute);

/* The index of the entry with this stored number, or -1. */
int catalog_student_numbered(const Catalog *catalog, int64_t number);
int catalog_question_numbered(const Catalog *catalog, int64_t number);
int catalog_assessment_numbered(const Catalog *catalog, int64_t number);

/* Call it inside a transaction, to see one state. */
bool catalog_load(Workspace *workspace, int64_t dataset, Catalog *catalog, Error *error);

/* Only the entries within the bounds. */
bool catalog_load_within(Workspace *workspace, int64_t dataset, const CatalogBounds *bounds,
                         Catalog *catalog, Error *error);

/* Writes the changed entries in short transactions, or in the caller's. */
bool catalog_save(Workspace *workspace, int64_t dataset, const Catalog *catalog, Error *error);
void catalog_free(Catalog *catalog);
