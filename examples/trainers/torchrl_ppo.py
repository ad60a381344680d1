"""TorchRL's PPO in self-play on the parallel environment: python torchrl_ppo.py [GAME] [STEPS]"""

import sys

import torch
from tensordict.nn import TensorDictModule
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss

from salle.envs import duel_v0, load_game, skirmish_v0
from salle.eval import match

game = load_game(sys.argv[1] if len(sys.argv) > 1 else "duel")
steps = int(sys.argv[2]) if len(sys.argv) > 2 else 20_000
torch.manual_seed(0)

# TorchRL would group the agents by the start of their names. One group shares one policy.
parallel = {"duel": duel_v0, "skirmish": skirmish_v0}[game.family].parallel_env(game)
env = PettingZooWrapper(parallel, group_map={"all": parallel.possible_agents}, seed=0)
SEEN, MASK = ("all", "observation", "observation"), ("all", "action_mask")

network = MLP(game.layout.size, len(game.action_names), num_cells=[128, 128])
actor = ProbabilisticActor(
    TensorDictModule(network, [SEEN], [("all", "logits")]),
    in_keys={"logits": ("all", "logits"), "mask": MASK},
    out_keys=[env.action_key],
    distribution_class=MaskedCategorical,
    return_log_prob=True,
    default_interaction_type="random",
)
critic = TensorDictModule(MLP(game.layout.size, 1, num_cells=[128]), [SEEN], [("all", "value")])
ppo = ClipPPOLoss(actor, critic)
ppo.set_keys(
    reward=env.reward_key,
    action=env.action_key,
    value=("all", "value"),
    done=("all", "done"),
    terminated=("all", "terminated"),
)
ppo.make_value_estimator(gamma=1.0, lmbda=0.95)
optimiser = torch.optim.Adam(ppo.parameters(), 1e-3)

for _ in range(0, steps, 512):
    with torch.no_grad():
        played = env.rollout(512, actor, break_when_any_done=False)
        ppo.value_estimator(played)
    for _ in range(4):
        losses = ppo(played)
        optimiser.zero_grad()
        (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
        optimiser.step()


@torch.no_grad()
def trained(observation):
    logits = network(torch.as_tensor(observation["observation"]))
    return int(logits.masked_fill(torch.as_tensor(observation["action_mask"]) == 0, -1e9).argmax())


print(f"Score against random: {match(game, trained, 'random', games=100)['score']:.2f}")
