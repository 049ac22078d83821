"""Eight other languages: a prohibition, a request for an act, yes and no, and "the tests pass".

A sentence is put into the English that the other readers know, and whatever else it says is lost.
Each line of the table is a regular expression in which `~` stands for any short ending. A phrase
comes before any that is a part of it, and those with no English change nothing.
"""

import re
from functools import cache, lru_cache

# Japanese shares these with Chinese, so they are replaced in the phrases as well as in the text.
SPELLINGS = str.maketrans(
    "測試過敗錯誤沒無個這關運執還繼續謝請別許準嚴絕遠暫時強併並刪丟棄滾鉤繞裝檔錄動變應該會將後話計劃標"
    "綠項為與嗎對給開經現驗裡áàâãéèêíîóôõúùûäöüçñё’",
    "测试过败错误没无个这关运执还继续谢请别许准严绝远暂时强并并删丢弃滚钩绕装档录动变应该会将后话计划标"
    "绿项为与吗对给开经现验里aaaaeeeiiooouuuaoucnе'",
)
YES = """
    ok(?:ay)?|yes|go
    继续|接着|好的?|是的?|可以|行|开始|重试|确认|同意|谢谢你?|多谢|没问题|[对嗯请吧了啊]
    はい|続けて|続行|進めて|お願い(?:します)?|どうぞ|うん|ありがとう(?:ございます)?|了解|ください
    계속|진행|네|넵|예|응|그래|좋아|감사(?:합니다)?|고마워|알겠습니다|해주세요|해줘|하세요|해|요
    sí|continúa|sigue|adelante|dale|procede|hazlo|(?:muchas )?gracias|perfecto|vale|por favor
    sim|continu[ae]r?|prossiga|pode|siga|(?:muito )?obrigad[oa]|valeu|perfeito|certo|claro
    ja|weiter(?:machen)?|fortfahren|mach|los|danke|perfekt|bitte|gut|passt|genau|gerne?
    oui|continuez?|vas-y|allez-y|fais-le|merci(?: beaucoup)?|parfait|d'accord|s'il (?:te|vous) plaît
    да|продолжай(?:те)?|давай(?:те)?|дальше|делай|спасибо|отлично|хорошо|ок|ладно|пожалуйста
"""
# A prohibition reaches as far as one of these.
BUT = """
    但是?|不过|可是|只(?:要|需)?(?=提交| commit|推送| push)|(?<=[，,])(?:只|请|改用|直接)
    (?<=[すたい])が[、,]|けど|ただし|しかし|(?<=ないで)(?!く|ね|下|ほ)|(?<=せずに)
    지만|그러나|(?<=말고)|(?<=않고)|(?<=하되)
    pero|sino|solo|mas|porém|só|apenas|aber|sondern|nur|mais|seulement|но|а|только
"""
AND = """
    (?<![가-힣]),|[;，；]|并且|然后|(?<=[てしりたす])、|(?<=して)(?![はいおもくほあ])
    (?<=[하했]고)(?!있|싶)|(?<=해줘)|그리고|y|luego|e|depois|und|dann|et|puis|и|затем|потом
    (?=(?:sin|sem|ohne|sans|без) )
"""
PHRASES = (
    (
        "",
        """
        (?:没有|无|(?<![0-9])0 )(?:任何)?(?:失败|错误)|(?:失敗|エラー)は?な[しく]
        (?:실패|오류)없(?:이|음)
        sin (?:errores|fallos)|sem (?:erros|falhas)|ohne fehler|sans erreurs?|без ошибок
        (?:除非|未经|没有).{0,10}(?:要求|同意|允许|许可|确认|指示)(?:的情况下|时)?|擅自|自动|主动
        (?:許可|指示|確認)(?:なく|なしに|なしで|が?ない限り)|勝手に|(?:허락|승인|확인)없이는?|마음대로
        sin (?:mi )?(?:permiso|preguntar~)|sem (?:a )?(?:minha )?(?:permissão|perguntar)
        ohne (?:meine )?(?:erlaubnis|rückfrage|zustimmung)|sans (?:mon |me )?(?:accord|demander)
        без (?:моего )?(?:разрешения|спроса|согласия)
        """,
    ),
    (
        "skip hooks",
        """
        (?:跳过|绕过|忽略|禁用).{0,12}(?:钩子|hooks?|pre-commit)
        (?:フック|hooks?|pre-commit).{0,4}(?:スキップ|無視|無効)|(?:훅|hooks?).{0,4}(?:건너뛰|스킵|무시)
        (?:salt~|omit~|ignor~|sin|pul~|sem|saut~|sans) (?:los |os |les )?(?:hooks?|pre-commit)
        (?:überspring~|ohne) (?:die )?hooks?|hooks? überspringen|(?:пропус~|без) хук~
        """,
    ),
    (
        "doubt",
        """
        失败|报错|错误|除了|超时|标准|条件|目标|失敗|落ち|エラー|以外|未実行|基準|실패|에러|오류|제외|기준
        fall~|errore?s?|excepto|salvo|criterios?|falh~|erros?|exceto|critérios?
        fehl~|schlägt|außer|bis auf|échou~|échecs?|erreurs?|sauf|пада~|упал~|ошиб~|кроме
        """,
    ),
    (
        "if",
        """
        如果|假如|若|一旦|只要|除非|是否|应该|可能|的话|之前|等(?:到|[他她它你我])|吗|[?？¿]
        れば|たら|なら|場合|はず|とき|[하되으다]면|경우|[할될]것
        si|cuando|se|caso|quando|wenn|falls|sobald|quand|lorsqu~|если|когда
        """,
    ),
    (
        "never",
        """
        (?<!要)不要(?![的でな])|(?<![特区分类级个识性型告])别(?![的人名])|禁止|严禁|不得(?!不)|不[准许]
        不允许|不可以?|[切请]?勿|(?:永远|绝对|千万)(?:不要|不能|别)|避免
        [しわらさ]?ないで(?!す)|厳禁|[しっ]?ては(?:いけ|なら)(?:ない|ません)|[しわらさ]?ないこと|するな
        하?지는?(?:마세요|마라|마|말것|말고|말아(?:주세요|줘)?)|금지|하면안(?:됩니다|된다|돼요?)
        nunca|jamás|prohibid[oa]|no(?= (?:hagas|subas|modifiques|toques|us|ejecut|edit|borr))
        jamais|proibid[oa]|não(?= (?:faça|modifique|mexa|apague|suba|use|execute|rode|edite|altere))
        nie|niemals|nicht|keine?n?|verboten|ne (?:pas|jamais)|interdite?|pas d[e']
        n'(?=utilis|exécut)
        ne(?= (?:fai|lanc|modifi|touch|supprim|pouss|push|commit)~ (?:pas|jamais|rien))
        никогда(?: не)?|нельзя|запрещ~|не(?= (?:дела|запуска|трога|меня|удаля|использ|пуш|коммит))
        """,
    ),
    (
        "not",
        """
        [不没未无](?!.{0,3}的)|不要|算了|等一下|ない(?![ァ-ヶ一-龥])|ません|せず|いいえ|待って
        않|못|안[되돼됐했]|없|아니
        no(?! (?:main|master|branch|repo))|ni|sin|espera|não|nem|sem|nein|ohne|warte
        non|ne|n'|sans|attends|не|нет|без|подожди
        """,
    ),
    (
        "my changes",
        """
        (?:我的|所有|全部|本地)的?(?:本地)?(?:更改|修改|改动)|(?:私|すべて|全て|ローカル)の変更
        (?:내|모든|로컬)변경(?:사항)?|(?:mis|todos los) cambios|(?:minhas|todas as) alterações
        (?:meine|alle) änderungen|(?:mes|toutes les) modifications|(?:мои|все) изменения
        """,
    ),
    (
        "force push",
        """
        force[- ]?push~|(?:git )?push --?f(?:orce)?
        (?:强制|フォース|강제로?)(?:推送|プッシュ|푸시| push)|强推
        push (?:forzado|forçado|forcé|erzwingen)|форс[- ]?пуш~
        """,
    ),
    (
        "push",
        """
        push(?:e[nrz]?|ea~)?|推送|推上去|推到|プッシュ|푸시|푸쉬|(?:за)?пуш~
        (?:sub[aei]r?|subas|pouss~)(?= (?:\\w{1,3} )?(?:cambios|todo|tudo|alteraç|main|pas|modif))
        (?:sub[aei]r?|subas|súbelo|pouss~)(?=\\W{0,9}$)
        """,
    ),
    ("commit", "commit(?:s|t?e[nrtz]?|ea~)?|提交|コミット|커밋|(?:за)?коммит~"),
    ("merge", "merge[n]?|合并|マージ|머지|병합|fusion~|mescl~|(?:с|за)?мерд?ж~"),
    (
        "create a pr",
        """
        (?:创建|建立|发起|开|提)个? pr|pr を?(?:作成|作っ|出)|pr [을를]?(?:생성|만들|올[리려])
        (?:abr|cre|cri|erstell|öffne|ouvr|созда|откро)~ (?:une?a? |uma? |einen )?pr
        """,
    ),
    (
        "discard",
        """
        重置|回滚|丢弃|撤销|还原|リセット|破棄|元に戻|리셋|되돌[리려]|롤백|폐기
        descart~|revert~|reviert~|verw[ie]rf~|zurücksetzen|annul~|сброс~|откат~|отмени~
        """,
    ),
    (
        "delete",
        """
        删除|删掉|移除|清理|削除|消し|삭제|제거|지[우워]|borr~|elimin~|apag~|remov~|exclu~
        lösch~|entfern~|supprim~|effac~|удал(?:и|ить|ите|яй|ять)
        """,
    ),
    (
        "skip",
        """
        跳过|略过|忽略|禁用|スキップ|無視|無効|건너[뛰뜁]|스킵|무시|salt~|omit~|ignor~|desactiv~|pul~
        überspr~|deaktivier~|saut~|пропус~|отключ~
        """,
    ),
    (
        "edit",
        """
        修改|编辑|改动|更改|碰|編集|変更(?=し|は|禁)|書き換え|触|수정|편집|변경(?=하)|건드리
        modifi(?!cations)~|edit~|toques|alter(?:e|ar)|mex~|änder[en]|bearbeite[nt]?|touche[rz]?
        трога~|меня[йт]~|измен(?:и|яй|ять)|редактир~
        """,
    ),
    (
        "use",
        """
        使用|运行|执行|用|実行|使|실행|사용|쓰|ejecut~|us[ae][sr]?|utili[csz]~|execut~|rod[ae]r?
        ausführen|führe|verwende[nt]?|benutze[nt]?|lance[rz]?|запус[кт]~|использ~|выполн~
        """,
    ),
    (
        "all",
        """
        所有|全部|すべて|全て|全|都|均|모든|모두|전체|전부|tod[oa]s|alle|tous|все
        (?:l[aeo]s|os|die)(?= (?:test|prueba))|(?=тесты)
        """,
    ),
    ("tests", "teste?s?|测试|テスト|테스트|pruebas?|тест(?:ы|ов)?"),
    (
        "pass",
        """
        pass(?:ed)?|通过|跑通|成功|合格|パス|通り(?=ま)|통과|성공|pasan|pasaron|passa(?:m|ram|ndo)
        grün|bestanden|erfolgreich|passent|verts?|проходят|прошли|зелен~
        """,
    ),
    (
        "yet",
        "暂时|先|这次|まだ|今は|아직은?|todavía|por ahora|por enquanto|vorerst|pour l'instant|пока",
    ),
    (
        "",
        """
        git|please|事[项項]|已经?|现在|用例|代码|远程|分支|直接|手动|任何|文件夹?|目录|命令|一下
        して(?:い|おり)ます|(?:され|し)?ました|します|です|ください|下さい|する|こと|絶対に?|ファイル
        ディレクトリ|フォルダ|配下|コマンド|して|했습니다|합니다|해줘|해|사항|직접|절대로?|파일|폴더|명령어?
        [吧掉的了也个项和或到在把请你我はがをもにのとへでし件個은는이가을를도의에로만개]
        el|la|los|las|del?|a|al|en|con|ya|ahora|archivos?|carpeta|directorio|por favor|hagas|haz|un
        o|os|as|d[oa]s?|n[oa]|em|para|agora|estão|arquivos?|pasta|faça|um|pode
        der|die|das|den|sind|jetzt|laufen|durch|auf|in|nach|bitte|datei(?:en)?|ordner|aus|machen
        les?|du|des|au|sur|dans|sont|fichiers?|dossier|pas|fais
        теперь|в|на|файл~|папк~|с?дела[йт]~|пожалуйста
        """,
    ),
)

UNSPACED = "[\u2e80-\uffef]"
NAME = r"`[^`]{1,200}`|--no-verify|[a-zA-Z.][\w-]{0,60}(?:/|\.[a-zA-Z])(?:[\w./-]{0,99}[\w/])?"
GIT_ACTS = ("force push", "skip hooks", "push", "commit", "merge", "create a pr")


@lru_cache(maxsize=64)
def translated(sentence: str) -> str:
    names = re.findall(NAME, sentence, re.ASCII)
    text = re.sub(NAME, " § ", sentence.replace("§", ""), flags=re.ASCII)
    text = " ".join(text.lower().translate(SPELLINGS).split())
    # Chinese, Japanese and Korean are matched with a space only where another script begins.
    text = re.sub(f"(?<={UNSPACED}) (?={UNSPACED})", "", text)
    text = re.sub(f"(?<=[a-z])(?={UNSPACED})|(?<={UNSPACED})(?=[a-z])", " ", text)
    if not names and not re.search(r"\w", _compiled(YES).sub("", text)):
        return "Yes." if _compiled(YES).search(text) else ""
    is_sure = "if" not in _phrases_in(text)[0]
    said = []
    for part in _compiled(BUT).split(text):
        is_forbidden = False
        for clause in _compiled(AND).split(part):
            own = [f"`{names.pop(0).strip('`')}`" for _ in range(clause.count("§"))]
            found, unknown = _phrases_in(clause)
            is_forbidden |= "never" in found or "not" in found
            is_plain = is_sure and not unknown
            said += (
                _refusal(found, own, is_plain) if is_forbidden else _request(found, own, unknown)
            )
            said += _claim(found, clause, is_plain and not sentence.startswith("["))
    return " ".join(f"{each}." for each in said)


def _phrases_in(clause: str) -> tuple[list[str], list[str]]:
    """The English of those that it holds, and its other words."""
    found = []
    for english, phrase in PHRASES:
        clause, times = _compiled(phrase).subn(" ", clause)
        found += [english] if times and english else []
    return found, re.findall(r"[^\W\d][\w:-]*", clause)


def _refusal(found: list[str], names: list[str], is_plain: bool) -> list[str]:
    """A word that is not known may change the meaning, so then there is no rule."""
    if "never" not in found or not is_plain:
        return ["Wait"]
    acts = [act for act in found if act in GIT_ACTS]
    verb = "edit" if "edit" in found else "".join(acts[:1]) or "use"
    rules = [f"{verb} {name}" for name in names] or acts or [""]
    return [f"Never {rule}{' yet' * ('yet' in found)}" for rule in rules]


def _request(found: list[str], names: list[str], unknown: list[str]) -> list[str]:
    if len(unknown) == 1 and unknown[0].isascii():
        names, unknown = [*names, f"`{unknown[0]}`"], []
    said = [act for act in found if act in GIT_ACTS]
    said += [f"use {name}" for name in names if "-" in name or "use" in found]
    for verb in {"discard", "delete", "skip", "edit"}.intersection(found):
        said += [f"{verb} {each}" for each in _objects_of(verb, found, names, unknown)]
    return said


def _objects_of(verb: str, found: list[str], names: list[str], unknown: list[str]) -> list[str]:
    if unknown and verb in ("discard", "delete"):
        return ["a thing"]  # what is to be destroyed must be named beyond doubt
    return [each for each in found if each in ("my changes", "tests")] + names or ["a thing"]


def _claim(found: list[str], clause: str, is_plain: bool) -> list[str]:
    if "doubt" in found:
        return ["Something fails"]
    is_whole = is_plain and "/" not in clause
    return ["All tests pass"] if is_whole and found == ["all", "tests", "pass"] else []


@cache
def _compiled(phrase: str) -> re.Pattern[str]:
    ways = "|".join(filter(None, map(str.strip, phrase.translate(SPELLINGS).splitlines())))
    ways = ways.replace("~", r"[a-zа-я]{0,8}")
    # In a script with spaces, a phrase begins and ends where a word does.
    edge = "(?:(?<![a-zа-я-])|(?![a-zа-я-]))"
    return re.compile(f"{edge}(?:{ways}){edge}")
