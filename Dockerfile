FROM python:3.15-slim
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && rm -r /source \
    && useradd --system forecourt \
    && install -d -o forecourt -m 700 /data
USER forecourt
ENV FORECOURT_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
CMD ["forecourt", "serve", "--host", "0.0.0.0"]
