"""A level's rules, its heuristics and its states, in sentences that let a student search it by hand."""

from typing import TYPE_CHECKING

from solvers.kinds.mechanics import ROLES
from solvers.search.result import format_cost

if TYPE_CHECKING:
    from solvers.kinds.level.model import Level


def rules_of(level: "Level") -> list[str]:
    contents, rules = level.contents, level.contents.rules
    barring = [role.nouns[1] for name, role in ROLES.items() if role.bars_boxes and contents.of_role(name)]
    if contents.boxes and barring:
        places = f"{', '.join(barring[:-1])} or {barring[-1]}" if barring[1:] else barring[0]
        rules.append(f"A box cannot go onto {places}.")
    if any(thing.needs > 1 for thing in contents.things):
        rules.append("A number on a door is how many such keys it needs.")
    if contents.spends_keys:
        rules.append("A door uses up the keys that it needs, and stays open.")
    if contents.of_role("dot"):
        rules.append(f"{'After the coins, visit' if contents.coins else 'Visit'} every dot, in any order.")
    if level.has_targets:
        rules.append("Push every box onto a target.")
    if level.goals:
        rules.append("End on any G." if level.goals[1:] else "End on G.")
    if level.terrain.weighted:
        rules.append("A move pays for the first cell that it enters; darker is dearer.")
    return rules


def meaning_of(heuristic: str, level: "Level") -> str:
    """As heuristics.py works it out, from the distances of distances.py."""
    contents, scale = level.contents, level.terrain.cheapest
    if heuristic == "pushes":
        times = f", times {format_cost(scale)}" if scale != 1 else ""
        return (
            f"Its h is the sum of the fewest pushes that bring each box to its nearest target{times}. Count each box "
            "as if it were the only one. A push needs a cell behind the box that is no wall, but no way to that cell."
        )
    if heuristic != "spanning-tree":
        return ""
    sentences = ["Its h is the distance to G."]
    if contents.required:
        onward = ", plus the shortest distance from one of them to G" if level.goals else ""
        sentences = [
            "Its h is the distance to the nearest coin or dot that is left, plus the shortest tree that joins all of "
            f"those{onward}. With none left, h is {'the distance to G' if level.goals else '0'}."
        ]
    sentences.append("A distance goes round the walls.")
    for role, sentence in (
        ("door", "It ignores keys, and takes every door as open."),
        ("box", "It ignores boxes."),
        ("block", "It ignores boxes."),
        ("portal", "It may lead through portals."),
        ("one-way", "It obeys the arrows. In the tree, two things are joined by the shorter of their two ways."),
        ("ice", "It may turn anywhere on ice, and a step that leaves a cell of ice counts 0."),
    ):
        if contents.of_role(role):
            sentences.append(sentence)
    return " ".join(sentences)


def how_to_write_a_state(level: "Level") -> str:
    contents = level.contents
    counted = [
        f"{number} is {thing.title}"
        for number, thing in enumerate(contents.things, 1)
        if thing.is_picked_up or contents.spends_keys
    ]
    sentences = ["Write a state as the player's cell, row,column."]
    if counted:
        what = "taken or opened" if contents.spends_keys else "taken"
        sentences.append(f'Once anything is {what}, add "taken" and its numbers: {"; ".join(counted)}.')
    if counted[1:]:
        sentences.append("Put commas between several numbers.")
    if contents.boxes:
        sentences.append('Then add "boxes" and their cells.')
    example = level.start._replace(taken=level.start.taken | ({0} if counted else set()))
    return " ".join([*sentences, f"For example: {level.as_json(example)}. Put ; between two states."])
