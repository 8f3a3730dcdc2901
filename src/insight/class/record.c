#include "insight/class/record.h"

#include "base/numeric.h"

/* Levels are a quarter of a logit apart, from -4.5, and eases are rounded to the same steps. */
enum { STEPS = 4, LOWEST_LEVEL = -18, WIDEST_EASE = 16 };

/* Wide enough to leave a record of five answers to speak for itself. */
static const double LEVEL_VARIANCE = 4;

/* A class's mean share is flatter than one student's curve: by this, where levels vary by 1. */
static const double SHARPENING = 1.16;

/* A question's share in a class is drawn towards everyone's, and that towards the usual share, as
 * if by this many answers. It matters only where few have answered. */
static const double PULL = 2;

/* Part marks vary less than tosses of a coin, and so weigh more; as in the measurement model. */
static const double MOST_WEIGHT = 2.5;

typedef struct QuestionMarks {
    double answers, shares, squares;
    double class_answers, class_shares;
    int class;
} QuestionMarks;

void record_add(MarkRecord *sum, const MarkRecord *part, int sign) {
    add_scaled(sum->likelihood, (float)sign, part->likelihood, RECORD_LEVELS);
    sum->answers += sign * part->answers;
    sum->points += sign * part->points;
    sum->maximum += sign * part->maximum;
    sum->peer_points += sign * part->peer_points;
}

static float level_at(int step) {
    return (float)(LOWEST_LEVEL + step) / STEPS;
}

RecordLevel record_level(const MarkRecord *record) {
    float chances[RECORD_LEVELS];
    for (int i = 0; i < RECORD_LEVELS; i++)
        chances[i] =
            record->likelihood[i] - level_at(i) * level_at(i) / (float)(2 * LEVEL_VARIANCE);
    softmax(chances, RECORD_LEVELS);
    double mean = 0, squares = 0;
    for (int i = 0; i < RECORD_LEVELS; i++) {
        mean += chances[i] * level_at(i);
        squares += chances[i] * level_at(i) * level_at(i);
    }
    return (RecordLevel){mean, fmax(0, squares - mean * mean)};
}

bool peers_start(Peers *peers, const Log *log, const int *keys, Arena *arena) {
    *peers = (Peers){log, keys, ARENA_NEW(arena, QuestionMarks, log->questions.count),
                     .softplus = ARENA_NEW(arena, float, RECORD_LEVELS + 2 * WIDEST_EASE)};
    if (arena->failed)
        return false;
    for (int i = 0; i < RECORD_LEVELS + 2 * WIDEST_EASE; i++)
        peers->softplus[i] = softplus(level_at(i - WIDEST_EASE));
    for (size_t i = 0; i < log->responses; i++) {
        QuestionMarks *marks = &peers->questions[log->question[i]];
        double share = responses_score(&log->all, i);
        marks->answers++;
        marks->shares += share;
        marks->squares += share * share;
        peers->usual_share += share;
    }
    peers->usual_share = (peers->usual_share + 1) / ((double)log->responses + 2);
    return true;
}

void peers_choose(Peers *peers, const int *students, int count) {
    const Log *log = peers->log;
    peers->class ++;
    for (int s = 0; s < count; s++)
        for (size_t i = log->first[students[s]]; i < log->first[students[s] + 1]; i++) {
            QuestionMarks *marks = &peers->questions[log->question[i]];
            if (marks->class != peers->class)
                marks->class_answers = marks->class_shares = 0;
            marks->class = peers->class;
            marks->class_answers++;
            marks->class_shares += responses_score(&log->all, i);
        }
}

static double weight_of(const QuestionMarks *marks) {
    double mean = marks->shares / marks->answers;
    double coin = marks->answers * mean * (1 - mean),
           actual = marks->squares - marks->shares * mean;
    return CLAMP((coin + 1) / (actual + 1), 1, MOST_WEIGHT);
}

void peers_record(const Peers *peers, size_t response, MarkRecord *record) {
    const Log *data = peers->log;
    int question = data->question[response];
    const QuestionMarks *marks = &peers->questions[question];
    float share = responses_score(&data->all, response);
    double everyone =
        (marks->shares - share + PULL * peers->usual_share) / (marks->answers - 1 + PULL);
    double expected =
        (marks->class_shares - share + PULL * everyone) / (marks->class_answers - 1 + PULL);
    long rounded = lround(STEPS * SHARPENING * log(expected / (1 - expected)));
    int ease = (int)CLAMP(rounded, -WIDEST_EASE, WIDEST_EASE);
    float weight = peers->keys[question] >= 0 ? 0 : (float)weight_of(marks);
    const float *softplus = peers->softplus + WIDEST_EASE + ease;
    SIMD for (int i = 0; i < RECORD_LEVELS; i++) record->likelihood[i] =
        weight * (share * level_at(i + ease) - softplus[i]);
    record->answers = 1;
    record->points = log_points(data, response);
    record->maximum = log_maximum(data, response);
    record->peer_points = record->maximum * marks->class_shares / marks->class_answers;
}
