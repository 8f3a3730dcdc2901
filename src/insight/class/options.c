#include "insight/class/options.h"

#include "base/i18n.h"
#include "base/system.h"
#include "data/ease.h"

#include <stdlib.h>

typedef struct {
    int student; /* plus 1 */
    int count;
    float shares;
} PaperSums;

typedef struct {
    const Log *log;
    const char *class_name;
    size_t *next;         /* by question: where its next answer goes */
    FirstAnswer *answers; /* NULL while they are being counted */
    PaperSums *papers;    /* by test plus 1 */
    size_t *taken;        /* one student's first attempts */
} Gathering;

static FirstAnswer answer_of(const Log *log, int student, size_t response, const PaperSums *paper) {
    float others = paper->shares - responses_score(&log->all, response);
    return (FirstAnswer){student,
                         log->choice ? log->choice[response] : -1,
                         log->blank && log->blank[response],
                         log_points(log, response),
                         log_maximum(log, response),
                         paper->count > 1 ? others / (float)(paper->count - 1) : NAN};
}

static void gather_student(Gathering *gathering, FirstAttempts *attempts, int student) {
    const Log *log = gathering->log;
    int count = 0;
    for (size_t i = log->first[student]; i < log->first[student + 1]; i++) {
        if (!first_attempts_take(attempts, student, i))
            continue;
        int test = log->assessment[log->question[i]];
        PaperSums *paper = &gathering->papers[test + 1];
        if (paper->student != student + 1)
            *paper = (PaperSums){.student = student + 1};
        paper->count++;
        paper->shares += responses_score(&log->all, i);
        if (test >= 0 || (log->choice && log->choice[i] >= 0))
            gathering->taken[count++] = i;
    }
    for (const size_t *response = gathering->taken; count--; response++) {
        int question = log->question[*response];
        size_t place = gathering->next[question]++;
        if (gathering->answers)
            gathering->answers[place] = answer_of(
                log, student, *response, &gathering->papers[log->assessment[question] + 1]);
    }
}

static void gather_all(Gathering *gathering, Arena *scratch) {
    const Log *log = gathering->log;
    FirstAttempts attempts = first_attempts_start(log, gathering->class_name, scratch);
    gathering->papers = ARENA_NEW(scratch, PaperSums, log->assessment_count + 1);
    for (int s = 0; !scratch->failed && s < log->students.count; s++)
        gather_student(gathering, &attempts, s);
}

static const char *const MARK_BANDS[] = {N_("no marks"), N_("under half"), N_("half or more"),
                                         N_("full marks")};

static int band_of(const FirstAnswer *answer) {
    return (answer->points > 0) + (2 * answer->points >= answer->maximum) +
           (answer->points >= answer->maximum);
}

static int compare_answers(const Log *log, const FirstAnswer *a, const FirstAnswer *b) {
    if (a->blank || b->blank)
        return a->blank - b->blank;
    if (a->choice < 0 && b->choice < 0)
        return band_of(a) - band_of(b);
    if (a->choice < 0 || b->choice < 0 || a->choice == b->choice)
        return (a->choice < 0) - (b->choice < 0);
    return compare_naturally(log->choices.text[a->choice], log->choices.text[b->choice]);
}

static int by_group_then_student(const void *left, const void *right, void *log) {
    const FirstAnswer *a = left, *b = right;
    int order = compare_answers(log, a, b);
    return order ? order : a->student - b->student;
}

static QuestionAnswers form_groups(const Log *log, FirstAnswer *answers, size_t count,
                                   Arena *arena) {
    qsort_r(answers, count, sizeof *answers, by_group_then_student, (void *)log);
    int groups = 0;
    for (size_t i = 0; i < count; i++)
        groups += !i || compare_answers(log, &answers[i - 1], &answers[i]);
    QuestionAnswers question = {0, ARENA_NEW(arena, AnswerGroup, groups)};
    for (size_t i = 0; question.groups && i < count; i++) {
        if (!i || compare_answers(log, &answers[i - 1], &answers[i]))
            question.groups[question.group_count++].answers = &answers[i];
        question.groups[question.group_count - 1].count++;
    }
    return question;
}

/* A counting sort by question: one pass counts, and another places. */
QuestionAnswers *options_gather(const Log *log, const char *class_name, Arena *arena) {
    int questions = log->questions.count;
    QuestionAnswers *all = ARENA_NEW(arena, QuestionAnswers, questions);
    if (!log->choice && !log->assessment_count)
        return all;
    Arena scratch = {0};
    Gathering gathering = {log, class_name, ARENA_NEW(&scratch, size_t, questions),
                           .taken = ARENA_NEW(&scratch, size_t, questions)};
    gather_all(&gathering, &scratch);
    size_t total = 0;
    for (int q = 0; !scratch.failed && q < questions; q++) {
        size_t count = gathering.next[q];
        gathering.next[q] = total;
        total += count;
    }
    gathering.answers = ARENA_NEW(arena, FirstAnswer, total);
    scratch.failed |= arena->failed;
    gather_all(&gathering, &scratch);
    for (int q = 0; !scratch.failed && q < questions; q++) {
        size_t first = q ? gathering.next[q - 1] : 0;
        all[q] = form_groups(log, gathering.answers + first, gathering.next[q] - first, arena);
    }
    arena->failed |= scratch.failed;
    arena_free(&scratch);
    return arena->failed ? NULL : all;
}

void options_add_label(const Log *log, const AnswerGroup *group, Buffer *out) {
    const FirstAnswer *answer = group->answers;
    if (answer->blank)
        buffer_add_text(out, _("left blank"));
    else if (answer->choice >= 0)
        buffer_add_text(out, log->choices.text[answer->choice]);
    else
        buffer_add_text(out, _(MARK_BANDS[band_of(answer)]));
}

int options_list_mistakes(const Log *log, int student, Arena *arena, size_t **responses) {
    size_t first = log->first[student], end = log->first[student + 1];
    int count = 0;
    *responses = ARENA_NEW(arena, size_t, end - first);
    while (*responses && end > first) {
        size_t start = end - 1;
        int test = log->assessment[log->question[start]];
        while (test >= 0 && start > first && log->assessment[log->question[start - 1]] == test)
            start--;
        for (size_t i = start; i < end; i++)
            if (!log->correct[i])
                (*responses)[count++] = i;
        end = start;
    }
    return count;
}
