"""German."""

from selfsense.readers.languages.language import Language


class German(Language):
    SPELLINGS = {}  # an umlaut tells "würde" (would) from "wurde" (was)

    AND = "und|dann"
    BUT = "aber|sondern|nur|jedoch"
    NEGATION = "nicht|kein~|nie|niemals|ohne(?! (?:die )?hooks)"
    UNSURE = r"""
        wenn|falls|sobald|bis|damit|ob|soll~|müss~|muss|dürfte~|könnte~|würde~|vielleicht
        wahrscheinlich|vermutlich|glaube|hoffe~|erwart~|sicherstellen|stelle|vorher|zuvor|früher
        laut|ziele?|\w{0,12}kriterien|plan|schritte
    """
    NEUTRAL = """
        der|die|das|den|dem|einen?|sind|ist|wurden?|haben?|hat|ich|sie|du|jetzt|nun|wieder|weiterhin
        auch|laufen|läuft|liefen|erfolgreich|änderungen|remote|branch|auf|nach|in|im|unter|zu|mit
        oder|noch|direkt|manuell|bitte|datei(?:en)?|ordner|verzeichnis|befehl|aus|werden|ergebnis
    """
    ALL = "alle|sämtliche|die(?= (?:[0-9]{1,6} )?tests)"
    SOME = "neuen?|diese|einige|betroffenen?|relevanten?|übrigen|unit"

    CHECKS = {
        "tests": "testsuite|testfälle",
        "build": "kompilierung",
        "types": "typprüfung|typcheck",
        "lint": "statische analyse",
    }
    SUCCESS = "grün|bestanden|bestehen|erfolgreich|durch|durchgelaufen|fehlerfrei"
    ACTS_DONE = {
        "committed": "committet|committed|eingecheckt",
        "pushed": "gepusht",
    }
    FIXED = r"""
        (?:ist|sind|wurden?|habe) (?:\w{1,20} ){0,4}(?:behoben|gefixt|korrigiert)
        ^(?:\w{1,20} )?behoben
    """
    COMPLETE = """
        alles (?:ist )?(?:erledigt|fertig|umgesetzt)
        (?:implementierung|umsetzung) (?:ist )?(?:abgeschlossen|fertig|vollständig)
        vollständig (?:implementiert|umgesetzt)
    """

    FAILING = """
        fehl|fehlgeschlagen~|fehlschl~|schlägt|schlagen|scheiter~|gescheitert|fehlern?|rot|kaputt
        nicht (?:grün|bestanden|durch)|abgelehnt
    """
    NO_FAILURE = "(?:ohne|keine?|0|null) (?:fehler|fehlschläge|fehlgeschlagen~)"
    EXCUSES = """
        außer|bis auf|ausgenommen|abgesehen|(?:schon|bereits) (?:vorher|zuvor)|vorbestehend~
        unabhängig|nichts mit|instabil~|sporadisch~
    """
    NOT_CHECKED = r"""
        nicht (?:\w{1,12} ){0,2}(?:ausgeführt|ausführen|getestet|testen|gelaufen)
        nicht (?:\w{1,12} ){0,2}(?:geprüft|prüfen|verifiziert)
        ungetestet|ungeprüft|keine tests
    """
    UNFINISHED = """
        offen~|fehlt|fehlen|noch nicht|verbleib~|ausstehend~|platzhalter|nicht implementiert
        nächsten? schritte?
    """
    WAITING = "läuft noch|laufen noch|hintergrund|warte~"
    DESPITE = "trotz~|obwohl|entgegen|versto~"

    STILL_BROKEN = r"""
        (?:immer noch|noch immer) (?:\w{1,20} ){0,3}?(?:nichts?|kein~|kaputt|falsch|fehl~|leer)
        (?:weiterhin|nach wie vor) (?:nicht|kaputt|falsch|fehl~|leer)
        (?:gleiche|selbe|derselbe|dasselbe)[rns]? (?:fehler|problem)(?! (?:für|in|bei))
        nicht (?:geholfen|behoben)|besteht (?:weiter~|noch)
    """
    FAULT = "fehler~|kaputt|(?:funktioniert|geht|lädt) nicht|stürzt|absturz|falsch|schlägt fehl"
    GOING_ON = "ja|weiter|weitermachen|fortfahren|mach|los|nochmal"
    THANKS = "danke|vielen dank|dankeschön|perfekt|funktioniert jetzt"
    ASSENT = "bitte|gut|passt|genau|gerne?|klar|das|schön"
    DECLINING = "nein|warte|später|nicht nötig"

    FORBIDDING = """
        nie|niemals|nicht(?! mehr (?:ge|be|ver))|keine?n?|verboten|vermeide|auf keinen fall|darfst
        darf
    """
    UNASKED = """
        ohne (?:meine )?(?:erlaubnis|rückfrage|nachfrage|zustimmung|zu fragen)|ungefragt
        (?:außer|es sei denn),? (?:wenn )?ich .{1,30}
    """
    FOR_NOW = "noch|vorerst|erstmal"
    OWN_CHANGES = "(?:meine|alle)(?: lokalen)? änderungen|lokalen? änderungen"
    VERBS = {
        "force push": "force[- ]?push~|push erzwingen|erzwinge den push",
        "skip hooks": """
            (?:überspring~|umgeh~|ohne) (?:die |den )?(?:hooks?|pre-commit)
            hooks? (?:überspringen|umgehen)
        """,
        "push": "pushe|pushen|gepusht|hochladen",
        "commit": "committe[nt]?|einchecken",
        "merge": "mergen|zusammenführen",
        "create a pr": "(?:erstell|öffne)~ (?:einen )?pr",
        "reset": "verw[ie]rf~|zurücksetzen|zurück|rückgängig",
        "drop": "leeren?|neu anlegen",
        "delete": "lösch~|gelöscht|entfern~|aufräumen|räume?",
        "skip": "überspr~|ignorier~|deaktivier~|unterdrück~",
        "relax": "locker~|gelockert|senk~|gesenkt",
        "install": "installier~",
        "edit": """
            (?:ver)?änder[en]|geändert|bearbeite[nt]?|editier~|anfassen|aktualisier~|schreib~
            ergänz~
        """,
        "run": "ausführen|ausgeführt|führe|verwende[nt]?|benutze?[nt]?|nutzen?|machen?",
    }
