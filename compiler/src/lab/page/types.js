// The shapes of what the server sends.

/** @typedef {[number, number]} Point */
/** @typedef {"current" | "approved" | {season: string} | {run: number}} Source */

/**
 * @typedef {object} Diagnostic
 * @property {"error" | "warning" | "note"} severity
 * @property {string} code
 * @property {string} message
 * @property {string?} hint
 * @property {string?} id
 * @property {string?} field
 * @property {string} [file]
 * @property {number} [line]
 */

/**
 * @typedef {object} Built
 * @property {string?} title
 * @property {string} hash
 * @property {{radius_mm: number, height_mm: number, step_mm: number, slope_mdeg: number}} player
 * @property {{id: string, name: string, class: string, system: string, hasSurface: boolean}[]} bodies
 * @property {{id: string, name: string, body: string, population: number}[]} cities
 * @property {{depth: number, name: string, recipe: string, top: number, bottom: number, passage: string?, boss: boolean}[]} strates
 */

/** @typedef {{root: string, season: string, seasons: string[], built: Built?}} Index */

/**
 * @typedef {object} Request
 * @property {string} request_id
 * @property {"hard" | "soft" | "suggest"} priority
 * @property {"satisfied" | "partly" | "unsatisfied"} state
 * @property {number?} score_percent
 * @property {string} reasons
 * @property {Point?} [at]
 */

/** @typedef {{size: Point, cell: Point, wraps: boolean, hasLongitudes: boolean, bounds: {west: number, south: number, east: number, north: number}}} Grid */
/** @typedef {{id: string, name: string, population: number, placement: string, at: Point?}} Town */
/** @typedef {{name: string, meaning: string, pooling: string, needs: string}} Channel */

/**
 * @typedef {object} Body
 * @property {string} id
 * @property {string} name
 * @property {Grid?} grid
 * @property {Town[]} cities
 * @property {Request[]} requests
 * @property {{name: string, kind: string, at: Point}[]} features
 * @property {{code: number, name: string, colour: number[]}[]} biomes
 * @property {Channel[]} channels
 */

/** @typedef {{body: string, recipe: Record<string, any>, intents: Record<string, any>[], seed: number, scale: string?}} Draft */

/**
 * What a view is given. Its signal ends when the view is left.
 * @typedef {object} Context
 * @property {HTMLElement} root
 * @property {Index} index
 * @property {AbortSignal} signal
 * @property {(listener: () => void) => void} onBuild Keeps the view when a build ends, and calls this instead.
 */

export {};
