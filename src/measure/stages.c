/* The shape of a dataset: which concepts were tested when, and which classes took part. */
#include "base/buffer.h"
#include "measure/fitting.h"
#include "measure/logistic.h"
#include "measure/number_map.h"

#include <stdlib.h>

enum { MOST_OPTIONS = 10, USUAL_OPTIONS = 4, FEWEST_FOR_DATED = 5 };
static const double DAY = 24 * 3600, LONGEST_OCCASION = 6 * DAY;

typedef struct {
    double marks, first_time, last_time;
    int answers, right;
    unsigned letters; /* bit n: someone chose the nth letter; bit 31: something else */
} QuestionCounts;

/* The place in the alphabet of an option's label, or -1 for any other text. */
static int letter_of(const char *text) {
    int letter = (text[0] | 0x20) - 'a';
    return text[0] && !text[1] && letter >= 0 && letter < MOST_OPTIONS ? letter : -1;
}

static void count_answers(const Log *log, QuestionCounts *counts) {
    for (int q = 0; q < log->questions.count; q++)
        counts[q] = (QuestionCounts){.first_time = INFINITY, .last_time = -INFINITY};
    for (size_t i = 0; i < log->responses; i++) {
        QuestionCounts *question = &counts[log->question[i]];
        question->answers++;
        question->right += log->correct[i];
        question->marks += responses_score(&log->all, i);
        if (log->time) {
            bool dated = !isnan(log->time[i]);
            question->first_time = MIN(question->first_time, dated ? log->time[i] : -INFINITY);
            question->last_time = MAX(question->last_time, dated ? log->time[i] : INFINITY);
        }
        if (log->choice && log->choice[i] >= 0) {
            int letter = letter_of(log->choices.text[log->choice[i]]);
            question->letters |= 1u << (letter < 0 ? 31 : letter);
        }
    }
}

/* The options that the question lists. Failing that, a question whose key is one letter, or whose
 * answers all are, has four or as many as its letters show. 0 for any other. */
static int count_options(const Log *log, int question, unsigned letters) {
    const char *listed = log->question_options ? log->question_options[question] : "";
    int key = log->question_answer ? letter_of(log->question_answer[question]) : -1, lines = 0;
    for (const char *c = listed; *c; c++)
        lines += *c != '\n' && (c == listed || c[-1] == '\n');
    if (lines > 1)
        return lines;
    if (key >= 0)
        letters = (letters & ~(1u << 31)) | 1u << key;
    return letters && !(letters >> 31) ? MAX(USUAL_OPTIONS, 32 - __builtin_clz(letters)) : 0;
}

/* In a log without question ids, a question is named after its concepts. */
static bool is_generic(const Log *log, int question) {
    const char *id = log->questions.text[question];
    size_t named = 0;
    for (int k = log->concept_first[question]; k < log->concept_first[question + 1]; k++) {
        const char *concept = log->concepts.text[log->concept[k]];
        if (!strstr(id, concept))
            return false;
        named += strlen(concept) + 1;
    }
    return named == strlen(id) + 1;
}

static void describe_questions(const Fitting *fitting, const QuestionCounts *counts) {
    const Log *log = fitting->log;
    Calibration *calibration = fitting->calibration;
    bool generic = true;
    for (int q = 0; generic && q < log->questions.count; q++)
        generic = log->concept_first[q] == log->concept_first[q + 1] || is_generic(log, q);
    for (int q = 0, link = 0; q < log->questions.count; q++) {
        const int *first = log->concept_first + q;
        int options = count_options(log, q, counts[q].letters);
        calibration->questions[q] = (QuestionModel){
            .discrimination = 1,
            .blind_chance = options ? 1 / (float)options : 0,
            .weight = fitting->ignored && fitting->ignored[q] ? 0 : 1,
            .first_link = link,
            .link_count = MAX(1, first[1] - first[0]),
            .dated = log->time && log->assessment[q] < 0 && counts[q].answers >= FEWEST_FOR_DATED &&
                     counts[q].last_time - counts[q].first_time <= LONGEST_OCCASION,
            .generic = generic && log->concepts.count};
        calibration->statistics[q].answers = counts[q].answers;
        calibration->statistics[q].right = counts[q].right;
        for (int i = 0; i < calibration->questions[q].link_count; i++, link++) {
            calibration->link_concept[link] =
                first[0] < first[1] ? log->concept[first[0] + i] : NO_CONCEPT;
            calibration->link_stage[link] = -1;
        }
    }
}

typedef struct {
    int concept, assessment, link, question;
    double time;
} StageLink;

static int compare_stages(const StageLink *a, const StageLink *b) {
    if (a->concept != b->concept)
        return a->concept - b->concept;
    return a->time != b->time ? (a->time > b->time ? 1 : -1) : a->assessment - b->assessment;
}

static int by_stage(const void *left, const void *right) {
    int order = compare_stages(left, right);
    return order ? order : ((const StageLink *)left)->link - ((const StageLink *)right)->link;
}

/* The answered questions' links, each with its occasion. Returns how many. */
static int list_links(const Fitting *fitting, const QuestionCounts *counts, double *test_time,
                      StageLink *links) {
    const Log *log = fitting->log;
    const Calibration *calibration = fitting->calibration;
    for (int a = 0; a < log->assessment_count; a++)
        test_time[a] = fmax(log->assessments[a].time, a ? test_time[a - 1] : -INFINITY);
    int count = 0;
    for (int q = 0; q < log->questions.count; q++) {
        const QuestionModel *question = &calibration->questions[q];
        int assessment = log->assessment[q], link = question->first_link;
        double time = assessment >= 0   ? test_time[assessment]
                      : question->dated ? floor(counts[q].first_time / DAY) * DAY
                                        : -INFINITY;
        for (int i = 0; counts[q].answers && i < question->link_count; i++, link++)
            links[count++] =
                (StageLink){calibration->link_concept[link], assessment, link, q, time};
    }
    return count;
}

static bool find_stages(Fitting *fitting, const QuestionCounts *counts, Error *error) {
    Calibration *calibration = fitting->calibration;
    Arena *scratch = &fitting->scratch;
    StageLink *links = ARENA_NEW(scratch, StageLink, calibration->link_count);
    double *test_time = ARENA_NEW(scratch, double, fitting->log->assessment_count);
    fitting->stage_first = ARENA_NEW(scratch, int, calibration->link_count + 1);
    fitting->stage_questions = ARENA_NEW(scratch, int, calibration->link_count);
    if (!arena_ok(scratch, error))
        return false;
    int count = list_links(fitting, counts, test_time, links);
    qsort(links, count, sizeof *links, by_stage);
    for (int i = 0; i < count; i++) {
        if (!i || compare_stages(&links[i - 1], &links[i]))
            fitting->stage_first[calibration->stage_count++] = i;
        fitting->stage_questions[i] = links[i].question;
        calibration->link_stage[links[i].link] = calibration->stage_count - 1;
    }
    fitting->stage_first[calibration->stage_count] = count;
    calibration->stages = ARENA_NEW(&calibration->storage, Stage, calibration->stage_count);
    for (int s = 0; calibration->stages && s < calibration->stage_count; s++) {
        calibration->stages[s].concept = links[fitting->stage_first[s]].concept;
        ConceptModel *concept = &calibration->concepts[calibration->stages[s].concept + 1];
        if (!concept->stage_count++)
            concept->first_stage = s;
    }
    return arena_ok(&calibration->storage, error);
}

/* A strand that holds one concept, or all of them, says nothing that another part does not. */
static bool find_strands(Fitting *fitting, Error *error) {
    const Log *log = fitting->log;
    int *members = ARENA_NEW(&fitting->scratch, int, log->strands.count);
    if (!arena_ok(&fitting->scratch, error))
        return false;
    for (int k = 0; log->strands.count && k < log->concepts.count; k++)
        if (log->strand[k] >= 0)
            members[log->strand[k]]++;
    for (int k = NO_CONCEPT; k < log->concepts.count; k++) {
        int strand = k >= 0 && log->strands.count ? log->strand[k] : -1;
        bool useful = strand >= 0 && members[strand] > 1 && members[strand] < log->concepts.count;
        fitting->calibration->concepts[k + 1].strand = useful ? strand : -1;
    }
    return true;
}

typedef struct {
    int stage;
    uint64_t class_key;
    Score score;
} StageClass;

typedef struct {
    NumberMap places;
    ARRAY(StageClass) found;
} StageClasses;

static uint64_t pair_key(int number, uint64_t class_key) {
    return class_key + (uint64_t)number * 0xD6E8FEB86659FD93u;
}

static bool has_classes(const Log *log) {
    for (int s = 1; s < log->students.count; s++)
        if (strcmp(log->student_group[s], log->student_group[0]) != 0)
            return true;
    return log->move_count;
}

/* The score of the class's level, were every student as good as the question's mean. */
static bool add_to_class(StageClasses *classes, int stage, uint64_t class_key, Score score) {
    int *place = number_map_place(&classes->places, pair_key(stage, class_key));
    if (!place ||
        (*place < 0 && !ARRAY_PUSH(classes->found, (StageClass){stage, class_key, {0, 0}})))
        return false;
    *place = *place < 0 ? (int)classes->found.count - 1 : *place;
    classes->found.items[*place].score.slope += score.slope;
    classes->found.items[*place].score.information += score.information;
    return true;
}

static double smoothed_share(const QuestionCounts *counts) {
    return (counts->marks + 0.5) / (counts->answers + 1);
}

static bool list_classes(const Fitting *fitting, const QuestionCounts *counts,
                         StageClasses *classes) {
    const Log *log = fitting->log;
    const Calibration *calibration = fitting->calibration;
    for (int s = 0; s < log->students.count; s++) {
        uint64_t key = calibration_class_key(log->student_group[s]);
        for (size_t i = log->first[s]; i < log->first[s + 1]; i++) {
            const QuestionModel *question = &calibration->questions[log->question[i]];
            double p = smoothed_share(&counts[log->question[i]]), links = question->link_count;
            Score score = {(responses_score(&log->all, i) - p) / links, p * (1 - p) / links};
            score = question->weight ? score : (Score){0, 0};
            if (log->move_count)
                key = calibration_class_key(log_class_at(log, s, log->time ? log->time[i] : NAN));
            for (int k = 0; k < question->link_count; k++)
                if (!add_to_class(classes, calibration->link_stage[question->first_link + k], key,
                                  score))
                    return false;
        }
    }
    return true;
}

static int by_stage_and_class(const void *left, const void *right) {
    const StageClass *a = left, *b = right;
    return a->stage != b->stage ? a->stage - b->stage
                                : (a->class_key > b->class_key) - (a->class_key < b->class_key);
}

static bool store_classes(Fitting *fitting, StageClasses *classes) {
    Calibration *calibration = fitting->calibration;
    int count = calibration->class_level_count = (int)classes->found.count;
    calibration->class_levels = ARENA_NEW(&calibration->storage, ClassLevel, count);
    fitting->class_scores = ARENA_NEW(&fitting->scratch, Score, count);
    fitting->earlier_level = ARENA_NEW(&fitting->scratch, int, count);
    if (calibration->storage.failed || fitting->scratch.failed)
        return false;
    if (count)
        qsort(classes->found.items, count, sizeof(StageClass), by_stage_and_class);
    number_map_clear(&classes->places);
    for (int i = 0; i < count; i++) {
        const StageClass *found = &classes->found.items[i];
        Stage *stage = &calibration->stages[found->stage];
        int *latest =
            number_map_place(&classes->places, pair_key(stage->concept, found->class_key));
        if (!latest)
            return false;
        fitting->earlier_level[i] = *latest;
        *latest = i;
        if (!stage->class_count++)
            stage->first_class = i;
        calibration->class_levels[i].class_key = found->class_key;
        fitting->class_scores[i] = found->score;
    }
    return true;
}

static bool find_classes(Fitting *fitting, const QuestionCounts *counts, Error *error) {
    StageClasses classes = {0};
    bool ok = (!has_classes(fitting->log) || list_classes(fitting, counts, &classes)) &&
              store_classes(fitting, &classes);
    number_map_free(&classes.places);
    free(classes.found.items);
    return ok || error_memory(error);
}

static void take_first_readings(const Fitting *fitting, const QuestionCounts *counts) {
    const float *priors = fitting->calibration->priors.student;
    float flattening = logistic_flattening(priors[PRIOR_GENERAL] + priors[PRIOR_CONCEPT]);
    for (int q = 0; q < fitting->log->questions.count; q++) {
        float guessing = fitting->calibration->questions[q].blind_chance * priors[PRIOR_GUESSING];
        float share = (float)smoothed_share(&counts[q]);
        float known = MAX(share / 4, (share - guessing) / (1 - guessing));
        fitting->readings[q] =
            (Reading){logit(known) / flattening, (float)counts[q].answers *
                                                     fitting->calibration->questions[q].weight *
                                                     known * (1 - known) * flattening * flattening};
    }
}

bool stages_lay_out(Fitting *fitting, Error *error) {
    const Log *log = fitting->log;
    Calibration *calibration = fitting->calibration;
    Arena *storage = &calibration->storage;
    int questions = calibration->question_count = log->questions.count;
    calibration->concept_count = log->concepts.count;
    for (int q = 0; q < questions; q++)
        calibration->link_count += MAX(1, log->concept_first[q + 1] - log->concept_first[q]);
    calibration->questions = ARENA_NEW(storage, QuestionModel, questions);
    calibration->statistics = ARENA_NEW(storage, QuestionStatistics, questions);
    calibration->link_concept = ARENA_NEW(storage, int, calibration->link_count);
    calibration->link_stage = ARENA_NEW(storage, int, calibration->link_count);
    calibration->concepts = ARENA_NEW(storage, ConceptModel, log->concepts.count + 1);
    fitting->readings = ARENA_NEW(&fitting->scratch, Reading, questions);
    fitting->kin = ARENA_NEW(&fitting->scratch, float, questions);
    QuestionCounts *counts = ARENA_NEW(&fitting->scratch, QuestionCounts, questions);
    if (!arena_ok(storage, error) || !arena_ok(&fitting->scratch, error))
        return false;
    count_answers(log, counts);
    describe_questions(fitting, counts);
    take_first_readings(fitting, counts);
    return find_strands(fitting, error) && find_stages(fitting, counts, error) &&
           find_classes(fitting, counts, error);
}
