"""The loss that PPO minimises on some samples."""

import torch
from torch import Tensor

from salle.agents.advisor import FIRST_WEIGHTS
from salle.agents.neural.network import Forward, masked_log_probabilities
from salle.training.ppo.rollout import Samples
from salle.training.runs.run import Run

METRICS = ("policy_loss", "value_loss", "entropy", "approx_kl", "clip_fraction")
_LEAST_SPREAD = 0.1  # of advantages; in games that are as good as decided, they are only noise


def loss_of(
    run: Run, network: Forward, anchor: Forward | None, samples: Samples
) -> tuple[Tensor, Tensor]:
    """The loss, and the `METRICS`."""
    settings = run.settings
    logits, values = network(samples.features, samples.advice)
    log_probabilities = masked_log_probabilities(logits, samples.masks)
    chosen = log_probabilities.gather(1, samples.actions[:, None]).squeeze(1)
    log_ratio = chosen - samples.log_probabilities
    ratio = log_ratio.exp()

    advantages = samples.advantages - samples.advantages.mean()
    advantages = advantages / advantages.std().clamp(min=_LEAST_SPREAD)
    clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
    policy_loss = -torch.min(ratio * advantages, clipped * advantages).mean()
    value_loss = (values - samples.returns).square().mean()
    probabilities = log_probabilities.softmax(1)
    entropy = -(probabilities * log_probabilities).sum(1).mean()

    loss = (
        policy_loss + settings.vf_coef * value_loss - settings.ent_coef_at(run.progress) * entropy
    )
    if settings.advice_prior:
        # With the entropy, this makes a KL divergence from the advice. So where nothing seems to
        # matter, the policy settles on the bot's choice and not on a random one.
        weights = logits.new_tensor([*FIRST_WEIGHTS.values()][: samples.advice.shape[1]])
        agreement = (probabilities * (weights[:, None] * samples.advice).sum(1)).sum(1).mean()
        loss = loss - settings.ent_coef * settings.advice_prior * agreement
    if anchor:
        past = masked_log_probabilities(anchor(samples.features, samples.advice)[0], samples.masks)
        drift = (probabilities * (log_probabilities - past)).sum(1).mean()
        loss = loss + settings.anchor_after(run.episodes) * drift
    with torch.no_grad():
        approx_kl = (ratio - 1 - log_ratio).mean()
        clip_fraction = (ratio != clipped).float().mean()
        return loss, torch.stack([policy_loss, value_loss, entropy, approx_kl, clip_fraction])
