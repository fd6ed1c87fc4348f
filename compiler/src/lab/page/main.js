// The bar at the top, the view under it, and following the builds.

import { get } from "./api.js";
import { button, counted, failure, fill, h, notice } from "./dom.js";
import { link, placed } from "./place.js";
import { searchBox } from "./search.js";
import { atlas } from "./views/atlas.js";
import { city } from "./views/city.js";
import { descent } from "./views/descent.js";
import { gaps } from "./views/gaps.js";
import { inspect } from "./views/inspect.js";
import { recipes } from "./views/recipes.js";
import { review } from "./views/review.js";
import { runs } from "./views/runs.js";

/** @import { Built, Context, Index } from "./types.js" */
/** @typedef {{version: number, builds: number, progress: number[]?, errors: number, warnings: number}} Status */

/** @type {Record<string, (context: Context, built: Built) => Promise<void>>} */
const VIEWS = { atlas, inspect, gaps, recipes, runs, city, descent, review };

const root = /** @type {HTMLElement} */ (document.getElementById("view"));
const title = h("h1");
const tabs = h("nav");
const state = h("a", { href: link("gaps"), role: "status" });
const search = searchBox(() => index.built);

/** @type {Index} */
let index = await get("index");
/** @type {Status | undefined} */
let status;
let visit = new AbortController();
/** @type {(() => void) | undefined} */
let buildListener;

async function show() {
  visit.abort();
  visit = new AbortController();
  buildListener = undefined;
  const [{ signal }, names] = [visit, Object.keys(VIEWS)];
  const name = names.find((name) => name === placed("view")) ?? "atlas";
  const tab = (/** @type {string} */ view, /** @type {number} */ at) => {
    const properties = { href: link(view), title: `Key ${at + 1}`, "aria-current": view === name ? "page" : null };
    // The body is read on leaving, since a view may have chosen another since it was shown.
    const onclick = (/** @type {Event} */ event) => {
      event.preventDefault();
      location.hash = link(view, { body: placed("body") });
    };
    return h("a", { ...properties, onclick }, view[0].toUpperCase() + view.slice(1));
  };
  fill(tabs, names.map(tab));
  document.title = `${fill(title, index.built?.title ?? index.season).textContent} · seasonc lab`;

  /** @type {Context} */
  const context = { root, index, signal, onBuild: (listener) => (buildListener = listener) };
  const stale = root.firstChild;
  const slow = setTimeout(() => signal.aborted || root.firstChild !== stale || fill(root, notice("", "Loading…")), 400);
  try {
    if (index.built) await VIEWS[name](context, index.built);
    else if (name === "gaps") await gaps(context);
    else fill(root, unbuilt());
  } catch (error) {
    if (!signal.aborted) fill(root, failure(error));
  }
  clearTimeout(slow);
}

function unbuilt() {
  if (!status?.builds)
    return notice(
      `Building ${index.season}`,
      "The first build plans everything. Later ones plan only what has changed.",
    );
  return notice(
    `${index.season} cannot be built yet`,
    h("a", { href: link("gaps") }, "See what is wrong, and mend it"),
  );
}

/** @param {Status} status */
function describe({ progress, errors, warnings }) {
  if (progress) return h("span", "pill", progress[1] > 0 ? `building ${progress[0]} of ${progress[1]}` : "checking");
  if (errors > 0)
    return h("span", "pill error", `${counted(errors, "error")}${index.built ? " · last good build" : ""}`);
  return warnings > 0 ? h("span", "pill warning", counted(warnings, "warning")) : h("span", "pill good", "built");
}

async function follow() {
  for (;;) {
    const builds = status?.builds;
    const now = (status = /** @type {Status} */ (await get("status", { version: status?.version })));
    if (now.builds !== builds) {
      const hash = index.built?.hash;
      index = await get("index");
      if (buildListener) buildListener();
      else if (!index.built || index.built.hash !== hash) show();
    }
    fill(state, describe(now));
    await new Promise((resolve) => setTimeout(resolve, 80));
  }
}

function switchTheme() {
  const chosen = document.documentElement.dataset.theme;
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (document.documentElement.dataset.theme = isDark ? "light" : "dark"));
}

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea, dialog *");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") {
    event.preventDefault();
    search.focus();
  } else if (/^[1-8]$/.test(event.key)) tabs.querySelectorAll("a")[Number(event.key) - 1].click();
});
addEventListener("hashchange", show);

document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
const theme = button("◐", switchTheme, { title: "Light or dark", "aria-label": "Light or dark" });
document.getElementById("bar")?.append(title, tabs, state, search.element, theme);
show();
follow().catch(() => fill(state, h("span", "pill error", "the lab has stopped")));
