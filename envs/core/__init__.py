"""What every game's engine is built on: chance, the compiled loops and observation layouts."""
