/* Label Studio's files. Its full JSON is a list of tasks, each with the user's columns under
 * "data", and with "annotations" and "predictions". Its JSON-MIN and CSV are tables, in which a
 * cell of several choices is JSON. Choices and taxonomies give labels; other results are only kept.
 */
#pragma once

#include "bank/bank.h"
#include "bank/files/cells.h"
#include "formats/containers/rows.h"

/* Tasks as the rows of a table. Zeroed, it is ready. The Rows must give nested JSON as text. */
typedef struct {
    int data, id, annotations, predictions; /* the file's columns */
    Names keys;  /* the header: those of "data", and "id" and "annotations" */
    int longest; /* the key with the longest value in the first task */
    Arena row;
} TaskTable;

/* Reads the whole file if it holds tasks, and leaves it before the first. Else `keys` stays empty.
 */
bool tasks_survey(Rows *rows, TaskTable *tasks, Error *error);

/* Turns the file's row into the table's, and adds its labels to the cells: those of the ground
 * truth, else of the last annotation that was not cancelled, else of the last prediction, whose
 * model is then the classifier. The result lasts until the next call. */
bool tasks_read(TaskTable *tasks, Row *row, BankCells *cells, const char **classifier,
                Error *error);
void tasks_free(TaskTable *tasks);

/* Whether a table's cell holds results as JSON; and the same while adding their labels. */
bool is_result_cell(const char *cell);
bool result_cell_read(const char *cell, TermKind column, BankCells *cells);

/* Appends a task. Labels that a person gave are an annotation, and others a prediction. */
void task_write(LoadedBank *loaded, const BankQuestion *question, Buffer *out);

/* Appends the labelling configuration that those tasks need. */
void task_write_configuration(const Taxonomy *taxonomy, Buffer *out);
