// Times the lab on built projects: `node tests/browser/speed.js PROJECT…`. It is a benchmark, not a test.

import { Project, drawn, launch, openPage } from "./harness.js";

const RUNS = 3;
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const browser = await launch();

async function measure(project) {
  const { page } = await openPage(browser, "");
  const started = performance.now();
  await page.goto(await project.serve(), { waitUntil: "commit" });
  await page.waitForFunction(() => document.querySelector("canvas[data-drawn]"));
  const firstMap = performance.now() - started;

  await page.locator(".pill:not(:has-text('ing'))").or(page.getByText("warning")).first().waitFor();
  await page.mouse.move(660, 450);
  await page.mouse.wheel(0, -600);
  await drawn(page);
  await page.evaluate(() => {
    const frame = (now) => window.frames_.push(now) && requestAnimationFrame(frame);
    window.frames_ = [];
    requestAnimationFrame(frame);
  });
  await page.mouse.down();
  for (let step = 0; step < 120; step++) await page.mouse.move(660 + 250 * Math.sin(step / 15), 450 + step);
  await page.mouse.up();
  const [frames, released] = [await page.evaluate(() => window.frames_), performance.now()];
  const shots = await page.locator("canvas").getAttribute("data-drawn");
  await page.waitForFunction((shots) => document.querySelector("canvas").dataset.drawn !== shots, shots);
  const sharp = performance.now() - released;
  await page.close();
  await project.stop();
  const gaps = frames.slice(1).map((time, at) => time - frames[at]);
  return [firstMap, median(gaps), Math.max(...gaps), sharp];
}

console.log("| Project | First map, ms | Usual frame | Longest frame | Sharp again |\n|---|---|---|---|---|");
for (const root of process.argv.slice(2)) {
  const runs = [];
  while (runs.length < RUNS) runs.push(await measure(new Project(root)));
  console.log(`| ${root} | ${runs[0].map((_, at) => median(runs.map((run) => run[at])).toFixed(0)).join(" | ")} |`);
}
await browser.close();
