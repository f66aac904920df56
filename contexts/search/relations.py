"""The words by which people speak of those around them: "my sister", "我老婆", "the dog"."""

import re

# Each line holds the words for one relation.
_WORDS = {
    "wife": "wife, 妻子, 老婆, 太太, 媳妇, 夫人",
    "husband": "husband, hubby, 丈夫, 老公, 我先生",
    "girlfriend": "girlfriend, fiancée, fiancee, 女朋友, 女友, 未婚妻",
    "boyfriend": "boyfriend, fiancé, fiance, 男朋友, 男友, 未婚夫",
    "partner": "partner, spouse, other half, married to, engaged to, dating, going out with, been seeing, "
    "started seeing, 爱人, 对象, 伴侣, 老伴, 另一半, 配偶, 恋爱, 交往",
    "ex": "ex, ex-wife, ex-husband, ex-partner, ex-girlfriend, ex-boyfriend, 前妻, 前夫, 前任, 前女友, 前男友",
    "son": "son, stepson, 儿子, 长子, 次子, 幼子, 继子",
    "daughter": "daughter, stepdaughter, 女儿, 闺女, 独生女, 长女, 次女, 幼女, 继女",
    "child": "child, children, kid, baby, toddler, twin, eldest, youngest, 孩子, 小孩, 娃, 宝宝, 大宝, 二宝, 老二",
    "mother": "mother, mum, mom, mummy, mommy, mam, mama, stepmother, 母亲, 妈妈, 妈",
    "father": "father, dad, daddy, papa, stepfather, 父亲, 爸爸, 爸, 爹",
    "parent": "parent, folks, 父母, 爸妈, 二老, 双亲",
    "sister": "sister, sis, half-sister, stepsister",
    "older sister": "姐姐, 我姐, 亲姐",
    "younger sister": "妹妹, 我妹, 亲妹",
    "brother": "brother, half-brother, stepbrother",
    "older brother": "哥哥, 我哥, 亲哥",
    "younger brother": "弟弟, 我弟, 亲弟",
    "sibling": "sibling, 兄弟姐妹",
    "grandmother": "grandmother, grandma, granny, gran, nan, nana, 奶奶, 祖母, 外婆, 姥姥, 外祖母",
    "grandfather": "grandfather, grandpa, grandad, granddad, 爷爷, 祖父, 外公, 姥爷, 外祖父",
    "grandparent": "grandparent",
    "grandson": "grandson, 孙子, 外孙",
    "granddaughter": "granddaughter, 孙女, 外孙女",
    "grandchild": "grandchild, grandchildren, grandkid",
    "mother-in-law": "mother-in-law, 岳母, 丈母娘, 婆婆, 家婆",
    "father-in-law": "father-in-law, 岳父, 老丈人, 公公, 家公",
    "sister-in-law": "sister-in-law, 嫂子, 弟妹, 弟媳, 小姑子, 小姨子",
    "brother-in-law": "brother-in-law, 姐夫, 妹夫, 小舅子, 小叔子",
    "daughter-in-law": "daughter-in-law, 儿媳妇, 儿媳",
    "son-in-law": "son-in-law, 女婿, 姑爷",
    "in-law": "in-law",
    "aunt": "aunt, auntie, 姑姑, 姑妈, 姨妈, 小姨, 舅妈, 婶婶",
    "uncle": "uncle, 叔叔, 舅舅, 伯父, 大伯, 姑父, 姨父",
    "cousin": "cousin, 表哥, 表姐, 表弟, 表妹, 堂哥, 堂姐, 堂弟, 堂妹",
    "godchild": "godchild, godson, goddaughter, 干儿子, 干女儿",
    "niece": "niece, 侄女, 外甥女",
    "nephew": "nephew, 侄子, 外甥",
    "best friend": "best friend, best mate, closest friend, oldest friend, bestie, 最好的朋友, 好朋友, 最要好, 最铁, "
    "闺蜜, 好姐妹, 死党, 发小, 铁哥们, 好哥们, 最好的哥们",
    "flatmate": "flatmate, roommate, housemate, 室友",
    "neighbour": "neighbour, neighbor, 邻居",
    "landlord": "landlord, landlady, 房东",
    "boss": "boss, manager, supervisor, reports to, 上司, 领导, 老板, 主管, 上级",
    "business partner": "business partner, co-founder, cofounder, 合伙人",
    "adviser": "adviser, advisor, mentor, 导师",
    "doctor": "doctor, gp, physician, 医生, 大夫",
    "carer": "nanny, babysitter, childminder, carer, caregiver, 保姆, 护工, 月嫂, 育儿嫂",
    "dog": "dog, puppy, labrador, retriever, spaniel, terrier, collie, beagle, poodle, greyhound, dachshund, corgi, "
    "husky, 狗, 犬, 金毛, 柯基, 泰迪, 边牧, 拉布拉多, 哈士奇",
    "cat": "cat, kitten, 猫",
    "rabbit": "rabbit, bunny, 兔",
    "bird": "parrot, budgie, cockatiel, 鹦鹉",
    "horse": "horse, pony",
    "pet": "pet, 宠物",
}

# A question about "my kids" is about a son or a daughter, and one about "my wife" may be about a partner.
_INCLUDES = {
    "partner": ["wife", "husband", "girlfriend", "boyfriend"],
    "child": ["son", "daughter"],
    "parent": ["mother", "father"],
    "sister": ["older sister", "younger sister"],
    "brother": ["older brother", "younger brother"],
    "sibling": ["sister", "brother", "older sister", "younger sister", "older brother", "younger brother"],
    "grandparent": ["grandmother", "grandfather"],
    "grandchild": ["grandson", "granddaughter"],
    "in-law": ["mother-in-law", "father-in-law"],
    "pet": ["dog", "cat", "rabbit", "bird", "horse"],
}
# An ex was introduced as one of these, in a fact that has since ended.
_EX_WAS = {"partner", *_INCLUDES["partner"]}

# Someone may be a manager or see a doctor, so a fact that opens with these can still be about the owner.
_PROFESSIONS = {"boss", "adviser", "doctor", "carer", "landlord"}
# Others, such as a brother, hold even after the fact that introduced the person has ended.
CAN_END = {
    *_EX_WAS,
    *_PROFESSIONS,
    *_INCLUDES["pet"],
    "pet",
    "best friend",
    "flatmate",
    "neighbour",
    "business partner",
}

_RELATION_OF = {word: relation for relation, words in _WORDS.items() for word in words.split(", ")}
# Longest first.
RELATION_WORDS = sorted(_RELATION_OF, key=len, reverse=True)
_RELATION = re.compile(
    rf"(?<![a-z-])(?P<english>{'|'.join(word for word in RELATION_WORDS if word[0].isascii())})s?(?![a-z-])"
    rf"|(?P<chinese>{'|'.join(word for word in RELATION_WORDS if not word[0].isascii())})",
    re.IGNORECASE | re.ASCII,
)
_OPENING = re.compile(
    r"(?:(?:my|his|her|their|our|the|(?:the )?user['’]s) (?:\w+ )?|(?:我|他|她|用户)?[的家]?[老大小]?)", re.I
)


def relation_of(match: re.Match[str]) -> str:
    return _RELATION_OF[(match["english"] or match["chinese"]).lower()]


def relation_words(text: str) -> list[re.Match[str]]:
    return list(_RELATION.finditer(text))


def relations_meant(text: str) -> set[str]:
    """The relations that a question names, with the narrower and wider ones that could be the same person."""
    named = set(map(relation_of, relation_words(text)))
    narrower = {part for relation in named for part in _INCLUDES.get(relation, ())}
    wider = {whole for whole, parts in _INCLUDES.items() if named.intersection(parts)}
    return named | narrower | wider | (_EX_WAS if "ex" in named else set())


def words_for(relations: set[str]) -> list[str]:
    return [word for word, relation in _RELATION_OF.items() if relation in relations]


def opens_with_relative(statement: str) -> bool:
    """Whether it is about someone else, as "Her mother has dementia" and "女儿有哮喘" are."""
    first = _RELATION.search(statement)
    return bool(first and relation_of(first) not in _PROFESSIONS and _OPENING.fullmatch(statement, 0, first.start()))
