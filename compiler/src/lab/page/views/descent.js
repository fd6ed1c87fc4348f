// Descent: the stack of strates, the candidates for one, and that strate in 3D.

import { address, get } from "../api.js";
import { explore } from "../cave/explore.js";
import { facts, fill, finding, h, load, notice, number, words } from "../dom.js";
import { link, placed } from "../place.js";

/** @import { Built, Context } from "../types.js" */
/** @import { Explanation } from "./explain.js" */

/** @param {Context} context @param {Built} built */
export async function descent({ root, signal }, { strates, player }) {
  if (strates.length === 0)
    return void fill(
      root,
      notice("This season has no strates", "Add a [strates] table with a count and a player to its season.toml."),
    );
  const chosen = strates[Number(placed("depth"))] ?? strates[0];
  const { depth } = chosen;
  const stack = strates.map((strate) =>
    h(
      "a",
      { href: link("descent", { depth: strate.depth }), "aria-current": strate === chosen || null },
      h("span", {}, strate.name, h("div", "faint", words(strate.recipe), strate.boss && " · boss")),
      h("small", {}, `${number(strate.top)} m`),
    ),
  );
  const stage = await explore(depth, player, signal);
  const account = h("div");
  const plan = h("img", {
    className: "thumbnail",
    src: address("strate-plan", { depth, pixels: 480 }),
    alt: `Plan of ${chosen.name}`,
  });
  fill(
    root,
    h("aside", { className: "list", "aria-label": "Strates" }, h("h3", {}, "From the top"), stack),
    stage,
    h("aside", "wide", h("h2", {}, chosen.name), plan, account),
  );
  load(account, async () => {
    /** @type {Explanation} */
    const { outcome, candidates, findings } = await get("explain", { id: `strate/${depth}` }, signal);
    const about = facts(outcome.map(({ topic, text }) => [topic, text]));
    return [
      ...findings.map(finding),
      h("h3", {}, "Candidates"),
      h("table", {}, candidates.map(candidate)),
      h("h3", {}, "Outcome"),
      about,
    ];
  });
}

/** @param {Explanation["candidates"][0]} candidate */
function candidate({ rolled, fate, measures }) {
  const word = typeof fate === "string" ? fate : "refused";
  const measured = measures && `${number(100 * measures.air)}% air · ${number(measures.clearance_m, 1)} m of headroom`;
  const tone = { chosen: "good", refused: "error" }[word] ?? "note";
  return h(
    "tr",
    {},
    h("td", {}, `${rolled.candidate} ${words(rolled.recipe)}`, h("small", {}, measured)),
    h("th", {}, h("span", `pill ${tone}`, word)),
  );
}
