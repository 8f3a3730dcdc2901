/* A verb of the command line, and what it can ask of the frame around it.
 * Option parsing, --help, the manual and shell completion all come from these tables. */
#pragma once

#include "base/i18n.h"
#include "base/outfile.h"
#include "base/progress.h"
#include "base/table.h"
#include "store/workspace.h"

typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* "FILE", "N"...; NULL for a flag */
    const char *help;
} Option;

/* Options that call_table and call_confirm read, for the lists of the verbs that use them. */
// clang-format off
#define OPTION_JSON {"json", NULL, N_("print JSON, one object a line")}
#define OPTION_FORCE {"force", NULL, N_("replace the output file if it exists")}
#define OPTION_YES {"yes", NULL, N_("do not ask first")}
#define OPTION_PSEUDONYMS {"pseudonyms", NULL, N_("replace students' names and ids")}
#define OPTIONS_TABLE OPTION_JSON, \
    {"as", "FORMAT", N_("print text, csv, json, markdown or latex")}, \
    {"output", "FILE", N_("write to a file: .xlsx, .csv, .jsonl, .md or .tex")}, OPTION_FORCE
// clang-format on

typedef struct Call Call;

typedef struct {
    const char *name;     /* one word, or two such as "dataset delete" */
    const char *operands; /* "RUN [FILE]", "FILE...": brackets and dots set how many */
    const char *summary;
    const char *example;   /* what follows "ktlab " */
    const Option *options; /* ended by {0}; may be NULL */
    bool (*run)(Call *call, Error *error);
} Verb;

typedef struct {
    const char *name, *value;
} GivenOption;

struct Call {
    const Verb *verb;
    char **operands;
    int operand_count;
    ARRAY(GivenOption) given; /* in the order typed; a flag's value is "" */
    Arena words;              /* those that had to be converted to UTF-8 */
    Workspace *workspace;
    Table table;
    Outfile outfile;
};

/* Each area's verbs, ended by NULL. */
extern const Verb *const WORKBENCH_VERBS[],
    *const DATA_VERBS[], *const TRACE_VERBS[], *const RESEARCH_VERBS[],
                                                   *const INSIGHT_VERBS[],
                                                       *const TAG_VERBS[], *const REVIEW_VERBS[];

/* The option's last value, or `fallback`. */
const char *call_text(const Call *call, const char *option, const char *fallback);
bool call_flag(const Call *call, const char *option);

/* The values of a repeated option: start `cursor` at 0; NULL after the last. */
const char *call_next(const Call *call, const char *option, size_t *cursor);

/* Leave `value` alone when the option was not given. */
bool call_integer(const Call *call, const char *option, int low, int high, int *value,
                  Error *error);
bool call_real(const Call *call, const char *option, double low, double high, double *value,
               Error *error);

/* The workspace of --db, $KTLAB_DB or the data folder. The frame closes it. */
Workspace *call_workspace(Call *call, Error *error);

/* Whether that workspace exists already. */
bool call_has_workspace(const Call *call);

/* The stream of --output, or standard output. The frame publishes the file if the verb succeeds,
 * and refuses one under --read-only. */
FILE *call_output(Call *call, Error *error);

/* The same for a result of one format, whose file may have only these endings: ".html .htm". */
FILE *call_output_ending(Call *call, const char *endings, Error *error);

/* The format of --json, --as or --output's extension, else `usual`. */
bool call_format(const Call *call, TableFormat usual, TableFormat *format, Error *error);

/* A table on call_output, in call_format. The frame finishes it. */
Table *call_table(Call *call, TableFormat usual, Error *error);

/* True under --yes, or when the user agrees at a terminal. */
bool call_confirm(const Call *call, Error *error, const char *format, ...) PRINTF_LIKE(3);

/* Finishes the table and the output file, and releases everything. Returns the final outcome. */
bool call_finish(Call *call, bool ok, Error *error);

/* Draws a bar on standard error if that is a terminal. From the first call on, SIGINT, SIGTERM
 * and SIGHUP ask the work to pause. */
Progress *cli_progress(void);
void cli_progress_erase(void);

/* One line on standard error, with control characters made visible. */
void cli_note(const char *format, ...) PRINTF_LIKE(1);
