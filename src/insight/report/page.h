/* An HTML page. Markup goes through page_markup, and everyone's words through the others. */
#pragma once

#include "insight/mastery.h"

#include <stdio.h>

/* Set `out` and `insight`, and zero the rest. */
typedef struct {
    FILE *out;
    Insight *insight;
    Buffer text, maths;
    int sheets;  /* begun so far */
    Arena arena; /* freed with the page */
} Page;

/* A file with this title, followed by the dataset's name, and nothing in it yet. */
void page_open(Page *page, const char *title);

/* Ends the file if `ok`, frees the page, and reports any failure since it was opened. */
bool page_close(Page *page, bool ok, Error *error);

/* The same, with a heading at the start, and what mastery means at the end. */
void page_begin(Page *page, const char *heading);
bool page_end(Page *page, bool ok, Error *error);

/* A part that starts on new paper. With a student, not -1, it bears their name and today's date. */
void page_begin_sheet(Page *page, const char *heading, int student);
void page_end_sheet(Page *page);

/* Written as it is, so it never takes text from a dataset or a translation. */
void page_markup(Page *page, const char *format, ...) PRINTF_LIKE(2);
void page_text(Page *page, const char *text);

/* Text whose fractions, powers and roots are set as mathematics. */
void page_maths(Page *page, const char *text);

/* A question's text, and its options, which may be "". */
void page_wording(Page *page, const char *text, const char *options);

/* The day as text that lasts as long as the page; "" for NaN. */
const char *page_date(Page *page, double time);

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

/* Three cells: the mastery, its interval, and the marks. */
void page_mastery(Page *page, const Mastery *cell);

/* One of the large figures under the title. */
void page_figure(Page *page, const char *label, const char *format, double number);

/* The name, and the id too where it differs. */
void page_student(Page *page, int student);
void page_legend(Page *page);

/* The CSS class that colours a mastery. */
const char *page_level_class(MasteryLevel level);
