/* The reports' SVG charts. */
#pragma once

#include "insight/class/items.h"
#include "insight/class/summary.h"
#include "insight/class/tests.h"
#include "insight/report/page.h"

/* One student in one test. The score is NULL for an absence, and the class's summary may be. */
typedef struct {
    int test;
    const TestScore *score;
    const TestSummary *class;
} TestPoint;

/* The student's share of the marks beside the class's, test by test. */
void chart_tests(Page *page, const TestPoint *points, int count);

/* Table cells with a bar: one mastery, or how a concept's students divide among the levels. */
void chart_mastery(Page *page, const Mastery *cell);
void chart_levels(Page *page, const ConceptSummary *concept);

/* Mastery step by step, with right and wrong answers marked. It has at least one point. */
void chart_timeline(Page *page, const Timeline *timeline, float now);

/* Questions by facility and discrimination. */
void chart_items(Page *page, const Item *items, int count);

/* A table's row with the scale of the bars under it. */
void chart_bar_axis(Page *page, int columns_before);
