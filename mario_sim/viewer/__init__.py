"""Showing episodes in Rerun. Import nothing from here unless somebody looks: it needs the extra `view`."""

import os

# Rerun would print several lines about a viewer that the user has closed.
os.environ.setdefault("RUST_LOG", "off")
