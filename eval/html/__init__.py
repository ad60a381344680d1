"""The HTML pages: their templates, and the geometry of their charts."""

from pathlib import Path

TEMPLATES = Path(__file__).parent / "templates"
