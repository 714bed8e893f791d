import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { findProgram, testNeeding } from "../support/needs.js";
import { BUILT_CLI, PROJECT_ROOT } from "../support/server.js";
import { PROXY_TEMPLATE } from "./layout.js";

const standalone = findProgram("docker-compose");
const [program, ...subcommand] = standalone ? [standalone] : ["docker", "compose"];
const test = testNeeding("Docker Compose", spawnSync(program, [...subcommand, "version"]).status === 0);

function servicesWith(...flags: string[]) {
  const args = [...subcommand, ...flags, "config", "--format", "json"];
  return JSON.parse(execFileSync(program, args, { cwd: PROJECT_ROOT, encoding: "utf8" })).services;
}

test("Compose publishes only the proxy, on loopback, and keeps the load test for its profile", () => {
  const services = servicesWith();
  expect(Object.keys(services).sort()).toEqual(["game-1", "game-2", "proxy", "redis"]);
  expect(Object.keys(services).filter((name) => services[name].ports)).toEqual(["proxy"]);
  const target = Number(services.proxy.environment.PROXY_LISTEN);
  expect(services.proxy.ports).toMatchObject([{ host_ip: "127.0.0.1", published: "2567", target }]);
  expect(services.redis.volumes).toMatchObject([{ type: "volume", source: "saves", target: "/data" }]);
  expect(servicesWith("--profile", "loadtest").loadtest.entrypoint).toContain(`http://proxy:${target}`);
});

test("Compose and the image set only variables that the server and the proxy read", () => {
  const services = servicesWith();
  const proxyVariables = new Set(PROXY_TEMPLATE.match(/(?<=\$\{)\w+/g));
  expect(new Set(Object.keys(services.proxy.environment))).toEqual(proxyVariables);

  const known = execFileSync(process.execPath, [BUILT_CLI, "serve", "--help"], { encoding: "utf8" }).match(
    /\w+/g,
  );
  const inImage = readFileSync(`${PROJECT_ROOT}Dockerfile`, "utf8").match(/GRIDMARCH_\w+/g) ?? [];
  const inCompose = ["game-1", "game-2"].flatMap((name) => Object.keys(services[name].environment));
  expect(known).toEqual(expect.arrayContaining([...inImage, ...inCompose]));
});
