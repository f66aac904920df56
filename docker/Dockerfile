FROM python:3.12-slim AS build
RUN python -m venv /opt/oneself
ENV PATH=/opt/oneself/bin:$PATH
COPY requirements.txt /source/
RUN pip install --no-cache-dir --no-deps --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source

FROM python:3.12-slim
RUN useradd --uid 10001 --create-home oneself \
    && install --directory --owner oneself /var/lib/oneself /var/cache/oneself
COPY --from=build /opt/oneself /opt/oneself
ENV PATH=/opt/oneself/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    ONESELF_PRODUCTION=on \
    ONESELF_DATA_DIR=/var/lib/oneself \
    ONESELF_CACHE_DIR=/var/cache/oneself
USER oneself
WORKDIR /home/oneself
# `backup` and `restore` use PostgreSQL's own programs, and should not need the network on the day they matter.
ARG ONESELF_CONDA_CHANNEL=""
RUN python -c "from oneself_site.local import binaries, layout; binaries.ensure_binaries(layout.cache_dir())"
EXPOSE 8000
ENTRYPOINT ["oneself"]
CMD ["serve", "--host", "0.0.0.0"]
