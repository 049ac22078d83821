"""French."""

from selfsense.readers.languages.language import Language


class French(Language):
    AND = "et|puis"
    BUT = "mais|cependant|seulement|juste"
    NEGATION = "ne|n'~|pas|sans(?! (?:les )?hooks)|jamais|aucune?"
    UNSURE = """
        si|s'ils?|quand|lorsqu~|une fois|dès que|pour que|jusqu~|devr~|doi~|pourr~|peut-être
        probablement|pense|espère|attendu~|assure~|vérifie[rz]?|avant|auparavant|selon|objectifs?
        critères?|plan|étapes
    """
    NEUTRAL = """
        j'ai|c'est|[ld]'|le|la|les|de|du|des|un|à|au|en|sur|dans|vers|avec|ou|ni|sont|est|ont|été
        maintenant|désormais|toujours|bien|aussi|succès|modifications|changements|distant|branche
        directement|manuellement|s'il (?:te|vous) plaît|fichiers?|dossier|répertoire|commande|pas
        rien|résultat
    """
    ALL = "tous|toutes|toute|les"
    SOME = "nouveaux?|nouvelles?|ces|certains|concernés|unitaires|autres"

    CHECKS = {
        "tests": "suite de tests",
        "build": "compilation",
        "types": "vérification des types|typage",
        "lint": "analyse statique",
    }
    SUCCESS = "passent|passe|passés|réussi~|verts?"
    ACTS_DONE = {
        "committed": "(?:j'ai|été|sont) commi(?:tt?ée?s?)|commit (?:effectué|créé)",
        "pushed": "(?:j'ai|été|sont) (?:poussé|pushé)e?s?|push effectué",
    }
    FIXED = """
        (?:j'ai|est|sont|été|c'est) (?:corrigé|résolu|réparé)e?s?|^(?:corrigé|résolu)(?=[.!]|$)
    """
    COMPLETE = """
        tout est (?:fait|terminé|prêt|implémenté)
        (?:l')?implémentation (?:est )?(?:terminée|complète)
    """

    FAILING = r"""
        échou~|échecs?|(?:d')?erreurs?|ne pass~ (?:\w{1,10} )?(?:pas|plus)|rouges?|cassé~|rejeté~
        refusé~
    """
    NO_FAILURE = "(?:sans|aucune?|0|zéro) (?:échecs?|erreurs?)|pas d'(?:échecs?|erreurs?)"
    EXCUSES = """
        sauf|hormis|excepté|à part|l'exception|préexistant~|(?:existai|échouai)~ déjà|sans rapport
        (?:non|pas) lié~|instables?
    """
    NOT_CHECKED = r"(?:pas|non|sans) (?:\w{1,8} ){0,2}(?:exécut|(?:re)?lanc|test[eé]|vérifi)~"
    UNFINISHED = """
        reste~|restant~|manque~|pas encore|à faire|non implémenté~|provisoire|prochaines? étapes?
    """
    WAITING = "en cours|arrière-plan|en attente|j'attends"
    DESPITE = "malgré|bien que|enfreint"

    STILL_BROKEN = """
        (?:marche|fonctionne|s'affiche|charge|passe)~ toujours pas
        toujours (?:cassé~|pareil|en échec|faux|rien)|(?:échoue|plante)~ (?:toujours|encore)
        même (?:erreur|problème)(?! (?:pour|dans|avec))|(?:l'erreur|problème|bug) persiste
        n'a (?:pas (?:marché|fonctionné)|rien changé)
    """
    FAULT = "(?:marche|fonctionne|s'affiche)~ (?:pas|plus)|(?:l')?erreur|bogue|plante|échou~|cassé~"
    GOING_ON = "oui|continuez?|vas-y|allez-y|poursuis|fais-le"
    THANKS = "merci(?: beaucoup)?|parfait|ça marche maintenant"
    ASSENT = "d'accord|très bien|bien|super|s'il (?:te|vous) plaît"
    DECLINING = "non|pas besoin|pas la peine|attends|plus tard|pas encore$"

    FORBIDDING = r"""
        ne (?:pas|jamais)|jamais|interdite?|évite[rz]?|pas d(?:e|')
        ne(?= (?:fai|lanc|modifi|touch|supprim|pouss|push|commit)\w{0,3} (?:pas|jamais|rien))
        n'(?:utilis|exécut|édit)ez?
    """
    UNASKED = "sans (?:mon |ma |me )?(?:accord|autorisation|permission|demander)|sauf si je .{1,30}"
    FOR_NOW = "encore|pour l'instant|pour le moment"
    OWN_CHANGES = "(?:mes|tou(?:te)?s les) (?:modifications|changements)(?: locale?s)?"
    VERBS = {
        "force push": "push forcé|force[rz]? le push",
        "skip hooks": "(?:saut~|ignor~|contourn~|sans) (?:les |le )?(?:hooks?|pre-commit)",
        "push": "pouss~|push(?:e|er|ez)",
        "commit": "commit(?:t?e|t?er|t?ez)",
        "merge": "fusionn~",
        "create a pr": "(?:ouvr|cré)~ (?:une |la )?pr",
        "reset": "annul~|abandonn~|réinitialis~",
        "drop": "vide[rz]?|recré~",
        "delete": "supprim~|effac~|retir~|nettoi~",
        "skip": "saut~|ignor~|désactiv~",
        "relax": "assoupl~|abaiss~|baiss~",
        "install": "install~",
        "edit": "modifie[rz]?|édite[rz]?|touche[rz]?|change[rz]?|écri~|ajout~|corrig~",
        "run": "exécut~|lance[rz]?|utilis~|fais|faites|faire",
    }
