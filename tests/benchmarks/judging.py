"""Compares replayed rounds with their truth, both as the lines that `upcard replay --json` prints."""

from collections import Counter

from upcard.api.replaying import Replay
from upcard.engine.report import round_json
from upcard.vision.recogniser import Recogniser


def replayed_lines(table, frames, threads=1):
    rounds = Replay(table, Recogniser(threads)).rounds(frames)
    return [round_json(each.result) | {"seconds": each.seconds} for each in rounds]


def followed_lines(followed):
    return [round_json(each) | {"seconds": followed.follower.spans[each.number]} for each in followed.night.rounds()]


def fouls(line):
    return Counter((call["code"], call["player"]) for call in line["calls"] if call.get("level", "foul") == "foul")


def judge(truth, lines, name):
    tally, spare = Counter(rounds=len(truth)), list(lines)
    for number, want in enumerate(truth, 1):
        start, end = want["seconds"]
        tally["mistakes"] += fouls(want).total()
        got = next((line for line in spare if start <= sum(line["seconds"]) / 2 <= end), None)
        if got is None:
            tally["wrong_unasked"] += 1
            print(f"{name}, round {number}: not found", flush=True)
            continue
        spare.remove(got)
        right, asked = got["net"] == want["net"], sum(call["level"] == "question" for call in got["calls"])
        asked_about = {call["player"] for call in got["calls"] if call["level"] == "question"}
        tally.update(
            raised=sum(foul in fouls(got) or foul[1] in asked_about for foul in fouls(want).elements()),
            settled_right=right,
            wrong_unasked=not right and not asked,
            questions=asked,
            caught=(fouls(want) & fouls(got)).total(),
            false_fouls=(fouls(got) - fouls(want)).total(),
        )
        if not right or asked or fouls(want) != fouls(got):
            differences = {key: (want[key], got[key]) for key in ("dealer", "hands", "net") if want[key] != got[key]}
            print(f"{name}, round {number}: {differences} {[call['message'] for call in got['calls']]}", flush=True)
    tally["phantom_rounds"] += len(spare)
    return tally


def report(tally):
    return (
        f"{tally['settled_right']} of {tally['rounds']} rounds settled right with no tap, "
        f"{tally['wrong_unasked']} wrong without a question, {tally['false_fouls']} false fouls, "
        f"{tally['caught']} of {tally['mistakes']} mistakes caught and {tally['raised']} caught or asked about, "
        f"{tally['questions']} questions, {tally['phantom_rounds']} phantom rounds"
    )
