FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-slim
WORKDIR /app
ENV NODE_ENV=production GRIDMARCH_HOST=0.0.0.0 GRIDMARCH_PORT=2567
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
# For GRIDMARCH_DATA_DIR: a volume that is mounted here takes this owner.
RUN install -d -o node /data
USER node
EXPOSE 2567
# Liveness only: Swarm ends an unhealthy container, and rooms play on while /healthz says 503.
HEALTHCHECK --interval=5s --timeout=3s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.GRIDMARCH_PORT}/livez`).then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["node", "dist/server/cli/main.js"]
CMD ["serve"]
