#include "base/i18n.h"
#include "base/numeric.h"
#include "formats/export/listing.h"
#include "formats/import/companions.h"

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
    Mark none = NO_MARK;
    return (Answer){-1, -1, none, none, NAN, NAN, NAN, REPEAT_NO};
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

static bool judge_points(Intake *intake, const Answer *answer, Response *response) {
    const ImportOptions *options = intake->options;
    double points = answer->mark.points;
    double maximum = isnan(answer->mark.maximum) ? answer->maximum : answer->mark.maximum;
    if (isnan(maximum) && intake->bank_maximum >= 0 &&
        !number_read(question_bank_value(intake, answer->question, intake->bank_maximum), &maximum))
        maximum = NAN;
    if (isnan(maximum) && options->maximum > 0)
        maximum = options->maximum;
    if (isnan(maximum) && options->maximum == MAXIMUM_TOP && !top_mark(intake, answer, &maximum))
        return false;
    if (isnan(maximum) && (points == 0 || points == 1 || answer->verdict.kind != MARK_NONE)) {
        response->correct = points == 1;
        return true;
    }
    if (isnan(maximum) && (points < 0 || points > 1))
        return error_set(intake->error,
                         _("the mark %g has no maximum; add the full marks to the file, or give "
                           "--maximum N, or --maximum top for each question's best mark"),
                         points);
    maximum = isnan(maximum) ? 1 : maximum;
    response->points = points;
    response->maximum = maximum;
    intake->scored |= answer->verdict.kind == MARK_NONE;
    return points_judge(points, maximum, options->pass ? options->pass : USUAL_PASS,
                        &response->correct, intake->error);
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
    if (!intake->staging) {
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
static void add_to_fingerprint(Intake *intake, const Response *response, double order) {
    const IntakeQuestion *question = &intake->questions.items[response->question];
    double numbers[] = {response->correct, response->time, response->points, response->maximum,
                        order};
    uint64_t words[COUNT_OF(numbers) + 3] = {intake->students.items[response->student].hash,
                                             question->hash, question->cell};
    for (int i = 0; i < COUNT_OF(numbers); i++)
        if (!isnan(numbers[i]))
            memcpy(&words[i + 3], &numbers[i], sizeof *words);
    intake->fingerprint += XXH3_64bits(words, sizeof words);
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

bool intake_answer(Intake *intake, const Answer *answer) {
    const Mark *mark = &answer->mark, *verdict = &answer->verdict;
    if ((mark->kind == MARK_NONE && verdict->kind == MARK_NONE) || answer->maximum == 0) {
        intake->report->blank++;
        return true;
    }
    Staged staged;
    memset(&staged, 0, sizeof staged); /* its padding is written to disk too */
    Response *response = &staged.response;
    *response = RESPONSE_NONE;
    response->student = answer->student;
    response->question = answer->question;
    response->correct = mark->kind == MARK_RIGHT;
    response->time = isnan(answer->time) ? intake->assessment_time : answer->time;
    response->points = response->maximum = NAN;
    if (mark->kind == MARK_POINTS && !judge_points(intake, answer, response))
        return false;
    if (verdict->kind != MARK_NONE)
        response->correct = verdict->kind == MARK_RIGHT;
    int assessment = intake->catalog.questions.items[answer->question].assessment;
    if (assessment >= 0) {
        double *first = &intake->catalog.assessment_times.items[assessment];
        *first = fmin(*first, response->time);
    }
    add_to_fingerprint(intake, response, answer->order);
    staged.order = answer->order;
    staged.concepts = intake->questions.items[answer->question].concepts;
    staged.repeat = (int)answer->repeat;
    return route(intake, &staged);
}

bool intake_release(Intake *intake) {
    intake->last_order = NAN;
    return staging_release(intake->staging, take, intake, intake->error);
}
