import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import { after, before, test } from "node:test";

import { Project, drawn, launch, openPage } from "./harness.js";

const NASTY = "<script>alert(1)</script>";
const project = new Project();
let browser;

before(async () => {
  const season = 'world_seed = 1\nseed = 7\n[strates]\ncount = 1\nplayer = "unreal"\nrecipes = ["maze"]\n';
  project.write("seasons/season-7/season.toml", `title = "Trial"\n${season}`);
  const common = "system: Sol\neconomic_role: mining\nradius_km: 3000";
  project.write(
    "content/systems/Sol.md",
    "---\nworld_tier: regional\neconomic_tier: 4\ndistribution_index: moderate\n---\n",
  );
  project.write(
    "content/bodies/Isle.md",
    `---\nplanet_class: temperate\n${common}\nfounding_age_years: 90\nrecipe: australia-like\nintents:\n  - id: mere\n    kind: lake\nscale: small\n---\n`,
  );
  for (let moon = 0; moon < 10; moon++) {
    const fields = `planet_class: ice\n${common}\nrecipe: ice\nsize: 64x32\npopulation: 50\nsettlement_wave: 3`;
    project.write(`content/bodies/Moon ${moon}.md`, `---\n${fields}\n---\nCold.\n`);
  }
  project.write("content/cities.csv", `name,body,population\nHaven,Isle,9000\n${NASTY},Isle,300\n`);
  project.run("approve", "season-7");
  await project.serve();
  browser = await launch();
});

after(async () => {
  await browser.close();
  await project.stop();
  fs.rmSync(project.root, { recursive: true });
});

function inBrowser(name, place, steps) {
  test(name, { timeout: 240_000 }, async () => {
    const { page, faults } = await openPage(browser, project.address);
    try {
      await page.goto(`${project.address}#${place}`);
      await steps(page, (name) => page.getByRole("button", { name, exact: typeof name === "string" }));
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  });
}

async function call(name, input = {}) {
  return (await fetch(`${project.address}api/${name}?${encodeURIComponent(JSON.stringify(input))}`)).json();
}

async function pixelOf(page, [x, y]) {
  const box = await page.locator(".stage > canvas").first().boundingBox();
  const zoom = Math.min(box.width / 256, box.height / 192);
  return [box.x + box.width / 2 + (x - 128) * zoom, box.y + box.height / 2 + (y - 96) * zoom];
}

function brightness(page) {
  return page.locator(".stage > canvas").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.reduce((sum, channel) => sum + channel, 0) / data.length;
  });
}

test("a request without the token, from elsewhere or for another file is refused", async () => {
  const { port, pathname } = new URL(project.address);
  const status = (path, headers = {}, method = "GET") =>
    new Promise((resolve) =>
      http
        .request({ host: "127.0.0.1", port, path, headers, method }, (answer) => resolve(answer.resume().statusCode))
        .end(),
    );
  assert.equal(await status(`${pathname}api/index`), 200);
  assert.equal(await status("/api/index"), 403);
  assert.equal(await status(`/${"0".repeat(32)}/api/index`), 403);
  assert.equal(await status(`${pathname}api/index`, { host: `example.invalid:${port}` }), 403);
  assert.equal(await status(`${pathname}api/undo`, { origin: "http://example.invalid" }, "POST"), 403);
  assert.equal(await status(`${pathname}api/undo`), 404);
  assert.equal(await status(`${pathname}../../seasons/season-7/season.toml`), 404);
  assert.match((await call("diff", { source: { season: "../.." } })).diagnostics[0].code, /unknown-season/);
});

inBrowser("search finds a city whose name looks like markup, and shows it as letters", "", async (page) => {
  await drawn(page);
  await page.keyboard.press("/");
  await page.keyboard.type("<scr");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: NASTY }).waitFor();
  assert.equal(await page.locator("script").count(), 1);
});

inBrowser(
  "ten founding ages are mended by pasting a column, and that can be undone",
  "view=gaps",
  async (page, button) => {
    const [first, original] = [
      page.getByLabel("founding age years of Moon 0"),
      project.read("content/bodies/Moon 9.md"),
    ];
    await first.evaluate((input) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", Array.from({ length: 10 }, (_, at) => `${100 + at}\r\n`).join(""));
      input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
    });
    await button("Preview…").click();
    await button("Write 10 files").click();
    await page.getByRole("heading", { name: "No gaps" }).waitFor();
    assert.equal(
      project.read("content/bodies/Moon 9.md"),
      original.replace("3\n---", "3\nfounding_age_years: 109\n---"),
    );

    await button("Undo the last write").click();
    await first.waitFor();
    assert.equal(project.read("content/bodies/Moon 9.md"), original);
  },
);

inBrowser("a write is refused when its file has changed since the preview", "view=gaps", async (page, button) => {
  const cell = page.getByLabel("founding age years of Moon 3");
  await cell.fill("120");
  await button("Preview…").click();
  await button("Write 1 file").waitFor();
  const edited = `${project.read("content/bodies/Moon 3.md")}And getting colder.\n`;
  project.write("content/bodies/Moon 3.md", edited);
  await button("Write 1 file").click();
  await page.getByText("has changed since you saw it").waitFor();
  await button("Close").click();
  assert.deepEqual([project.read("content/bodies/Moon 3.md"), await cell.inputValue()], [edited, "120"]);
});

inBrowser(
  "a city is pinned by dragging it, and the review shows the move",
  "view=atlas&body=isle",
  async (page, button) => {
    await drawn(page);
    const haven = async () => (await call("body", { body: "isle" })).cities.find(({ name }) => name === "Haven");
    const target = [120, 100];
    await page.mouse.move(...(await pixelOf(page, (await haven()).at)));
    await page.mouse.down();
    await page.mouse.move(...(await pixelOf(page, target)), { steps: 5 });
    await page.mouse.up();
    await button("Write 1 file").click();
    while ((await haven()).placement !== "pinned") await page.waitForTimeout(200);
    assert((await haven()).at.every((part, axis) => Math.abs(part - target[axis]) < 1));

    await page.getByRole("link", { name: "Review" }).click();
    await page.getByRole("link", { name: /Haven moved.*breaking/ }).click();
    await drawn(page);
    assert.equal(await page.locator(".pair canvas").count(), 2);
  },
);

inBrowser("the inspector reads a cell", "view=inspect&body=isle", async (page) => {
  await page.getByRole("img", { name: "Histogram" }).waitFor();
  await page.mouse.move(...(await pixelOf(page, [130.5, 90.5])));
  const { height, biome } = await call("place", { body: "isle", at: [130.5, 90.5] });
  const read = async () => (await page.getByRole("note").textContent()).split(" · ");
  assert.equal((await read())[1], "cell 130, 90");
  assert(Math.abs(Number((await read())[0].replace(",", "")) - height) < 0.06);

  await page.getByLabel("Channel").selectOption("biome");
  await page.getByText("The commonest values").waitFor();
  await page.mouse.move(...(await pixelOf(page, [130.6, 90.6])));
  assert.equal((await read())[0], biome);
});

inBrowser("the slider turns a city to ruins", "view=city&city=isle/haven&prosperity=1000", async (page) => {
  await drawn(page);
  const thriving = await brightness(page);
  await page.getByLabel("Prosperity").fill("0");
  await page.getByLabel("Districts").getByText("broken").first().waitFor();
  await drawn(page);
  assert(Math.abs((await brightness(page)) - thriving) > 1);
});

inBrowser("a strate is walked, and its walls hold", "view=descent", async (page, button) => {
  // Without a graphics card, each pixel costs time.
  await page.setViewportSize({ width: 900, height: 300 });
  await page.locator("canvas[data-pieces]").waitFor();
  const feet = async () => (await page.getByRole("note").textContent()).replace(" m", "").split(", ").map(Number);
  const start = await feet();
  await button("Follow the route").click();
  const away = async () => Math.hypot(...(await feet()).map((part, axis) => part - start[axis]));
  while ((await away()) < 12) await page.waitForTimeout(200);

  await page.locator("canvas").focus();
  await page.keyboard.down("d");
  const clearances = [];
  while (clearances.filter((metres) => metres < 0.4).length < 3) {
    await page.waitForTimeout(300);
    const [x, y, z] = await feet();
    clearances.push(project.density([x, y, z + 1]));
  }
  assert(Math.min(...clearances) > 0.1, `it came within ${clearances} m of the rock`);
});

inBrowser(
  "a recipe is edited and launched, two runs are compared, and one is kept",
  "view=recipes&body=isle",
  async (page, button) => {
    const jaggedness = page.getByLabel("Jaggedness");
    await jaggedness.fill("7");
    await page.locator('[data-pointer="/recipe/coast/jaggedness"]').getByText("7 is not from 0 to 1").waitFor();
    assert(await button("Launch").isDisabled());
    await jaggedness.fill("0.9");
    await page.reload();
    assert.equal(await jaggedness.inputValue(), "0.9");

    await page.getByLabel("Scale").selectOption("continent");
    await button("Launch").click();
    await button("Cancel").click();
    await page.getByRole("heading", { name: "Run 1 was cancelled" }).waitFor();
    await button("Edit").click();
    await page.getByLabel("Scale").selectOption("small");
    await button("Launch").click();
    await drawn(page);

    await page.getByRole("link", { name: "Recipes" }).click();
    await button("Another").click();
    await button("Add intent").click();
    await page.getByLabel("Placement").last().selectOption("near");
    await page.mouse.click(...(await pixelOf(page, [128, 96])));
    await button("Launch").click();
    await page.getByRole("article", { name: "Run 2" }).getByRole("button", { name: "Compare" }).click();
    await page.locator(".pair canvas[data-drawn]").nth(1).waitFor();
    await page.locator(".pair canvas").first().press("+");
    await page.waitForFunction(() =>
      [...document.querySelectorAll(".pair canvas")].every(({ dataset }) => dataset.drawn > 1),
    );

    await page.getByRole("article", { name: "Run 3" }).getByRole("button", { name: "Keep…" }).click();
    await button("Write 3 files").click();
    await page.waitForURL(/view=atlas/);
    assert.match(project.read("content/bodies/Isle.md"), /recipe: isle-terrain\n# intents:\n[^]*seed: 1\n/);
    assert.equal(JSON.parse(project.read("content/rules/worlds/isle-terrain.json")).coast.jaggedness, 0.9);
    project.write("content/cities.csv", "name,body,population\nHaven,Isle,9000\n");
    project.run("unlock", "season-7", "isle");
    project.run("build", "season-7");
    assert.deepEqual(
      (await call("body", { body: "isle" })).requests,
      (await call("body", { body: "isle", source: { run: 3 } })).requests,
    );
  },
);

test("finished runs are there when the lab starts again", async () => {
  const third = () => call("body", { body: "isle", source: { run: 3 } });
  const before = await third();
  await project.stop();
  await project.serve();
  assert.deepEqual(
    (await call("runs")).map(({ id }) => id),
    [3, 2],
  );
  assert.deepEqual(await third(), before);
});
