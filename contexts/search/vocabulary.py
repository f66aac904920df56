"""What the analyser has to be told about English and Chinese."""


def _words(text: str) -> list[str]:
    return text.split()


FUNCTION_WORDS = frozenset(
    _words("""
    a an the this that these those some any each both all such other another
    i me my mine myself we us our ours you your yours he him his himself she her hers herself it its
    they them their theirs themselves
    what which who whom whose when where why how
    am is are was were be been being do does did doing done have has had having
    will would shall should can could might must
    and or but if so as than then because while nor not no
    of to in on at by for from with about into onto over under up out off during through after before
    there here also just very too ever
    """)
)

# Left out only on their own: 的 says nothing, but 目的 is a word.
FUNCTION_CHARACTERS = frozenset("的了是在我你他她它们这那有和与也都就吗呢吧啊呀哦个什么很着把被")

# Two notes that share only these are not about the same thing.
EVERYDAY_WORDS = frozenset(
    _words("""
    want like love need think go get make try start keep take use prefer plan maybe really again more new good
    thing time day today tomorrow yesterday week month year next last every
    想 要 去 喜欢 打算 考虑 觉得 需要 应该 可能 开始 最近 今天 明天 昨天 一下 一些 非常
    """)
)

# "What happened yesterday?" and "昨天做了什么" ask about a day, not about these.
HAPPENING_WORDS = frozenset(_words("happen say anything since until till between 发生 做 干 说 事 事情"))

# A stemmer only trims endings, so "What did I buy?" would miss "I bought a kayak".
# Forms that are common words in their own right (left, saw, rose, bit) are not listed.
_IRREGULAR = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, dig dug, draw drew drawn, drink drank,
    drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found,
    fly flew flown, foot feet, forget forgot forgotten, freeze froze frozen, get got gotten,
    give gave given, grow grew grown, hang hung, hear heard, hide hid hidden, hold held,
    keep kept, know knew known, lead led, learn learnt, lend lent, lose lost, make made, man men,
    mean meant, meet met, mouse mice, pay paid, ride rode ridden, run ran, say said, see seen,
    seek sought, sell sold, send sent, sing sang sung, sit sat, sleep slept, speak spoke spoken,
    spend spent, stand stood, steal stole stolen, swim swam swum, take took taken, teach taught,
    tell told, think thought, throw threw thrown, tooth teeth, understand understood, wake woke woken,
    wear wore worn, wife wives, win won, woman women, write wrote written
"""
BASE_FORMS = {form: base for base, *forms in map(_words, _IRREGULAR.split(",")) for form in forms}
