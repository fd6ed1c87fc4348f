// Pictures from the server under a viewport: one of everything, and a sharp one of what shows.
// Moving only shifts those two, so it never waits for the server.

import { oneAtATime } from "../api.js";
import { failure, fill, h } from "../dom.js";

/** @import { Rectangle, Viewport } from "./viewport.js" */
/** @typedef {{image: ImageBitmap, window: Rectangle}} Shot */

const MARGIN_PIXELS = 60;

/**
 * Gives a function to call when what is drawn has changed.
 * @param {Viewport} viewport
 * @param {(window: Rectangle, pixelsAUnit: number, isBackdrop: boolean) => Promise<Shot>} shoot
 */
export function showImagery(viewport, shoot) {
  /** @type {Shot | undefined} */
  let backdrop;
  /** @type {Shot | undefined} */
  let detail;
  let isBackdropStale = true;
  const state = viewport.element.appendChild(h("div", "float top right faint", "Drawing…"));

  const refresh = oneAtATime(
    async () => {
      state.dataset.busy = "";
      const slow = setTimeout(() => fill(state, "Drawing…"), 300);
      try {
        detail = await shoot(viewport.visible(MARGIN_PIXELS), viewport.camera.zoom * devicePixelRatio, false);
        viewport.redraw();
        viewport.canvas.dataset.drawn = String(Number(viewport.canvas.dataset.drawn ?? 0) + 1);
        if (isBackdropStale) {
          isBackdropStale = false;
          backdrop = await shoot(viewport.bounds, viewport.fitting, true);
          viewport.redraw();
        }
      } finally {
        clearTimeout(slow);
      }
      delete fill(state).dataset.busy;
    },
    (error) => fill(state, failure(error)),
  );

  viewport.painters.unshift((pen) => {
    for (const shot of [backdrop, detail]) if (shot) viewport.drawImage(pen, shot.image, shot.window);
  });
  viewport.settled.push(refresh);
  return () => {
    isBackdropStale = true;
    refresh();
  };
}
