"""Spanish."""

from selfsense.readers.languages.language import Language


class Spanish(Language):
    AND = "y|luego"
    BUT = "pero|sino|aunque|solo"
    NEGATION = "no|ni|sin(?! (?:los )?hooks)|nunca|ningun~|tampoco"
    UNSURE = """
        si|cuando|una vez|hasta que|para que|deber~|debe~|podr~|quizás?|probablemente|creo|espero
        esperad~|asegúr~|verific(?:a|ar)|comprobar|antes|anteriormente|según|dij~|objetivos?
        criterios?|plan|pasos
    """
    NEUTRAL = """
        el|la|los|las|de|del|a|al|en|con|o|ni|ya|ahora|se|han?|he|sido|están?|son|es|fue|fueron
        siguen?|también|correctamente|éxito|cambios|remoto|rama|directamente|manualmente|por favor
        archivos?|ficheros?|carpeta|directorio|comando|nada|resultado
    """
    ALL = "tod[oa]s?|los|las"
    SOME = "nuev[oa]s?|est[oa]s|algun[oa]s|relacionad[oa]s|afectad[oa]s|unitari[oa]s|demás"

    CHECKS = {
        "tests": "pruebas?",
        "build": "compilación",
        "types": "(?:verificación|comprobación|chequeo) de tipos",
        "lint": "análisis estático",
    }
    SUCCESS = "pasan?|pasaron|pasó|pasando|pasado|verdes?|exitos[oa]s?|superad[oa]s"
    ACTS_DONE = {
        "committed": """
            (?:hice|hecho) (?:el )?commit|commit (?:hecho|realizado|creado)|commitead[oa]s?
        """,
        "pushed": "(?:hice|hecho) (?:el )?push|push (?:hecho|realizado)|pushead[oa]s?|subid[oa]s",
    }
    FIXED = """
        (?:he|está|están|quedó|queda|sido) (?:corregid|arreglad|solucionad|resuelt)[oa]s?
        ^(?:corregido|arreglado|solucionado)|corregí
    """
    COMPLETE = """
        todo (?:está )?(?:listo|hecho|completado|implementado)
        implementación (?:está )?(?:completa|completada|terminada)
    """

    FAILING = "fall~|no pasan?|no pasó|errores|error|rojo|rot[oa]s?|rechaz~"
    NO_FAILURE = "(?:sin|0|cero|ningún|no hay) (?:fall~|errores|error)"
    EXCUSES = """
        excepto|salvo|menos|preexistentes?|ya (?:exist|fall)~|no (?:está |están )?relacionad~
        inestables?|intermitentes?
    """
    NOT_CHECKED = r"(?:no|sin) (?:\w{1,8} ){0,3}(?:ejecut|prob|verifi|comprob|corr[ií])~"
    UNFINISHED = """
        pendientes?|falta~|quedan?|aún no|todavía no|sin implementar|provisional|próximos? pasos?
    """
    WAITING = "ejecutándose|segundo plano|esperando|en curso"
    DESPITE = "a pesar|aunque|incumpl~"

    STILL_BROKEN = """
        siguen? (?:sin|fallando|igual|rot[oa]|dando|saliendo|apareciendo|mal)
        (?:todavía|aún) (?:no (?:funciona|sirve|carga|aparece)|falla~)
        (?:mismo (?:error|problema|fallo))(?! (?:para|en|con))|(?:error|problema) persiste
        no (?:funcionó|se arregló|se solucionó)
    """
    FAULT = "no (?:funciona|sirve|carga|aparece)~|fall~|rot[oa]|se cuelga|incorrect[oa]"
    GOING_ON = "sí|continúa|continuar|sigue|adelante|dale|procede|hazlo"
    THANKS = "(?:muchas )?gracias|perfecto|ya funciona"
    ASSENT = "vale|de acuerdo|claro|bien|listo|por favor"
    DECLINING = "no hace falta|no es necesario|espera|^no$|todavía no$|aún no$"

    FORBIDDING = """
        nunca|jamás|prohibid[oa]|evita|no (?:debes|se debe)
        no(?= (?:hagas|hacer|subas|subir|utilices|modifiques|modificar|toques|tocar))
        no(?= (?:us|ejecut|edit|cambi|borr|elimin|pushe|commite)(?:es|ar))
    """
    UNASKED = r"""
        (?:a menos que|salvo que|hasta que|sin que) (?:\w{1,6} ){0,3}(?:pida|diga|indique)
        sin (?:mi )?(?:permiso|preguntar~|autorización)
    """
    FOR_NOW = "todavía|aún|por ahora"
    OWN_CHANGES = "(?:mis|todos los) cambios(?: locales)?|cambios (?:locales|sin confirmar)"
    VERBS = {
        "force push": "push forzado|(?:fuerza|forzar|fuerces) (?:el )?push",
        "skip hooks": "(?:s[aá]lt~|omit~|ignor~|sin) (?:los |el )?(?:hooks?|pre-commit)",
        "push": "pushe~|sub(?:e|ir|as|elo|elos|a)",
        "commit": "commite~|comite[ae]~",
        "merge": "fusion~",
        "create a pr": "(?:abr|cre)~ (?:un |una |el |la )?pr",
        "reset": "descart~|revert~|reviert~|deshaz|restablec~",
        "drop": "vací~|recre~",
        "delete": "borr~|elimin~|quit~|limpi~",
        "skip": "salt~|omit~|ignor~|desactiv~|deshabilit~|silenci~",
        "relax": "relaj~|baj(?:a|ar|é|ado)",
        "install": "instal~",
        "edit": """
            modifi~|edit~|toques|tocar|cambi(?:a|es|ar)|actuali~|escrib~|añad~|agreg~|arregl~
            corrig~
        """,
        "run": "ejecut~|us(?:a|es|ar)|utili[cz]~|hagas|hacer|haz",
    }
