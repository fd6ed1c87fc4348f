// Calls to the server. Addresses are relative, so each carries the token that the page's own has.

/** @import { Diagnostic } from "./types.js" */

/** The server's reason for not doing something. */
export class Refusal extends Error {
  /** @param {Diagnostic} diagnostic */
  constructor(diagnostic) {
    super(diagnostic.message);
    this.diagnostic = diagnostic;
  }
}

/** @param {string} call @param {object} [input] */
export function address(call, input = {}) {
  return `api/${call}?${encodeURIComponent(JSON.stringify(input))}`;
}

/** @param {string} url @param {RequestInit} options */
async function answer(url, options) {
  const response = await fetch(url, options);
  if (response.status !== 200) throw new Refusal((await response.json()).diagnostics[0]);
  return response;
}

/** @param {string} call @param {object} [input] @param {AbortSignal} [signal] */
export function read(call, input, signal) {
  return answer(address(call, input), { signal });
}

/** @param {string} call @param {object} input @param {AbortSignal} [signal] */
export function send(call, input, signal) {
  return answer(`api/${call}`, { method: "POST", body: JSON.stringify(input), signal });
}

/** @param {string} call @param {object} [input] @param {AbortSignal} [signal] @returns {Promise<any>} */
export async function get(call, input, signal) {
  return (await read(call, input, signal)).json();
}

/** @param {string} call @param {object} [input] @returns {Promise<any>} */
export async function post(call, input = {}) {
  return (await send(call, input)).json();
}

/** @param {string} call @param {object} input @param {AbortSignal} signal */
export async function picture(call, input, signal) {
  return createImageBitmap(await (await read(call, input, signal)).blob());
}

/**
 * Makes a function that does slow work one call at a time. Calls made meanwhile become one more.
 * @param {() => Promise<void>} work
 * @param {(error: unknown) => void} onError
 */
export function oneAtATime(work, onError) {
  let isBusy = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    while (isWanted) {
      isWanted = false;
      await work().catch(onError);
    }
    isBusy = false;
  };
}
