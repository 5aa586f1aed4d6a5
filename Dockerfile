FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY src src
RUN npm run build && chmod +x dist/cli/main.js
# With --build-arg CHINESE_FONT=1, the font stops being a development package, so it is not pruned.
ARG CHINESE_FONT
RUN if [ -n "$CHINESE_FONT" ]; then npm install --save-prod --ignore-scripts @embedpdf/fonts-sc@1.0.0; fi \
  && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
ENV NODE_ENV=production HOST=0.0.0.0 RISET_DATA_DIR=/data
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json manifest.yml ./
COPY examples examples
COPY dictionary dictionary
RUN install -d -o node -g node /data && ln -s /app/dist/cli/main.js /usr/local/bin/riset
# By number, so that Kubernetes can tell that it is not root. This is the image's user `node`.
USER 1000:1000
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s --timeout=5s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT || 3000}/healthz`).then((r) => process.exit(r.ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["riset"]
CMD ["serve"]
