// Runs: the drafts that were launched. Compare two, and keep one.

import { address, get, post } from "../api.js";
import { button, failure, fill, h, notice, satisfaction, toneOf } from "../dom.js";
import { bodyMap, markRequests } from "../map/body.js";
import { link, placed, remember } from "../place.js";
import { confirmWrite } from "../write.js";
import { draftKey } from "./recipes.js";

/** @import { Body, Context, Draft, Request } from "../types.js" */
/** @typedef {{id: number, state: string, stage: string, draft: Draft, why?: string, errors?: string[], requests?: Request[], size?: number[]}} Run */

const POLL_MS = 200;
/** The stages in order, for the bar. */
const STAGES = [
  "crust",
  "erosion",
  "intents",
  "relief",
  "climate",
  "drainage",
  "rivers",
  "biomes",
  "provinces",
  "settlements",
  "roads",
  "tiles",
];
const LAYERS = ["biomes", "rivers", "settlements"];

/** @param {Run} run */
const isBusy = ({ state }) => state === "waiting" || state === "running";

/** @param {Context} context */
export async function runs({ root, index, signal, onBuild }) {
  /** @type {Run[]} */
  let all = await get("runs", {}, signal);
  onBuild(() => {});
  if (all.length === 0)
    return void fill(
      root,
      notice(
        "No runs yet",
        h("a", { href: link("recipes", { body: placed("body") }) }, "Edit a recipe and launch it"),
        ". Its map will show here, and nothing is written until you keep it.",
      ),
    );

  const library = h("aside", { className: "wide", "aria-label": "Runs" });
  const column = h("div", "column");
  /** @type {Map<number, {look: string, element: HTMLElement}>} */
  const cards = new Map();
  let shown = "";
  let comparison = new AbortController();
  signal.addEventListener("abort", () => comparison.abort());

  const chosen = () =>
    [
      all.find(({ id }) => id === Number(placed("a"))) ?? all[0],
      all.find(({ id }) => id === Number(placed("b"))),
    ].filter((run) => !!run);
  const choose = (/** @type {Record<string, number?>} */ keys) => {
    remember(keys);
    draw();
  };
  const actions = (/** @type {Run} */ run) => {
    if (isBusy(run))
      return [
        button("Cancel", () =>
          post("cancel", { run: run.id }).then((runs) => {
            all = runs;
            draw();
          }),
        ),
      ];
    const edit = button("Edit", () => {
      localStorage.setItem(draftKey(index.root, run.draft.body), JSON.stringify(run.draft));
      location.hash = link("recipes", { body: run.draft.body });
    });
    if (run.state !== "done") return [edit];
    const [first, second] = chosen();
    const beside =
      run !== first &&
      button("Compare", () => choose({ a: first.id, b: run === second ? null : run.id }), {
        "aria-pressed": run === second,
      });
    return [
      button("Show", () => choose({ a: run.id, b: null }), { "aria-pressed": run === first }),
      beside,
      edit,
      button("Keep…", () => keep(run, index.root)),
    ];
  };

  function draw() {
    const pair = chosen();
    const elements = all.map((run) => {
      const look = JSON.stringify([run.state, run.stage, pair.map(({ id }) => id)]);
      if (cards.get(run.id)?.look !== look)
        cards.set(run.id, { look, element: card(run, pair.includes(run), actions(run), cards.get(run.id)?.element) });
      return /** @type {HTMLElement} */ (cards.get(run.id)?.element);
    });
    if (elements.some((element, at) => library.children[at + 1] !== element))
      fill(library, h("h2", {}, "Runs"), elements);
    const look = JSON.stringify(pair.map(({ id, state }) => [id, state]));
    if (look === shown) return;
    shown = look;
    comparison.abort();
    comparison = new AbortController();
    compare(column, pair, comparison.signal).catch((error) => failure(error) && fill(column, failure(error)));
  }

  const poll = async () => {
    while (all.some(isBusy)) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      all = await get("runs", {}, signal);
      draw();
    }
  };
  fill(root, library, column);
  draw();
  poll().catch((error) => fill(column, failure(error)));
}

/** @param {Run} run */
function titleOf({ id, draft }) {
  return `Run ${id} · ${draft.body} · seed ${draft.seed}`;
}

/** @param {Run} run @param {boolean} isChosen @param {import("../dom.js").Child[]} actions @param {HTMLElement} [old] */
function card(run, isChosen, actions, old) {
  const requests = run.requests ?? [];
  const met = requests.filter(({ state }) => state === "satisfied").length;
  const tone = ["error", "warning"].find((tone) => requests.some((request) => toneOf(request) === tone)) ?? "good";
  const map = run.size && {
    source: { run: run.id },
    body: run.draft.body,
    window: [0, 0, ...run.size],
    pixels: 560,
    layers: LAYERS,
  };
  return h(
    "article",
    { className: `card ${isChosen ? "chosen" : ""}`, "aria-label": `Run ${run.id}` },
    map &&
      (old?.querySelector("img") ??
        h("img", {
          src: address("map", map),
          alt: "",
          onclick: (/** @type {any} */ event) => event.target.parentNode.querySelector("button").click(),
        })),
    h(
      "div",
      "row",
      h("span", "grow", titleOf(run)),
      h(
        "span",
        `pill ${map ? tone : run.state}`,
        map ? `${met} of ${requests.length} met` : run.state === "running" ? run.stage : run.state,
      ),
    ),
    isBusy(run) && h("progress", { max: STAGES.length + 1, value: STAGES.indexOf(run.stage) + 1 }),
    [run.why, ...(run.errors ?? [])].map((why) => why && h("p", "error toned", why)),
    h("div", "row spaced", actions),
  );
}

/** @param {HTMLElement} column @param {Run[]} pair @param {AbortSignal} signal */
async function compare(column, pair, signal) {
  const undone = pair.find(({ state }) => state !== "done");
  if (undone)
    return void fill(
      column,
      notice(
        isBusy(undone)
          ? `Rolling run ${undone.id}…`
          : `Run ${undone.id} ${undone.state === "failed" ? "failed" : "was cancelled"}`,
        undone.why,
      ),
    );
  /** @type {Body[]} */
  const bodies = await Promise.all(
    pair.map(({ id, draft }) => get("body", { source: { run: id }, body: draft.body }, signal)),
  );
  const viewports = bodies.flatMap((body, at) => {
    if (!body.grid) return [];
    const { viewport } = bodyMap(body, body.grid, { source: { run: pair[at].id }, layers: () => LAYERS, signal });
    markRequests(viewport, body);
    viewport.element.append(h("div", "float top left", titleOf(pair[at])));
    return [viewport];
  });
  viewports[1]?.join(viewports[0]);
  const tables = bodies.map(({ requests }) =>
    h("div", {}, requests.length > 0 ? satisfaction(requests) : h("p", "faint", "It has no counts and no intents.")),
  );
  fill(
    column,
    h(
      "div",
      "pair",
      viewports.map(({ element }) => element),
    ),
    h("div", "under", tables),
  );
}

/** @param {Run} run @param {string} project */
async function keep(run, project) {
  const { isWritten } = await confirmWrite(`Keep run ${run.id}`, "keep", { run: run.id });
  if (!isWritten) return;
  localStorage.removeItem(draftKey(project, run.draft.body));
  location.hash = link("atlas", { body: run.draft.body });
}
