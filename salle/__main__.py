import sys

from salle.cli import main

sys.exit(main())
