/* How well a tagger agrees with labelled questions. Only what a row labels is counted. */
#pragma once

#include "base/progress.h"
#include "base/table.h"
#include "tag/examples.h"
#include "tag/tagger.h"

typedef struct TagEvaluation TagEvaluation;

/* The examples' terms are matched to the tagger's by id. Their taxonomy must outlive the result. */
TagEvaluation *tagger_evaluate(const Tagger *tagger, const Examples *examples, Progress *progress,
                               Error *error);
void tag_evaluation_free(TagEvaluation *evaluation);

/* Each fills an empty table, columns included. */

/* measure, value, rows: awp_f1, awp_recall, pass_through, verdict, top1, and for each kind the
 * micro, macro, head and tail figures of its leaves, then top1 and F1 at each level above them.
 * new_terms_on_sample is the share of a sample of shipped questions that get a term which the
 * shipped taxonomy lacks. Measures without rows are left out. */
void tag_evaluation_summary(const TagEvaluation *evaluation, Table *table);

/* kind, id, name, part (head or tail), support, precision, recall, f1, level, on_sample */
void tag_evaluation_terms(const TagEvaluation *evaluation, Table *table);

/* kind, expected, predicted, count: a missed term beside a wrong one, commonest first */
void tag_evaluation_confusions(const TagEvaluation *evaluation, Table *table);
