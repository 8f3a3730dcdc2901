/* An HTML page. Markup goes through page_markup, and everyone's words through the others. */
#pragma once

#include "insight/mastery.h"

#include <stdio.h>

/* Set `out` and `insight`, and zero the rest. */
typedef struct {
    FILE *out;
    Insight *insight;
    Buffer text;
    Arena arena; /* freed with the page */
} Page;

/* The title is `heading`, followed by the dataset's name. */
void page_begin(Page *page, const char *heading);

/* Ends the page if `ok`, frees it, and reports any failure since it began. */
bool page_end(Page *page, bool ok, Error *error);

/* Written as it is, so it never takes text from a dataset or a translation. */
void page_markup(Page *page, const char *format, ...) PRINTF_LIKE(2);
void page_text(Page *page, const char *text);

/* An element that holds only text. `tag` may carry attributes: "td class=n". */
void page_element(Page *page, const char *tag, const char *format, ...) PRINTF_LIKE(3);

typedef struct {
    const char *text; /* marked for translation, or NULL */
    bool numeric;
} Heading;

void page_table(Page *page, const Heading *headings, int count);
void page_table_end(Page *page);

/* A cell with the buffer's text. Frees the buffer. */
void page_cell(Page *page, Buffer *text);

/* A cell with the question's id, and its text if it has one. */
void page_question(Page *page, int question);

/* A cell with a number in a printf format, or with a dash for NaN. */
void page_number(Page *page, const char *format, double number);

/* One of the large figures under the title. */
void page_figure(Page *page, const char *label, const char *format, double number);

/* The name, and the id too where it differs. */
void page_student(Page *page, int student);
void page_legend(Page *page);

/* The CSS class that colours a mastery. */
const char *page_level_class(MasteryLevel level);
