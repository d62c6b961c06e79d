# See problems.txt for a line that makes one. Its file= arrives here as `text`.

from collections import defaultdict


class WordLadder:
    """Turn one word into another. A move changes one letter, and must give a word of the list."""

    def __init__(self, text, start, goal):
        self.start, self.goal = start, goal
        self.words_like = defaultdict(list)  # "c_ld" -> cold, ...
        for word in sorted(set(text.lower().split())):
            for pattern in patterns_of(word):
                self.words_like[pattern].append(word)

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        for pattern in patterns_of(state):
            for word in self.words_like[pattern]:
                if word != state:
                    yield word, word, 1

    def heuristic(self, state):
        """The letters that differ from the goal's."""
        return sum(letter != wanted for letter, wanted in zip(state, self.goal))


def patterns_of(word):
    return [word[:place] + "_" + word[place + 1 :] for place in range(len(word))]
