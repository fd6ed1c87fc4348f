// The page keeps its place in the address, after the #.

/** @typedef {Record<string, string | number | null | undefined>} Keys */

/** @param {string} key */
export function placed(key) {
  return new URLSearchParams(location.hash.slice(1)).get(key);
}

/** The address of a view. @param {string} view @param {Keys} [keys] */
export function link(view, keys = {}) {
  return hashOf(new URLSearchParams({ view }), keys);
}

/** Changes the address without leaving the view. @param {Keys} keys */
export function remember(keys) {
  history.replaceState(null, "", hashOf(new URLSearchParams(location.hash.slice(1)), keys));
}

/** @param {URLSearchParams} parameters @param {Keys} keys */
function hashOf(parameters, keys) {
  for (const [key, value] of Object.entries(keys)) {
    if (value === null || value === undefined) parameters.delete(key);
    else parameters.set(key, String(value));
  }
  return `#${parameters}`;
}

/** The view that shows a thing such as `city/mars/oxide`. @param {string} id */
export function linkTo(id) {
  const [kind, first] = id.split("/");
  if (kind === "strate") return link("descent", { depth: first });
  return link("atlas", { body: kind === "body" || kind === "city" ? first : placed("body"), thing: id });
}
