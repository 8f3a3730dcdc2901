#include "formats/import/columns.h"

#include "base/numeric.h"
#include "formats/cells/values.h"
#include "formats/import/column_map.h"

#include <string.h>

enum { WIDEST_HEADER = 1024 }; /* no role is looked for further right */

/* Headers are word_keys, the likeliest first. */
static const struct {
    const char *name, *headers;
} ROLES[ROLE_COUNT] = {
    [ROLE_STUDENT] =
        {"student",
         "studentid|userid|anonstudentid|学号|學號|学生学号|学生id|学生编号|用户id|学籍号|"
         "考号|准考证号|考生号|stuid|uid|learnerid|pupilid|studentnumber|studentno|"
         "student|itestid|user|learner|pupil|sid|uuid|rollno|rollnumber|admissionno|"
         "candidatenumber|idnumber|username|用户名|账号|emailaddress|email|"
         "studentemail|电子邮件地址|邮箱|座号|座號|座位号|examinee|personid|person"},
    [ROLE_QUESTION] =
        {"question",
         "questionid|problemid|itemid|exerciseid|题号|題號|题目id|题目编号|试题编号|试题id|"
         "question|problem|item|exercise|qid|questionnumber|questionno|exerid|"
         "contentid|assessmentitemid|problemname|taskid|task|小题号|题目|題目|试题|问题"},
    [ROLE_CONCEPTS] =
        {"concepts",
         "concepts|concept|知识点|知識點|知识点名称|skillname|conceptname|skills|skill|"
         "knowledgecomponent|knowledgecomponents|knowledgepoint|knowledgepoints|kc|"
         "kcs|kcdefault|kcname|考点|考查知识点|考察知识点|概念|技能|topic|topics|tags|tag|"
         "skillid|skillids|conceptid|conceptids|kcid|知识点id|知识点编号|knowledgecode|"
         "所属知识点|对应知识点|关联知识点|知识点标签|末级知识点|三级知识点|二级知识点|一级知识点|"
         "knowledgetag|learningobjective|objective|standard|standards"},
    [ROLE_CORRECT] =
        {"correct",
         "correct|iscorrect|correctness|answeredcorrectly|是否正确|对错|正误|是否答对|正确|"
         "對錯|是否正確|作答结果|答题结果|correctfirstattempt|isright|right|answercode|"
         "outcome|result|结果|success|label"},
    [ROLE_POINTS] = {"points", "points|score|得分|分数|分數|pointsearned|earnedpoints|marks|mark|"
                               "实得分|学生得分|成绩|grade"},
    [ROLE_MAXIMUM] =
        {"maximum",
         "maximum|满分|滿分|满分值|分值|配分|题目分值|题目满分|每题满分|每题分值|maxscore|"
         "maxpoints|maxmarks|maxmark|maximumscore|maximumpoints|maximummarks|"
         "maximummark|fullmarks|fullmark|fullscore|pointspossible|possiblepoints|"
         "marksavailable|pointsavailable|outof|possible|max"},
    [ROLE_TIME] = {"time", "timestamp|datetime|time|时间|時間|作答时间|答题时间|提交时间|starttime|"
                           "submittime|submittedat|submitted|answeredat|dateanswered|createdat|"
                           "timestamptw|timedone|完成时间|开始时间|考试时间|endtime|时间戳"},
    [ROLE_NAME] = {"name",
                   "姓名|学生姓名|學生姓名|studentname|fullname|pupilname|name|names|学生|學生|"
                   "名字|考生姓名|考生|student|pupil|learner"},
    [ROLE_CLASS] = {"class", "class|班级|班級|班级名称|班别|班|classname|classid|studentclassid|"
                             "section|sectionnames|group|groups|period|form|homeroom|小组"},
    [ROLE_ASSESSMENT] = {"assessment", "assessment|assessmentname|考试名称|考试|测验名称|测验|试卷|"
                                       "试卷名称|exam|examname|quiz|quizname|testname"},
    [ROLE_ORDER] = {"order", "orderid|order|作答顺序|顺序"},
    [ROLE_FOLD] = {"fold", "fold"},
    [ROLE_DATE] = {"date", "date|日期|考试日期|测验日期|作答日期|testdate|examdate"},
    [ROLE_GIVEN_NAME] = {"given-name", "firstname|givenname|forename|first|名|名字"},
    [ROLE_SURNAME] = {"surname", "lastname|surname|familyname|last|姓|姓氏"},
    [ROLE_CHOICE] = {"choice", "useranswer|studentanswer|学生答案|作答|choice|response|answer"},
    [ROLE_KEY] = {"key", "correctanswer|answerkey|正确答案|标准答案|参考答案|key|答案"},
    [ROLE_TEXT] = {"text",
                   "text|questiontext|题干|題幹|题目内容|题目文本|stem|content|prompt|题目|題目|"
                   "question|problem"},
};

const char *role_name(Role role) {
    return ROLES[role].name;
}

/* A header's key, without a remark in brackets: "得分（分）" and "Time (UTC)". */
static const char *bare_key(const char *header, char key[static WORD_SIZE]) {
    char folded[WORD_SIZE];
    word_folded(header, folded);
    char *bracket = strchr(folded, '(');
    bool duration = bracket && word_place(bracket, "(s)|(ms)|(sec)|(seconds)|(min)|(秒)") >= 0 &&
                    word_has(folded, "time|时间");
    if (bracket && !duration)
        *bracket = '\0';
    return word_key(folded, key);
}

int role_rank(Role role, const char *header) {
    char key[WORD_SIZE];
    return word_place(bare_key(header, key), ROLES[role].headers);
}

int columns_named(const Row *header, const char *keys) {
    int best = -1, best_rank = 0;
    for (int i = 0; i < header->count && i < WIDEST_HEADER; i++) {
        char key[WORD_SIZE];
        int rank = word_place(word_key(header->cell[i], key), keys);
        if (rank >= 0 && (best < 0 || rank < best_rank)) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

Role columns_role(const Columns *columns, int column) {
    int role = 0;
    while (role < ROLE_COUNT && columns->at[role] != column)
        role++;
    return role;
}

static void find_role(const Row *header, Role role, Columns *columns) {
    int best = -1, best_rank = 0;
    for (int i = 0; i < header->count && i < WIDEST_HEADER; i++) {
        int rank = role_rank(role, header->cell[i]);
        if (rank >= 0 && (best < 0 || rank < best_rank) && columns_role(columns, i) == ROLE_COUNT) {
            best = i;
            best_rank = rank;
        }
    }
    columns->at[role] = best;
}

bool columns_find(const Row *header, const char *map, Columns *columns, Error *error) {
    const char *names[ROLE_COUNT];
    bool fixed[ROLE_COUNT];
    for (int role = 0; role < ROLE_COUNT; role++)
        names[role] = ROLES[role].name;
    bool ok =
        column_map_find(map, names, ROLE_COUNT, header, columns->at, &columns->numbered, error);
    for (int role = 0; role < ROLE_COUNT; role++) {
        fixed[role] = columns->at[role] != MAP_UNSAID;
        columns->at[role] = MAX(columns->at[role], -1);
    }
    for (int role = 0; role < ROLE_COUNT; role++)
        if (!fixed[role])
            find_role(header, role, columns);
    if (!columns_have(columns, ROLE_TIME) && !fixed[ROLE_TIME]) {
        columns->at[ROLE_TIME] = columns->at[ROLE_DATE];
        columns->at[ROLE_DATE] = -1;
    }
    return ok;
}

bool columns_identify_students(const Columns *columns) {
    return columns_have(columns, ROLE_STUDENT) || columns_have(columns, ROLE_NAME) ||
           columns_have(columns, ROLE_GIVEN_NAME) || columns_have(columns, ROLE_SURNAME);
}

const char *columns_separators(const char *header) {
    return role_rank(ROLE_CONCEPTS, header) == 0 ? CONCEPTS_NATIVE : CONCEPTS_TYPED;
}
