/* Reading a Calibration. fit.c makes one. */
#include "measure/calibration.h"

#include "base/numeric.h"

const ConceptModel *calibration_concept(const Calibration *calibration, int concept) {
    static const ConceptModel UNKNOWN = {.strand = -1};
    return concept < calibration->concept_count ? &calibration->concepts[concept + 1] : &UNKNOWN;
}

IrtQuestion calibration_new_question(const Calibration *calibration, const int *concepts,
                                     int count) {
    static const int NONE = NO_CONCEPT;
    IrtQuestion question = {.id = -1,
                            .discrimination = 1,
                            .weight = 1,
                            .doubt = calibration->priors.difficulty,
                            .concept_count = MAX(count, 1),
                            .concepts = count ? concepts : &NONE};
    float share = 1 / (float)question.concept_count;
    for (int i = 0; i < question.concept_count; i++) {
        const ConceptModel *concept = calibration_concept(calibration, question.concepts[i]);
        question.guessing +=
            share * concept->blind_chance * calibration->priors.student[PRIOR_GUESSING];
    }
    return question;
}

IrtQuestion calibration_usual_question(const Calibration *calibration, const int *concept) {
    IrtQuestion question = calibration_new_question(calibration, concept, 1);
    question.difficulty = calibration_concept(calibration, *concept)->difficulty;
    return question;
}

IrtQuestion calibration_question(const Calibration *calibration, const Log *log, int question) {
    if (question >= calibration->question_count) {
        const int *first = log->concept_first + question;
        IrtQuestion fresh =
            calibration_new_question(calibration, log->concept + first[0], first[1] - first[0]);
        fresh.id = question;
        return fresh;
    }
    const QuestionModel *model = &calibration->questions[question];
    const int *stages = calibration->link_stage + model->first_link;
    return (IrtQuestion){model->generic ? -1 : question,
                         model->difficulty,
                         model->discrimination,
                         model->blind_chance * calibration->priors.student[PRIOR_GUESSING],
                         model->weight,
                         stages[0] < 0 ? calibration->priors.difficulty : 0,
                         model->link_count,
                         calibration->link_concept + model->first_link,
                         stages};
}

/* FNV-1a. */
uint64_t calibration_class_key(const char *name) {
    uint64_t key = 0xCBF29CE484222325u;
    for (; *name; name++)
        key = (key ^ (unsigned char)*name) * 0x100000001B3u;
    return key;
}

static int find_class(const Calibration *calibration, const Stage *stage, uint64_t key) {
    int low = stage->first_class, end = low + stage->class_count;
    for (int high = end; low < high;) {
        int middle = low + (high - low) / 2;
        if (calibration->class_levels[middle].class_key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && calibration->class_levels[low].class_key == key ? low : -1;
}

Gaussian calibration_level(const Calibration *calibration, int concept, int stage,
                           uint64_t class_key, int *index) {
    const ConceptModel *model = calibration_concept(calibration, concept);
    *index = -1;
    if (!model->stage_count)
        return (Gaussian){calibration->priors.mean_level, calibration->priors.level};
    stage = stage < 0 ? model->first_stage + model->stage_count - 1 : stage;
    for (int at = stage; calibration->class_level_count && at >= model->first_stage; at--) {
        int found = find_class(calibration, &calibration->stages[at], class_key);
        if (found >= 0) {
            *index = at == stage ? found : -1;
            return calibration->class_levels[found].level;
        }
    }
    return calibration->stages[stage].level;
}

static bool is_dated(const Calibration *calibration, int question) {
    return question < calibration->question_count && calibration->questions[question].dated;
}

/* A test taken again on a later day is another sitting. */
size_t calibration_step_end(const Calibration *calibration, const Log *log,
                            const Responses *history, size_t start) {
    static const double LONGEST_PAUSE = 36 * 3600;
    const int *question = history->question;
    const double *time = history->time;
    int assessment = log->assessment_count ? log->assessment[question[start]] : -1;
    size_t end = start + 1;
    if (assessment >= 0) {
        while (end < history->count && log->assessment[question[end]] == assessment &&
               !(time && time[end] - time[end - 1] > LONGEST_PAUSE))
            end++;
    } else if (time) {
        while (end < history->count && time[end] == time[start] &&
               is_dated(calibration, question[start]) && is_dated(calibration, question[end]))
            end++;
    }
    return end;
}

void calibration_free(Calibration *calibration) {
    arena_free(&calibration->storage);
    *calibration = (Calibration){0};
}
