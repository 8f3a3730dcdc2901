/* Reading a file of responses into a dataset, all or nothing. */
#pragma once

#include "base/buffer.h"
#include "base/table.h"
#include "formats/dates.h"
#include "store/datasets.h"

#define MAXIMUM_TOP (-1.0)

/* Only `files` and `name` are needed; zero is the default of the rest. */
typedef struct {
    const char *const *files; /* files or folders of one layout; "-" is standard input */
    int file_count;
    const char *name;
    const char *questions;     /* a question bank or Q-matrix */
    const char *concept_names; /* the names of numbered concepts */
    const char *students;      /* a class list */
    const char *format, *encoding, *sheet;
    const char *map;               /* "ROLE=COLUMN,ROLE=COLUMN" */
    const char *assessment, *date; /* instead of what the sheet says */
    double pass;                   /* the share of the maximum that is right; 0 is 60% */
    double maximum;                /* where the file gives none; MAXIMUM_TOP: the best mark given */
    DateOrder dates;
    bool append;    /* to the dataset of that name */
    bool confirmed; /* the user has agreed to the report's `question` */
} ImportOptions;

typedef struct {
    Dataset dataset;        /* afterwards */
    const char *layout;     /* its name for --format */
    const char *assessment; /* NULL for none */
    int64_t rows;           /* read from the files */
    int64_t added, right;   /* responses stored, and the right ones among those read */
    int64_t merged;         /* rows that listed one answer under another concept */
    int64_t blank;          /* no answer */
    int64_t repeated;       /* already in the dataset */
    int64_t replaced;       /* responses of the earlier copy of this assessment */
    Buffer text;            /* all of that and more in sentences, one a line */
    const char *question;   /* set with a failure that `confirmed` would get past */

    /* For a preview. */
    Table sample;                /* the first responses, as understood */
    ARRAY(const char *) columns; /* the file's header, or its first row */
    ARRAY(const char *) sheets;
    Arena storage;
} ImportReport;

/* Free the report whatever the outcome. */
bool import_run(Workspace *workspace, const ImportOptions *options, ImportReport *report,
                Progress *progress, Error *error);

/* Reads the start of the first file as import_run would, and stores nothing. */
bool import_preview(const ImportOptions *options, ImportReport *report, Progress *progress,
                    Error *error);
void import_report_free(ImportReport *report);
