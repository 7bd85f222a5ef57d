FROM python:3.12-slim AS build
COPY . /source
RUN python -m venv /opt/eduanalytics \
    && /opt/eduanalytics/bin/pip install --no-cache-dir '/source[cas,oidc]'

FROM python:3.12-slim
COPY --from=build /opt/eduanalytics /opt/eduanalytics
RUN useradd --uid 10001 --create-home eduanalytics \
    && install -d -o eduanalytics -m 700 /data
USER 10001
WORKDIR /data
ENV PATH=/opt/eduanalytics/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    EDUANALYTICS_DATA_DIR=/data \
    NUMBA_CACHE_DIR=/data/numba
VOLUME /data
EXPOSE 8000
CMD ["eduanalytics", "serve", "--host", "0.0.0.0"]
