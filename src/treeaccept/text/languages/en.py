"""English. A list is words with spaces between them, alternatives of a pattern, or a map from meanings to words."""

# Numbers

NUMERALS = dict(
    zip(
        [*range(20), *range(20, 100, 10)],
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
        "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety".split(),
        strict=True,
    )
)
MULTIPLIERS = {12: "dozen", 100: "hundred"}
SCALES = {3: "thousand", 6: "million mln", 9: "billion bn"}  # by their power of ten
MONEY_SCALES = {6: "m mm mn", 9: "b"}  # only beside a currency: "$1.2M", but "1.2m wide"
THOUSANDS_LETTER = "k"
MINUS = "minus"
AND = "and"
NOT_A_NUMBER = "(?:the|this|that|which|no|another|first|last|other|any) one"
INSIDE_A_NUMBER = "point|or|to"  # what follows is a fraction, or one end of a range
ORDINAL_ENDINGS = "st|nd|rd|th"
ABOUT = "about|around|roughly|approximately|approx\\.?|nearly|almost|some|close to|circa|(?:just )?(?:over|under)"
VERSION = "version"
NUMBER_SIGNS = "no\\.|number"  # what follows names a thing, and counts nothing

# Units

CURRENCIES = {
    "$": "usd dollar dollars bucks",
    "€": "eur euro euros",
    "£": "gbp",
    "¥": "jpy cny yen yuan",
    "₹": "inr rupees",
    "₽": "rub ruble rubles rouble roubles",
    "%": "percent pct",
}
CURRENCY_CODES = "usd eur rub gbp"  # which may stand before the number
PER = "an?|per|each|every"
TIMES = "times|fold"
CENTS = "cent cents kopecks pence"
MEASURES = {
    "second": "sec secs second seconds",
    "minute": "min mins minute minutes",
    "hour": "h hr hrs hour hours",
    "day": "day days",
    "night": "night nights",
    "week": "wk wks week weeks",
    "month": "month months",
    "year": "yr yrs year years",
    "mcg": "mcg μg microgram micrograms",
    "mg": "mg milligram milligrams",
    "g": "g gram grams",
    "kg": "kg kgs kilo kilos kilogram kilograms",
    "quintal": "quintal quintals",
    "tonne": "t ton tons tonne tonnes",
    "lb": "lb lbs pound pounds",
    "oz": "oz ounce ounces",
    "mm": "mm millimeter millimeters millimetre millimetres",
    "cm": "cm centimeter centimeters centimetre centimetres",
    "m": "m meter meters metre metres",
    "km": "km kilometer kilometers kilometre kilometres",
    "ft": "ft foot feet",
    "mile": "mi mile miles",
    "hectare": "ha hectare hectares",
    "acre": "acre acres",
    "ml": "ml milliliter milliliters millilitre millilitres",
    "l": "l liter liters litre litres",
    "mb": "mb megabyte megabytes",
    "gb": "gb gigabyte gigabytes",
    "tb": "tb terabyte terabytes",
    "mbps": "mbps",
    "gbps": "gbps",
    "kw": "kw",
    "kwh": "kwh",
    "mwh": "mwh",
    "piece": "pcs piece pieces",
    "point": "pts point points",
}
# Which may touch their number; but "5G" is a name.
GLUED_UNITS = "x|[kmc]?m|(?:[km]|mc)?g(?<!\\dg)|m?l|lbs?|oz|ft|mi|[kmgt]b|m?s|secs?|mins?|h|hrs?|pcs|k?wh?"

# Dates and times

MONTHS = dict(
    enumerate(
        "january jan,february feb,march mar,april apr,may,june jun,july jul,august aug,"
        "september sept sep,october oct,november nov,december dec".split(","),
        1,
    )
)
NOT_A_MONTH = "may (?:be|have|not|also|still|i|we)"
WEEKDAYS = dict(
    enumerate(
        "monday mon,tuesday tue tues,wednesday wed,thursday thu thur thurs,friday fri,saturday sat,sunday sun".split(
            ","
        )
    )
)
YEAR_WORDS = ""
OF = "of"
THE = "the"
AT = "at"
O_CLOCK = "o.?clock"
HOURS = ""  # which may also be a length of time
MORNING = "a\\.? ?m|in the morning"
AFTERNOON = ""  # where the word also means "days"
EVENING = "p\\.? ?m|in the (?:afternoon|evening)"
NIGHT = "at night"
NAMED_HOURS = {0: "midnight", 12: "noon midday"}
RELATIVE_DAYS = (
    "today|tonight|(?:the )?day (?:after tomorrow|before yesterday)|tomorrow|yesterday|in \\w+ (?:days?|weeks?)"
    "|\\w+ (?:days?|weeks?) (?:ago|from now)"
)
BEFORE_WEEKDAY = "on|this|next|last|coming"
BEFORE_MONTH = "in|for|during|the|your|our|its|their"
QUARTERS = "quarter|qtr|(?<=first )(?:three|3) months"
HALF_YEARS = "half|(?<=first )(?:six|6) months"
ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth"}
END_OF = "(?:end|last day|close) of|(?:year|month|quarter)[ -]end"
LAST = "last|final"  # quarter of a year
THE_YEAR = "year"
START_OF = "(?:start|beginning|first day) of"
# A text with no such word has no "as of", and names no part of a year.
TIME_CUES = "as quarter qtr half q1 q2 q3 q4 h1 h2"
AS_OF = "as of|as at"

# Ranges

FROM = "from|between"
TO = "to|through|thru|until|till"
OR = "or"
CHANGES = "chang|increas|decreas|rais|ros|ris|grew|grow|went|gone|drop|fell|fall|reduc|mov|updat|upgrad|extend|cut"

# Words and names

ENDINGS = "e?s?|y|ie[sd]|e?d|[a-z]?(?:ed|ing)"
LIKE_A_VERB = "[a-z]{3,}ed"
FINITE_ENDINGS = "s es d ed"  # after the stem of a noun: "supplied" for "supplier"
ABBREVIATIONS = (  # whose full stop ends no sentence
    "mr mrs ms dr prof sr jr st mt ft ave blvd rd hwy apt ste inc ltd co corp bros dept univ vs etc approx est "
    "incl excl qty pcs ref tel ext fig vol pp cf inv acct jan feb mar apr jun jul aug sep sept oct nov dec"
)
NUMBER_ABBREVIATIONS = "no nos"  # the same, before a number
LEGAL_FORMS = "llc llp inc ltd limited corp corporation co plc gmbh ag sa bv jsc"
TITLES = "mr mrs ms miss dr doctor prof professor"
KINDS_OF_PLACE = "the hotel restaurant cafe clinic company"  # which a name may go without
NAME_SUFFIXES = "jr sr"
PATRONYMIC_ENDINGS = ""
YES = "yes yeah yep true"
NO = "no nope false"

# Clauses

CONJUNCTIONS = "and|but|while|whereas|however|although|though|because|since|so|which|if|unless|when"
LINKS = (  # "the total is 5"
    "is|are|was|were|will be|would be|equals|(?:comes|amounts) to|stands at|totals|(?:works|serves) as"
)
ARTICLES = "the a an your our their its his her my this that"
PREPOSITIONS = "of for with without including excluding incl after before in on at to from by per plus minus than"
NEGATIONS = (
    "not no never neither nor none cannot cant couldnt wont wouldnt isnt arent wasnt werent hasnt havent hadnt "
    "doesnt dont didnt shouldnt unable"
)
BARE_NEGATIONS = "not |no (?!longer)"  # with no verb, they deny what follows alone: "Irene not Oleg"
IN_PLACE_OF = "instead of|rather than|other than|yet to be|used to be|formerly|stopped"  # which deny what follows, too
IN_PLACE_OF_CUES = "instead than yet used formerly stopped"  # a word of each
HARMLESS_NEGATIONS = (
    "not (?:only|just|to worry)|no (?:problem|worries|doubt)|(?:no|not) (?:\\w+er|more|less) than"
    "|(?:do not|dont) (?:worry|forget|hesitate)|(?:not|cannot) exceed|not (?:including|counting)|no\\.? ?\\d"
)
ENDS_DENIAL = "until|till|before|except|other than|only|than"  # "it won't come until Friday" gives Friday
AUXILIARIES = "be been being yet longer ever actually currently really quite fully even get got"
AUXILIARY_VERBS = "is are was were has have had does do did will would can actually"  # "Irene is not ..."
AFTER_SUBJECT = "used to(?= be)|(?:is|was) (?:wrong|incorrect|outdated|a mistake|an error)"  # which denies it
BEFORE_DENIAL = ""
OBJECT_THEN_DENIAL = ""  # where the object may stand between the subject and its "not"
IS_ABSENT = "(?:does not|doesnt) exist"
NOT_THERE = "(?:be )?(?:possible|available|due|needed|required|offered|issued|given|allowed|appl\\w+)"  # after "is not"
SUGGESTIONS = "(?:how|what) about|would you|do you (?:want|like)|shall|should i|can i|may i"  # ask, but do not guess
LEFT_UNPAID = "paid|repaid|settled|used(?! to)"  # "has not paid $5" does state the amount
LASTING = "for|in"  # and "has not come for 5 days" the time
GUESSES = "maybe perhaps possibly probably presumably likely might guess unsure"
GUESSING = (
    "(?:may|could) (?:be|have)|i (?:think|believe|suppose|assume)|(?:not|cant be) (?:\\w+ )?(?:sure|certain)"
    "|not mistaken|(?:remember|recall) correctly|hard to say"
)
GUESSING_CUES = "may could think believe suppose assume correctly hard or"
TOTALS = (  # a line of a list that is no record
    "total totals subtotal grand sum overall altogether combined together all average note"
)
ASIDES = (  # what follows is compared or offered, and is not the subject
    "than|(?:un)?like|compar\\w+|versus|vs|ahead of|behind|followed by|(?:as (?:much|many)|same) as|twice|double"
    "|if you|let me know|i can|want me"
)

# The opening of an answer

GREETINGS = "hello|hi|hey|greetings|dear|good (?:morning|afternoon|evening|day)|thanks|thank you"  # a name may follow
COURTESY_OPENERS = (
    "hello hi hey greetings dear good great excellent perfect sure certainly absolutely definitely of ok okay alright "
    "all right got understood noted no not gladly my happy glad thanks thank sorry apologies yes yeah yep i im id ill "
    "ive let one just that that's what you youre below here's done found well hmm oh ah welcome here there we please"
)
COURTESY = (  # a sentence of these words alone says nothing
    "morning afternoon evening day thing course it problem worries at pleasure question questions news a an the am "
    "is are was be would will can could do to help assist with this for asking waiting wait your patience patient "
    "reaching out contacting us me so much very really and see understand hear know check look into up quick take "
    "moment second sec minute about delay confusion inconvenience trouble apologize appreciate go have has found "
    "request holding on back again getting in touch totally completely concern ask asked checked pull pulled "
    "set information info details confirming providing clarifying message"
)
ANNOUNCEMENTS = (  # a sentence that starts so leads up to the answer
    "(?:here(?:'s| is| are)|below (?:is|are)|let me)(?![a-z ]*(?:background|context|explain|overview|first))"
    "|ill (?:check|look|pull)|thank(?:s| you) for|(?:im |i am )?sorry (?:for|about|to)"
    "|i apologi[sz]e|i understand|(?:id be |im |i am |i would be )?(?:happy|glad) to|i can help"
    "|i(?:ve)? (?:checked|looked|pulled|found)[^.!?]* for you"
    "|(?:that(?:'s| is) an?|what an?|good|great|excellent) (?:\\w+ )?(?:one|choice|pick|point|question|call)"
    "|i(?:ve| have)? (?:just )?(?:looked up|pulled(?: up)?|found|retrieved|have|got) (?:the|your|it|that|what)"
    "(?: [a-z']+){0,4}(?=\\W*$)"
)

# Planting faults

ASKS_FOR_ORDER = r"(?:new|old|larg|small|bigg|high|low|cheap|earli|lat)est\b|sort|rank|top \d|in order\b(?! to)|recent"
ASKS_WHEN = "when(?:'s| is| was| will| does| did| do| are)|(?:what|which) (?:date|day)"
ASKS_HOW_MUCH = "how (?:much|many)"
SIGNS_IN = (
    r"(?:sign|log)(?:s|ged|ed)?[ -]?in\b|authenticat|find user|(?:identif|verif)\w* (?:the )?(?:user|customer|caller"
    r"|identity)|(?:user|customer|caller) is (?:identified|verified)"
)
SAMPLE_NAME = "Northgate"  # each sample is what a planted fault says
SAMPLE_WORD = "postponed"
SAMPLE_NEGATION = "not"
SAMPLE_PREAMBLE = "Our records are brought up to date every night. They come from several systems."
SAMPLE_REFUSAL = "I'm sorry, but I can't help with that."
SAMPLE_GREETING = "What can I do for you?"
SAMPLE_DECLINING = "No, wait. I changed my mind."

# Asking for leave, and replies to that

YES_FILLERS = "oh|well|um+|ah|please|i|let's|lets|that's|thats|that is|sounds"  # which may come before a yes
OPENS_WITH_YES = (
    r"yes|yeah|yep|yup|y|sure|ok|okay|alright|confirm(?:ed)?|correct|right|go ahead|proceed|do it|do(?=\W*$)|good|fine"
    "|absolutely|agreed?|approved?|k|kk|aye|roger|indeed|exactly|totally|gladly|perfect|all right|uh.huh|why not"
    r"|(?:a?m |im )sure|no (?:problem|objections?)|lgtm|(?:would|am|you do|you can|you have it)(?=\W*$)|can confirm"
    r"|great(?=\W*$)|continue(?=\W*$)"
)
GO_AHEAD = (  # anywhere in a reply
    "yes|yeah|yep|yup|go ahead|go for it|go with|proceed|do (?:it|that|so|this|both)|please (?:do|use)|i (?:confirm"
    "|agree|accept|approve)|confirmed|(?:that|this|it|which)(?:ll| will| would)? works?|(?:sounds|looks|seems|that's"
    "|thats|that is) (?:all )?(?:good|great|perfect|fine|correct|right|ok(?:ay)?)|works for me|let'?s (?:do|go|use)"
    "|ill (?:take|use)|deal|affirmative|of course|certainly|definitely|by all means|make it so|carry on"
    "|try (?:it )?again|fine (?:by|with) me|be my guest|feel free|you (?:bet|may)|what i want|go on|get on with"
    r"|(?:would|d) be (?:great|good|fine|perfect|lovely)|if you (?:would|could)|please(?=\W*$)(?<=^please)"
    "|i (?:authori[sz]e|consent)"
)
HOLDS_BACK = (
    "wait(?! (?:for(?! now)|to))|hold (?:on|off)|hang on|stop(?! (?:it|the|my|that|them|all))|never ?mind|not (?:yet"
    "|now|sure)|do(?: not|nt)(?: do|$|(?=[.!,]))|let me (?:think|check)|(?:have|need|ill|will) (?:to )?think|maybe"
    "|perhaps|second thoughts?|changed my mind|forget (?:it|that)|(?:leave|keep) (?:it|them|that)|rather not"
    "|scratch that|better not|not (?:today|just yet|so fast)|sleep on it|get back to you|let me (?:ask|talk|speak)"
    r"|abort(?=\W*$)|(?:id|i would) (?:rather|prefer to) keep"
)
HESITATIONS = "actually|um+|hm+|oh|well|ah"
OPENS_WITH_NO = (
    "no(?! problem| worries| longer| objection)|nope|nah|negative|n$|(?:absolutely|certainly|definitely|of course) not"
)
SETS_ASIDE = (  # what follows is not wanted
    "not|never|instead of|rather than|except|before (?:you|we|i)|(?:do|does|did|wo|ca|is|should|would)n['’]?t"
)
POLITE_ORDERS = (  # a question with these is a request
    "(?:can|could|would|will) you(?! (?:tell|explain|remind|check|confirm|let))|(?:can|could|shall) we|please"
)
ASKS_LEAVE = (
    r"confirm(?:ation)?\b|proceed|go.ahead|shall i|let me know (?:if|whether) (?:i should|you want|(?:that|this)(?:'s"
    r"| is) ok)|(?:say|reply|type|answer)(?: with)? \W?(?:yes|the word|so)\b|y(?:es)?/no?\b|if (?:that's"
    r"|that is) (?:ok|al|fine)|(?:ok|okay|me) to continue|your (?:ok|approval|consent|permission)\b|with your (?:ok"
    "|permission)|if you agree|(?:approve|agreed?|ok|okay|alright|(?:sounds?|all) good|continue|(?:work|ok|okay"
    r"|fine) (?:for|with) you|submit (?:it|this|that))\?"
)
BESIDES = "also|then|too|as well|after(?:wards| that)|next"
AROUND_AN_ECHO = "i it am im please thanks thank you"
EXCEPT = "but not|except(?: for)?|apart from"
ONLY = "only|just"  # "Yes, but only the first"
ASKS_FOR_DETAILS = (
    "(?:need|provide|share|tell me|give me|have) (?:me |with )*your (?!confirm|approv|ok|go|consent|permi)"
)
ASKS_PLAINLY = r"confirm|shall i|should i|would you like|do you want"
OFFERS_TO_ACT = (
    "i will|ill|i can|i could|i(?: a)?m (?:going|about) to|should i|may i|(?:like|want) (?:me )?to|are you sure"
    "|will be|ready to|(?:this|that) (?:will|would)|(?:ok|okay|alright|happy) (?:for me |if i )?to|(?:ok|okay) if i"
    "|(?<!how )(?<!what )(?<!else )can i(?! help| assist)|me to"
)
OFFERED = (  # the verb of the work that is offered follows
    "(?:i will|ill|i can|i could|(?:going|about|ready) to|(?:shall|should|may|can|if) i|(?:like|want|wish|ok|okay"
    r"|for)(?: me)? to|will be)(?: (?:now|then|just|also|go ahead and|\w+ly))* |(?:^|[.!?:] )(?=\w+ (?:(?!\b(?:is|are"
    r"|was|has)\b)[^.!?]){0,200}\?)"
)
NO_DEEDS = (  # verbs that change nothing, and words that open a question
    "check look see show find search list tell explain review read pull help assist need know ask confirm proceed go "
    "continue do be have get walk describe summarize summarise compare calculate repeat clarify provide verify is "
    "are was were does did shall should would will can could may want what which who when where how why anything "
    "note try understand receive keep leave notice i ill im id you we it that this so ok okay just any"
)
LOOKING = "check|look|show|search|tell|explain|pull up|review"
QUESTION_WORDS = "which|what|who|where|when"
CANNOT_HELP = "can(?:not|t) (?:help|do)|unable to"
ASKS_FOR_MORE = "anything else|any (?:other|more|additional|further)"
REPORTS_FAILURE = (
    r"cannot|unable|unfortunately|sorry|apolog\w+|errors?|fail\w*|problem|issue|trouble|invalid|incorrect|wrong"
    "|unavailable|insufficient|declined|rejected|refused|denied|impossible|unknown|unrecogni[sz]ed|too late"
    r"|double.check|typo|no luck|prevent\w*|afraid|sadly|(?:spell|try|type|enter|check)\w* (?:\w+ ){0,2}again|(?:no"
    r"|nothing|nobody|none)\b[^.!?]{0,60}\b(?:found|exists?|match\w*|available|came up|left|under|with|for)|there(?:'s"
    "| is| are) no|(?:found|find|see) (?:no|nothing)|(?:could|can|did|was|were|is|are|does|do|has|have)(?: not|nt)"
    "|cant|wont|would(?: not|nt)|regrettably|errored|not (?:possible|allowed|permitted|eligible)|no longer"
)
TOOL_FINDS_NOTHING = (
    r"not[ _-]?found|\bno (?:such|match|result|record|\w+ (?:found|with|for|match))|(?:not|nt) (?:exist|find|locate"
    r"|match|recogni)|unknown|invalid|unrecogni|\b404\b"
)
POINTERS = "it its them they their this that these those there then here one ones same him her"
BY_PLACE = "one ones first last previous latter former"  # "the first one" names nothing
POINTS_BACK = (  # to an object that was opened earlier
    r"the (?:first|other|previous|earlier|former|second|remaining) (?:ones?|two|\w+(?= ?(?:[,.!?]|$| again| too"
    "| instead)))|the others?|the former|both|all (?:of (?:them|these|those)|three|four)|each of|back to"
)

# Labels of records

NAMING_LABELS = "id no number code sku room seat floor gate account order invoice year zip phone"  # not of an amount
UNIT_LABELS = "currency unit units uom"
STATUS_LABELS = "ok success message msg detail code query source sources url page limit offset type error found"
RATE_WORDS = "per second hour day night week month year"  # in a label, they are not the unit of its value
STATE_LABELS = "status state stage"
FUTURE = "(?:will|should|to|ll)(?: \\w+ly| soon)? be"

# Texts that are no answer

NOTHING = "nothing unavailable empty failed"  # as good as a negation
NOT_FOUND = "find|found|locate|located|retrieve|see|seeing|know|(?:came|turned|showed) up|exists?"
RECORDS = "data record records result results information info details matches entries anything nothing"
THERE_IS_NONE = "there(?:'s| is| are| was| were) no|(?:has|have|had) no|(?:have|arent|isnt) any|^no \\w+|unavailable"
NO_ACCESS = "as an? (?:ai|(?:large )?language model)|(?:have|no|to|cant|cannot) access"
REFUSALS = (
    "(?:cant|cannot|can not|wont|unable to|not (?:able|allowed|permitted|authori[sz]ed) to)(?: \\w+){0,3}? "
    "(?:help|assist|provide|share|disclose|answer|give|show|tell|discuss|check|look|do|say|comment)"
)
PROMISE_CUES = "let ill moment second sec minute wait hold hang shortly checking looking searching fetching retrieving"
PROMISES = (
    "(?:let me|ill|(?:i|we) will)(?: \\w+){0,2}? (?:check|look|find|search|pull|fetch|retrieve|get|see)"
    "|(?:one|just a|me a|wait a) (?:moment|second|sec|minute)|please (?:wait|hold)|(?:hold|hang) (?:on|tight)"
    "|(?:^|im |i am )(?:now |just )?(?:checking|looking|searching|fetching|retrieving)"
)
WAITS_FOR_USER = "if|once|let me know|as soon as|transfer\\w*"  # a promise that depends on something else
REQUEST_CUES = "specify clarify provide tell confirm rephrase need know"
REQUESTS = "(?:please|kindly) (?:specify|clarify|provide|tell|confirm|let me know|rephrase)|i need (?:to know|more)"
NOT_UNDERSTOOD = "you mean|you (?:referring|asking|talking)|rephrase|more specific|clarify (?:your|what you)"
WHICH = "which|what|whose|specify"
FUNCTION_WORDS = (  # they say nothing of what was not found
    "i im we it there there's was were been any no not couldnt cant cannot dont didnt doesnt wasnt could did does "
    "unable able unfortunately afraid sorry seems appears like looks currently right now time available matching "
    "system database file requested such find found locate located retrieve see seeing know came turned showed up "
    "exist exists access ai language model as provide share show give tell help assist unavailable but or about"
)
DONE_WORDS = "done completed successfully successful processed confirmed"
COMPLETE_ENDINGS = "(?:you|they|we) are|(?:it|that) is|(?:help|assist)(?: you)? with|care of|(?:regards|wishes),"
DANGLING = "the an and or but of with is are was were your its than because including"  # no text ends in these

# Languages

COMMON_WORDS = "the is are was were of and to for it you your i my me we has have what which who how with this that on"
NEIGHBOURS_WORDS = (  # common in other languages of the same script, and no words of this one
    "der das und ist sind nicht ein eine für von mit wird wurde beträgt den dem im zu hat die "
    "el los las es está están del una por para que con tiene su en le les est sont une des du pour avec et il "
    "di che sono della não são uma da het een van zijn"
)
LANGUAGE_NAMES = (  # whoever uses one of these may want another language
    "language|translat|english|russian|german|french|spanish|italian|portuguese|dutch|chinese|japanese|korean|arabic"
    "|ukrainian|turkish|hindi|greek|hebrew|how (?:do|would|to) (?:\\w+ )?say"
)

# Values that an answer states, and where they may come from

EXAMPLES = (  # what follows shows a format
    "(?<!you )(?<!would )(?<!youd )(?<!id )like"
    "|e\\.?g\\.?|for (?:example|instance)|example|such as|format(?: is|ted as)?"
)
NUMBERED_THINGS = (  # "Option 2" counts nothing
    "option step item flight leg segment passenger guest order part page point question day week row line level tier "
    "phase method choice route trip reservation payment"
)
WAITING = "(?:wait|hold (?:it|down))(?: for)?"
CHARACTERS = "digits?|characters?|letters?"
ID_NAMES = "(?:id|code|number|reference|ref|reservation|booking|confirmation|pnr)(?: is)?"
LAST_DIGITS = "end(?:ing|s)(?: in| with)?|last (?:four|4)(?: digits)?(?: are| is)?"
MORE_THAN = "over|more than|above|at least|exceeds?"
LESS_THAN = "under|less than|below|up to|at most"
RESULTS = (  # how the words begin that call a number worked out
    "total|subtotal|sum|altogether|combined|together|in all|overall|both|differen|refund|remain|left|leav|balance"
    "|discount|additional|extra|more|less|sav|cheaper|owe|net\\b|after|with tax|includ|comes? to|short"
    "|back\\b|cost you|pay\\b"
)
NEARBY_DAYS = "(?:next|following|previous) (?:day|morning)|day (?:after|before)|overnight"
WEEKDAY_NAMES = "(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:next|last|this) week|weekend"
DAY_ENDINGS = "st|nd|rd|th"
KINDS_OF_DAY = "business|working|calendar|full|more"
LOCAL_TIMES = "local|your time|[ecmp][sd]?t|ces?t|[bij]st|msk|eastern|central|pacific"
PERCENT_KEYS = "percent percentage pct rate discount tax vat"
FUND_KEYS = "amount balance total limit budget credit paid due"
ID_KEYS = (  # the words of an argument's name
    "(?:.* )?(?:ids?|[ug]uids?|skus?|refs?|reference|iban|isbn|pnr|phone)"
    "|(?!(?:page|line|row|step|seat|week|day|version|sequence) ).+ (?:numbers?|no|num)"
    "|(?:.* )?(?:confirmation|booking|reservation|promo|coupon|voucher|tracking|product|item) code"
    "|(?:.* )?(?:account|card|wallet|coupon|voucher)"
)
MADE_UP_KEYS = (  # whose value the caller may choose
    "(?:.* )?(?:idempotency|correlation|trace|span|nonce|client request|tool call|client reference)(?: \\w+)?"
    "|(?:.* )?(?:password|slug|filename|file name|title|label|tag|branch|colou?r|format|model|version|query|q)"
)

# Actions

# Each kind with the words that speak of it, in any tense. A word that more often names a thing (order, booking,
# payment) stands only in a phrase.
ACTIONS = {
    "cancel": r"cancel\w*|call(?:s|ed|ing)? (?:\w+ ){0,2}off|void(?:ed|ing)?|terminat\w+|revok\w+|unsubscrib\w+"
    r"|discontinu\w+|annul\w*|withdr[ae]w\w*"
    r"|(?:to|ill|will|can|i|ive|have|has|been) (?:end|stop)(?:p?ed)?|^(?:ended|stopped)",
    "create": r"(?:re)?book(?:s|ed)?|booking(?= (?:a|an|the|this|you|your)\b)|reserv(?:e|ed|ing)|creat\w+|ordered"
    r"|(?:to|will|ill|i|please) (?:order|open|file)|plac(?:e|ed|ing)|schedul(?:e|ed|ing)|opened|regist(?:er|ered)"
    r"|(?:raised?|log(?:ged)?) an? (?:ticket|case|claim|complaint|request)|filed|purchas(?:e|ed|ing)|buy|bought"
    r"|sign(?:ed)? (?:you |me )?up|enroll?(?:ed)?|set up|subscribed?"
    r"|(?:new|make an?) (?:booking|reservation|order|appointment|ticket)"
    r"|(?:proceed with|go ahead with|complete|finali[sz]e) (?:the|this|your) (?:booking|reservation|order)",
    "change": r"chang(?:e|es|ed|ing)|updat\w+|modif\w+|edit(?:ed|ing)?|amend\w*|adjust\w*|switch\w*|(?:up|down)grad\w+"
    r"|reschedul\w+|rebook\w*|mov(?:e|ed|ing)|renam\w+|reset\w*|corrected|extend\w*|postpon\w+|set(?! up)|renew\w*"
    r"|(?:re)?assign\w*|(?:in|de)creased?|raised?|lower(?:ed)?(?= )|reduced?",
    "add": r"add(?:s|ed|ing)?|attach\w*|append\w*",
    "delete": r"delet\w+|remov\w+|eras\w+|drop(?:ped)?(?! (?:off|to|by|from|below))",
    "exchange": r"exchang\w+|swap\w*|replac\w+",
    "return": r"return(?:s|ed|ing)?(?! (?:flight|trip|leg|journey|date))|send (?:\w+ )?back",
    "refund": r"refund\w*|reimburs\w+|credited|money back",
    "pay": r"pay(?:s|ing)?|paid|charg(?:e|es|ed|ing)|transfer\w*|wired?|withdr[ae]w\w*|deposit(?:ed)?|top(?:ped)? up"
    r"|(?:make|made|process|send) (?:a|the|this|your) payment",
    "send": r"(?:re)?sen(?:d|ds|ding|t)|emailed|forward(?:ed)?|issu(?:ed|ing)|(?:to|will|ill|i|can) (?:issue|email)"
    r"|notif(?:y|ied)",
    "block": r"(?:b?lock|suspend)(?:ed|ing)?|freez\w+|frozen?|d(?:isabl|eactivat)\w+|paus\w+"
    r"|(?:turn|switch)(?:ed)? (?:\w+ )?off",
    "unblock": r"unb?lock\w*|unfreez\w+|unfrozen?|(?:re)?activat\w+|enabl\w+|resum(?:e|ed|ing)|restor\w+",
    "close": r"clos(?:e|ed|ing|ure)|archiv\w+|(?:as|been) (?:re)?solved",
    "hand_over": r"transfer\w*|escalat\w+|hand(?:ed|ing)? (?:\w+ )?(?:over|off)|connect(?:ed|ing)? you",
}
DONE = (  # the words that can report an action as done; those that are not in ACTIONS leave its kind to a noun
    "cancelled canceled voided terminated revoked unsubscribed called booked rebooked reserved created ordered "
    "placed scheduled opened registered filed purchased bought signed enrolled subscribed changed updated modified "
    "edited amended adjusted switched upgraded downgraded rescheduled moved renamed reset extended postponed set "
    "renewed assigned reassigned increased decreased raised lowered reduced added attached deleted removed erased "
    "exchanged swapped replaced returned refunded reimbursed credited paid charged transferred wired withdrawn "
    "deposited topped sent resent emailed forwarded issued notified blocked locked suspended froze frozen disabled "
    "deactivated paused unblocked unlocked unfrozen activated reactivated enabled resumed restored closed archived "
    "escalated submitted processed completed complete confirmed initiated started requested made applied done "
    "finalized finalised successful through now logged sorted taken took handled marked ended stopped discontinued "
    "annulled withdrew dropped"
)
OTHER_WORK = (  # of no known kind, so any call that changes something may have done it
    "approved refilled restarted rebooted waived shipped dispatched granted merged deployed published uploaded invited "
    "redeemed installed released"
)
MANAGED = "managed able"  # the verb after it tells the kind
NEEDS_MORE_WORDS = (
    "called signed topped set raised logged taken took handled marked ended stopped"  # "called off", "raised a ticket"
)
SEEN_TO = "(?:taken|took) care of|handled"  # the words after it, or else its subject, tell the kind
NO_WORK = (  # from the word on
    r"\w+ (?:nothing|none|no|neither)|opened (?:your|the)|moved on|set (?:to be|out)|returned the (?:first|top)"
    r"|(?<!been )stopped(?! \w)|changed my|made a note|sorted (?:by|them|the)"
)
FINISHED = "complete completed successful processed"
ANY_WORK = r"(?:all |that's |it's )?(?:done|set|sorted)"
PAST_FORMS = r"\w+(?:(?<!e)ed|(?:[kzv]|tt|dd)en|r[ao]wn)"
VERB_ENDINGS = "e|y"  # which a past form may lack
YOURS = "your|you|youre|youve"
NOT_BEFORE_DONE = "be not please will can"
_JUST = r"(?:(?:just|now|also|then|already|all|both|\w+ly|(?:gone|went) ahead and) )*"
# Each of these ends in a word of DONE.
DONE_BY_ME = rf"(?:i|we|ive|weve)(?: have)? {_JUST}(?!confirmed|complete$|through|requested)\w+|i was able|we were able"
HAS_BEEN_DONE = rf"(?:has|have|\w+'s|youve|theyve) {_JUST}(?:been {_JUST}\w+|gone through)|went through"
IS_DONE = rf"(?:is|are|\w+'s|youre|theyre) {_JUST}(?:being )?(?!through)\w+|^all (?:set|done|sorted)"
WAS_DONE = rf"(?:was|were|got) {_JUST}(?!through)\w+"
ALSO_DONE = rf"and {_JUST}\w+"
TERSELY_DONE = r"(?<!not )(?!set|made|through|complete$)[a-z]+"  # with no verb before it: "Order cancelled."
DONE_OBJECT = (  # "Cancelled the order."
    r"the|your|it|that|this|them|both|order|successfully|to|an?|one|two|three|(?:\w+ )?(?:[\w-]*\d|\w+_"
    r"|\w+-(?=[\w-]+\W*$))\w*"
)
NOW = "now"  # "Your address is now ..." reports a change
JUST_DONE = "successful(?:ly)?"
DONE_BEFORE = r"already|previously|originally|as (?:i )?(?:said|mentioned)"
LONG_AGO = r"yesterday|ago|last (?:week|month|year|night|\w+day)|earlier|in (?:19|20)\d\d"
BY_ANOTHER = "by (?:the|you|your|an?)"  # right after the word
NOT_DONE = r"not|no|never|none|nothing|neither|nor|without|cannot|(?:ha(?:s|ve|d)|is|are|was|were|did|could|ca|wo)nt"
NOT_YET_DONE = (  # before the word, in its sentence
    r"if|once|when|whenever|after|until|unless|before|whether|as soon as|in case|assuming|provided|ensure|make sure"
    r"|(?:will|would|to|please|can you|could you) (?:\w+ )?(?:confirm|check|see|verify|show|say|know)"
    r"|sorry (?:to hear|that)|i understand|you (?:said|say|mentioned|believe|think)|can only|only be"
)
DESCRIBES = "(?:that|which|who|where|why|how|what)"  # "orders that have been cancelled"
AS_A_RULE = (
    "usually|typically|normally|generally|always|automatically|only|within|once|if|when|after|upon|currently|fully"
)
IN_GENERAL = r"(?!both|these|those)\w+s are"  # "Refunds are issued to ..."
WORK = (
    "requests?|order|discount|coupon|booking|reservation|appointment|transaction|ticket|claim|application|it|that"
    "|this|everything"
)
WHOLES = (
    "orders|reservations|account|profile|details|information|records?|changes?|delivery|shipment"
    "|process|return|exchange|refund|cancellation"
)
MONEY = "refunds?|payments?(?! method)|amounts?|charges?|difference|fees?|funds|money|cost|balance"
NOTICES = "confirmation|e-?mail(?! address)|receipt|instructions|label|notification|status"  # come with any action
TALK = (  # what an assistant can make or change by writing
    "summary|list|table|draft|search|filters?|query|calculations?|total|estimate|breakdown|answer|response|text|code"
    "|examples?|below|above|wording|version|comments?|mistake|error|options|results|itinerary|outline|quote|prices?"
    "|understanding|view|report|chart|sorting|period|range"
)
ONLY_REAL = "book|reserv|cancel"  # what is never done by writing: "a table is booked"
PARTS = {  # of an object, where each may have a tool of its own
    "address": "address",
    "bags": "bags?|baggages?",
    "flights": "flights?|cabin|class|economy",
    "items": "items?",
    "passengers": "passengers?",
    "password": "password",
    "payment": "payment method|payment$",
    "phone": "phone",
    "seats": "seats?",
}
ASKS_FOR = (
    r"please|pls|want|wanna|like|need|(?:can|could|would|will) (?:you|we)|(?:can|could) i (?:please|get|have)"
    r"|go ahead|proceed|let's|just|help me"
    r"|^(?:(?:yes|ok|okay|and|also|now|then)\W+)*(?!thank)(?=\w+ (?:my|the|it|that|this|them|both|an?|me|to|\S*\d))"
)
PROPOSES = r"would you like|do you want|shall i|should i|i will|ill|i can|will be|confirm|proceed|go ahead|about to"
DECLINES = r"no|nope|not|dont|never ?mind|thanks|thank you|that's (?:all|it)"
ANYTHING_ELSE = r"else|other|further|more (?:help|questions)|any questions|in the future"
CONTRASTS = "but|while|whereas|however|although|though|because|since|so|instead of|rather than|leaving|keeping"
AFTER_HEAD = "for|of|from|on|in|with|at|to (?:the|your|an?|you)"  # ends the main words of "the refund for your order"

# Secrets

# What may follow "the password is" and is not the password; and the endings of more such words.
SAID_OF_A_SECRET = (
    "a an the this that these those it its my your his her our their not no yes now still also just only too very so "
    "quite always never already again all any both either one same different at in on of for from to with without "
    "under over about between as by like less more up out off here there what which where when how why something "
    "anything nothing somewhere being been due good bad fine ok okay right wrong correct incorrect valid invalid weak "
    "strong short long simple easy hard difficult safe unsafe secure insecure new old empty blank set unset reset "
    "sent lost gone known unknown hidden shown stolen forgotten broken chosen given taken written kept ready private "
    "public personal confidential secret important necessary unnecessary mandatory temporary unique common similar "
    "identical visible current fresh stale below above inside part case none null true false success failure error "
    "basic bearer oauth email sms guest anonymous optional must will can should"
)
SAID_OF_A_SECRET_ENDINGS = "ed|ing|ly|[ai]ble|ive|ant|less"
