from salle.cli import run

run()
