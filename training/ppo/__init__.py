"""The default trainer: masked PPO, in self-play or against fixed opponents."""
