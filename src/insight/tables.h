/* The views as tables, for the verbs and for the panes' exports.
 * Each adds its columns and rows to a table that has none. */
#pragma once

#include "base/table.h"
#include "insight/class/items.h"
#include "insight/class/summary.h"
#include "insight/clusters/clusters.h"
#include "insight/clusters/map.h"
#include "insight/clusters/similarity.h"
#include "insight/student/explain.h"

/* A row for each concept that one of the students has answered. Called again, it adds rows. */
void tables_mastery(Table *table, const ClassMastery *mastery, const int *students, int count);
void tables_class_concepts(Table *table, const Log *log, const ClassSummary *summary);
void tables_questions(Table *table, const Insight *insight, const ItemAnalysis *analysis);
void tables_reliability(Table *table, const Log *log, const ItemAnalysis *analysis);
void tables_student(Table *table, const Log *log, const StudentMastery *mastery);

/* The listed concepts' timelines, of those that mastery_timelines gives. */
void tables_timelines(Table *table, const Log *log, const Timeline *timelines, const int *concepts,
                      int count);

/* A row for each term; a run without IRT terms gets one row, for its chance. */
void tables_explanation(Table *table, const Log *log, int question, const Explanation *explanation);

/* That table's columns, and one row of it. */
void tables_start_terms(Table *table);
void tables_term(Table *table, const Log *log, int question, float p, const IrtTerm *term);

/* Cluster by cluster. `points` may be NULL. */
void tables_clusters(Table *table, const Log *log, Subject subject, const Clusters *clusters,
                     const MapPoint *points);

/* Cells for any table. A number of -1 gives an empty one. */
void cell_name(Table *table, const Names *names, int number);
void cell_assessment(Table *table, const Log *log, int assessment);
void cell_concepts(Table *table, const Log *log, const int *concepts, int count);
void cell_question_concepts(Table *table, const Log *log, int question);

/* Two cells: the id and the name. */
void cell_student(Table *table, const Log *log, int student);

/* Empty unless the time is a date. */
void cell_date(Table *table, double time);

/* Two cells: the marks won and on offer, without decimals where they are whole. */
void cell_marks(Table *table, double points, double possible);

/* Frees the buffer. */
void cell_buffer(Table *table, Buffer *text);
