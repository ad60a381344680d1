"""What the tests of studies share."""

from html.parser import HTMLParser

from salle.envs.playbook import playbook_of
from salle.eval.design.ablation.observed_play import ObservedPlay
from salle.eval.design.ablation.players import Bot
from salle.eval.design.budget import WorkBudget
from salle.eval.design.self_play import self_play


def survey_by(bot, game, games):
    return ObservedPlay.of(playbook_of(game), Bot(bot), games, 0, WorkBudget(1e9, timed=False))


def played_by(bot, game, games):
    return self_play(survey_by(bot, game, games))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data
