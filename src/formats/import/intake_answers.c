#include "base/i18n.h"
#include "base/numeric.h"
#include "formats/export/listing.h"
#include "formats/import/blanks.h"
#include "formats/import/companions.h"
#include "formats/import/preview.h"

#include <xxhash.h>

enum { SAMPLE_ROWS = 200 };

bool import_set_marking(ImportOptions *options, const char *pass, const char *maximum,
                        Error *error) {
    Mark mark;
    if (*pass && !(mark_parse(pass, &mark) && mark.points > 0 && mark.points <= 100))
        return error_usage(error, _("the pass mark is a percentage such as 60, not '%s'"), pass);
    if (*pass) /* 60, 60%, 0.6 and 3/5 are all the same */
        options->pass = mark.points / (mark.maximum > 0 ? mark.maximum : mark.points > 1 ? 100 : 1);
    if (!strcmp(maximum, "top"))
        options->maximum = MAXIMUM_TOP;
    else if (*maximum && !(number_read(maximum, &options->maximum) && options->maximum > 0))
        return error_usage(error, _("the maximum is a number above 0, or 'top', not '%s'"),
                           maximum);
    return true;
}

Answer answer_blank(void) {
    return (Answer){-1,  -1, NO_MARK,   NO_MARK,        NAN,  NAN, NAN, NAN, NAN,
                    NAN, "", REPEAT_NO, POINTS_CERTAIN, false};
}

/* The best mark given for the question, which takes a reading of its own to learn. */
static bool top_mark(Intake *intake, const Answer *answer, double *top) {
    FirstPass *first_pass = intake->first_pass;
    int index = names_add(&first_pass->topped, intake->catalog.question_ids.text[answer->question]);
    if (index < 0 || (index == (int)first_pass->tops.count && !ARRAY_PUSH(first_pass->tops, 1)))
        return error_memory(intake->error);
    double *best = &first_pass->tops.items[index];
    *top = *best = MAX(*best, answer->mark.points);
    intake->again |= !first_pass->tops_known;
    return true;
}

/* From the cell, the file, the question bank or the options; NaN if none of them says. */
static double stated_maximum(const Intake *intake, const Answer *answer) {
    double maximum = isnan(answer->mark.maximum) ? answer->maximum : answer->mark.maximum;
    if (isnan(maximum) && intake->bank_maximum >= 0 &&
        !number_read(question_bank_value(intake, answer->question, intake->bank_maximum), &maximum))
        maximum = NAN;
    return isnan(maximum) && intake->options->maximum > 0 ? intake->options->maximum : maximum;
}

static bool no_maximum(Intake *intake, const Answer *answer) {
    return answer->points == POINTS_DOUBTFUL
               ? error_set(intake->error,
                           _("the mark %g has no maximum; add the questions' full marks to the "
                             "file, or, if the cells are students' answers, their key"),
                           answer->mark.points)
               : error_set(intake->error,
                           _("the mark %g has no maximum; add the full marks to the file, or give "
                             "--maximum N, or --maximum top for each question's best mark"),
                           answer->mark.points);
}

static bool judge_points(Intake *intake, const Answer *answer, double maximum, Response *response) {
    const ImportOptions *options = intake->options;
    double points = answer->mark.points;
    if (answer->mark.maximum == 100 && answer->maximum > 0) { /* a percentage of the full marks */
        maximum = answer->maximum;
        points = points * maximum / 100;
    }
    if (isnan(maximum) && (options->maximum == MAXIMUM_TOP || answer->points == POINTS_TOPPED) &&
        !top_mark(intake, answer, &maximum))
        return false;
    if (isnan(maximum) && (points == 0 || points == 1 || answer->verdict.kind != MARK_NONE)) {
        response->correct = points == 1;
        return true;
    }
    if (isnan(maximum) && (points < 0 || points > 1))
        return no_maximum(intake, answer);
    maximum = isnan(maximum) ? 1 : maximum;
    response->points = points;
    response->maximum = maximum;
    intake->scored |= answer->verdict.kind == MARK_NONE;
    return points_judge(points, maximum, options->pass ? options->pass : USUAL_PASS,
                        &response->correct, intake->error);
}

/* A tick, a right choice and a blank are all or nothing of the question's full marks. */
static bool judge(Intake *intake, const Answer *answer, Response *response) {
    const Mark *mark = &answer->mark, *verdict = &answer->verdict;
    CatalogQuestion *entry = &intake->catalog.questions.items[answer->question];
    IntakeQuestion *state = &intake->questions.items[answer->question];
    double maximum = stated_maximum(intake, answer);
    response->correct = mark->kind == MARK_RIGHT;
    if (mark->kind == MARK_POINTS && !judge_points(intake, answer, maximum, response))
        return false;
    if (verdict->kind != MARK_NONE)
        response->correct = verdict->kind == MARK_RIGHT;
    if (mark->kind != MARK_POINTS) {
        response->maximum = isnan(maximum) && state->weighed ? entry->full_marks : maximum;
        response->points = response->maximum * response->correct;
    }
    if (response->maximum > (state->weighed ? entry->full_marks : 0)) {
        entry->changed |= entry->full_marks != response->maximum;
        entry->full_marks = response->maximum;
        state->weighed = true;
    }
    return true;
}

/* Whether the row lists an answer that was taken already, under another concept. Without an
 * order, that is the student's last one; with one, the question's last at the same moment. */
static bool is_repeat(Intake *intake, const Staged *staged) {
    const Response *response = &staged->response;
    bool ordered = !isnan(staged->order);
    Latest *latest = ordered ? &intake->questions.items[response->question].latest
                             : &intake->students.items[response->student].latest;
    Latest now = {ordered ? response->student : response->question, response->correct,
                  staged->order, staged->concepts};
    bool same = latest->other == now.other && latest->correct == now.correct &&
                (!ordered || latest->order == now.order);
    bool elsewhere = latest->concepts && now.concepts && !(latest->concepts & now.concepts);
    if (same && (staged->repeat == REPEAT_MAYBE ? elsewhere : staged->repeat != REPEAT_NO)) {
        latest->concepts |= now.concepts;
        return true;
    }
    *latest = now;
    return false;
}

static bool take(void *context, Staged *staged, Error *error) {
    Intake *intake = context;
    ImportReport *report = intake->report;
    Response *response = &staged->response;
    if (is_repeat(intake, staged)) {
        report->merged++;
        return true;
    }
    report->right += response->correct;
    report->left_blank += response->blank;
    if (!intake->staging) {
        preview_add(intake, response);
        if (report->added++ < SAMPLE_ROWS)
            listing_add(&report->sample, &intake->catalog, response->student, response->question,
                        response);
        return true;
    }
    report->added++;
    response->student = intake->catalog.students.items[response->student].number;
    response->question = intake->catalog.questions.items[response->question].number;
    return staging_add(intake->staging, response, error);
}

/* A sum, so that the order of rows and columns does not matter. */
static void add_to_fingerprint(Intake *intake, const Response *response, double order,
                               const char *chosen) {
    const IntakeQuestion *question = &intake->questions.items[response->question];
    double numbers[] = {
        response->correct,  response->time,  response->points,  response->maximum, order,
        response->duration, response->hints, response->attempts};
    uint64_t words[COUNT_OF(numbers) + 3] = {intake->students.items[response->student].hash,
                                             question->hash, question->cell};
    for (int i = 0; i < COUNT_OF(numbers); i++)
        if (!isnan(numbers[i]))
            memcpy(&words[i + 3], &numbers[i], sizeof *words);
    uint64_t choice = *chosen ? XXH3_64bits(chosen, strlen(chosen)) : 0;
    intake->fingerprint += XXH3_64bits_withSeed(words, sizeof words, choice);
    intake->answers++;
}

/* A row with only some of its question's concepts may have the others anywhere in the file. */
static bool needs_sorting(const Intake *intake, const Staged *staged) {
    int count = intake->catalog.questions.items[staged->response.question].concept_count;
    return staged->repeat == REPEAT_MAYBE && !isnan(staged->response.time) && staged->concepts &&
           __builtin_popcountll(staged->concepts) < MIN(count, 64);
}

static bool route(Intake *intake, Staged *staged) {
    double time = staged->response.time;
    if (!intake->first_pass->sort && isnan(staged->order) && needs_sorting(intake, staged)) {
        intake->first_pass->sort = intake->again = true;
        return false;
    }
    if (intake->first_pass->sort && staged->repeat == REPEAT_MAYBE && isnan(staged->order))
        staged->order = intake->last_order = isnan(time) ? intake->last_order : time;
    return intake->staging && !isnan(staged->order)
               ? staging_hold(intake->staging, staged, intake->error)
               : take(intake, staged, intake->error);
}

/* The response is NULL for a cell without a mark. */
static void add_to_row(Intake *intake, const Answer *answer, const Response *response) {
    RowSum *row = &intake->checksum.row;
    double maximum = response ? response->maximum : stated_maximum(intake, answer);
    row->maximum += isnan(maximum) ? 1 : maximum;
    row->weighted |= !isnan(maximum);
    row->uncertain |= !response && answer->mark.gap == GAP_NO_ANSWER && answer->maximum != 0;
    if (!response || response->blank)
        return;
    row->marks++;
    row->right += response->correct;
    row->points += !isnan(response->points)           ? response->points
                   : answer->mark.kind == MARK_POINTS ? answer->mark.points
                                                      : response->correct;
}

static bool take_gap(Intake *intake, const Answer *answer) {
    bool known = answer->student >= 0 && answer->question >= 0;
    if (known && intake->checksum.header)
        add_to_row(intake, answer, NULL);
    if (known && answer->mark.gap == GAP_EMPTY && answer->maximum != 0 &&
        intake->options->blanks != BLANKS_SKIP)
        return blanks_add(intake, answer);
    int assessment = known ? intake->catalog.questions.items[answer->question].assessment : -1;
    if (assessment >= 0 && answer->absent)
        catalog_enrol(&intake->catalog, assessment, answer->student);
    intake->report->blank++;
    return true;
}

bool intake_answer(Intake *intake, const Answer *answer) {
    bool marked = answer->mark.kind != MARK_NONE || answer->verdict.kind != MARK_NONE;
    bool blank = !marked && answer->mark.gap == GAP_LEFT_BLANK &&
                 intake->options->blanks != BLANKS_SKIP && answer->question >= 0 &&
                 answer->student >= 0;
    if (!(marked || blank) || answer->maximum == 0 || answer->mark.maximum == 0)
        return take_gap(intake, answer);
    Staged staged;
    memset(&staged, 0, sizeof staged); /* its padding is written to disk too */
    Response *response = &staged.response;
    *response = RESPONSE_NONE;
    char word[WORD_SIZE];
    const char *choice =
        blank || !*answer->choice
            ? ""
            : choice_spelled(answer->choice,
                             intake->catalog.questions.items[answer->question].answer, word);
    response->student = answer->student;
    response->question = answer->question;
    response->time = isnan(answer->time) ? intake->assessment_time : answer->time;
    response->choice = *choice ? catalog_choice(&intake->catalog, choice) : -1;
    response->blank = blank;
    response->duration = answer->duration;
    response->hints = answer->hints;
    response->attempts = answer->attempts;
    if (!judge(intake, answer, response) || (marked && !blanks_note_mark(intake, answer)))
        return false;
    int assessment = intake->catalog.questions.items[answer->question].assessment;
    if (assessment >= 0) {
        double *first = &intake->catalog.assessment_times.items[assessment];
        *first = fmin(*first, response->time);
    }
    if (marked && intake->cover) {
        double value = isnan(response->points) ? response->correct : response->points;
        intake->students.items[answer->student].marks_hash += XXH3_64bits_withSeed(
            &value, sizeof value, intake->questions.items[answer->question].hash);
    }
    if (intake->checksum.header)
        add_to_row(intake, answer, response);
    add_to_fingerprint(intake, response, answer->order, choice);
    staged.order = answer->order;
    staged.concepts = intake->questions.items[answer->question].concepts;
    staged.repeat = (int)answer->repeat;
    return route(intake, &staged);
}

bool intake_release(Intake *intake) {
    intake->last_order = NAN;
    return staging_release(intake->staging, take, intake, intake->error);
}
