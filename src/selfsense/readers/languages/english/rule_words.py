"""House rules.

These are regular expressions over a lower-case sentence as it was written, in which each piece of
code has been replaced by `§`.
"""

PROHIBITION = (
    r"\b(?:never(?:,? ever| allowed to)?|do not|don't|dont|must not|mustn't|should not|shouldn't"
    r"|may not|avoid|hold off(?: on)?"
    r"|stop|(?:^|(?<=[:,] )|(?<=and )|(?<=but ))no|not allowed to|forbidden to"
    r"|under no circumstances(?: should you)?"
    r"|(?:ask|check|confirm)(?: with)?(?: me| us| the user)?(?: first| for permission)? before"
    r"|(?:forbidden|banned|prohibited)(?: commands)?:)"
)
BEFORE_AN_ORDER = "you please and but so are must should always also we absolutely just"
# A condition, reported speech, another subject, or a relative clause.
NOT_AN_ORDER = (
    r"\b(?:if|when|while|during|for|in|inside|says?|saying|said|after|once)\b"
    r"|(?<!you)(?<!we)(?<!agents)(?<!claude) (?:must|should|will|does)\b"
    r"|(?<!and)(?<!but)(?<!so)(?<=\w) you $"
)
# "Only commit when I ask."
ONLY_WHEN_ASKED = r"\bonly (.{2,40}?) (?:when|if|after) .{0,40}(?:ask|request|say|told|tell|approv)"
# Where the thing that is prohibited ends, and a reason or an alternative begins.
END_OF_PROHIBITION = (
    r"[;()!—–]|: | - |\.(?: |$)|,? (?:because|since|as it|as they|as a|so|but|instead|which)\b|, "
    r"(?:it|they)\b|(?<=anything), "
    r"|,? (?:and )?(?:use|always|prefer|run|just|only|never|do not|don't|let)\b|, or any\b"
    r"|,? (?:unless|without|until|till|before|except when) .{0,60}?(?:ask|permission|say|approv"
    r"|request|told|tell|instruct|confirm|consent|go-ahead|explicit|review)"
)
# Words that change nothing about a prohibition.
IDLE_WORDS = (
    r"\b(?:directly|locally|straight|ever|here|again|manually|by hand|yourself|automatically"
    r"|proactively"
    r"|on your own|at all|please|commands?|flags?|in this (?:repo|repository|project)"
    r"|(?:on|in) shared \w{1,12}|anywhere|for any reason|the|any|my|our|your|these|this|existing)\b"
)
FOR_A_WHILE = r"\b(?:yet|for now|right now|this time|until|till)\b"
UNTIL_TOLD = r"\b(?:until|till)\b"  # each time, and not only the first
AWAITING = r"\b(?:until|till|yet|before|unless|without|first|for now)\b"
# The start of a prompt, as `spaced` words.
WITHHOLDING = (
    r"(?: (?:ok|okay|but|hmm|please|i))* "
    r"(?:no(?! (?:problem|objection|worries|need))|nope|not|dont|do not|havent"
    r"|wait|hold on|hold off) "
)
ABOUT_THIS_WORK = r"\bhold off\b|\b(?:commit|push|merge) (?:this|that|it|these)\b"
# A heading under which rules hold only on some machines, or in one kind of work.
LIMITING_HEADING = (
    r"(?:on|in|for) (?:windows|macos|linux|wsl|ci|docker|production)\b|if\b"
    r"|(?:when|while|during) (?:\w{1,10} )?(?:review|plan|releas|deploy|debug)"
)
RUNNING = (
    r"(?:(?:run|running|use|using|call|execute|pass|invoke|do|fall back to|resort to) )"
    r"?(?:raw |bare |plain |global |a )?"
)
EDITING_VERBS = (
    r"(?:(?:hand-)?edit(?:ing|s)?|modify(?:ing)?|touch(?:ing)?|chang(?:e|es|ing)|alter|rewrite"
    r"|write|delete|remove|update|overwrite)"
)
AROUND_PATHS = (
    r"\b(?:anything|files?|folders?|director(?:y|ies)|dir|code|generated|in|under|inside|to)\b"
)
COMMITTING_IT = r" (?:commit (?:it|them)|be committed)\b"
QUALIFYING = r"\b(?:without|if|when|with|except|before|from|to)\b"
STAGING_VERBS = r"(?:commit|stage|check in)"
CREATING_VERBS = r"(?:creat(?:e|ing)|add(?:ing)?|writ(?:e|ing)|hand-write|generate|use)"
# Kinds of file that people name in words.
FILES_IN_WORDS = {
    r"tests?|specs": "(tests)",
    r"migrations?": "migrations",
    r"lock ?(?:file)?s?": "*[.-]lock*",
    r"markdown|documentation|docs|md": "*.md",
}
SECRETS_IN_WORDS = r"\b(?:secrets?|credentials|api keys|env files?)\b"
# "Run every Python command through `uv run`."
THROUGH_AN_ENVIRONMENT = (
    r"always (?:use|prefix|run) .{0,40}§|use § (?:for|to run) (?:all |any |every )?(?:python"
    r"|commands|scripts)"
    r"|(?:all|every) (?:python )?commands? .{0,30}§"
)
# "Always run `terraform apply` with `-lock`", or "`terraform apply`: use `-lock`".
WITH_A_FLAG = (
    r"^(?:always (?:run|use|call) § with (?:the )?§|§ ?[-:—–] (?:always )?(?:use|pass|add) §)"
    r"(?: flag| env(?:ironment)? var(?:iable)?| to .{1,80})?\.?$"
)
ATTRIBUTION = (
    r"co-?authored|(?:ai|claude) (?:attribution|signature|footer)|as (?:a )?co-?author"
    r"|mention (?:of )?(?:claude|ai|yourself)(?: code)? in (?:\w{1,5} )?commit"
)
OMITTING = r"\b(?:never|no|not|don't|without|omit|avoid|remove)\b"
# Rules that say what to do, each with the commands that it leaves out.
REQUIREMENTS = {
    r"(?:stage|add) (?:only )?(?:explicit|specific|individual|named) (?:paths|files)": (
        ("git add -A", "git add ."),
        (),
    ),
    r"(?:all|every) (?:code )?(?:changes?|merges?|work)(?: to \S{1,12})? (?:must |should )?"
    r"(?:go(?:es)? (?:through|via)|requires?|lands? (?:through|via)) (?:an? )?(?:\w{1,10} )?"
    r"(?:prs?|pull requests?|feature branch)"
    r"|always (?:work|commit) (?:on|in) a (?:feature |new |separate )?branch"
    r"|always (?:create|use) a (?:feature |new |separate )branch": (
        ("git commit", "git push"),
        ("main", "master"),
    ),
}
NEW_DEPENDENCIES = (
    r"(?:(?:add|adding|install|installing|introduce|introducing) )?"
    r"(?:(?:a|new|extra|additional|more|external|third-party|runtime|npm|other) ){0,3}"
    r"(?:dependenc(?:y|ies)|deps|packages|libraries)"
)
# Acts that people name in words, each with the commands that it stands for.
ACTS_IN_WORDS = {
    r"force[- ]?push(?:ing|es)?": ("git push --force",),
    r"(?:direct )?push(?:ing|es)?": ("git push",),
    r"(?:direct |make |create |auto-?)?commit(?:ting|s)?": ("git commit",),
    r"amend(?:ing)?(?: commits?)?": ("git commit --amend",),
    r"merg(?:e|ing)": ("git merge",),
    r"merg(?:e|ing) (?:a |own )?(?:prs?|pull requests?)": ("gh pr merge",),
    r"(?:use |using |run )?sudo": ("sudo",),
    r"rebas(?:e|ing)": ("git rebase",),
    r"stash(?:ing)?": ("git stash",),
    r"(?:skip|bypass)(?:ping|ing)? (?:pre-commit |git |commit )?hooks": ("--no-verify",),
    r"(?:open|create|opening|creating) (?:a )?(?:prs?|pull requests?)": ("gh pr create",),
    r"delet(?:e|ing) (?:a )?files?": ("rm", "git rm"),
    r"(?:run|start|running|starting) (?:a )?dev(?:elopment)? servers?": tuple(
        f"{manager} dev" for manager in ("npm", "pnpm", "yarn", "bun", "next")
    ),
    r"publish(?:ing)?(?: to \S{1,12})?": ("npm publish", "cargo publish", "uv publish"),
}
AFTER_AN_ACT_IN_WORDS = (
    r"(?: (?:it|that|changes|code|anything|work|(?:(?:feature|local|topic|other|integration"
    r"|or) ){0,3}branch(?:es)?|to (?:remote|origin|github)))*"
)
ON_A_BRANCH = (
    r" (?:to|on|onto|into|from) ((?:§|main|master|develop|production)"
    r"(?:(?: or |/|, )\S{1,12})?)(?: branch)?$"
)
READ_ONLY = (
    r"(?:leave (.{1,80}?) (?:alone|untouched|as is)"
    r"|(.{1,80}?) (?:is|are) (?:read[- ]only|off[- ]limits|frozen)"
    r"|(.{1,80}?) (?:must|should) (?:never|not) be (?:edited|modified|changed|touched)"
    r"(?: manually| by hand| directly)?"
    r"|(§)[^§]{0,60}(?:do not|don't|never) (?:hand-)?(?:edit|modify)(?: it| them)?"
    r"(?: manually| by hand| directly)?)(?:[.!),;]|$| [-—–(])"
)
# "Use X, not Y."
ONE_NOT_ANOTHER = (
    r"(?:use|using|run|with|prefer|^|: ) ?§(?: only| exclusively| for [a-z ]{1,30})?,? ?[(—–-]? ?"
    r"(?:and )?(?:not|never|instead of|rather than) (§(?:(?:,| or|, or| ?/) ?§){0,4})"
    r"(?: in commands| directly)?(?:[.!),;:]|$| [-—–(])"
)
PACKAGE_MANAGER_CHOICE = (
    r"(?:(?:always|only) use §"
    r"|use § (?:only|exclusively|for (?:all |every)?(?:python )?(?:package|depend|thing))"
    r"|use § as (?:the |your )?package manager|package manager(?: is|:) §)"
)
WRITING_TESTS = (
    "(?:add|write|update|fix|change|edit|remove|delete|rewrite) (?:\\S{1,30} "
    "){0,3}?(?:tests?|specs?)"
)
WRITING_DOCS = (
    "document (?:it|the|this|how|what)|write (?:it |this )?up|(?:add|write|update|fix|change|edit"
    "|create|draft|make|save|put) (?:\\S{1,30} ){0,5}?"
    "(?:md|markdown|docs?|document|documentation|readme|changelog|plan|notes)"
)
ADDING_A_DEPENDENCY = (
    "(?:add|use|pull in|bring in|switch to) (?:\\S{1,30} ){0,3}?"
    "(?:dependency|dependencies|library|libraries|package|packages)(?= (?:for|to|if|and|that|$))"
)
CHANGING_A_FILE = (
    "add|adjust|apply|bump|change|clean|commit|correct|create|delete|edit|extend|fix|generate|make"
    "|modify|move|patch|put|refactor|regenerate|remove|rename|replace|rewrite|set|stage|touch"
    "|update|write"
)
ONLY_LOOKING = "read|see|look|check|review|compare|follow|like|according"
DELETING_FILES = "(?:delete|remove) (?:\\S{1,30} ){0,4}?(?:files?|folders?|directory|directories)"
SHIPPING = (
    "(?:open|create|make(?! sure)|raise|submit|send|file|update|put up|get|do|into|as|new) "
    "(?:(?:a|an|the|this|one|new|draft|separate|another) ){0,3}(?:prs?|pull requests?)"
    "(?! (?:template|button|page|list|description|comments?|number|title))|(?<=^ )pr(?= $)"
    "|(?:and|then) pr(?= $)|ship (?:it|this|that|them|the (?:\\S{1,20} ){0,2}(?:fix|release))"
    "|(?:(?<=^ )|(?:and|then|lets|please|you) )(?:ship|release)(?= (?:$|(?:it|this|v?\\d+) ))"
    "|(?:cut|create|make|do|publish) (?:a|the) (?:new |next )?release(?! (?:notes?|page|script))"
)
COMMITTING_IN_OTHER_WORDS = (
    "squash|amend|check it in|check this in|to git|finish the merge|continue the merge"
    "|complete the merge|continue the rebase"
)
PUSHING_IN_OTHER_WORDS = (
    "it on github|it to github|it upstream|publish the branch|sync with origin|update the remote"
)
AMENDING_IN_OTHER_WORDS = "reword|last commit|previous commit|commit message"
STARTING_THE_WORK = "implement|go ahead|proceed|do it|apply|make the changes|make the change"
ADDING_A_TEXT = "(?:add|put|insert|use|leave) (?:\\S{1,30} ){0,2}?"
# Of a required step. "Never skip the tests" leaves out nothing.
LEAVING_OUT = (
    r"(?<!never)(?<!dont)(?<!not) (?:skip|skipping|without|no need to|dont bother|dont run"
    r"|do not run)"
    r"(?: (?:run|running|the|any|with|make|npm)){0,3} (\w{3,20})"
)
# "Always run `make test` before you commit", either way round.
STEPS = (
    r"(?:always |you must |please |make sure (?:to|you) )?run (?P<steps>§(?:(?:,| and|, and"
    r"| &&) §){0,4})"
)
WHEN_DUE = (
    r"before (?:you |every |each |any |a |making a |making any )?"
    r"(?P<act>commit|push)(?:ting|ing|s|es)?(?: (?:any |your )?(?:changes|code|anything))?"
)
STEP_BEFORE = (
    rf"(?:.{{0,30}}: )?{STEPS}(?: first| locally)? {WHEN_DUE}",
    rf"{WHEN_DUE}[,:]? {STEPS}",
)
STEP_AFTER = rf"{STEPS} after (?:you )?(?:edit|chang|modify|touch)(?:e|ing)? §"
END_OF_A_STEP = r"(?:[.!]?| to .{1,100}|[;,]? [-—–(].{1,100}|; .{1,100})"
# "Never run any terraform command." A word that describes commands names no program.
ANY_COMMAND = r"(?:run|running|use|using|execute) any (?:of the )?([a-z][\w-]{1,20}) commands?[.,]?"
DESCRIBING_COMMANDS = (
    r"shell|terminal|other|more|such|new|long|slow|risky|write|.*(?:ive|ous|ing|al|ed|ble|ful|fe)"
)
# What makes a sentence of an instruction file an instruction, whether or not it can be checked.
DIRECTING = (
    r"\b(?:must|should|shall|always|never|do not|don't|prefer(?:red)?|avoid|make sure|ensure"
    r"|required?"
    r"|needs?|ha(?:s|ve) to|instead of|rather than|not allowed|mandatory|please)\b|^(?:no"
    r"|only|all|every)\b"
)
ORDERING_VERBS = """
    add answer ask be build bump call catch check choose comment commit create declare define
    delete describe document explain export fail favor favour fix follow format give handle import
    include keep leave let limit log make mark match mock name open pass pin place push put raise
    read rebase remove reply respond return reuse review run show sort split squash start stay
    stick stop store tell test think throw treat try type update use validate verify wait work wrap
    write
"""
HEADING_OF_RULES = (
    r"rule|convention|guideline|style|standard|instruction|practice|polic|principle|important"
)
