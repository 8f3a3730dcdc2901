/* The reports' SVG charts. */
#pragma once

#include "insight/class/items.h"
#include "insight/class/summary.h"
#include "insight/report/page.h"

/* Table cells with a bar: one mastery, or how a concept's students divide among the levels. */
void chart_mastery(Page *page, float mastery);
void chart_levels(Page *page, const ConceptSummary *concept);

/* Mastery step by step, with right and wrong answers marked. It has at least one point. */
void chart_timeline(Page *page, const Timeline *timeline, float now);

/* Questions by facility and discrimination. */
void chart_items(Page *page, const Item *items, int count);
