from salle import agents
from salle.agents import arena


def test_a_match_has_a_job_for_every_core_and_the_same_results(tavern, monkeypatch):
    players = agents.load("greedy", tavern), agents.load("random", tavern)
    monkeypatch.setattr(arena, "cores", lambda: 1)
    alone = arena.play_pairs(tavern, players, 192, seed=0)
    shared_out, spread = [], arena.spread
    monkeypatch.setattr(arena, "cores", lambda: 6)
    monkeypatch.setattr(
        arena, "spread", lambda work, jobs: shared_out.extend(jobs) or spread(work, jobs)
    )
    assert arena.play_pairs(tavern, players, 192, seed=0).tolist() == alone.tolist()
    assert len(shared_out) == 6
