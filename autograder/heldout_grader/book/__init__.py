"""The course as a static site, rendered by Sphinx."""
