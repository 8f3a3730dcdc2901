/* How the teacher's panes word and draw figures, questions and students. */
#pragma once

#include "insight/mastery.h"
#include "ui/pane.h"
#include "ui/widgets/chart.h"

/* From 0 to 99: a model is never certain. */
int percent(double chance);

/* Appends nothing for NaN. */
void add_decimal(Buffer *out, double value);

/* Such as "41-68", and nothing for a forecast, which has no interval. */
void add_interval(Buffer *out, double low, double high);

/* Such as "7.5/12". */
void add_marks(Buffer *out, double points, double possible);

/* The mastery with its interval, level and marks. */
void add_evidence(Buffer *out, const Mastery *cell);

/* A share of marks, such as "100%"; nothing for NaN. */
void add_share(Buffer *out, double share);

/* Such as "2026-10-23"; nothing unless the time is a date. */
void add_day(Buffer *out, double time);

/* A test, or for -1 a moment outside tests, on an axis: its month and day, or else its number. */
ChartTick tick_of_occasion(int test, double time);

/* Spaces the ticks evenly unless all have dates, in order. */
void ticks_settle(ChartTick *ticks, int count);

/* As shared_add_student_name, also for someone who has never answered. */
void add_absentee(const App *app, const Log *log, const Absence *absence, Buffer *out);

/* The "3" of the question "Week 1 / 3". */
const char *question_number(const Log *log, int question);

/* A bar with its percentage at the right. */
void draw_chance(Rect cell, double chance);

/* Appends a question's id. One of the form "test / part" becomes "part, test", a long name without
 * the words that every test's starts with, so that what tells it apart survives a narrow column. */
void add_question_label(const Log *log, int question, Buffer *out);

/* The same, followed by its wording or else, if `or_concepts`, its concepts. */
void add_question(const Log *log, int question, bool or_concepts, Buffer *out);

/* Appends the names, joined by commas. */
void add_question_concepts(const Log *log, int question, Buffer *out);

/* The cells that a column of these texts needs, judged from a sample. */
int width_of_texts(const char *const *texts, int count, int least, int most);

/* The same for the students' names as they now show. */
int width_of_students(const App *app, const Log *log, int most);
bool log_has_classes(const Log *log);

/* As shared_draw_until_log, and also says what to do while nobody has answered. */
bool draw_until_answers(App *app, Rect area);

/* For an action table: why there is nothing to act on, or NULL once `result` has come. */
const char *why_no_result(App *app, const void *result);

/* A few words while a run's forecasts stand in for measured mastery; otherwise "". */
const char *run_caveat(App *app);
