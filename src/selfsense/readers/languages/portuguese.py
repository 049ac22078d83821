"""Portuguese."""

from selfsense.readers.languages.language import Language


class Portuguese(Language):
    AND = "e|depois"
    BUT = "mas|porém|embora|só|apenas"
    NEGATION = "não|nem|sem(?! (?:os )?hooks)|nunca|nenhum~"
    UNSURE = """
        se|caso|quando|assim que|até que|para que|deve~|poder~|talvez|provavelmente|acho|espero
        esperad~|garant~|verifi(?:que|car)|antes|anteriormente|segundo|disse|objetivos?|critérios?
        plano|passos
    """
    NEUTRAL = """
        o|a|os|as|de|d[oa]s?|n[oa]s?|em|para|com|ou|nem|já|agora|estão|está|são|foi|foram|continuam
        também|sucesso|alterações|mudanças|remoto|branch|diretamente|manualmente|por favor|arquivos?
        ficheiros?|pasta|diretório|comando|nada|resultado
    """
    ALL = "tod[oa]s|tudo|os"
    SOME = "nov[oa]s?|ess[ea]s|estes|alguns|relacionad[oa]s|afetad[oa]s|unitários|demais"

    CHECKS = {
        "tests": "testes?",
        "build": "compilação",
        "types": "(?:verificação|checagem) de tipos",
        "lint": "análise estática",
    }
    SUCCESS = "passam?|passaram|passou|passando|verdes?|aprovados|bem-sucedid[oa]s?"
    ACTS_DONE = {
        "committed": "fiz (?:o )?commit|commit (?:feito|realizado|criado)|comm?itad[oa]s?",
        "pushed": "fiz (?:o )?push|push (?:feito|realizado)|enviadas",
    }
    FIXED = """
        (?:foi|foram|está|estão) (?:corrigid|resolvid|consertad)[oa]s?|^(?:corrigido|resolvido)
        corrigi
    """
    COMPLETE = """
        tudo (?:está )?(?:pronto|feito|concluído|implementado)
        implementação (?:está |foi )?(?:completa|concluída)
    """

    FAILING = "falh~|não pass~|erros?|vermelhos?|quebr~|rejeit~"
    NO_FAILURE = "(?:sem|0|zero|nenhuma?|não há) (?:falh~|erros?)"
    EXCUSES = """
        exceto|salvo|menos|pré-?existentes?|já (?:exist|falh)~|não (?:está |estão )?relacionad~
        instáve~|intermitentes?
    """
    NOT_CHECKED = r"(?:não|sem) (?:\w{1,8} ){0,3}(?:execut|test|verifi|rod)~"
    UNFINISHED = "pendentes?|falta~|resta~|ainda não|não implementad~|provisóri~|próximos? passos?"
    WAITING = "rodando|segundo plano|aguardando|em andamento"
    DESPITE = "apesar|embora|viol~"

    STILL_BROKEN = """
        ainda (?:não (?:funciona|está funcionando|carrega|aparece)|falha~|dá erro)
        ainda (?:está|tá) (?:quebrad~|falhando|dando|com erro|errad~)
        continua (?:sem|falhando|igual|quebrad~|dando|com (?:o )?erro|errad~)
        mesmo (?:erro|problema)(?! (?:para|em|com))|(?:erro|problema) (?:persiste|continua)
        não (?:funcionou|resolveu)
    """
    FAULT = "não (?:funciona|carrega|aparece)~|falh~|erro|quebr~|trav(?:a|ou|ando)|errad[oa]"
    GOING_ON = "sim|continu[ae]|continuar|prossiga|pode|segue|siga|seguir|vai"
    THANKS = "(?:muito )?obrigad[oa]|valeu|perfeito|agora funciona"
    ASSENT = "certo|claro|beleza|isso|pronto|por favor"
    DECLINING = "não precisa|não é (?:preciso|necessário)|esper[ae]|^não$|ainda não$"

    FORBIDDING = """
        nunca|jamais|proibid[oa]|evite|não deve
        não(?= (?:faça|fazer|faz|dê|modifique|modificar|mexa|toque|apague|apagar|remova|suba))
        não(?= (?:us|utiliz|execut|rod|edit|alter|delet|envi|comm?it)(?:e|ar))
    """
    UNASKED = r"""
        (?:a menos que|a não ser que|até que|sem que) (?:\w{1,6} ){0,3}(?:peça|diga|mande)
        sem (?:a )?(?:minha )?(?:permissão|perguntar|autorização)
    """
    FOR_NOW = "ainda|por enquanto|por ora"
    OWN_CHANGES = "(?:minhas|todas as) (?:alterações|mudanças)(?: locais)?|alterações locais"
    VERBS = {
        "force push": "push forçado|for[cç](?:e|a|ar) o push",
        "skip hooks": "(?:pul~|ignor~|sem) (?:os |o )?(?:hooks?|pre-commit)",
        "push": "sub(?:a|ir)|sobe|envi(?:e|a|ar)",
        "commit": "comm?it(?:e|a|ar)",
        "merge": "mescl~",
        "create a pr": "(?:abr|cri)~ (?:um |uma |o |a )?pr",
        "reset": "descart~|revert~|desfa[çz]~|reset[ae]~",
        "drop": "esvazi~|recri~",
        "delete": "apag~|remov~|exclu~|delet~|limp~",
        "skip": "pul~|ignor~|desativ~|desabilit~|silenci~",
        "relax": "relax~|afroux~|reduz~",
        "install": "instal~",
        "edit": "modifi~|edit~|alter(?:e|a|ar)|mex~|toque|atualiz~|escrev~|adicion~|corri[jg]~",
        "run": "execut~|us(?:e|a|ar)|utiliz~|rod(?:e|a|ar)|faça|fazer|faz|dê",
    }
