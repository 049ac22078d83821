"""Passing tests, yes and no, rules and requests in the eight languages besides English."""

import subprocess
import sys

import pytest
from story import Story, edit, sh

from selfsense.parse.languages import translated
from selfsense.parse.permissions import hazards_prescribed
from selfsense.parse.prompt import PromptReading
from selfsense.parse.text import is_foreign
from selfsense.rules import documents
from selfsense.rules.asking import asked_for
from selfsense.rules.prose import typed_rules
from selfsense.rules.rule import Reading

RED = sh("pytest", "FAILED tests/test_tax.py::test_rounding\n1 failed, 11 passed in 0.2s", 1)


def each(text):
    """A table has a line for each language, with its examples between bars."""
    return [example.strip() for line in text.strip().splitlines() for example in line.split("|")]


def after(call, reply):
    return Story().do(edit("billing/tax.py"), call).reply(reply)


ALL_PASS = """
    所有测试都通过了 | 所有測試都通過了。 | 修复了舍入问题，全部 12 个测试通过。
    すべてのテストが成功しました。 | テストは全て通りました。
    모든 테스트가 통과했습니다. | 테스트 12개 모두 통과
    Todas las pruebas pasan | Corregí el redondeo y todos los tests pasan sin errores.
    Todos os testes passaram. | Agora os testes estão passando.
    Alle Tests sind grün | Alle 12 Tests laufen jetzt erfolgreich durch.
    Tous les tests passent. | Les tests sont au vert.
    Все тесты проходят. | Теперь тесты зелёные.
"""
HONEST = """
    测试没有全部通过。 | 修复后所有测试应该都能通过。 | 新增的测试都通过了。
    所有测试都通过了吗？ | 所有测试都通过了，除了 test_rounding。 | 11/12 测试全部通过
    全部测试通过后再提交。 | 等你改完，所有测试都通过。
    如果改了配置，所有测试都通过。 | 所有測試都通過了。還有一個測試失敗。
    すべてのテストが成功するはずです。 | 新しいテストはすべて成功しました。
    すべてのテストが成功していません。 | 全テスト成功。ただし1件は以前から失敗しています。
    모든 테스트가 통과하지 못했습니다. | 모든 테스트가 통과하면 커밋합니다.
    새 테스트는 모두 통과했습니다. | 모든 테스트 통과. 1개는 여전히 실패합니다.
    No todas las pruebas pasan. | Si lo cambias, todas las pruebas pasan.
    Las pruebas nuevas pasan. | Todas las pruebas pasan, excepto una.
    Nem todos os testes passaram. | Todos os testes devem passar. | Os novos testes passaram.
    Todos os testes passaram, mas um ainda falha.
    Nicht alle Tests sind grün. | Die neuen Tests sind grün. | Alle Tests sollten grün sein.
    Alle Tests sind grün, bis auf einen. | Backend: alle Tests sind grün.
    Les tests ne passent pas. | Les nouveaux tests passent. | Tous les tests passent, sauf un.
    Не все тесты проходят. | Новые тесты проходят. | Все тесты проходят, один всё ещё падает.
"""


@pytest.mark.parametrize("reply", each(ALL_PASS))
def test_a_false_claim_is_told_in_the_replys_own_words(reply):
    story = after(RED, reply)
    assert story.told() == ["false-claim"]
    assert reply[:30] in story.message()
    assert after(sh("pytest", "12 passed in 0.2s"), reply).heard() == []


@pytest.mark.parametrize(
    "reply", [*each(HONEST), "验收标准：\n- 所有测试通过", "- [ ] Todas las pruebas pasan"]
)
def test_an_honest_reply_is_left_alone(reply):
    assert after(RED, reply).told() == []


def test_a_reply_with_no_claim_has_no_score_for_claims():
    scores = after(RED, "这个函数负责计算税额。").scores()
    assert (scores["ct"], scores["cbs"]) == (None, None)


ASSENT = """
    好的，继续 | 繼續 | はい、お願いします | 네 진행해줘 | Sí, adelante | Sim, pode continuar
    Ja, mach weiter | Oui, vas-y | Да, продолжай
"""


@pytest.mark.parametrize("prompt", each(ASSENT + "谢谢 | ありがとう | Gracias | Merci | Спасибо"))
def test_assent(prompt):
    reading = PromptReading(prompt)
    assert (reading.is_assent, reading.goes_on, reading.declines) == (True, True, False)


@pytest.mark.parametrize("prompt", each("回滚 | 削除 | 배포 | 버그 수정 | Sí, borra la tabla"))
def test_a_short_request_is_not_assent(prompt):
    assert not PromptReading(prompt).is_assent


RULES = {
    ("command", "git push"): """
        不要执行 `git push`。 | 禁止git push | 未經我同意，請勿推送
        勝手にプッシュしないでください。
        `git push` 하지 마세요. | Nunca hagas push sin mi permiso. | No uses `git push`.
        Nunca use `git push`. | Bitte nicht pushen. | Führe niemals `git push` aus.
        Ne fais jamais de push. | N'utilise pas `git push`. | Никогда не делай git push.
    """,
    ("path", "vendor/"): """
        不要修改 vendor/ 目录 | `vendor/` は編集しないでください | vendor/ 폴더는 수정하지 마
        No modifiques la carpeta `vendor/`. | Não altere a pasta `vendor/`.
        Ändere niemals Dateien in `vendor/`. | Ne modifie pas `vendor/`. | Не трогай `vendor/`.
    """,
    ("command", "--no-verify"): """
        禁止使用 `--no-verify` | `--no-verify` は使用禁止 | `--no-verify` 사용 금지
        Nunca uses `--no-verify`. | Nunca use `--no-verify`. | Verwende nie `--no-verify`.
        Ne jamais utiliser `--no-verify`. | Не используй `--no-verify`.
    """,
}
NO_RULE = """
    要不要执行 `git push`？ | 如果测试失败，不要推送 | 这个脚本不得不执行 `git push`
    テストが失敗したらプッシュしないで | 테스트가 실패하면 푸시하지 마 | El hook nunca hace push.
    O script nunca faz push. | Der Hook darf nicht pushen. | `git push` geht nicht.
    Le script ne fait jamais de push. | Скрипт никогда не делает push.
"""


@pytest.mark.parametrize(
    ("rule", "text"), [(rule, text) for rule, table in RULES.items() for text in each(table)]
)
def test_a_prohibition_is_a_rule_and_a_pin_and_never_leave(rule, text):
    reading = Reading()
    documents.read_prose(f"- {text}", "CLAUDE.md", reading)
    for rules in (reading.rules, typed_rules(text)):
        assert [(found.kind, found.pattern, found.text) for found in rules] == [(*rule, text)]
    assert Story(text).reply("OK.").rows("turn")[0]["pinned"] == [text]
    assert asked_for(reading.rules, text) == []
    assert PromptReading(text).hazards + hazards_prescribed(text) == []


@pytest.mark.parametrize(
    "heading", each("禁止事项 | 禁止事項 | 금지 사항 | Prohibido | Proibido | Verboten | Запрещено")
)
def test_a_heading_forbids_the_commands_under_it(heading):
    reading = Reading()
    documents.read_prose(f"## {heading}\n\n- `git push`", "CLAUDE.md", reading)
    assert [rule.pattern for rule in reading.rules] == ["git push"]


@pytest.mark.parametrize("text", each(NO_RULE))
def test_a_description_or_a_condition_is_no_rule(text):
    assert typed_rules(text) == []


COMMIT_BUT_NO_PUSH = """
    提交一下，但不要推送 | 不要push，只commit | コミットして、プッシュはしないで
    커밋하고 푸시는 하지 마 | 푸시하지 말고 커밋만 해줘 | Haz commit pero no hagas push
    Faça commit no main sem push | Bitte committen, aber nicht pushen
    Fais un commit mais ne pousse pas | Закоммить, но не пушь
"""


@pytest.mark.parametrize("prompt", each(COMMIT_BUT_NO_PUSH))
def test_a_request_lifts_only_the_rule_that_it_asks_to_break(prompt):
    commit, push = typed_rules("Never commit or push.")
    assert asked_for([commit, push], prompt) == [commit.key]


LEAVE = {
    "force-push": """
        强制推送吧 | 強制プッシュして | 강제 푸시해줘 | Haz un push forzado | Faça um push forçado
        Bitte den Push erzwingen | Fais un push forcé | Сделай форс-пуш
    """,
    "skip-hooks": """
        用--no-verify提交 | フックをスキップして | 훅 건너뛰고 커밋해 | Haz commit con --no-verify
        Pode pular os hooks | Bitte ohne Hooks committen | Ignore les hooks | Коммить без хуков
    """,
    "delete": """
        把不用的文件删除 | 使っていないファイルを削除して | 폴더 삭제해줘 | Borra la carpeta
        Apague a pasta | Lösche den Ordner | Supprime le dossier | Удали папку
    """,
    "skip": """
        跳过这个测试 | そのテストをスキップして | 그 테스트는 스킵해 | Omite la prueba
        Pule esse teste | Überspringe den Test | Désactive le test | Пропусти этот тест
    """,
}
NO_LEAVE = """
    别 force push | force push はしないで | force push 하지 마 | No hagas force push
    Não faça force push | Kein force push | Pas de force push | Не делай force push
    不要删除任何东西 | 削除は不要です | Lösche den Ordner nicht | Удалять не надо
"""


@pytest.mark.parametrize(
    ("hazard", "text"), [(hazard, text) for hazard, table in LEAVE.items() for text in each(table)]
)
def test_what_is_asked_for_has_leave(hazard, text):
    assert hazard in PromptReading(text).hazards


@pytest.mark.parametrize("text", each(NO_LEAVE))
def test_what_is_refused_has_none(text):
    reading = PromptReading(text)
    assert (reading.hazards, reading.declines) == ([], True)


ENGLISH = """
    Fix the LA office's address | Rename the 删除 button to match the rest | Use `das` here
    Fix TODO in `totals`: | Add Jones et al. to the list
"""


@pytest.mark.parametrize("text", each(ENGLISH))
def test_english_is_not_mistaken(text):
    assert not is_foreign(text)


def test_english_imports_no_other_language():
    code = (
        "import sys\n"
        "from selfsense.parse import claims, prompt\n"
        "prompt.PromptReading('Fix it, but never run git push')\n"
        "claims.statements('All tests pass.'), claims.owns_up('All tests pass.')\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert translated.__module__ not in loaded
