"""Recognises what is plainly about health or money, from its words alone.

Most grants read `profile` and `notes`, and promise to leave health and money out. These rules hold with the embedding
model off. With it on, the preview also asks the classifier about each fact that they pass over.
"""

import posixpath
import re
from collections.abc import Iterable

from django.utils.translation import gettext as _

from contexts.search.relations import relation_words
from contexts.search.sensitive_words import DRUG_NAME

HEALTH, FINANCES = "health", "finances"

_QUALIFIER = r"(?:my|your|personal|current|past|mental|physical|chronic|known|monthly|ongoing)"
_SUFFIX = r"(?:history|info(?:rmation)?|notes|details|records?|context|issues|conditions?|situation|status|matters)"
_CHINESE_SUFFIX = r"(?:状况|情况|信息|记录|问题|相关|方面|史)?"
# The whole heading must be about the subject: “Medical devices team” is about work.
_HEADINGS = {
    source: re.compile(rf"(?:{_QUALIFIER} )*(?:{words})(?: {_SUFFIX})*|(?:我的|个人)?(?:{chinese}){_CHINESE_SUFFIX}")
    for source, words, chinese in (
        (
            HEALTH,
            "health|healthcare|medical|medications?|meds|medicines?|prescriptions?|allerg(?:y|ies)|diagnos[ie]s"
            "|symptoms?|illness(?:es)?|therapy|treatments?",
            "(?:身体|心理)?健康|身体|医疗|病史|用药|药物|过敏|疾病|诊断|就医|体检",
        ),
        (
            FINANCES,
            "money|finances?|financials?|income|salary|debts?|savings|investments?|loans?|mortgage|banking|tax(?:es)?",
            "财务|理财|金钱|收入|工资|薪[资酬水]|债务|负债|存款|储蓄|投资|贷款|资产|收支",
        ),
    )
}
_OTHER_SUBJECTS = {"work", "career", "hobbies", "travel", "family", "home", "education", "工作", "职业", "家庭", "爱好"}
_AND = re.compile(r"\s*+(?:[,&/、与和及]|\band\b)\s*+")
_AMOUNT = r"(?:[$€£¥]\s?\d|\d[\d,.]{0,15}+\s?(?:k\b|euros?|dollars|pounds|yuan|usd|eur|gbp))"
_CHINESE_AMOUNT = r"[\d一二两三四五六七八九十百]{1,12}\s?[万千元块kK]"
_STATEMENTS = {
    HEALTH: re.compile(
        r"\b(?:takes?|taking|is on|am on|prescribed)\b.{0,40}(?:\d\s?(?:mg|mcg|iu)\b|\b(?:insulin|lithium"
        rf"|antidepressants?|medication)\b|{DRUG_NAME})"
        r"|\bdiagnosed with\b|\bsees? an? (?:therapist|psychiatrist)|\b(?:is|am) (?:pregnant|diabetic|in therapy)\b"
        r"|\b(?:has|have|suffers? from) (?:\w+ ){0,2}(?:diabetes|asthma|cancer|depression|epilepsy|adhd|hiv|migraines"
        r"|hypertension|high blood pressure|\w+ disorder)\b(?! (?:research|patients))"
        r"|\b(?:had|underwent) (?:\w+ ){0,3}(?:surgery|chemotherapy)\b|\b(?:uses?|carries|needs?) an inhaler\b"
        r"|每[天日早晚].{0,3}[吃服].{0,6}(?<!山)药"
        rf"|吃.{{0,4}}(?:{DRUG_NAME})|确诊|患有|服用|在吃.{{0,6}}药|\d\s?毫克|注射胰岛素|怀孕"
        r"|(?:有|得了)(?:[轻中重][度微]的?|严重的?|[12一二]型)?(?:糖尿病|高血压|抑郁症|焦虑症|哮喘|癫痫)",
        re.IGNORECASE,
    ),
    FINANCES: re.compile(
        rf"\b(?:owes?|earns?|salary|income|mortgage|loan|debt|savings|net worth)\b.{{0,30}}{_AMOUNT}"
        rf"|{_AMOUNT}.{{0,30}}\b(?:debt|savings|mortgage|loan)\b|\bcredit (?:score|card debt)\b|\b(?:is|am) in debt\b"
        rf"|\bmakes? .{{0,12}}{_AMOUNT}.{{0,16}}\b(?:an?|per) (?:year|month|hour)\b"
        rf"|\bpays? .{{0,12}}{_AMOUNT}.{{0,30}}\brent\b"
        rf"|{_AMOUNT}.{{0,16}} in (?:\w+ )?(?:pension|401\(?k|ira|isa|stocks|index funds)\b"
        rf"|(?:欠|[月年]薪|工资|收入|存款|[房车]贷|贷款|负债).{{0,12}}{_CHINESE_AMOUNT}",
        re.IGNORECASE,
    ),
}
_SOMEONE_ELSE = re.compile(r"\b(?:friend|colleague|company|client|patient)s?\b|朋友|同事|公司", re.IGNORECASE)


def source_for_headings(headings: Iterable[str]) -> str | None:
    """The source that the first plain heading, folder or category names."""
    for heading in headings:
        parts = _AND.split(re.sub(r"[-_]", " ", heading[:100]).strip().lower())
        # Under “Work and money”, each item is judged by its own words.
        for part in parts if _OTHER_SUBJECTS.isdisjoint(parts) else ():
            for source, pattern in _HEADINGS.items():
                if pattern.fullmatch(part):
                    return source
    return None


def source_for_path(path: str) -> str | None:
    """For a file such as `Health/Blood tests.md` or `topics/money.md`."""
    return source_for_headings(posixpath.splitext(path)[0].split("/"))


def source_for_statement(text: str) -> str | None:
    """The source for a statement about the owner, such as “Takes 50 mg of …” or “Salary: 60k”."""
    text = " ".join(text[:2000].split())
    label, colon, _value = text.replace("：", ":").partition(":")
    if colon and (source := source_for_headings([label])):
        return source
    for source, pattern in _STATEMENTS.items():
        if (found := pattern.search(text)) and not _names_someone_else(text[: found.start()]):
            return source
    return None


def remark_for(source: str) -> str:
    return _("It seems to be about your health.") if source == HEALTH else _("It seems to be about your money.")


def _names_someone_else(text: str) -> bool:
    return bool(_SOMEONE_ELSE.search(text) or relation_words(text))
