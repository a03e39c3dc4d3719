/** The census on one thread, and through Redis with one worker and with two. It needs a build and `redis-server`. */

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Redis } from "ioredis";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));

/** Wall time, start-up included. */
async function timeCensus(soups, ...flags) {
  const start = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, "census", "--soups", soups, "--json", ...flags]);
  return { seconds: (performance.now() - start) / 1000, stdout };
}

/** Starts a program, and waits until it says that it is ready. */
function launch(children, program, args) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  children.push(child);
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (text) => /ready (to accept|for jobs)/i.test(text) && resolve());
    child.on("error", reject).on("exit", () => reject(new Error(`${program} ended before it was ready`)));
  });
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function processorSeconds(redis) {
  const times = [...(await redis.info("cpu")).matchAll(/^used_cpu_(?:sys|user):([\d.]+)/gm)];
  return times.reduce((sum, [, seconds]) => sum + Number(seconds), 0);
}

export async function measureLab(soups = 20_000) {
  const local = await timeCensus(soups, "--threads", "1");
  const port = await freePort();
  const url = `redis://127.0.0.1:${port}`;
  const children = [];
  const redis = new Redis(url, { lazyConnect: true });
  try {
    await launch(children, "redis-server", ["--port", port, "--bind", "127.0.0.1", "--save", ""]);
    const rounds = [];
    for (const workers of [1, 2]) {
      const first = children.length;
      for (let i = 0; i < workers; i++)
        await launch(children, process.execPath, [CLI, "worker", "--queue", url, "--threads", "1"]);
      const before = await processorSeconds(redis);
      const { seconds, stdout } = await timeCensus(soups, "--queue", url);
      if (stdout !== local.stdout) throw new Error("the queue's census differs from the local one");
      const jobs = await redis.zcard("bull:cellwright:completed");
      rounds.push({ seconds, jobs, redisSeconds: (await processorSeconds(redis)) - before });
      // Each round has new workers and an empty Redis, so that neither remembers the last.
      await Promise.all(children.splice(first).map((child) => child.kill("SIGKILL") && once(child, "exit")));
      await redis.flushall();
    }
    const [one, two] = rounds;
    return {
      soupsPerSecond: soups / local.seconds,
      oneWorkerSeconds: one.seconds,
      twoWorkerSeconds: two.seconds,
      jobSeconds: one.seconds / one.jobs,
      redisSecondsPerJob: two.redisSeconds / two.jobs,
    };
  } finally {
    redis.disconnect();
    for (const child of children) child.kill("SIGKILL");
  }
}
