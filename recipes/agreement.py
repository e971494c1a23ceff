"""How far two independent labellings of the same news articles agree: `python -m recipes.agreement`.

Both are one language model's work: the figures show that the guideline is definite, not that the labels are right.
"""

from collections import Counter
from itertools import permutations

from corevent import Document
from corevent.systems.neural.heads.relations.graphs import reachable, successors_of
from recipes import news


def facts(document: Document, shared: set[int]) -> dict[str, set[object]]:
    """List what a labelling says, for each layer. All but triggers are taken on the triggers that both have."""
    mentions = [each for each in document.mentions if each.start in shared]
    pairs = list(permutations(mentions, 2))
    found = {
        "triggers": {each.spans for each in document.mentions},
        "types": {(each.start, each.type) for each in mentions},
        "realis": {(each.start, each.realis) for each in mentions},
        "arguments": {
            (each.start, own.role, own.start, own.end) for each in mentions for own in each.arguments
        },
        "links": {(one.start, other.start) for one, other in pairs if one.chain == other.chain},
        "main events": {each.start for each in mentions if each.salience},
    }
    chains = [each.chain for each in document.mentions]
    for kind in ("Before", "Causes"):
        after = successors_of(
            (chains[each.source], chains[each.target]) for each in document.relations if each.kind == kind
        )
        if kind == "Before":
            after.update({chain: reachable(after, chain) for chain in chains})
        found[kind] = {(one.start, other.start) for one, other in pairs if other.chain in after[one.chain]}
    return found


def main() -> None:
    first = {each.id: each for name in ("train", "dev") for each in news.labelled(name)}
    both, either = Counter[str](), Counter[str]()
    for second in news.labelled("second"):
        pair = first[second.id], second
        shared = {
            spans[0][0]
            for spans in set.intersection(*({each.spans for each in own.mentions} for own in pair))
        }
        mine, yours = (facts(own, shared) for own in pair)
        both.update({layer: 2 * len(mine[layer] & yours[layer]) for layer in mine})
        either.update({layer: len(mine[layer]) + len(yours[layer]) for layer in mine})
    print("| Layer | Agreement, F1 |\n|---|--:|")
    for layer, count in either.items():
        print(f"| {layer} | {100 * both[layer] / count:.1f} |")


if __name__ == "__main__":
    main()
