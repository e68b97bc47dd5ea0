# skillroot and the example pack, on distroless. docs/containers.md has the recipe for your own skills.
FROM node:22-trixie-slim AS build
WORKDIR /src
COPY . .
RUN npx -y deno@2.9.6 task install --prefix /out

FROM gcr.io/distroless/cc-debian13:nonroot
COPY --from=build /out/ /usr/local/
COPY examples/pack/ /opt/pack/
ENV UAR_BUILTIN_SKILLS_DIR=/opt/pack/skills
ENTRYPOINT ["/usr/local/bin/skillroot"]
CMD ["prompt"]
