// A lab on a project of its own, and a browser in which any error or outside request fails the test.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";

const SEASONC = path.resolve(process.env.SEASONC ?? "target/debug/seasonc");

export class Project {
  constructor(root = fs.mkdtempSync(path.join(os.tmpdir(), "lab-"))) {
    this.root = root;
  }

  run(...words) {
    return execFileSync(SEASONC, words, { cwd: this.root, encoding: "utf8", stdio: "pipe" });
  }

  density(point) {
    return parseFloat(execFileSync(SEASONC, ["probe", "season-7"], { cwd: this.root, input: point.join(" ") }));
  }

  read(file) {
    return fs.readFileSync(path.join(this.root, file), "utf8");
  }

  write(file, text) {
    fs.mkdirSync(path.dirname(path.join(this.root, file)), { recursive: true });
    fs.writeFileSync(path.join(this.root, file), text);
  }

  /** Starts the lab, and gives its address. */
  async serve() {
    this.lab = spawn(SEASONC, ["lab", "--port", "0", "--no-open"], {
      cwd: this.root,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const [printed] = await once(this.lab.stdout, "data");
    return (this.address = /http:\S+/.exec(printed)[0]);
  }

  async stop() {
    this.lab.kill();
    await once(this.lab, "exit");
  }
}

export function launch() {
  const places = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = places.find((place) => fs.existsSync(place));
  assert(executablePath, "chromium is not on PATH");
  const args = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--enable-unsafe-swiftshader",
  ];
  return chromium.launch({ executablePath, args });
}

/** A page at laptop size, with all that has gone wrong in it. */
export async function openPage(browser, address, colorScheme = "light") {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, colorScheme });
  const faults = [];
  page.setDefaultTimeout(90_000);
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => request.url().startsWith(address) || faults.push(`asked for ${request.url()}`));
  // Lets the page be worked on without compiling the program again.
  if (process.env.PAGE_FROM_DISK) {
    const file = (request) => `compiler/src/lab/page/${request.url().slice(address.length) || "index.html"}`;
    await page.route(
      ({ pathname }) => !pathname.includes("/api/"),
      (route) => route.fulfill({ path: file(route.request()) }),
    );
  }
  return { page, faults };
}

/** Waits until every map on the page is drawn and at rest. */
export async function drawn(page) {
  await page.locator("canvas[data-drawn]").first().waitFor();
  await page.waitForTimeout(200);
  await page.waitForFunction(() => !document.querySelector("[data-busy], .stage > canvas:not([data-drawn])"));
}
