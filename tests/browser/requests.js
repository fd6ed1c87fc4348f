// Times each of the lab's requests on built projects: `node tests/browser/requests.js PROJECT…`. It is a
// benchmark, not a test, and writes nothing into their content. It reads the lab's CPU time as Linux gives it.

import fs from "node:fs";

import { Project } from "./harness.js";

const RUNS = 3;
const LAYERS = ["biomes", "overrides", "realms", "provinces", "rivers", "roads", "settlements", "labels"];
const WRITES = ["fix", "check-draft", "pieces"];

/** The first and the mean of the later CPU times of each request, in milliseconds. */
async function measure(project) {
  const address = await project.serve();
  const spent = () => {
    const fields = fs.readFileSync(`/proc/${project.lab.pid}/stat`, "utf8").split(" ");
    return 10 * (Number(fields[13]) + Number(fields[14]));
  };
  const ask = async (call, input = {}) => {
    const text = JSON.stringify(input);
    const answer = await (WRITES.includes(call)
      ? fetch(`${address}api/${call}`, { method: "POST", body: text })
      : fetch(`${address}api/${call}?${encodeURIComponent(text)}`));
    if (answer.status !== 200) throw new Error(`${call}: ${await answer.text()}`);
    return answer.headers.get("Content-Type") === "application/json" ? answer.json() : answer.arrayBuffer();
  };
  const times = new Map();
  const time = async (name, call, input) => {
    const start = spent();
    const reply = await ask(call, input?.(0));
    const first = spent() - start;
    // The clock ticks every 10 ms, so quick requests are asked more often.
    const runs = first < 50 ? 10 * RUNS : RUNS;
    for (let run = 1; run <= runs; run++) await ask(call, input?.(run));
    times.set(name, `${first} / ${((spent() - start - first) / runs).toFixed(0)}`);
    return reply;
  };

  for (let status = {}; !status.builds;) status = await ask("status", { version: status.version });
  const { built } = await time("Index", "index");
  const solid = built.cities.find((city) => built.bodies.find(({ id }) => id === city.body).hasSurface);
  const [body, city] = [solid.body, solid.id];
  const { grid, cities } = await time("A body", "body", () => ({ body }));
  const [width, height] = grid.size;
  const at = cities.find((city) => city.at).at;
  const map = (window) => () => ({ body, window, pixels: 1000, layers: LAYERS });
  const corner = [0, 1].map((axis) => Math.min(at[axis], (grid.size[axis] * 7) / 8));
  await time("Its whole map", "map", map([0, 0, width, height]));
  await time("An eighth of its width", "map", map([...corner, width / 8, height / 8]));
  await time("A place", "place", () => ({ body, at }));
  await time("Explain the body", "explain", () => ({ id: `body/${body}` }));
  await time("Explain a city", "explain", () => ({ id: `city/${city}` }));
  await time("The channel `height`", "channel", () => ({ body, channel: "height" }));
  await time("The channel `flow`", "channel", () => ({ body, channel: "flow" }));
  await time("Gaps", "gaps");
  await time("Preview a write", "fix", () => ({ values: [{ id: `city/${city}`, field: "lat", value: "1" }] }));
  const { draft } = await time("Recipes", "recipes");
  if (draft) await time("Check a draft", "check-draft", () => draft);
  const { window } = await time("The largest city", "city", () => ({ city }));
  const zoom = -Math.max(1, 2 * Math.round(window[2] / 2200));
  await time("All its roofs", "streets", () => ({ city, window, zoom }));
  await time("Its rooms", "streets", () => ({ city, window: [0, 0, 160, 130], zoom: 6 }));
  await time("A tile", "tile", () => ({ city, at: { x: 0, y: 0 } }));
  await time("The diff", "diff", () => ({ source: "current" }));
  if (built.strates.length > 0) {
    const depth = built.strates.length - 1;
    const { route } = await time("The last strate", "strate", () => ({ depth }));
    await time("Explain it", "explain", () => ({ id: `strate/${depth}` }));
    await time("Its plan", "strate-plan", () => ({ depth, pixels: 480 }));
    await time("Its first pieces", "pieces", (run) => ({ depth, visit: String(run), eye: route[0], far: 90 }));
    await time("A cube of rock", "densities", () => ({ depth, at: route[0].map((part) => Math.floor(part / 8)) }));
  }
  return times;
}

const columns = [];
for (const root of process.argv.slice(2)) {
  const project = new Project(root);
  columns.push(await measure(project).finally(() => project.stop()));
}
console.log(`| Request | ${process.argv.slice(2).join(" | ")} |\n|---|${"---|".repeat(columns.length)}`);
for (const name of new Set(columns.flatMap((times) => [...times.keys()])))
  console.log(`| ${name} | ${columns.map((times) => times.get(name) ?? "").join(" | ")} |`);
