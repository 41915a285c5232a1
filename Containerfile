# The relay. Put TLS in front of it, and give it SKERRY_RELAY_TOKEN.
FROM docker.io/library/golang:1.26 AS build
RUN apt-get update && apt-get install -y --no-install-recommends npm zstd
WORKDIR /source
COPY . .
RUN go run ./assets/pack web && CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /skerry .

FROM scratch
COPY --from=build /skerry /skerry
USER 65534:65534
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=15s CMD ["/skerry", "relay", "--listen", "127.0.0.1:8080", "--check"]
ENTRYPOINT ["/skerry", "relay", "--listen", ":8080"]
