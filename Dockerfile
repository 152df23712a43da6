# Grades in the sandbox on a computer that does not run Linux. See docs/platforms.md.
FROM python:3.13-slim

ENV PIP_NO_CACHE_DIR=1 UV_NO_CACHE=1 MPLCONFIGDIR=/opt/matplotlib
COPY . /opt/heldout
# Install and compile the packages, and fill the font cache, so that no run has to.
RUN python /opt/heldout/start.py grade --help \
    && /opt/heldout/.venv/bin/python -c "import matplotlib.pyplot"

WORKDIR /class
ENTRYPOINT ["/opt/heldout/.venv/bin/heldout"]
