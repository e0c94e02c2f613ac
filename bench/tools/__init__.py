"""A module for each tool, with a function for each task that it can do. Each runs in its own process."""
