/* The views as tables, for the verbs and for the panes' exports.
 * Each adds its columns and rows to a table that has none. */
#pragma once

#include "base/table.h"
#include "insight/class/items.h"
#include "insight/class/summary.h"
#include "insight/clusters/clusters.h"
#include "insight/clusters/map.h"
#include "insight/clusters/similarity.h"

/* A row for each concept that one of the students has answered. Called again, it adds rows. */
void tables_mastery(Table *table, const ClassMastery *mastery, const int *students, int count);
void tables_class_concepts(Table *table, const Log *log, const ClassSummary *summary);
void tables_questions(Table *table, const Insight *insight, const ItemAnalysis *analysis);
void tables_reliability(Table *table, const Log *log, const ItemAnalysis *analysis);
void tables_student(Table *table, const Log *log, const StudentMastery *mastery);

/* Cluster by cluster. `points` may be NULL. */
void tables_clusters(Table *table, const Log *log, Subject subject, const Clusters *clusters,
                     const MapPoint *points);

/* Cells for any table. A number of -1 gives an empty one. */
void cell_name(Table *table, const Names *names, int number);
void cell_assessment(Table *table, const Log *log, int assessment);
void cell_concepts(Table *table, const Log *log, const int *concepts, int count);
void cell_question_concepts(Table *table, const Log *log, int question);

/* Empty unless the time is a date. */
void cell_date(Table *table, double time);

/* Two cells: the id and the name. */
void cell_student(Table *table, const Log *log, int student);

/* Empty unless the time is a date. */
void cell_date(Table *table, double time);

/* Two cells: the marks won and on offer, without decimals where they are whole. */
void cell_marks(Table *table, double points, double possible);

/* Frees the buffer. */
void cell_buffer(Table *table, Buffer *text);
