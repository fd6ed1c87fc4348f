// The box that finds any body, city or strate.

import { fill, h, number } from "./dom.js";
import { linkTo } from "./place.js";

/** @import { Built } from "./types.js" */

const MOST_SHOWN = 9;

/** @param {string} text */
function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/** @param {Built} built */
function entries({ bodies, cities, strates }) {
  const names = new Map(bodies.map((body) => [body.id, body.name]));
  return [
    ...bodies.map((body) => ({ id: `body/${body.id}`, name: body.name, about: `${body.class} · ${body.system}` })),
    ...cities.map((city) => ({
      id: `city/${city.id}`,
      name: city.name,
      about: `${names.get(city.body)} · ${number(city.population)}`,
    })),
    ...strates.map((strate) => ({ id: `strate/${strate.depth}`, name: strate.name, about: `strate ${strate.depth}` })),
  ];
}

/** @param {() => Built?} built */
export function searchBox(built) {
  const input = h("input", { type: "search", placeholder: "Search  /", "aria-label": "Search" });
  const list = h("div", { className: "list", hidden: true });
  let chosen = 0;

  const show = () => {
    const [typed, season] = [folded(input.value.trim()), built()];
    const found = (season ? entries(season) : []).map((entry) => ({
      ...entry,
      at: folded(`${entry.name} ${entry.about}`).indexOf(typed),
    }));
    const best = found
      .filter(({ at }) => at >= 0)
      .sort((a, b) => Math.sign(a.at) - Math.sign(b.at))
      .slice(0, MOST_SHOWN);
    chosen = Math.max(0, Math.min(chosen, best.length - 1));
    const rows = best.map(({ id, name, about }, at) =>
      h(
        "a",
        { href: linkTo(id), tabIndex: -1, "aria-current": at === chosen || null },
        h("span", {}, name),
        h("small", {}, about),
      ),
    );
    fill(list, rows.length > 0 ? rows : h("span", "faint", "Nothing has that name")).hidden = !typed;
  };
  const close = () => {
    input.value = "";
    list.hidden = true;
    chosen = 0;
    input.blur();
  };
  input.oninput = show;
  input.onblur = close;
  list.onpointerdown = (event) => event.preventDefault();
  list.onclick = close;
  input.onkeydown = (event) => {
    if (event.key === "Escape") close();
    else if (event.key === "Enter") list.querySelectorAll("a")[chosen]?.click();
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      chosen += event.key === "ArrowDown" ? 1 : -1;
      show();
    }
  };
  return { element: h("div", "search", input, list), focus: () => input.focus() };
}
