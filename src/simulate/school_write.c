/* A simulated school as CSV, a student at a time. */
#include "simulate/school.h"

#include "base/buffer.h"
#include "base/i18n.h"
#include "data/log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Several times faster than printf, which would be most of the cost. */
static char *put_number(char *at, const char *before, int64_t number) {
    while (*before)
        *at++ = *before++;
    char digits[20];
    int count = 0;
    do
        digits[count++] = (char)('0' + number % 10);
    while (number /= 10);
    while (count)
        *at++ = digits[--count];
    return at;
}

static void write_answer(const School *school, int student, SchoolAnswer answer, FILE *out) {
    const int *concepts = school_concepts(school, answer.question);
    char line[128], *at = line;
    at = put_number(at, "s", student + 1);
    at = put_number(at, ",q", answer.question + 1);
    at = put_number(at, ",c", concepts[0] + 1);
    if (concepts[1] >= 0)
        at = put_number(at, ";c", concepts[1] + 1);
    at = put_number(at, ",", answer.correct);
    at = put_number(at, ",", answer.time);
    at = put_number(at, ",", student % FOLD_COUNT);
    at = put_number(at, ",class", student / CLASS_SIZE + 1);
    *at++ = '\n';
    fwrite(line, 1, at - line, out);
}

/* `counts`, by concept, is all zeros before and after. */
static void write_truth(const School *school, int student, const SchoolAnswer *answers, int count,
                        int *counts, FILE *out) {
    for (int i = 0; i < 2 * count; i++) {
        int concept = school_concepts(school, answers[i / 2].question)[i % 2];
        if (concept >= 0)
            counts[concept]++;
    }
    for (int i = 0; i < 2 * count; i++) {
        int concept = school_concepts(school, answers[i / 2].question)[i % 2];
        if (concept < 0 || !counts[concept])
            continue;
        fprintf(out, "s%d,c%d,%.4f,%d\n", student + 1, concept + 1,
                school_true_mastery(school, concept), counts[concept]);
        counts[concept] = 0;
    }
}

bool school_write(const SchoolPlan *plan, FILE *out, FILE *truth, Progress *progress,
                  Error *error) {
    School *school = school_create(plan, error);
    int *counts = calloc(plan->concepts, sizeof *counts);
    bool ok = school && (counts || error_memory(error));
    if (ok)
        fputs("student,question,concepts,correct,time,fold,class\n", out);
    if (ok && truth)
        fputs("student,concept,mastery,answers\n", truth);
    progress_begin(progress, _("Simulating"), plan->students);
    for (int student = 0; ok && student < plan->students; student++) {
        const SchoolAnswer *answers = school_attend(school, student);
        for (int i = 0; i < plan->answers; i++)
            write_answer(school, student, answers[i], out);
        if (truth)
            write_truth(school, student, answers, plan->answers, counts, truth);
        ok = ferror(out) || (truth && ferror(truth))
                 ? error_set(error, _("cannot write the simulated school: %s"), strerror(errno))
                 : progress_update(progress, student + 1, error);
    }
    free(counts);
    school_free(school);
    return ok;
}
