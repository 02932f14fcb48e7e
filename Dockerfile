FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
# For templates that use `fetch.render`, build with --build-arg PACKAGES=chromium.
ARG PACKAGES=""
RUN if [ -n "$PACKAGES" ]; then apt-get update && apt-get install -y --no-install-recommends $PACKAGES && rm -rf /var/lib/apt/lists/*; fi
WORKDIR /app
COPY --from=build /source/package.json /source/openapi.yaml ./
COPY --from=build /source/node_modules node_modules
COPY --from=build /source/templates templates
COPY --from=build /source/schema schema
COPY --from=build /source/dist dist
RUN install -d -o node -g node -m 700 /data
USER node
ENV GLEANERY_HOST=0.0.0.0 GLEANERY_DATA=/data NODE_ENV=production
VOLUME /data
EXPOSE 4000
ENTRYPOINT ["node", "dist/server/main.js"]
CMD ["serve"]
