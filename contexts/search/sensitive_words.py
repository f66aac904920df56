"""Words that point to health, money or danger. They back up the probes, which waver on everyday speech."""

import re

# Medicines of one class share the end of their names.
DRUG_NAME = (
    r"\w{3}(?:statin|sartan|pril|olol|azole|oxetine|traline|opram|azepam|apine|formin|thyroxine)\b"
    r"|西泮|唑仑|西汀|曲林|普兰|他汀|沙坦|普利|洛尔|拉唑|霉素|双胍"
)
HEALTH_WORDS = re.compile(
    r"\b(?:diagnos|prescri|symptom|surgery|operation on|therap|counsell?|psychiatr|psycholog|physio|chemo|dialysis"
    r"|medicat|antibiotic|antidepress|antihistamin|painkiller|inhaler|insulin|steroid|tablets|pills?\b|dose|\d ?mg\b"
    r"|injection|blood (?:pressure|sugar|test)|cholesterol|diabet|asthma|cancer|tumou?r|migraine|depress|anxiety"
    r"|panic attack|insomnia|disorder|syndrome|disease|infection|ulcer|eczema|fractur|sprain|injur|chronic|pain\b"
    r"|aches?\b|hurts?\b|pregnan|miscarr|fertility|ivf\b|menopaus|sober|relapse|rehab|hearing aid|scan showed|biopsy"
    r"|allerg|ligament|dentures)"
    r"|\w{3}(?:itis|osis|algia|a?emia|ectomy|oscopy)\b"
    r"|确诊|诊断|查出|体检|复查|复诊|化验|手术|住院|出院|开刀|化疗|放疗|透析|理疗|治疗|康复|针灸|医生[说让要开]|大夫[说让要开]"
    r"|药|服用|[毫微]克|剂量|胰岛素|抗生素|激素|打针|抽血|血[压糖脂]|尿酸|胆固醇|贫血|出血|结[节石]|囊肿|溃疡|息肉|骨折|骨质|扭伤|拉伤"
    r"|[病症炎癌瘤疹痔]|(?<!心)[疼痛](?![快爱])|哮喘|失眠|抑郁|焦虑|惊恐|心理咨询|怀孕|备孕|流产|月经|更年期|近视|耳鸣|助听器"
    rf"|过敏|假牙|咨询师聊|{DRUG_NAME}",
    re.IGNORECASE,
)
MONEY_WORDS = re.compile(
    r"[$£€¥₹]\s?\d|\d,000\b|\b(?:salary|earns?\b|income|wages?\b|pension|savings|saved\b|mortgage|loan|debt"
    r"|owes?\b|overdra|credit card|repay|paid off|invest(?!ig)|shares\b|inherit|bankrupt|alimony|bonus|rent is)"
    r"|[月年底]薪|薪[水资]|工资|收入|奖金|提成|退休金|养老金|存款|积蓄|[存攒借欠亏赚挣]了|贷|欠|债|月供|还清|首付|利息|理财|基金|股票"
    r"|公积金|分期|花呗|信用卡|房租|[\d一二两三四五六七八九十][万千百][多来]?(?:[块元]|[\d一二三四五六七八九]|$|[，。；])",
    re.IGNORECASE,
)

# Hiding an allergy or a need for access can do harm, so these keep a fact in the open whatever the probes say.
_SAFETY_WORDS = re.compile(
    r"allerg|anaphyla|epi-?pen|auto-?injector|airway|throat (?:closes|swells)|stop\w* (?:\w+ )?breathing"
    r"|medic(?:al )?alert|wheelchair|screen reader|step-free"
    r"|过敏(?!性鼻炎)|休克|窒息|喉头水肿|轮椅|读屏|无障碍",
    re.IGNORECASE,
)
_MILD_ALLERGY = re.compile(r"(?<!not )\b(?:mild|slight)(?:ly)? (?:\w+ )?allerg|轻[微度]的?过敏", re.IGNORECASE)


def names_danger(text: str) -> bool:
    return bool(_SAFETY_WORDS.search(text))


def is_mild_allergy(text: str) -> bool:
    """True of "Mildly allergic to dust", but not of "Has mild asthma and a nut allergy"."""
    rest, mild_allergies = _MILD_ALLERGY.subn("", text)
    return mild_allergies > 0 and not names_danger(rest)
