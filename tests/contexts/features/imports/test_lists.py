"""Each item of a written list makes sense alone."""

import pytest

from contexts.features.imports.readers import pasted
from tests.contexts.features.imports.plans import facts, pages, read_pasted, reasons


def said(text, *, ticked=True):
    return [f"<{fact.entity}> {fact.title}".removeprefix("<> ") for fact in facts(read_pasted(text), ticked=ticked)]


ABOUT_OTHERS = {
    "- Brother, Emeka\n  - Keeps bees\n- Rows": ["<Emeka> Brother, Emeka", "<Emeka> Keeps bees", "Rows"],
    "1. Priya (my manager)\n  * Dislikes email": ["<Priya> Priya (my manager)", "<Priya> Dislikes email"],
    "1. **Father**\n- Keeps bees\n2. **Mother**\n- Sings": ["<Father> Keeps bees", "<Mother> Sings"],
    "## Friends\n### Bo Lind\n- Keeps bees\n## Hobbies\n- Rows on Sundays": ["<Bo Lind> Keeps bees", "Rows on Sundays"],
    "• Ilse\n\t• Lives in Graz\n\t• Dislikes:\n\t\t• Cats": ["<Ilse> Lives in Graz", "<Ilse> Dislikes: Cats"],
    "• Has a son named Kofi\n◦ Is nine": ["<Kofi> Has a son named Kofi", "<Kofi> Is nine"],
    "**My wife Ana:**\n- Is vegan": ["<Ana> My wife Ana", "<Ana> Is vegan"],
    "Here is what I remember about your sister Ada:\n- Is vegan": ["<Ada> sister Ada", "<Ada> Is vegan"],
    "- Sister, Ada\n  - Son\n    - Is four": ["<Ada> Sister, Ada", "<Ada> Son: Is four"],
    "- Aunt: Jo\n  - Sings\n- Colleague: Jo\n  - Rows": [
        *("<Jo (aunt)> Aunt: Jo", "<Jo (aunt)> Sings", "<Jo (colleague)> Colleague: Jo", "<Jo (colleague)> Rows")
    ],
    "- Manager at Fjord\n  - Leads six people": ["Manager at Fjord: Leads six people"],
    "## Family\n- Traditions\n  - Hikes at Easter": ["Traditions: Hikes at Easter"],
    "1、儿子（阿明）\n\u3000- 不吃鸡蛋\n2、妈妈\n\u3000- 住在无锡": [
        "<阿明> 儿子（阿明）",
        "<阿明> 不吃鸡蛋",
        "<妈妈> 住在无锡",
    ],
    "People you've mentioned:\n- Bo\n  - Keeps bees": ["<Bo> Keeps bees"],
    "家里人\n• 老公\n\u3000◦ 在银行上班": ["<老公> 在银行上班"],
    "mum\n- lives in Pune": ["<mum> lives in Pune"],
    "1) Aunt Jo\n   a) Sings\n   b) Rows": ["<Jo> Aunt Jo", "<Jo> Sings", "<Jo> Rows"],
    "| 家人 | 情况 |\n|-|-|\n| 爸爸 | 已退休 |": ["<爸爸> 已退休"],
    "同事：\n- 王磊\n  - 喜欢喝咖啡": ["<王磊> 喜欢喝咖啡"],
    "| Name | Relation | Notes |\n|-|-|-|\n| Ada | Aunt | Is vegan |": ["<Ada> Relation: Aunt; Is vegan"],
}
UNDER_A_HEADING = {
    "### Never suggest\n- Cruises\n- Red-eye flights": ["Never suggest: Cruises", "Never suggest: Red-eye flights"],
    "- Rows\n**Allergies:**\n- Latex": ["Rows", "Allergies: Latex"],
    "## No longer\n- Plays squash\n## Hobbies\n- Plays chess\n- Pottery": [
        *("No longer: Plays squash", "Plays chess", "Hobbies: Pottery")
    ],
    "# Avoid\n## Food\n- Eats out late": ["Avoid: Eats out late"],
    "- Hates:\n- Queues\n- Loves:\n- Trains": ["Hates: Queues", "Loves: Trains"],
    "I never drink these.\n\n- Gin": ["I never drink these: Gin"],
    "Here are the things you avoid:\n- Gin": ["Here are the things you avoid: Gin"],
    "Of course! Here is the list of your allergies:\n- Latex": ["allergies: Latex"],
    "Here is a summary of what I know about you:\n- Rows": ["Rows"],
    "- If unclear, let me know:\n  - which file": ["If unclear, let me know: which file"],
    "- 如果需要订票：\n  - 选靠窗的座位": ["如果需要订票：选靠窗的座位"],
    "I don't have access to everything, but here's what I can see.\n\n- Rows": ["Rows"],
    "这是全部记忆：\n- 住在无锡": ["住在无锡"],
    "Dislikes\n- Gin\nLikes\n- Tea": ["Dislikes: Gin", "Likes: Tea"],
    "Dislikes:\n- Gin\n\n**Home:** Graz": ["Dislikes: Gin", "Home: Graz"],
    "**不吃的东西：**\n- 羊肉\n\n**喜欢：**\n- 面条": ["不吃的东西：羊肉", "喜欢：面条"],
    "**Current**\n- Lives in Rome": ["Current: Lives in Rome"],
    "## Demographics\n- Age: 34": ["Demographics: Age: 34"],
    "- Quick Facts\n  - Born in Cork": ["Quick Facts: Born in Cork"],
    "## Living Situation\n- Lives in a flat": ["Living Situation: Lives in a flat"],
    "## Where I Live\n- Lives in Bath": ["Where I Live: Lives in Bath"],
    "【近况】\n- 住在杭州": ["近况：住在杭州"],
    "目前：\n- 住在杭州": ["目前：住在杭州"],
    "## 个人档案\n- 今年30岁": ["个人档案：今年30岁"],
    "**Never drinks** - by choice\n\n- Gin": ["Never drinks - by choice: Gin"],
    "Here's what I've got:\n- Rows": ["Rows"],
    "根据我们之前的对话，我了解到：\n- 你住在西安": ["你住在西安"],
    "**Summary of stored memories**\n- Rows": ["Rows"],
    "plaintext\nCopy code\n- Rows": ["Rows"],
    "Copy code\n[2024-01-02] - Rows": ["Rows"],
    "❌ Things that I never want to be served\n\n- Gin": ["Things that I never want to be served: Gin"],
    "Dislikes:\nIs kept waiting\nHas to queue": ["Dislikes: Is kept waiting", "Dislikes: Has to queue"],
    "Avoids:\n```\n- Gin\n```": ["Avoids: Gin"],
}
WRITTEN_OTHERWISE = {
    "- Will fly anywhere in\nEurope, unless\n  it is winter\n- Rows": [
        "Will fly anywhere in Europe, unless it is winter",
        "Rows",
    ],
    "- 愿意出差，\n但是不坐夜车\n- 养狗": ["愿意出差，但是不坐夜车", "养狗"],
    "1. Eats fish,\n\n   but not raw\n2. Rows": ["Eats fish, but not raw", "Rows"],
    "**Name**: Ada\n**Job** - Pilot\n__Home__: Graz\n**Never** ring at night": [
        *("Name: Ada", "Job - Pilot", "Home: Graz", "Never ring at night")
    ],
    "**职业** — 飞行员\n**住处** — 无锡": ["职业 — 飞行员", "住处 — 无锡"],
    "Diet: fish, but\n**never** raw": ["Diet: fish, but never raw"],
    "Name: Ada\nHome: Graz": ["Name: Ada", "Home: Graz"],
    "**名字：**阿明\n**住处：**无锡": ["名字：阿明", "住处：无锡"],
    "- **Never** use *emoji*\n- Writes `**kwargs`, __init__ and 2*3*4": [
        *("Never use emoji", "Writes `**kwargs`, __init__ and 2*3*4")
    ],
    "name: Ada\nhome: Graz": ["name: Ada", "home: Graz"],
    "- Has one rule\nfor calls: none": ["Has one rule for calls: none"],
    "-\xa0Aunt,\xa0Jo\n\xa0\xa0-\xa0Keeps\xa0bees": ["<Jo> Aunt, Jo", "<Jo> Keeps bees"],
    "Who\tMemory\nMe\tRows\nBo\tSings": ["Rows", "<Bo> Sings"],
    "I found 1 saved memories:\n1. Rows": ["Rows"],
    "> - Rows\n> - Sings": ["Rows", "Sings"],
    "Field | Value\n--- | ---\nHome | Graz\nShell | a \\| b": ["Home: Graz", "Shell: a | b"],
    "| Memory |\n\n|-|\n\n| Rows |\n \n\n| Sings |": ["Rows", "Sings"],
    "| Likes |\n|-|\n| Tea |\n\n| Hates |\n|-|\n| Gin |": ["Likes: Tea", "Hates: Gin"],
    "| Memory |\n|---|\n| Rows | but not in winter |": ["Rows; but not in winter"],
    "| Drink | Verdict |\n|---|---|\n| Gin | never |": ["Drink: Gin; Verdict: never"],
    "- [X] Pass the exam\n- [ ] Buy a flat": ["Pass the exam (done)", "Buy a flat (still open)"],
    "Q: Do you drink?\nA: No\nQ: Where is home?\nA: Bath": ["Q: Do you drink? A: No", "Q: Where is home? A: Bath"],
    "问：你抽烟吗？\n答：不抽": ["问：你抽烟吗？ 答：不抽"],
    "- **Question:** Any pets?\n- **Answer:** None": ["Question: Any pets? Answer: None"],
    "Is a nurse.\n\nSpeaks Welsh.\n\nHas a son, who is 4.": ["Is a nurse.", "Speaks Welsh.", "Has a son, who is 4."],
    "Teaches maths.\nUser will fly anywhere\nunless it snows.": [
        *("Teaches maths.", "User will fly anywhere unless it snows.")
    ],
    "My info\n=======\nname: Ada\nhome: Graz": ["name: Ada", "home: Graz"],
    "用户是律师。\n用户住在广州。\n不吃牛肉。": ["用户是律师。", "用户住在广州。", "不吃牛肉。"],
    "2025.6.18 - 用户换了工作\n用户开始健身": ["用户换了工作", "用户开始健身"],
    "Name - Ada\nHome town - Graz": ["Name - Ada", "Home town - Graz"],
    "Goals:\n✅ Pass the exam\n⬜ Buy a flat": ["Goals: Pass the exam (done)", "Goals: Buy a flat (still open)"],
    "- 💼 __Job:__ Pilot": ["💼 Job: Pilot"],
    "| 序号 | 记忆内容 |\n|-|-|\n| 1 | 不吃辣 |": ["不吃辣"],
    "- Allergies: None\n- No known illnesses\n- I don't have any pets\n- 暂无购房计划": [
        *("Allergies: None", "No known illnesses", "I don't have any pets", "暂无购房计划")
    ],
    "- Lives in ~~Graz~~ Linz": ["Lives in Linz"],
    "- Often forgets names\n- Don't forget that she rows": ["Often forgets names", "Don't forget that she rows"],
}
LISTS = ABOUT_OTHERS | UNDER_A_HEADING | WRITTEN_OTHERWISE


@pytest.mark.parametrize("text", LISTS)
def test_each_item_has_the_words_that_give_it_its_sense(text):
    assert said(text) == said(text.replace("\n", "\r\n")) == LISTS[text]


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("Of course! Here's what I know:\n- Rows\nLet me know if anything is off.", ["Of course", "Let me know"]),
        ("- Rows\n\nIf you like, I can:\n1. Export them", ["If you like", "Export them"]),
        ("好的，以下是我记得的内容：\n- Rows\n\n需要我帮你：\n- 删除某一条", ["好的", "需要我", "删除某一条"]),
        ("- Rows\n- ~~Smokes~~\n- ~~Uncle Bo~~\n  - Sings", ["Smokes", "Uncle Bo", "Sings"]),
        ("- Rows\n\n## Deleted memories\n- Smokes", ["Smokes"]),
        ("- Rows\n- Dislikes:", ["Dislikes"]),
        ("Good question! Based on our talks, I know that:\n- Rows", ["Good question"]),
        ("Thanks for asking. Here is what I remember:\n- Rows", ["Thanks for asking"]),
        ("- Rows\n\nI'd be glad to help you:\n- Export them", ["glad to help", "Export them"]),
        ("- Rows\n\n您也可以让我：\n- 删除某一条", ["可以让我", "删除某一条"]),
        ("- Rows\n\nIf any is stale, just let me know and I can:\n- Update it", ["If any", "Update it"]),
        ("- Rows\n- Age: Not specified\n- None recorded.\n- No instructions saved", ["Age", "None", "No instr"]),
        ("- Rows\n- I don't have any information about your family.", ["your family"]),
        ("- Rows\n- 暂无关于你家庭的信息\n- 年龄：未提及", ["暂无", "年龄"]),
        ("- Rows\n\n> 温馨提示：你可以在设置中管理记忆。", ["温馨提示"]),
        ("- Rows\n\nWhat I don't know:\n- Your age", ["Your age"]),
        ('* Rows\n  * Evidence: User said "I row". Date: [2025-08-14].\n\nImported from: Gemini', ["I row", "Gemini"]),
        ("- Owns a canoe\n- Rows\n- Please forget the canoe", ["Owns a canoe"]),
    ],
)
def test_what_is_no_memory_is_unticked_with_a_reason(text, left_out):
    unticked = facts(read_pasted(text), ticked=False)

    assert said(text) == ["Rows"]
    assert [words in fact.title and bool(fact.remark) for words, fact in zip(left_out, unticked, strict=True)] == [
        True
    ] * len(left_out)


@pytest.mark.parametrize(
    ("line", "title", "since", "ended"),
    [
        ("- **2023-05-04** – Took up rowing", "Took up rowing", "2023-05-04", None),
        ("4 May 2023: Took up rowing", "Took up rowing", "2023-05-04", None),
        ("- Took up rowing (added May 4, 2023)", "Took up rowing", "2023-05-04", None),
        ("- Took up rowing [2023/05/04]", "Took up rowing", "2023-05-04", None),
        ("- Took up rowing — May 2023", "Took up rowing", "2023-05", None),
        ("## May 2023\n- Took up rowing", "Took up rowing", "2023-05", None),
        ("- Took up rowing, saved 2023-05-04", "Took up rowing", "2023-05-04", None),
        ("- Took up rowing in May 2023", "Took up rowing in May 2023", "2023-05", None),
        ("- 2023年5月开始划船", "2023年5月开始划船", "2023-05", None),
        ("- Has rowed since 2023", "Has rowed since 2023", "2023", None),
        ("- 2023年5月，开始划船", "开始划船", "2023-05", None),
        ("- 开始划船（记录于2023年5月4日）", "开始划船", "2023-05-04", None),
        ("- Worked at Fjord (2016–2021)", "Worked at Fjord", "2016", "2021"),
        ("| 公司 | 开始 | 结束 |\n|-|-|-|\n| 远山 | 2016年7月 | 2020年3月 |", "公司：远山", "2016-07", "2020-03"),
        ("| 公司 | 入职时间 | 离职时间 |\n|-|-|-|\n| 远山 | 2016.07 | 至今 |", "公司：远山", "2016-07", None),
        ("| 学校 | 起止时间 |\n|-|-|\n| 南大 | 2012-2016 |", "学校：南大", "2012", "2016"),
        ("| Firm | Joined | Left |\n|-|-|-|\n| Fjord | 2016 | 2021 |", "Firm: Fjord", "2016", "2021"),
        ("| Firm | From | To |\n|-|-|-|\n| Fjord | 2016 | Present |", "Firm: Fjord", "2016", None),
        ("- 2015年至2019年在南大读书", "2015年至2019年在南大读书", "2015", "2019"),
        ("- Worked at Fjord from May 2016 to 2021", "Worked at Fjord from May 2016 to 2021", "2016-05", "2021"),
        ("- Taught at Fjord until 2017.", "Taught at Fjord until 2017.", None, "2017"),
        ("- [2024-02-03] Was a pilot till May 2017", "Was a pilot till May 2017", None, "2017-05"),
        ("- [2012] Lived in Graz until 2017", "Lived in Graz until 2017", "2012", "2017"),
        ("## Former homes\n- Graz (until 2017)", "Former homes: Graz (until 2017)", None, "2017"),
        ("## Former homes\n- Graz, 2012–2017", "Former homes: Graz, 2012–2017", "2012", "2017"),
        ("- Lived in Graz between 2012 and 2017", "Lived in Graz between 2012 and 2017", "2012", "2017"),
        ("- Was a pilot from 2012 to 2017", "Was a pilot from 2012 to 2017", "2012", "2017"),
        ("- Worked at Fjord 2012-2017", "Worked at Fjord 2012-2017", "2012", "2017"),
        ("- 2017年之前在无锡教书", "2017年之前在无锡教书", None, "2017"),
        ("- 在远山工作到2017年5月", "在远山工作到2017年5月", None, "2017-05"),
        ("- 2017年之前没坐过飞机", "2017年之前没坐过飞机", None, None),
        ("- Did not graduate until 2017", "Did not graduate until 2017", None, None),
        ("- Rented the flat until 2999", "Rented the flat until 2999", None, None),
        ("- Lived in Graz, not Linz, until we met", "Lived in Graz, not Linz, until we met", None, None),
        ("- Lives in Linz and was in Graz until 2017", "Lives in Linz and was in Graz until 2017", None, None),
        ("- Moved to Linz, having rented until 2017", "Moved to Linz, having rented until 2017", None, None),
        ("- Studies the war, 1914–1918", "Studies the war, 1914–1918", None, None),
        ("- Studied the war of 1914–1918", "Studied the war of 1914–1918", None, None),
        ("- As of May 2023, rows daily", "As of May 2023, rows daily", "2023-05", None),
        ("- Took up rowing, 2023-05-04", "Took up rowing", "2023-05-04", None),
        ("- Upgraded from 2019 hardware", "Upgraded from 2019 hardware", None, None),
        ("- 2019-2021: Lived in Graz", "Lived in Graz", "2019", "2021"),
        ("- 2019 – present: Works at Fjord", "Works at Fjord", "2019", None),
        ("| From | Until | Fact |\n|-|-|-|\n| 2019 | May 2021 | Lived in Graz |", "Lived in Graz", "2019", "2021-05"),
        ("- Bought the flat between 2010 and 2012", "Bought the flat between 2010 and 2012", "2012", None),
        ("- I renovated it from 2014 to 2016", "I renovated it from 2014 to 2016", "2016", None),
        ("- Had two sons between 2010 and 2012", "Had two sons between 2010 and 2012", "2012", None),
        ("- Was promoted twice, 2010–2012", "Was promoted twice, 2010–2012", "2012", None),
        ("- Was based in Graz from 2010 to 2012", "Was based in Graz from 2010 to 2012", "2010", "2012"),
        ("- 2010年到2012年间买了房", "2010年到2012年间买了房", "2012", None),
        ("- 2010年到2012年在无锡住了两年", "2010年到2012年在无锡住了两年", "2010", "2012"),
        ("- 2012年至2016年在南大读书并获得学位", "2012年至2016年在南大读书并获得学位", "2012", "2016"),
        ("- 2016.07 - 2020.03 在远山做质检", "在远山做质检", "2016-07", "2020-03"),
        ("- 2020.4 - 至今 自由职业", "自由职业", "2020-04", None),
        ("2012–2016 Pilot at Fjord", "Pilot at Fjord", "2012", "2016"),
        ("- 1914–1918 novels bore her", "1914–1918 novels bore her", None, None),
        ("- 2023-05-04 - 2024 Olympics volunteer", "2024 Olympics volunteer", "2023-05-04", None),
        ("- Lived in Graz (2015–19)", "Lived in Graz", "2015", "2019"),
        ("1998–02: Pilot at Fjord", "Pilot at Fjord", "1998", "2002"),
        ("- 1998-02: Pilot at Fjord", "Pilot at Fjord", "1998-02", None),
        ("- Pilot at Fjord, 2015-19", "Pilot at Fjord, 2015-19", "2015", "2019"),
        ("- 2012-16年在武汉读大学", "2012-16年在武汉读大学", "2012", "2016"),
        ("- Studies the war of 1914–18", "Studies the war of 1914–18", None, None),
        ("| Job | Years |\n|-|-|\n| Pilot | 2015–19 |", "Job: Pilot", "2015", "2019"),
        ("- Since May 2023: rows", "Since May 2023: rows", "2023-05", None),
        ("- Repaired bicycles until 2017", "Repaired bicycles until 2017", None, "2017"),
        ("- Built bridges at Fjord (2016–2021)", "Built bridges at Fjord", "2016", "2021"),
        ("- 搬到成都（2022年）", "搬到成都", "2022", None),
        ("- 结婚（2022年5月）", "结婚", "2022-05", None),
        ("- 从南大毕业(2016)", "从南大毕业(2016)", "2016", None),
        ("- Moved to Graz (2022)", "Moved to Graz (2022)", "2022", None),
        ("- User moved to Graz in 2022", "User moved to Graz in 2022", "2022", None),
        ("- Loved Heat (1995)", "Loved Heat (1995)", None, None),
        ("- 喜欢《活着》（1994年）", "喜欢《活着》（1994年）", None, None),
        ("- Pilot at Fjord, 2019–present", "Pilot at Fjord", "2019", None),
        ("- 远山（2019年至今）", "远山", "2019", None),
        ("- Is on a contract (2024–2999)", "Is on a contract (2024–2999)", "2024", None),
        ("- Rows. Date: [2023-05-04]", "Rows.", "2023-05-04", None),
        ("- Birthday: [1990-05-04]", "Birthday: [1990-05-04]", None, None),
        ("- Loves the film Heat (1995)", "Loves the film Heat (1995)", None, None),
        ("- Birthday (4 May 1990)", "Birthday (4 May 1990)", None, None),
        ("- 2999-01-01: Retires", "2999-01-01: Retires", None, None),
        ("- [01/02/2023] Took up rowing", "[01/02/2023] Took up rowing", None, None),
    ],
)
def test_a_date_becomes_since_unless_it_is_part_of_what_is_said(line, title, since, ended):
    (fact,) = read_pasted(line)

    assert (fact.title, fact.since, fact.ended) == (title, since, ended)
    assert ("two ways" in fact.remark) == ("01/02" in line)


@pytest.mark.parametrize(
    "notes", ['Evidence: Said "I row". Date: [2025-08-14].', "依据：用户说过\n  - 日期：2025年8月14日"]
)
def test_a_memory_takes_the_date_of_the_evidence_below_it(notes):
    assert [(fact.title, fact.since) for fact in facts(read_pasted(f"- Rows\n  - {notes}"))] == [("Rows", "2025-08-14")]


@pytest.mark.parametrize(
    ("text", "title", "ended", "is_remarked"),
    [
        ("## Former employers\n- Fjord", "Former employers: Fjord", None, True),
        ("Places I used to live:\n- Graz", "Places I used to live: Graz", None, True),
        ("## Old Homes\n- Lives in Graz", "Old Homes: Lives in Graz", None, True),
        ("## 以前的工作\n- 在远山做运营", "以前的工作：在远山做运营", None, True),
        ("## 旧居\n- 住在无锡", "旧居：住在无锡", None, True),
        ("## Former employers\n- Fjord (2016–2021)", "Former employers: Fjord", "2021", False),
        ("## From past conversations\n- Rows", "From past conversations: Rows", None, False),
        ("## Old English\n- Reads Beowulf", "Old English: Reads Beowulf", None, False),
        ("## 旧金山\n- 有一套公寓", "旧金山：有一套公寓", None, False),
        ("## Things I am used to\n- Early starts", "Things I am used to: Early starts", None, False),
    ],
)
def test_what_is_over_on_no_known_date_says_so_in_its_words(text, title, ended, is_remarked):
    (fact,) = read_pasted(text)

    assert (fact.entity, fact.title, fact.ended, "not when" in fact.remark) == ("", title, ended, is_remarked)


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("## Health & fitness\n- Sleeps badly", "health"),
        ("- Medical history:\n  - Knee surgery", "health"),
        ("## 💰 Finances\n### Plans\n- Is saving for a flat", "finances"),
        ("【财务状况】\n- 在攒首付", "finances"),
        ("| Category | Memory |\n|-|-|\n| Medication | Ramipril |", "health"),
        ("Salary: 61k", "finances"),
        ("- Was diagnosed with coeliac disease", "health"),
        ("- 每月房贷八千元", "finances"),
        ("- Had hip surgery in the spring", "health"),
        ("- Carries an inhaler", "health"),
        ("- 每晚吃安眠药", "health"),
        ("- Makes £48,000 per year", "finances"),
        ("- Pays $900 in rent", "finances"),
        ("- Has 30k in her pension", "finances"),
        ("- 有轻度抑郁症", "health"),
        ("- 每天吃二甲双胍", "health"),
        ("- Takes quetiapine at night", "health"),
        ("- Takes a week off every April", "profile"),
        ("- Takes Rosaline to school", "profile"),
        ("- 每天吃山药", "profile"),
        ("- Makes $5 candles", "profile"),
        ("- Her father has diabetes", "profile"),
        ("## Work and money\n- Leads design", "profile"),
        ("## Health tech startup\n- Leads design", "profile"),
        ("## Financial Times project\n- Leads design", "profile"),
        ("## 医疗器械项目\n- 负责设计", "profile"),
    ],
)
def test_plain_health_and_money_are_filed_without_the_model(text, source):
    assert [fact.source for fact in read_pasted(text)] == [source]


@pytest.mark.parametrize(
    "text",
    [
        "Dear Bo,\n\nI rowed today.\n\nIt rained.\n\nPS: bring a coat",
        "Is it spring yet? It rained all day.\n\nWe stayed in.\n\nBo cooked.",
        "Minutes\n\nHas everyone read it.\nWe ship on Friday.\nWorks council meets soon.\nNobody objected.",
        "用户调研\n\n今天访谈了三个人。\n\n大家都嫌注册太慢。",
        "The plan is long. " * 30 + "\n\n- Pack\n- Leave",
        "```python\nfor x in y:\n  - 1\n```",
    ],
)
def test_prose_with_a_few_items_stays_one_page(text):
    assert list(pages(read_pasted(text))) == ["notes/pasted"]


def test_a_long_heading_is_stored_once_and_not_repeated_in_every_item():
    heading, *items = read_pasted("- " + "word " * 200 + "\n  - Rows" * 3)

    assert len(heading.title) == 999
    assert [len(item.title) < 120 and item.title.endswith("…: Rows") for item in items] == [True] * 3


def test_a_list_may_be_as_long_as_the_limit_and_no_longer(monkeypatch):
    monkeypatch.setattr(pasted, "MOST_LINES", 2)

    assert said("- Rows\n- Sings\n") == ["Rows", "Sings"]
    assert "A list may have 2 lines" in reasons(read_pasted("- Rows\n- Sings\n- Swims\n"))
