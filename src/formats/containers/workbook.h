/* The parts of an .xlsx file that all of its sheets share, and streaming any part's XML. */
#pragma once

#include "formats/containers/container.h"

#include <expat.h>
#include <zip.h>

/* Elements and attributes are named without their prefixes. `text` is what stood in the element
 * since its start or its last child. A handler fails by returning false with rows->error filled. */
typedef struct Part Part;
struct Part {
    Rows *rows;
    void *context;
    bool (*start)(Part *part, const char *element, const char **attributes);
    bool (*end)(Part *part, const char *element);
    Buffer text;

    zip_file_t *file;
    XML_Parser parser;
    int64_t size, packed, unpacked;
    int64_t quiet; /* bytes since the last event */
    int depth;
    bool failed, ended;
};

bool part_open(Part *part, zip_t *zip, const char *name);

/* Parses until a handler calls part_pause, or to the end. */
bool part_continue(Part *part);
void part_pause(Part *part);
void part_close(Part *part);

/* "" when it is missing. */
const char *part_attribute(const char **attributes, const char *name);

/* A string item, gathered from its runs. Raised text follows a ^, and lowered text a _. */
typedef struct {
    Buffer text;
    size_t kept;
    char shift;
} RichText;

/* Call these at each element's start and end. */
void rich_text_start(RichText *string, const char *element, const char **attributes);
void rich_text_end(RichText *string, const Part *part, const char *element);

/* Sets whether the part's bytes hold the word, much sooner than parsing them would. */
bool part_mentions(Part *part, const char *word, bool *found);

typedef struct {
    zip_t *zip;
    ARRAY(const char *) sheet_parts; /* as rows->sheets */
    ARRAY(const char *) strings;
    ARRAY(const char *) styles; /* their number formats; "" for General */
    bool from_1904;
    bool stale; /* its writer asks for the formulas to be calculated on loading */
    Arena storage;
} Workbook;

bool workbook_open(Workbook *book, Rows *rows);
void workbook_free(Workbook *book);
bool workbook_damaged(Rows *rows);
