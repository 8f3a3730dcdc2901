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
         "studentemail|电子邮件地址|邮箱|座号|座號|座位号|examinee|personid|person|"
         "studentidnumber|zipgradeid|externalid|subjectid"},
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
         "knowledgetag|learningobjective|objective|standard|standards|subjectid|subjectids"},
    [ROLE_CORRECT] =
        {"correct",
         "correct|iscorrect|correctness|answeredcorrectly|是否正确|对错|正误|是否答对|正确|"
         "對錯|是否正確|作答结果|答题结果|correctfirstattempt|isright|right|answercode|"
         "outcome|result|结果|success|label"},
    [ROLE_POINTS] = {"points", "points|score|得分|分数|分數|pointsearned|earnedpoints|marks|mark|"
                               "实得分|学生得分|成绩|grade|resp"},
    [ROLE_MAXIMUM] =
        {"maximum",
         "maximum|满分|滿分|满分值|分值|配分|题目分值|题目满分|每题满分|每题分值|maxscore|"
         "maxpoints|maxmarks|maxmark|maximumscore|maximumpoints|maximummarks|"
         "maximummark|fullmarks|fullmark|fullscore|pointspossible|possiblepoints|"
         "marksavailable|pointsavailable|outof|possible|max"},
    [ROLE_TIME] = {"time", "timestamp|datetime|time|时间|時間|作答时间|答题时间|提交时间|starttime|"
                           "submittime|submittedat|submitted|answeredat|dateanswered|createdat|"
                           "submissiontime|completiontime|timestamptw|timedone|完成时间|开始时间|"
                           "考试时间|endtime|时间戳"},
    [ROLE_NAME] = {"name",
                   "姓名|学生姓名|學生姓名|studentname|fullname|pupilname|name|names|学生|學生|"
                   "名字|考生姓名|考生|student|pupil|learner"},
    [ROLE_CLASS] =
        {"class", "class|班级|班級|班级名称|班别|班|classname|classid|studentclassid|"
                  "section|sections|sectionnames|quizclass|group|groups|period|form|homeroom|小组"},
    [ROLE_ASSESSMENT] = {"assessment",
                         "assessment|assessmentname|考试名称|考试|测验名称|测验|试卷|"
                         "试卷名称|exam|examname|quiz|quizname|testname|测试名称|作业名称|练习名称|"
                         "assignmentname|assignmenttitle|assignment|quiztitle|homework"},
    [ROLE_ORDER] = {"order", "orderid|order|作答顺序|顺序"},
    [ROLE_FOLD] = {"fold", "fold"},
    [ROLE_DATE] = {"date", "date|日期|考试日期|测验日期|作答日期|testdate|examdate"},
    [ROLE_GIVEN_NAME] = {"given-name", "firstname|givenname|forename|first|名|名字"},
    [ROLE_SURNAME] = {"surname", "lastname|surname|familyname|last|姓|姓氏"},
    [ROLE_CHOICE] = {"choice", "useranswer|studentanswer|学生答案|作答|choice|answervalue|chosen|"
                               "selectedoption|所选选项|response|answer"},
    [ROLE_KEY] = {"key", "correctanswer|answerkey|正确答案|标准答案|参考答案|key|答案"},
    [ROLE_TEXT] = {"text",
                   "text|questiontext|题干|題幹|题目内容|题目文本|stem|content|prompt|题目|題目|"
                   "question|problem"},
    [ROLE_DURATION] =
        {"duration",
         "duration|用时|耗时|作答用时|答题用时|作答时长|答题时长|responsetime|"
         "timetaken|timespent|elapsedtime|msfirstresponse|stepduration|answertime|"
         "usetime|costtime|rt|seconds|durationms|durationsec|durationseconds|"
         "responsetimems|timetakenms|elapsedms|timems|times|timesec|timeseconds|timemin|时间秒"},
    [ROLE_HINTS] = {"hints", "hints|hintcount|hintsused|counthints|numhints|提示次数"},
    [ROLE_ATTEMPTS] = {"attempts",
                       "attempts|attemptcount|countattempts|numattempts|tries|尝试次数|作答次数"},
    [ROLE_BLANK] = {"blank", "blank"},
    [ROLE_STRAND] =
        {"strand",
         "strand|parent|parentconcept|领域|板块|知识板块|模块|知识模块|上级知识点|父知识点"},
    [ROLE_PREDICTED] = {"concepts_predicted", "conceptspredicted"},
    [ROLE_FORMER_CLASS] = {"former_class", "formerclass"},
    [ROLE_MOVED_ON] = {"moved_on", "movedon"},
    [ROLE_TOTAL] =
        {"total",
         "总分|總分|total|totalscore|totalpoints|totalmarks|totalmark|总得分|总成绩|合计|合計|"
         "总计|全卷|全卷得分|earnedpoints|pointsearned|rawscore|score|得分|成绩|成績|分数|sum|"
         "points|marks|numcorrect|numbercorrect|ncorrect|nocorrect|totalcorrect|correct|答对题数|"
         "答对数|正确数|正确题数"},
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

/* A nested key is also known by its end: "logs.score". A name there may be anything's. */
static int nested_rank(Role role, const char *header) {
    enum { AFTER_PLAIN = 1000 };
    int rank = role_rank(role, header);
    if (role == ROLE_NAME || strpbrk(header, " 0123456789"))
        return rank;
    for (const char *dot = header; rank < 0 && (dot = strchr(dot + !!*dot, '.'));)
        if ((rank = role_rank(role, dot + 1)) >= 0)
            rank += AFTER_PLAIN;
    return rank;
}

/* `taken` may be NULL. */
static int find_role(const Row *header, Role role, const Columns *taken) {
    int best = -1, best_rank = 0;
    for (int i = 0; i < header->count && i < WIDEST_HEADER; i++) {
        int rank = nested_rank(role, header->cell[i]);
        if (rank >= 0 && (best < 0 || rank < best_rank) &&
            (!taken || columns_role(taken, i) == ROLE_COUNT)) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

int columns_find_role(const Row *header, Role role) {
    return find_role(header, role, NULL);
}

bool columns_map(const Row *header, const char *map, Columns *columns, Error *error) {
    const char *names[ROLE_COUNT];
    for (int role = 0; role < ROLE_COUNT; role++)
        names[role] = ROLES[role].name;
    return column_map_find(map, names, ROLE_COUNT, header, columns->at, &columns->numbered, error);
}

void columns_guess(const Row *header, Columns *columns) {
    bool time_unsaid = columns->at[ROLE_TIME] == MAP_UNSAID;
    for (int role = 0; role < ROLE_COUNT; role++) {
        if (columns->at[role] == MAP_UNSAID && role != ROLE_TOTAL) /* which layout_total finds */
            columns->at[role] = find_role(header, role, columns);
        columns->at[role] = MAX(columns->at[role], -1);
    }
    if (!columns_have(columns, ROLE_TIME) && time_unsaid) {
        columns->at[ROLE_TIME] = columns->at[ROLE_DATE];
        columns->at[ROLE_DATE] = -1;
    }
}

bool columns_identify_students(const Columns *columns) {
    return columns_have(columns, ROLE_STUDENT) || columns_have(columns, ROLE_NAME) ||
           columns_have(columns, ROLE_GIVEN_NAME) || columns_have(columns, ROLE_SURNAME);
}

const char *columns_separators(const char *header) {
    return role_rank(ROLE_CONCEPTS, header) == 0 ? CONCEPTS_NATIVE : CONCEPTS_TYPED;
}

double columns_duration_unit(const char *header) {
    char word[WORD_SIZE];
    word_folded(header, word);
    if (word_has(word, "(ms)|_ms|ms_| ms|milli|毫秒") || strstr(header, "Ms"))
        return 0.001;
    return word_has(word, "(min|minutes|分钟") ? 60 : 1;
}

bool columns_start_rows(const void *map, const char *column) {
    const char *last = strrchr(column, '.');
    size_t size = strlen(column);
    for (const char *at = map; at && (at = strchr(at, '=')); at++)
        if (!strncmp(at + 1, column, size) && strchr(",", at[1 + size]))
            return true;
    if (!last)
        return false;
    const char *key = strchr(column, '.') + 1;
    return nested_rank(ROLE_QUESTION, key) >= 0 || nested_rank(ROLE_STUDENT, key) >= 0 ||
           !strcmp(last, ".actor");
}
