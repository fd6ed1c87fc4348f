// Recipes: a draft of a body's recipe and intents, checked as one types.

import { get, oneAtATime, post } from "../api.js";
import { button, counted, failure, fill, h, notice, select, words } from "../dom.js";
import { parts, placementControl } from "../forms/placement.js";
import { fields, list, numberInput, showFaults } from "../forms/schema.js";
import { bodyMap, mark, toCells, toDegrees, trace } from "../map/body.js";
import { link, placed, remember } from "../place.js";

/** @import { Body, Built, Context, Draft, Grid, Point } from "../types.js" */
/** @import { Form, Slot } from "../forms/schema.js" */
/** @import { Viewport } from "../map/viewport.js" */

/** The sections that are open, which outlast the view. */
const opened = new Set(["/recipe/coast"]);

/** @param {string} project @param {string} body */
export const draftKey = (project, body) => `draft ${project} ${body}`;

/** @param {Context} context @param {Built} built */
export async function recipes({ root, index, signal, onBuild }, built) {
  const catalogue = await get("recipes", { body: placed("body") }, signal);
  if (!catalogue.draft)
    return void fill(
      root,
      notice(
        "No body is rolled from a recipe",
        "Give one a recipe in place of its heightmap, or add a page with only a planet_class.",
      ),
    );
  const key = draftKey(index.root, catalogue.draft.body);
  /** @type {Draft} */
  const draft = JSON.parse(localStorage.getItem(key) ?? "null") ?? structuredClone(catalogue.draft);
  remember({ body: draft.body });
  // A build must not take a half-typed field away.
  onBuild(() => {});

  /** @type {Body?} */
  const body = await get("body", { body: draft.body }, signal).catch(() => null);
  const map = body?.grid && mapOf(body, body.grid, draft, signal);
  const sheet = h("div");
  const state = h("span", { className: "grow", role: "status" });
  const launch = button(
    "Launch",
    () =>
      post("launch", draft).then(
        ({ run }) => (location.hash = link("runs", { body: draft.body, a: run })),
        showFailure,
      ),
    { className: "primary" },
  );
  const showFailure = (/** @type {unknown} */ error) => fill(state, failure(error));

  const check = oneAtATime(async () => {
    const sent = JSON.stringify(draft);
    const { faults } = await post("check-draft", draft);
    if (sent !== JSON.stringify(draft)) return;
    showFaults(sheet, faults);
    launch.disabled = faults.length > 0;
    const isAsWritten = sent === JSON.stringify(catalogue.draft);
    fill(
      state,
      faults.length > 0
        ? h("span", "pill error", counted(faults.length, "error"))
        : h("span", "pill good", isAsWritten ? "as in the files" : "valid draft"),
    );
  }, showFailure);
  const changed = () => {
    if (JSON.stringify(draft) === JSON.stringify(catalogue.draft)) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(draft));
    launch.disabled = true;
    map?.viewport.redraw();
    check();
  };
  const replace = (/** @type {Partial<Draft>} */ parts) => {
    Object.assign(draft, structuredClone(parts));
    fill(sheet, formOf(catalogue, draft, changed, map?.listen ?? (() => {})));
    changed();
  };
  const startFrom = (/** @type {string} */ name) => {
    const { intents, ...recipe } = catalogue.worlds[name];
    replace({ recipe, intents: catalogue.intents[intents]?.intents ?? [] });
    presets.value = "";
  };

  const bodies = catalogue.bodies.map((/** @type {string} */ value) => ({
    value,
    text: built.bodies.find(({ id }) => id === value)?.name ?? value,
  }));
  const presets = select(
    "Start from",
    [
      { value: "", text: "Start from…" },
      ...Object.keys(catalogue.worlds).map((value) => ({ value, text: words(value) })),
    ],
    "",
    startFrom,
  );
  const picker = select("Body", bodies, draft.body, (body) => (location.hash = link("recipes", { body })));
  const tools = h(
    "div",
    "row",
    picker,
    presets,
    button("Revert", () => replace(catalogue.draft), { title: "Back to what the files say" }),
    state,
    launch,
  );
  replace({});
  const stage =
    map?.viewport.element ?? h("div", "stage", notice("No map yet", "This body is not in the last good build."));
  fill(root, h("aside", "form", sheet), h("div", "column", tools, stage));
}

/** @param {any} catalogue @param {Draft} draft @param {() => void} changed @param {(onPick: any) => void} listen */
function formOf({ schemas, tokens, vocabularies, scales }, draft, changed, listen) {
  const added = vocabularies[draft.recipe.vocabulary] ?? {};
  const lists = Object.entries(tokens)
    .filter(([, entries]) => Array.isArray(entries))
    .map(([list, entries]) => [list, [...entries, ...(added[list] ?? [])]]);
  const allTokens = { ...Object.fromEntries(lists), vocabularies: Object.keys(vocabularies).map((id) => ({ id })) };
  /** @type {Form} */
  const recipeForm = { root: schemas.recipe, tokens: allTokens, changed, opened, own: {} };
  const earlier = (/** @type {Slot} */ slot) =>
    draft.intents.slice(0, Number(slot.pointer.split("/")[2])).map(({ id }) => id);
  /** @type {Form} */
  const intentForm = {
    ...recipeForm,
    root: schemas.intents,
    own: { Placement: (slot) => placementControl(slot, intentForm, { earlier: () => earlier(slot), listen }) },
  };

  /** @param {"recipe" | "intents" | "seed"} key @returns {Slot} */
  const slot = (key) => ({
    pointer: `/${key}`,
    label: "Seed",
    get: () => draft[key],
    set: (value) => Object.assign(draft, { [key]: value ?? 0 }),
  });
  const seed = numberInput({ minimum: 0, type: "integer" }, slot("seed"), recipeForm);
  const reroll = button("Another", () =>
    Object.assign(seed, { value: draft.seed + 1 }).dispatchEvent(new Event("input")),
  );
  const scale =
    draft.scale &&
    select(
      "Scale",
      scales.map((/** @type {string} */ value) => ({ value, text: value })),
      draft.scale,
      (value) => {
        draft.scale = value;
        changed();
      },
    );
  const newIntent = (/** @type {unknown[]} */ all) => ({ id: `intent-${all.length + 1}`, kind: "lake" });
  return [
    h("h2", {}, "Recipe"),
    h("div", "field", h("span", {}, "Seed"), h("div", "row", seed, reroll)),
    scale && h("div", "field", h("span", {}, "Scale"), scale),
    ...fields(schemas.recipe, slot("recipe"), recipeForm),
    h("h2", "spaced", "Intents"),
    list(schemas.intents.properties.intents.items, slot("intents"), intentForm, newIntent),
  ];
}

/** The body as it is now, with the draft's places on it. @param {Body} body @param {Grid} grid @param {Draft} draft @param {AbortSignal} signal */
function mapOf(body, grid, draft, signal) {
  const { viewport } = bodyMap(body, grid, { layers: () => ["biomes", "rivers", "graticule"], signal });
  viewport.element.append(h("div", "float bottom left faint", `${body.name} as it was last built`));
  viewport.painters.push((pen) => {
    for (const { id, placement } of draft.intents) {
      const [mode, anchors] = parts(placement);
      const found = (/** @type {string} */ name) => body.requests.find((request) => request.request_id === name)?.at;
      const points = anchors
        .map((anchor) => (typeof anchor === "string" ? found(anchor) : toCells(grid, anchor)))
        .filter((point) => !!point);
      trace(pen, viewport, mode === "inside" ? [...points, ...points.slice(0, 1)] : points, "accent");
      const shown = mode === "derived" ? [found(id)].filter((point) => !!point) : points;
      shown.forEach((point, at) =>
        mark(pen, viewport.toScreen(point), at === 0 ? id : "", mode === "derived" ? "note" : "accent"),
      );
    }
  });
  const listen = (/** @type {((place: Record<string, number>) => void)?} */ onPick) => {
    viewport.canvas.style.cursor = onPick ? "crosshair" : "";
    viewport.onClick = (/** @type {Point} */ at) => {
      const { lat, lon } = toDegrees(grid, at);
      onPick?.({ lat: Number(lat.toFixed(2)), lon: Number(lon.toFixed(2)) });
    };
  };
  return { viewport: /** @type {Viewport} */ (viewport), listen };
}
