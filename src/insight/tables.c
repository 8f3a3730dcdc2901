#include "insight/tables.h"

#include "formats/cells/dates.h"
#include "formats/cells/values.h"
#include "insight/class/curves.h"

void cell_name(Table *table, const Names *names, int number) {
    table_text(table, number < 0 ? NULL : names->text[number]);
}

void cell_assessment(Table *table, const Log *log, int assessment) {
    table_text(table, assessment < 0 ? NULL : log->assessments[assessment].name);
}

void cell_buffer(Table *table, Buffer *text) {
    table->failed |= text->failed;
    table_text(table, buffer_text(text));
    buffer_free(text);
}

void cell_concepts(Table *table, const Log *log, const int *concepts, int count) {
    Buffer text = {0};
    for (int i = 0; i < count; i++)
        concepts_join(&text, log->concepts.text[concepts[i]]);
    cell_buffer(table, &text);
}

void cell_question_concepts(Table *table, const Log *log, int question) {
    const int *first = log->concept_first + question;
    cell_concepts(table, log, log->concept + first[0], first[1] - first[0]);
}

void cell_date(Table *table, double time) {
    if (!time_is_date(time)) {
        table_text(table, NULL);
        return;
    }
    Buffer text = {0};
    date_add_text(&text, time);
    cell_buffer(table, &text);
}

void cell_student(Table *table, const Log *log, int student) {
    table_text(table, log->students.text[student]);
    table_text(table, log->student_name[student]);
}

void cell_marks(Table *table, double points, double possible) {
    const double marks[] = {points, possible};
    for (int i = 0; i < COUNT_OF(marks); i++)
        if (marks[i] == (double)(int64_t)marks[i])
            table_integer(table, (int64_t)marks[i]);
        else
            table_real(table, marks[i]);
}

static void add_mastery(Table *table, const Log *log, int student, const Mastery *cell) {
    cell_name(table, &log->students, student);
    cell_name(table, &log->concepts, cell->concept);
    table_real(table, cell->mastery);
    table_integer(table, cell->answers);
    table_integer(table, cell->right);
    table_real(table, cell->change);
    table_text(table, log->student_name[student]);
    table_text(table, log->student_group[student]);
    table_real(table, cell->low);
    table_real(table, cell->high);
    table_text(table, mastery_level_name(cell->level));
    cell_marks(table, cell->points, cell->possible);
}

void tables_mastery(Table *table, const ClassMastery *mastery, const int *students, int count) {
    static const Column COLUMNS[] = {{"student", 0}, {"concept", 0}, {"mastery", 4}, {"answers", 0},
                                     {"right", 0},   {"change", 4},  {"name", 0},    {"class", 0},
                                     {"low", 4},     {"high", 4},    {"level", 0},   {"points", 2},
                                     {"possible", 2}};
    if (!table->column_count)
        table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int i = 0; i < count; i++)
        for (size_t k = mastery->first[students[i]]; k < mastery->first[students[i] + 1]; k++)
            add_mastery(table, mastery->log, students[i], &mastery->cells[k]);
}

void tables_class_concepts(Table *table, const Log *log, const ClassSummary *summary) {
    static const Column COLUMNS[] = {
        {"concept", 0}, {"mastery", 4}, {"students", 0}, {"weak_students", 0}, {"answers", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int i = 0; i < summary->concept_count; i++) {
        const ConceptSummary *row = &summary->concepts[i];
        cell_name(table, &log->concepts, row->concept);
        table_real(table, row->mastery);
        table_integer(table, row->students);
        table_integer(table, row->weak_students);
        table_integer(table, row->answers);
    }
}

void tables_questions(Table *table, const Insight *insight, const ItemAnalysis *analysis) {
    static const Column COLUMNS[] = {{"question", 0},
                                     {"assessment", 0},
                                     {"students", 0},
                                     {"facility", 4},
                                     {"discrimination", 4},
                                     {"difficulty", 4},
                                     {"flags", 0},
                                     {"concepts", 0},
                                     {"predicted", 0},
                                     {"irt_difficulty", 4},
                                     {"irt_difficulty_se", 4},
                                     {"irt_discrimination", 4},
                                     {"irt_discrimination_se", 4},
                                     {"guessing", 4},
                                     {"infit", 4},
                                     {"outfit", 4}};
    const Log *log = insight->log;
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int q = 0; q < log->questions.count; q++) {
        const Item *item = &analysis->items[q];
        Buffer flags = {0};
        item_flags_text(item->flags, true, &flags);
        cell_name(table, &log->questions, q);
        cell_assessment(table, log, log->assessment[q]);
        table_integer(table, item->students);
        table_real(table, item->facility);
        table_real(table, item->discrimination);
        table_real(table, item->difficulty);
        cell_buffer(table, &flags);
        cell_question_concepts(table, log, q);
        table_integer(table, log->concepts_predicted[q]);
        const QuestionStatistics *fitted = &insight->calibration.statistics[q];
        table_real(table, fitted->difficulty);
        table_real(table, fitted->difficulty_error);
        table_real(table, fitted->discrimination);
        table_real(table, fitted->discrimination_error);
        table_real(table, calibration_question(&insight->calibration, log, q).guessing);
        table_real(table, fitted->infit);
        table_real(table, fitted->outfit);
    }
}

void tables_reliability(Table *table, const Log *log, const ItemAnalysis *analysis) {
    static const Column COLUMNS[] = {
        {"assessment", 0}, {"students", 0}, {"questions", 0}, {"alpha", 4}, {"complete", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (const Reliability *test = analysis->tests; test < analysis->tests + analysis->test_count;
         test++) {
        cell_assessment(table, log, test->assessment);
        table_integer(table, test->students);
        table_integer(table, test->questions);
        table_real(table, test->alpha);
        table_integer(table, test->complete);
    }
}

void tables_student(Table *table, const Log *log, const StudentMastery *mastery) {
    static const Column COLUMNS[] = {{"concept", 0}, {"mastery", 4}, {"answers", 0}, {"right", 0},
                                     {"change", 4},  {"level", 0},   {"trend", 0},   {"low", 4},
                                     {"high", 4},    {"points", 2},  {"possible", 2}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (const ConceptProgress *row = mastery->concepts; row < mastery->concepts + mastery->count;
         row++) {
        Buffer trend = {0};
        for (int i = 0; i < row->trend_count; i++)
            buffer_printf(&trend, "%s%.2f", i ? " " : "", row->trend[i]);
        cell_name(table, &log->concepts, row->now.concept);
        table_real(table, row->now.mastery);
        table_integer(table, row->now.answers);
        table_integer(table, row->now.right);
        table_real(table, row->now.change);
        table_text(table, mastery_level_name(row->now.level));
        cell_buffer(table, &trend);
        table_real(table, row->now.low);
        table_real(table, row->now.high);
        cell_marks(table, row->now.points, row->now.possible);
    }
}

void tables_timelines(Table *table, const Log *log, const Timeline *timelines, const int *concepts,
                      int count) {
    static const Column COLUMNS[] = {{"concept", 0},    {"position", 0}, {"question", 0},
                                     {"assessment", 0}, {"time", 0},     {"answers", 0},
                                     {"right", 0},      {"mastery", 4},  {"low", 4},
                                     {"high", 4},       {"points", 2},   {"possible", 2}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int i = 0; i < count; i++) {
        Timeline timeline = timelines[concepts[i]];
        for (const TimelinePoint *point = timeline.points; timeline.count--; point++) {
            Buffer time = {0};
            date_add_text(&time, point->time);
            cell_name(table, &log->concepts, concepts[i]);
            table_integer(table, point->after);
            cell_name(table, &log->questions, point->question);
            cell_assessment(table, log, point->assessment);
            cell_buffer(table, &time);
            table_integer(table, point->answers);
            table_integer(table, point->right);
            table_real(table, point->mastery);
            table_real(table, point->low);
            table_real(table, point->high);
            cell_marks(table, point->points, point->possible);
        }
    }
}

void tables_start_terms(Table *table) {
    static const Column COLUMNS[] = {{"question", 0}, {"p", 4},     {"dimension", 0},
                                     {"alpha", 4},    {"theta", 4}, {"beta", 4},
                                     {"effect", 4},   {"name", 0},  {"kind", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
}

void tables_term(Table *table, const Log *log, int question, float p, const IrtTerm *term) {
    cell_name(table, &log->questions, question);
    table_real(table, p);
    if (term->dimension >= 0)
        table_integer(table, term->dimension + 1);
    else
        table_text(table, term->kind);
    table_real(table, term->alpha);
    table_real(table, term->theta);
    table_real(table, term->beta);
    table_real(table, term->effect);
    table_text(table, term->name);
    table_text(table, term->kind);
}

void tables_explanation(Table *table, const Log *log, int question,
                        const Explanation *explanation) {
    tables_start_terms(table);
    for (int i = 0; i < explanation->term_count; i++)
        tables_term(table, log, question, explanation->p, &explanation->terms[i]);
    if (!explanation->term_count)
        tables_term(table, log, question, explanation->p,
                    &(IrtTerm){NULL, NULL, -1, NAN, NAN, NAN, NAN, NAN});
}

void tables_clusters(Table *table, const Log *log, Subject subject, const Clusters *clusters,
                     const MapPoint *points) {
    const Column columns[] = {{"cluster", 0}, {subject_key(subject), 0}, {"x", 4}, {"y", 4}};
    static const Column OF_CLUSTER[] = {{"stability", 2}, {"cluster_name", 0}};
    table_columns(table, columns, points ? COUNT_OF(columns) : 2);
    table_columns(table, OF_CLUSTER, COUNT_OF(OF_CLUSTER));
    for (int i = 0; i < clusters->member_count; i++) {
        int member = clusters->members[i], cluster = clusters->cluster[member];
        Buffer name = {0};
        if (cluster < 0) {
            table_text(table, NULL);
        } else {
            table_integer(table, cluster + 1);
            clusters_add_name(clusters, cluster, subject_names(log, subject), &name);
        }
        cell_name(table, subject_names(log, subject), member);
        if (points) {
            table_real(table, points[member].x);
            table_real(table, points[member].y);
        }
        table_real(table, cluster < 0 ? NAN : clusters->stability[cluster]);
        cell_buffer(table, &name);
    }
}
