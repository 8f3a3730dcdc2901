#include "tag/lexicon.h"

#include "base/text.h"

#include <pthread.h>
#include <string.h>

/* Words are joined by spaces and synonyms by "=". "_" joins English words, and "?" is TOKEN_ASK. */
static const char *const ROLES[] = {
    [ROLE_EACH] = "每 / 各 单价 each every per apiece",
    [ROLE_TIMES] = "倍 twice times double doubled triple tripled thrice",
    [ROLE_THAN] = "比 than",
    [ROLE_MORE] = "多 贵 高出 增加 增长 提高 上涨 涨价 提价 增产 超过 超出 more increase increased "
                  "increases older taller longer heavier",
    [ROLE_LESS] =
        "少 便宜 矮 轻 短 减少 降低 下降 节约 节省 减产 缩短 less fewer decrease decreased "
        "younger shorter cheaper lighter",
    [ROLE_TOTAL] =
        "共 总共 合计 总数 总和 之和 的和 和是 和为 总 altogether total in_all combined sum",
    [ROLE_LEFT] =
        "剩 剩下 剩余 余下 其余 还有 还要 还需 还差 找回 应找 left remain remaining remains "
        "rest change",
    [ROLE_QUESTION] = "求 问 what find calculate determine how",
    [ROLE_NAMING] =
        "年级 班 )班 月份 月 日 号 角形 边形 季度 路车 旁 侧 端 地 位数 等奖 样 起 些 者",
    [ROLE_ORDINAL] = "第 星期 grade class",
    [ROLE_LENGTH] = "千米=公里=km=kilometers=kilometres=kilometer=kilometre "
                    "米=m=meters=metres=meter=metre 分米=dm "
                    "厘米=cm=centimeters=centimetres=centimeter 毫米=mm=millimeters=millimetres "
                    "英里=miles=mile 英尺=feet=foot=ft 英寸=inches=inch yards=yard",
    [ROLE_AREA] = "平方米 平方分米 平方厘米 平方千米=平方公里 公顷=hectares 亩=acres square_meters "
                  "square_metres square_feet",
    [ROLE_VOLUME] = "立方米 立方分米 立方厘米 升=liters=litres=liter=litre 毫升=ml=milliliters "
                    "gallons=gallon",
    [ROLE_MASS] = "吨=tons=tonnes=ton 千克=公斤=kg=kilograms=kilogram 克=g=grams=gram 斤 毫克 "
                  "磅=pounds=pound ounces=ounce",
    [ROLE_TIME] = "小时=时=hours=hour 分钟=minutes=minute=min 秒=秒钟=seconds 天=days=day=daily "
                  "周=个星期=weeks=week=weekly 个月=months=month=monthly 年=years=year",
    [ROLE_MONEY] = "元=块钱=美元=dollars=dollar=yuan 角=毛钱 分钱=cents=美分=pence",
    [ROLE_OTHERS] = "平均 average mean",
    "平均分 平分 均分 分给 分成 equally evenly share shared split divided",
    "照这样 照此 同样 这样的 这样计算 按这样 same_rate this_rate same_speed",
    "原来 原有 最初 开始时 起初 原先 本来 originally at_first initially start_with beginning",
    "最后 这时 此时 结果 现在 finally now end",
    "计划 原计划 实际 提前 改为 改用 planned actually",
    "如果 若 假如 if suppose",
    "至少 最少 起码 at_least minimum fewest least",
    "最多 至多 at_most maximum",
    "最大 最小 最长 最短 最快 尽可能 尽量 largest smallest greatest possible",
    "保证 确保 才能 guarantee sure certain ensure",
    "够 够不够 能否 能不能 是否 吗 对不对 enough whether",
    "谁 哪 哪个 哪种 哪家 who which whose",
    "划算 合算 省钱 优惠 实惠 更 better best",
    "什么 怎样 怎么 如何 为什么 为何 why explain",
    "判断 正确 错误 说法 true false correct statement statements",
    "下列 以下 下面 选项 following these",
    // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): long entries span lines
    "如图 下图 右图 左图 图中 看图 上图 图示 所示 阴影 统计图 示意图 线段图 figure diagram picture "
    "shown shaded graph chart asy",
    "如表 下表 表中 表格 统计表 如下 右表 table below",
    "列式 计算 算式 口算 竖式 脱式 简便 解方程 得数 evaluate simplify compute solve expression",
    "个数 甲数 乙数 某数 数的 数是 数比 被除数 除数 被减数 减数 加数 因数 乘数 的商 的积 的差 除以 "
    "乘以 "
    "加上 减去 自然数 整数 位数字 小数点 分子 分母 number integer integers digit digits product",
    "整除 倍数 约数 质数 合数 公因数 公倍数 奇数 偶数 divisible multiple prime factor factors odd "
    "even",
    "余数 余 还剩? remainder left_over",
    "?种 不同的 搭配 排法 选法 走法 握手 方案 组成 单循环 ways different arrangements combinations",
    "概率 可能性 随机 任意 摸出 probability random randomly chance",
    "函数 数列 集合 向量 抛物线 椭圆 双曲线 导数 不等式 证明 求证 实数 取值 坐标 复数 方程组 "
    "增长率 解析式 "
    "sin cos tan log function prove polynomial real equation inequality √ ∈ ≤ ≥ ∠ △ ⊥",
    "x y a_b n k 表示 式子 字母 代数式 in_terms",
    "+ - × ÷ = ^",
    "点钟 时刻 时? 点? 上午 下午 早上 晚上 中午 oclock am pm what_time",
    "星期? 周? 月?日 monday tuesday wednesday thursday friday saturday sunday",
    "顺序 规律 依次 循环 重复 轮流 周期 pattern repeats repeating order",
    "的比 之比 比是 比为 比例 : 比值 配制 ratio proportion",
    "比例尺 地图 图上 图纸 实际距离 影长 影子 scale map shadow",
    "百分之? 率 percent percentage % 成",
    "?分之? ?/? fraction",
    "占 相当于 正好是",
    "折 打折 折扣 原价 现价 降价 促销 discount sale off",
    "利润 进价 成本 售价 定价 标价 盈利 获利 亏 赚 亏本 profit loss cost_price selling",
    "利率 利息 本金 存入 税 税率 纳税 到期 保险 佣金 interest tax commission",
    "收费 起步价 计费 部分按 的部分 以内 电费 水费 charges fare additional",
    "买 购买 购进 花了 付 价 钱 buy buys bought cost costs pay pays paid spend spent price",
    "速度 时速 行驶 每小时行 行了 步行 骑 航行 飞行 车速 跑 speed mph travels drives walks runs",
    "相遇 相向 相对 追上 同向 背向 出发 开出 开往 相距 到达 返回 meet towards catch apart",
    "顺水 逆水 顺流 逆流 静水 水速 大桥 隧道 车长 跑道 时针 分针 upstream downstream tunnel "
    "current",
    "单独 独做 合作 合做 合修 工程 效率 注满 水管 alone together job pipe",
    "完成 加工 生产 修 做完 finish complete",
    "鸡 兔 脚 腿 轮子 轮车 chickens rabbits legs heads wheels",
    "扣 倒扣 答对 答错 做对 做错 赔 deducted wrong incorrect",
    "各有 各是 各? 分别 respectively",
    "每隔 间隔 相邻 间距 栽 锯 敲 路灯 电线杆 楼 intervals adjacent cuts floor",
    "则多 则少 就多 就少 还少 还缺 缺 多出 空出 不足 short extra",
    "岁 年龄 年后 年前 今年 old age ages years_ago",
    "浓度 盐水 糖水 溶液 含盐 含糖 酒精 稀释 蒸发 药水 混合 含水 concentration solution mixture",
    "牧场 草地 头牛 生长 匀速 检票 抽水机 漏水 涌出 grass cows graze",
    "排队 前面 后面 从前 从后 从左 从右 左边 右边 方阵 外层 排成 站成 queue line front behind",
    "面积 占地 表面积 侧面积 底面积 area",
    "周长 篱笆 围 perimeter circumference fence",
    "体积 容积 水面 水深 volume capacity",
    "长方形 正方形 梯形 平行 长方体 正方体 圆 圆形 圆柱 圆锥 rectangle rectangular square circle "
    "circular triangle cube cylinder",
    "半径 直径 π radius diameter",
    "宽 边长 棱长 底 width wide side",
    "相等 相同 样多 同样多 equal same",
    "给 又 再 借 运来 放入 gives gave another",
    "用去 用了 吃了 卖出 卖了 运走 拿走 走了 看了 剪去 借出 取出 ate used sold lost",
    "其中 of_them",
    "大约 约 估计 估算 保留 精确 about approximately nearest",
    "租 装 坐 载 限乘 holds hold",
    "正好 恰好 刚好 exactly",
    "半 half quarter third",
    "£ € ¢ coins coin notes money",
    "甲 乙 丙",
    "相反数 绝对值 有理数 数轴 单项式 多项式 根式 平方根 分式 象限 全等 相似 方差",
    "传染 两次降价 每降价 每涨价 年平均 相同的百 所用时间 数量相同",
    "页码 数码 digits_used pages_numbered",
    "看成 看作 错写 写成 抄成 看错 误把 马虎 粗心 mistake mistakenly wrongly",
};

enum { SLOTS = 16384, LONGEST_WORD = 4 };

/* Every word and every beginning of one, so that a search stops at the first miss. */
static struct Entry {
    uint32_t key;
    Word word;
} entries[SLOTS];
static pthread_once_t entries_filled = PTHREAD_ONCE_INIT;

static struct Entry *entry_for(uint32_t key) {
    uint32_t slot = key % SLOTS;
    while (entries[slot].key && entries[slot].key != key)
        slot = (slot + 1) % SLOTS;
    return &entries[slot];
}

static uint32_t next_id(const char **spelling) {
    uint32_t id = 0;
    while (is_letter(**spelling))
        id = word_id_add(id, *(*spelling)++);
    *spelling += **spelling == '_';
    if (!id)
        id = text_next(spelling);
    return id == '?' ? TOKEN_ASK : id;
}

static void fill_entries(void) {
    Word word = {0};
    for (word.role = ROLE_NONE + 1; word.role < COUNT_OF(ROLES); word.role++) {
        for (const char *at = ROLES[word.role]; *at; at += *at != '\0') {
            word.sense += at == ROLES[word.role] || at[-1] != '=';
            word.length = 0;
            uint32_t key = 0;
            do {
                key = hash_mix(key, next_id(&at));
                entry_for(key)->key = key;
                word.length++;
            } while (!strchr(" =", *at));
            if (!entry_for(key)->word.role)
                entry_for(key)->word = word;
        }
    }
}

void lexicon_mark(const Tokens *tokens, Word *words) {
    pthread_once(&entries_filled, fill_entries);
    memset(words, 0, (tokens->count + 1) * sizeof *words);
    for (int i = 0; i < tokens->count; i += words[i].length + !words[i].length) {
        uint32_t key = 0;
        for (int length = 0; length < LONGEST_WORD; length++) {
            const struct Entry *entry = entry_for(key = hash_mix(key, tokens->at[i + length].id));
            if (!entry->key)
                break;
            if (entry->word.role)
                words[i] = entry->word;
        }
    }
}
