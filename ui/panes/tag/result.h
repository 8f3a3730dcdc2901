/* A tagger's result as a list of bars. Zeroed, it is empty and ready. */
#pragma once

#include "tag/tagger.h"
#include "ui/widgets/list.h"

typedef struct {
    const char *text;
    int term;          /* whose words it highlights; -1 for those of the whole result */
    float probability; /* NaN for a heading */
    Style style;
} ResultRow;

typedef struct {
    const Tagger *tagger;
    const Tagging *tagging;
    bool roomy; /* so more runners-up show */
    ARRAY(ResultRow) rows;
    List list;
    Arena storage;
} Result;

/* Both must last until the next call. Without a tagger, the result is empty. */
void result_set(Result *result, const Tagger *tagger, const Tagging *tagging);

/* Whether the question is known by its topics, as a sound one that is no word problem is. */
bool result_leads_with_topics(const Taxonomy *taxonomy, const Tagging *tagging);

/* Give it the inside of a box. */
void result_draw(Result *result, Rect area, bool focused);
int result_selected_term(const Result *result);
void result_free(Result *result);
