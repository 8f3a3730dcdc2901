"""Fills in templates of the plainest textbook problems, which writers and contests pass over.

In templates.tsv, [one|other] is a choice and {name} a word or a number. The verdict
"awp/remainder" follows from whether the filled-in division comes out even.
"""

import random
import re
from collections.abc import Iterator
from fractions import Fraction

import equations
from sources import Row
from tables import DATA, read_tsv

FILLINGS = 16
ENGLISH_FILLINGS = 64  # they stand against thousands of public problems of several steps
WEIGHT = 0.4

# The names of one key are filled together, from one of its rows.
WORDS = {
    "甲 乙": "小明 小红,小华 小军,丽丽 芳芳,哥哥 弟弟,姐姐 妹妹,王师傅 李师傅,小刚 小强,淘气 笑笑,"
    "爸爸 妈妈,张阿姨 王叔叔,小猴 小熊,东东 亮亮,小丽 小芳,李老师 张老师",
    "个 物 它 做": "个 苹果 梨 摘,本 故事书 科技书 整理,朵 红花 黄花 做,只 纸鹤 纸船 折,"
    "张 邮票 卡片 收集,支 铅笔 钢笔 买,个 零件 螺丝 加工,棵 杨树 柳树 栽,只 鸡 鸭 养,"
    "条 金鱼 鲤鱼 钓,盆 菊花 月季花 搬,个 篮球 足球 擦,块 饼干 蛋糕 烤,把 椅子 雨伞 修,"
    "件 上衣 衬衫 缝,颗 糖果 巧克力 包,瓶 饮料 矿泉水 卖,根 跳绳 彩带 编,面 红旗 彩旗 做,"
    "只 白兔 黑兔 喂,台 电视机 洗衣机 装配,辆 自行车 玩具车 组装",
    "品 件": "书包 文具盒,足球 篮球,上衣 裤子,台灯 闹钟,玩具熊 布娃娃,水杯 热水瓶,计算器 笔袋,"
    "电饭锅 电风扇,面包 蛋糕,桌子 椅子,帽子 手套",
    "先 后": "上午 下午,第一天 第二天,昨天 今天,上半年 下半年,去年 今年,"
    "四月份 五月份,第一次 第二次",
    "事 项": "跳绳比赛 踢毽比赛,合唱队 舞蹈队,美术小组 书法小组,植树活动 大扫除,游泳 跑步",
    "所": "学校,商店,果园,图书室,仓库,幼儿园,超市,农场,小明家,公园,教室,李大伯家",
    "店": "水果店,食堂,粮店,超市,菜市场,某商场,仓库,一家商店",
    "厂": "某工厂,化肥厂,红星农场,一家食品厂,某公司,加工厂",
    "校": "三年级,一（1）班,五年级二班,实验小学,光明小学,六（2）班,学校,某班",
    "队": "修路队,工程队,某工程队,施工队,王村",
    "路": "公路,水渠,路,管道,铁路",
    "货": "大米,面粉,苹果,白菜,化肥,煤,西瓜,橘子,水泥,白糖",
    "书": "故事书,童话书,科技书,书,《西游记》,连环画",
    "地": "菜地,草坪,操场,花坛,麦田,试验田,果园,广告牌",
    "车": "一辆汽车,一列火车,一辆货车,一艘轮船,一辆客车,王叔叔开车",
    "箱": "箱,盒,袋,筐,包,捆",
    "时": "天,小时,分钟",
    "重": "千克,吨",
    "长": "米,千米",
    "Name Other": "Mia Leo,Sam Priya,Omar Jess,Kate Ravi,Ben Chloe,Zoe Max,Hana Luis",
    "things others": "pencils rulers,marbles beads,books comics,cakes buns,stamps cards,"
    "apples pears,shells stones,balloons flags,toys games,cookies pies",
    "多少": "多少,多少,多少,多少,几,（）,____",
}


def draw_numbers(draw: random.Random, scale: int) -> dict[str, str]:
    """Counts a, b, c; measures x, y, z; factors m, n; fractions f, g; percentage p; s either."""

    def whole() -> int:
        low, high = [(2, 9), (2, 40), (10, 99), (20, 600), (100, 3000)][scale % 5]
        return draw.randint(low, high)

    def fraction() -> str:
        below = draw.randint(3, 10)
        return f"{draw.randrange(1, below)}/{below}"

    numbers = {name: str(whole()) for name in "abcxyz"}
    if scale >= 5:
        numbers |= {name: f"{draw.randint(3, 400) / 10:g}" for name in "xyz"}
    numbers |= {name: str(draw.randint(2, 9 if scale % 5 < 3 else 40)) for name in "mn"}
    numbers |= {"f": fraction(), "g": fraction(), "p": f"{5 * draw.randint(1, 19)}%"}
    return numbers | {"s": numbers[draw.choice("ffp")]}


def choose(draw: random.Random, text: str) -> str:
    return re.sub(r"\[([^]]*)\]", lambda choice: draw.choice(choice[1].split("|")), text)


def substitute(equation: str, numbers: dict[str, str]) -> str:
    written = {name: f"[{value}]" if "/" in value else value for name, value in numbers.items()}
    return re.sub(r"\b[a-z]\b", lambda name: written[name[0]], equation)


def fits(template: dict[str, str], value: Fraction, even: bool) -> bool:
    """An answer is positive, and a count is whole unless the problem is one of remainders."""
    counts = not re.search("[xyzfgsp%{]", template["equation"]) and "分之几" not in template["text"]
    return value > 0 and (not counts or (value > 1 and (value.denominator == 1) == even))


def fill(draw: random.Random, template: dict[str, str], verdict: str) -> Row:
    equation = template["equation"]
    while True:
        numbers = draw_numbers(draw, draw.randrange(8))
        working = substitute(equation, numbers)
        if equation == "-" or fits(template, equations.value_of(working), verdict == "awp"):
            break
    words = dict(numbers)
    for names, rows in WORDS.items():
        words |= zip(names.split(), draw.choice(rows.split(",")).split(), strict=True)
    text = choose(draw, template["text"]).format_map(words)
    labels = equations.labels_of_workings([working], text) if verdict == "awp" else []
    return Row("templates", text, verdict, template["categories"], ",".join(labels), WEIGHT)


def template_rows() -> Iterator[Row]:
    draw = random.Random(1)
    for template in read_tsv(DATA / "recipe" / "templates.tsv"):
        english = not re.search("[一-鿿]", template["text"])
        for verdict in template["verdict"].split("/"):
            for _ in range(ENGLISH_FILLINGS if english else FILLINGS):
                yield fill(draw, template, verdict)
