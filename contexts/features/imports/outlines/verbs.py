"""Tells by its verb whether a statement is about something that happened, or about something that lasted."""

import re

PAST_TENSE = "[a-z]{2,20}ed|took|went|got|bought|sold|left|ran|won|met|made|built|began|became|quit|gave|wrote|lost"
SUBJECT = r"(?:(?:i|you|s?he|they|(?:the )?user) )?"
WAS = rf"(?i:{SUBJECT}(?:{PAST_TENSE}|was|were|had|taught|kept|drove))\b"

# Any other verb in the past tense is taken for an event. That is the safer mistake: its fact stays in sight.
_LASTING = re.compile(
    rf"{SUBJECT}(?:lived|resided|stayed|rented|owned|worked|served|interned|volunteered|freelanced|studied|attended"
    r"|taught|led|managed|headed|chaired|coached|ran|played|dated|used|smoked|kept|drove|liked|loved|enjoyed|watched"
    r"|(?:was |were )?(?:based|employed|enrolled|stationed|married to)|(?:was|were)(?! born| \w+ed\b)|had an?)\b",
    re.IGNORECASE,
)
# Chinese has no tense, so its events are listed.
_CHINESE_EVENT = re.compile(
    r"[\d\W年月日至到期间]*+(?:[我你]|用户)?(?:[从在和与].{1,4}?)?"
    r"(?:搬[到去来家进]|[买卖生换拿养]了|移[居民]|加入|入[职学]|[离辞]职|毕业|[结离]婚|出生|退休|开始|领养|获得|考[上取])"
)


def is_event(text: str) -> bool:
    return bool(_CHINESE_EVENT.match(text) or (re.match(WAS, text) and not _LASTING.match(text)))
