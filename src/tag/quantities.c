/* Features of a question's numbers: their sizes, their units, and how each relates to what is
 * asked. These carry most of what the wording tells about the working. */
#include "tag/features.h"

#include "base/numeric.h"

#include <pthread.h>

enum { MOST_QUANTITIES = 12, SEED = 0x61000 };

/* What a quantity's clause says of it. */
enum { AS_RATE = 1, AS_FACTOR = 2, AS_MORE = 4, AS_LESS = 8, AS_TOTAL = 16, AS_LEFT = 32 };

typedef struct {
    uint32_t id, unit, per; /* `per` is the unit after 每 */
    int token, use;
    float value;
} Quantity;

typedef struct {
    Quantity given[MOST_QUANTITIES], asked;
    int given_count, ask_count;
    unsigned shapes, doubtful_shapes; /* a bit for each kind of number token */
} Quantities;

static void put(FeatureWriter *writer, int kind, uint32_t a, uint32_t b) {
    uint32_t hash = hash_mix(hash_mix((SEED + kind) * 0x85EBCA6Bu, a), b);
    feature_put(writer, BLOCK_QUANTITIES, hash, 0, 0);
}

static uint32_t unit_at(const FeatureWriter *writer, int i) {
    if (i >= writer->count || writer->tokens[i].id == TOKEN_BREAK)
        return 0;
    return role_is_unit(writer->words[i].role) ? writer->words[i].sense : writer->tokens[i].id;
}

/* Whether the number names something, as in 三年级 and 第2天. */
static bool is_name(const FeatureWriter *writer, int i) {
    const Token *token = &writer->tokens[i];
    bool after_ordinal = (i > 0 && writer->words[i - 1].role == ROLE_ORDINAL &&
                          writer->words[i - 1].length == 1 && token->value < 4) ||
                         token[-1].id == U'期';
    bool bracketed = token[1].id == '(' && token[3].id == ')';
    return token->id == TOKEN_YEAR || after_ordinal || bracketed ||
           (token->id <= TOKEN_TENS && token->value < 32 &&
            writer->words[i + 1].role == ROLE_NAMING);
}

static bool is_word(const Token *token, const char32_t *words) {
    return token->letter_count && glyphs_match(token->letters, words) == token->letter_count;
}

static bool counts_parties_in_english(const Token *token) {
    return is_word(token - 1, U"these the all between") ||
           (token->id == TOKEN_TWO &&
            is_word(token + 1, U"trains cars boats cyclists runners towns cities classes teams "
                               U"numbers friends brothers sisters pipes taps kinds types"));
}

/* Whether a small number may only count the things that the story goes on to list: 甲乙两车. */
static bool is_doubtful(const Token *token) {
    if (token->id == TOKEN_ONE)
        return true;
    if (token->id > TOKEN_DIGIT || token->value > 4)
        return false;
    return is_one_of(token[-1].id, U"乙丙丁这弟妹子女徒") || token[-1].letter_count == 1 ||
           (token->id == TOKEN_TWO &&
            is_one_of(token[1].id, U"人车队种个数班城港站校次家筐堆桶袋根车列辆船条块天")) ||
           token[1].id == U'周' || counts_parties_in_english(token);
}

static void read_clause(const FeatureWriter *writer, int from, int to, Quantities *all) {
    static const int USES[] = {
        [ROLE_EACH] = AS_RATE, [ROLE_MORE] = AS_MORE,   [ROLE_LESS] = AS_LESS,
        [ROLE_THAN] = AS_MORE, [ROLE_TOTAL] = AS_TOTAL, [ROLE_LEFT] = AS_LEFT};
    int use = 0;
    uint32_t per = 0;
    for (int i = from; i < to; i++) {
        int role = writer->words[i].role;
        use |= role <= ROLE_LEFT ? USES[role] : 0;
        if (role == ROLE_EACH)
            per = unit_at(writer, i + writer->words[i].length);
    }
    for (int i = from; i < to; i++) {
        const Token *token = &writer->tokens[i];
        if (token->id > TOKEN_ASK || (token->id != TOKEN_ASK && is_name(writer, i)))
            continue;
        Quantity quantity = {token->id, unit_at(writer, i + 1), per, i, use, token->value};
        if (writer->words[i + 1].role == ROLE_TIMES)
            quantity.use = AS_FACTOR;
        if (token->id == TOKEN_ASK) {
            all->asked = quantity;
            all->ask_count++;
        } else if (is_doubtful(token)) {
            all->doubtful_shapes |= 1u << token->id;
        } else {
            all->shapes |= 1u << token->id;
            if (all->given_count < MOST_QUANTITIES)
                all->given[all->given_count++] = quantity;
        }
    }
}

static void put_shapes(FeatureWriter *writer, const Quantities *all) {
    unsigned small = 1 << TOKEN_TWO | 1 << TOKEN_DIGIT, large = 1 << TOKEN_TENS | 1 << TOKEN_LARGE;
    unsigned parts = all->shapes >> TOKEN_DECIMAL;
    unsigned whole = (all->shapes & small ? 1 : 0) + (all->shapes & large ? 2 : 0);
    unsigned summary = parts ? 4 : whole;
    put(writer, 0, summary, 0);
    put(writer, 1, summary, all->doubtful_shapes >> TOKEN_TWO != 0);
    put(writer, 2, summary, all->doubtful_shapes);
    put(writer, 3, parts, whole);
    put(writer, 4, all->shapes, 0);
    for (int id = TOKEN_DECIMAL; id <= TOKEN_PERCENT; id++)
        put(writer, 5, id, all->shapes >> id & 1);
    put(writer, 6, MIN(all->given_count, 7), 0);
    put(writer, 7, MIN(all->given_count, 5), parts);
    put(writer, 8, MIN(all->given_count, 5), all->doubtful_shapes);
    put(writer, 9, MIN(all->ask_count, 3), all->given_count > 0);
    put(writer, 10, (uint32_t)(2 * log2f((float)writer->count + 1)), 0);
}

/* Whether the text measures one kind of thing in two units. */
static void put_units(FeatureWriter *writer) {
    int first_sense[ROLE_OTHERS] = {0};
    bool mixed = false;
    for (int i = 0; i < writer->count; i++) {
        Word word = writer->words[i];
        uint32_t before = writer->tokens[i - 1].id;
        bool measures = before <= TOKEN_ASK || before == U'每' || before == '/' ||
                        before == U'半' || before == U'个' || writer->tokens[i].letter_count;
        if (!role_is_unit(word.role) || !measures || before == TOKEN_YEAR)
            continue;
        int *first = &first_sense[word.role];
        if (*first && *first != word.sense) {
            put(writer, 11, MIN(*first, word.sense), MAX(*first, word.sense));
            put(writer, 12, word.role, 0);
            mixed = true;
        }
        *first = *first ? *first : word.sense;
    }
    put(writer, 13, mixed, 0);
    for (int role = ROLE_AREA; role <= ROLE_VOLUME; role++)
        if (first_sense[role] && first_sense[ROLE_LENGTH])
            put(writer, 14, first_sense[role], first_sense[ROLE_LENGTH]);
}

/* A quantity's use, and whether its units are those that are asked for. */
static uint32_t relation(const Quantity *quantity, const Quantity *asked) {
    bool share = quantity->id >= TOKEN_FRACTION;
    return quantity->use << 4 | share << 3 | (quantity->unit == asked->unit) << 2 |
           (quantity->per && quantity->per == asked->unit) << 1 |
           (asked->per && quantity->unit == asked->per);
}

static void put_relations(FeatureWriter *writer, const Quantities *all) {
    uint32_t together = 0, kinds = 0, uses = 0;
    int units = 0, like_asked = 0, count = MIN(all->given_count, 5);
    for (int i = 0; i < all->given_count; i++) {
        const Quantity *quantity = &all->given[i];
        uint32_t own = relation(quantity, &all->asked);
        bool repeated = false;
        for (int k = 0; k < i; k++)
            repeated |= all->given[k].unit == quantity->unit;
        units += !repeated;
        like_asked += quantity->unit == all->asked.unit;
        uses |= quantity->use;
        together += hash_mix(SEED, own);
        kinds += hash_mix(SEED, own & 0x3F);
        put(writer, 15, own, all->asked.use);
        put(writer, 16, own, count);
    }
    put(writer, 17, together, all->asked.use);
    put(writer, 18, kinds, 0);
    put(writer, 19, count, MIN(units, 4));
    put(writer, 20, count * 8 + MIN(like_asked, 5), all->asked.use);
    put(writer, 21, uses, all->asked.use);
    put(writer, 22, uses, count);
    put(writer, 23, count * 8 + MIN(units, 4), uses & (AS_RATE | AS_FACTOR));
}

/* Whether the largest number divides evenly by another: a story about sharing that does not
 * come out even is about a remainder. */
static void put_divisibility(FeatureWriter *writer, const Quantities *all) {
    if (all->given_count < 2 || all->shapes >> TOKEN_FRACTION)
        return;
    const Quantity *largest = all->given;
    for (int i = 1; i < all->given_count; i++)
        if (all->given[i].value > largest->value)
            largest = &all->given[i];
    unsigned even = 0, same_unit = 0;
    for (const Quantity *other = all->given; other < all->given + all->given_count; other++) {
        if (other == largest || other->value <= 0)
            continue;
        float quotient = largest->value / other->value;
        even |= fabsf(quotient - roundf(quotient)) < 1e-4f;
        same_unit |= other->unit == largest->unit;
    }
    uint32_t fact = MIN(all->given_count, 4) * 4 + even * 2 + same_unit;
    put(writer, 24, fact, 0);
    put(writer, 25, fact, all->asked.unit == largest->unit);
    put(writer, 26, fact, all->asked.use);
    for (int i = 0; i < writer->count; i++)
        if (writer->asking[i] && writer->words[i].role)
            put(writer, 27, fact, writer->words[i].role);
}

static bool abstract_characters[HAN_CHARACTERS];
static pthread_once_t abstract_marked = PTHREAD_ONCE_INIT;

/* The characters of questions that are about numbers and shapes alone. */
static void mark_abstract(void) {
    static const char32_t ABSTRACT[] =
        U"的是个数和差积商与比多少倍加减乘除以上去等于得求这那么如果已知若则为有在中把将它们其各每"
        U"共同相不都也还再又就能可被所成到从后前原来现最大小第位百千万亿十整自然质合因约奇偶正负分"
        U"母子余点值算式计列解方程结果甲乙丙丁某些任意连续组之间且使满足条件设表示写出填里面下内外"
        U"长宽高边角形圆柱锥体周半直径底棱侧面平行梯线段腰锐钝度米厘毫立扩缩增移动右左变化简通倒"
        U"项例均总号字末尾首次序规律应该要需至或及并而当按用作取选种样几何请问试确定保留近似舍入"
        U"无限循环单公顷吨克升时秒含没依排别互称轴图对拼切截剪围展开画";
    for (const char32_t *c = ABSTRACT; *c; c++)
        abstract_characters[*c - FIRST_HAN] = true;
}

/* How much of the text tells a story and how much is formula, whatever the words. */
static void put_makeup(FeatureWriter *writer, const Quantities *all) {
    pthread_once(&abstract_marked, mark_abstract);
    int story = 0, abstract = 0, symbols = 0;
    for (const Token *token = writer->tokens; token < writer->tokens + writer->count; token++) {
        if (token->in_option || token->id <= TOKEN_OPTIONS)
            continue;
        if (is_han(token->id)) {
            abstract += abstract_characters[token->id - FIRST_HAN];
            story += !abstract_characters[token->id - FIRST_HAN];
        } else {
            symbols += token->letter_count == 1 || is_one_of(token->id, U"+-×÷=^<>|");
        }
    }
    if (!story && !abstract)
        return;
    uint32_t share = 8 * story / (story + abstract), amount = (uint32_t)log2f((float)story + 1);
    put(writer, 29, share, 0);
    put(writer, 30, amount, 0);
    put(writer, 31, MIN(amount, 3), MIN(symbols, 3));
    put(writer, 32, MIN(share, 4), MIN(all->given_count, 2) * 2 + (all->ask_count > 0));
    put(writer, 33, MIN(amount, 3), all->ask_count && is_han(all->asked.unit));
}

void features_put_quantities(FeatureWriter *writer) {
    Quantities all = {0};
    int clauses = 0;
    for (int i = 0, from = 0; i < writer->count; i++) {
        if (writer->tokens[i].id != TOKEN_BREAK)
            continue;
        if (!writer->tokens[i].in_option) {
            read_clause(writer, from, i, &all);
            clauses++;
        }
        from = i + 1;
    }
    put(writer, 28, MIN(clauses, 8), 0);
    put_shapes(writer, &all);
    put_makeup(writer, &all);
    put_units(writer);
    put_relations(writer, &all);
    put_divisibility(writer, &all);
}
