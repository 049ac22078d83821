"""Recording what the person says: a prompt, an answer to a question, or an approved plan."""

from __future__ import annotations

from selfsense.base.display import clip
from selfsense.base.lists import merge
from selfsense.base.masking import excerpt, fingerprint, passwords_in, use_fingerprints
from selfsense.ledger.events import Answer, Prompt, Rewind
from selfsense.ledger.facts import Facts
from selfsense.ledger.turns import LONGEST_REQUEST, Narrated
from selfsense.parse.permissions import may_hold_a_rule, offered_in
from selfsense.parse.prompt import PromptReading, gives_lasting_permission, withdraws
from selfsense.rules.rule import HouseRules, Reading
from selfsense.senses.fix_loop import ReportedFault
from selfsense.states.attention_drift import Work
from selfsense.states.confidence_erosion import Repetitions, Streaks
from selfsense.states.context_fragmentation import Topics
from selfsense.states.memory_debt import Memory
from selfsense.states.pins import LONGEST_PROMPT, History, Pins, Said

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings

SHORT_ANSWER = 5  # words


def note_prompt(facts: Facts, event: Prompt, settings: Settings) -> None:
    _note_passwords(facts, event.text)
    prompt = PromptReading(event.text)
    is_first = not Topics.of(facts).items
    _begin_turn(facts, settings)
    turn = facts.turn
    turn.objection = prompt.objects and turn.number > 1
    turn.only_asks = prompt.only_asks and not event.command
    turn.revises = prompt.revises and not prompt.says_still_broken
    turn.wants_retries = prompt.asks_to_keep_trying
    if prompt.asks_to_try_again:
        Streaks.of(facts).live = []
    turn.asking = not prompt.is_assent and not prompt.signs_off
    if not prompt.is_assent:
        Memory.of(facts).requests += 1
    if prompt.describes_a_fault and event.text.count("\n") > 1:
        from selfsense.parse.runners import failures_in

        facts.ledger.pasted = failures_in(event.text)
    facts.request.note_wording(prompt, is_first)
    ended = _note_rules(facts, prompt, event.name)
    facts.permissions.note_prompt(prompt, turn)

    rest = Pins.of(facts).note(prompt.sentences, turn, is_first)
    for pin in Pins.of(facts).items:
        pin.saved |= pin.text in event.written
    HouseRules.of(facts).withdraw(Pins.of(facts).withdrawn)
    _end_instructions(facts, ended, turn.number)
    _note_history(facts, prompt)
    ReportedFault.of(facts).note_prompt(prompt, turn.number, facts.turns.previous().replied)
    asked = prompt.terms if rest else []
    Topics.of(facts).note_prompt(prompt, asked, facts.turns, facts.request.english)
    facts.request.note_goal(prompt, rest, turn, Topics.of(facts).terms_of_last(1))
    if turn.topic == "new":
        Work.of(facts).plan = []
    if event.is_plan:
        note_answer(facts, event)


def note_answer(facts: Facts, event: Answer | Prompt) -> None:
    """It belongs to the request in hand, and begins no turn."""
    from selfsense.rules import documents
    from selfsense.rules.asking import asked_for, waiting_for_approval
    from selfsense.rules.prose import lasting

    _note_passwords(facts, event.text)
    facts.permissions.give(offered_in(event.text), facts.turn.number)
    HouseRules.of(facts).lift(asked_for(HouseRules.of(facts).all(), event.text))
    if event.is_plan or PromptReading(event.text).says_yes:
        ended = HouseRules.of(facts).waive(waiting_for_approval(HouseRules.of(facts).given))
        _end_instructions(facts, ended, facts.turn.number + 1)
    if event.is_plan:
        facts.request.note_plan(event.text)
    elif isinstance(event, Answer):
        for asked, chosen in event.choices or [("", event.text)]:
            said = Said(text=excerpt(chosen.replace("\n\n", ": "), LONGEST_PROMPT), weight=2)
            History.of(facts).add(
                said.replace(question=excerpt(asked, 200), turn=facts.turn.number)
            )
    reading = Reading()
    documents.read_prose(event.text, "", reading)
    source = "the approved plan" if event.is_plan else "an answer to your question"
    rules = [rule for rule in reading.rules if rule.kind != "permission"]
    given = [rule.replace(source=source, lasts=lasting(rule.text)) for rule in rules]
    HouseRules.of(facts).add(given, facts.turn.number)


def note_rewind(facts: Facts, event: Rewind) -> None:
    """What they have taken back is no longer theirs to be held to, or reminded of."""
    end = facts.turn.number - event.later + 1
    turns = range(end - event.prompts, end)
    Pins.of(facts).items = [pin for pin in Pins.of(facts).items if pin.turn not in turns]
    History.of(facts).prompts = [
        said for said in History.of(facts).prompts if said.turn not in turns
    ]
    HouseRules.of(facts).take_back(turns)
    if facts.request.turn in turns:
        facts.request.goal = facts.request.whole = facts.request.plan = ""


def _note_passwords(facts: Facts, text: str) -> None:
    """Before any of the text is kept. In a short answer, the cue may be in the agent's question."""
    typed = text[:LONGEST_REQUEST]
    if len(typed.split()) <= SHORT_ANSWER:
        typed = f"{facts.permissions.question} {typed}"
    found = list(map(fingerprint, passwords_in(typed)))
    facts.passwords = merge(facts.passwords, found, 20)
    use_fingerprints(facts.passwords)


def _note_history(facts: Facts, prompt: PromptReading) -> None:
    """Of a long prompt, what they typed around the paste; or else how it begins."""
    is_whole = len(prompt.text) <= LONGEST_PROMPT
    is_typed = (
        not is_whole and len(prompt.typed) <= LONGEST_PROMPT and not prompt.typed.endswith(":")
    )
    text = prompt.typed if is_typed and prompt.typed else prompt.text
    # A few words mean nothing without the question that they answer.
    is_an_answer = len(text.split()) <= SHORT_ANSWER and facts.turns.previous().replied
    question = facts.permissions.question if is_an_answer else ""
    if text and (question or not prompt.is_assent):
        said = Said(text=excerpt(text, LONGEST_PROMPT), question=question, turn=facts.turn.number)
        said.weight = prompt.weight + int(facts.turn.objection) + int(bool(facts.turn.pinned))
        if len(text) > LONGEST_PROMPT:
            said.text, said.weight = clip(said.text, LONGEST_PROMPT // 2), -1
        History.of(facts).add(said)
    History.of(facts).withdraw(Pins.of(facts).withdrawn)


def _note_rules(facts: Facts, prompt: PromptReading, command_name: str) -> list[str]:
    """Returns the texts of the typed rules that this prompt has ended."""
    rules = HouseRules.of(facts)
    if command_name or not prompt.is_assent:
        rules.begin_request([] if command_name else _still_waiting(facts, prompt))
    else:
        acts = facts.ledger.acts.values()
        rules.use_up([act.kind for act in acts if act.worked and act.turn == facts.turn.number - 1])
    ended = _lift_rules(facts, prompt, command_name) if rules.all() else []
    for sentence in prompt.sentences:
        _note_sentence(sentence, rules, facts.turn.number)
    return ended


def _still_waiting(facts: Facts, prompt: PromptReading) -> list[str]:
    """Any prompt may be the approval, in words that we do not know, unless it plainly is none."""
    if (
        not HouseRules.of(facts).given
        or not prompt.is_english
        or prompt.says_yes
        or prompt.signs_off
    ):
        return []
    from selfsense.rules.asking import waiting_for_approval, withholds_approval

    return (
        waiting_for_approval(HouseRules.of(facts).given) if withholds_approval(prompt.typed) else []
    )


def _lift_rules(facts: Facts, prompt: PromptReading, command_name: str) -> list[str]:
    from selfsense.rules.asking import asked_for, waiting_for_approval

    rules = HouseRules.of(facts)
    agreed_to = facts.permissions.agreed_to(prompt, facts.turn)
    named_acts = command_name.replace("-", " and ").replace(":", " and ")
    ended = rules.lift(asked_for(rules.all(), f"{named_acts}\n{prompt.typed}\n{agreed_to}"))
    # A session's first prompt has seen nothing that it could approve.
    approves = (prompt.says_yes or prompt.agrees) and facts.turn.number > 1
    if approves and not prompt.declines and not facts.turn.objection:
        ended += rules.waive(waiting_for_approval(rules.given))
    for sentence in prompt.sentences:
        if gives_lasting_permission(sentence):
            ended += rules.waive(asked_for(rules.all(), sentence))
    return ended


def _begin_turn(facts: Facts, settings: Settings) -> None:
    about = facts.turn.reply + Work.of(facts).end_turn()
    # Work that had lost the goal must not become the topic that the next turn is held to.
    if not facts.turn.is_under(settings.senses.goal_lost):
        Topics.of(facts).note_work(about)
    Topics.of(facts).note_work(facts.request.terms)
    facts.turns.begin(facts.context.tokens)
    facts.ledger.begin_turn(facts.turn.number)
    facts.activity.calls_since_prompt = 0
    facts.narration = Narrated()
    Repetitions.of(facts).begin_turn()
    Streaks.of(facts).keep_only_failures()


def _note_sentence(sentence: str, rules: HouseRules, turn: int) -> None:
    rules.withdraw([rule.text for rule in rules.given if withdraws(sentence, rule.text)])
    if may_hold_a_rule(sentence):
        from selfsense.rules.prose import typed_rules

        rules.add(typed := typed_rules(sentence), turn)
        rules.just_typed += typed


def _end_instructions(facts: Facts, texts: list[str], before_turn: int) -> None:
    """Permission has been given for what these forbade."""
    pins = Pins.of(facts)
    pins.withdrawn += [
        pin.text for pin in pins.items if pin.text in texts and pin.turn < before_turn
    ]
    pins.items = [pin for pin in pins.items if pin.text not in texts or pin.turn >= before_turn]
    History.of(facts).withdraw(texts)
