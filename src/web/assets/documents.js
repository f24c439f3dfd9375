// The documents of src/web/views.h. This file holds only types, and is not part of the page.

/**
 * @typedef {{subject: string, author: string, date: string}} Commit
 * @typedef {{series: string, platform: string, unit: string, better: string}} Series
 * @typedef {{change?: number | null, change_text?: string, relative_text?: string}} Change
 * @typedef {{commit: string, value: number | null, value_text?: string}} Reading
 *
 * @typedef {object} State
 * @property {string} project
 * @property {string} stamp changes with the refs and the config
 * @property {string} time
 * @property {number} open regressions
 * @property {number} active jobs
 * @property {number} jobs
 * @property {string[]} branches
 * @property {string | null} config_fault
 * @property {boolean} shallow
 *
 * @typedef {Change & {commit: string, before_text?: string, after_text?: string, margin: number,
 *   margin_text: string, confidence: number | null, diffstat?: string | null}} Culprit
 * @typedef {{how?: string, who: string, when: string, why: string}} Decision
 * @typedef {Series & Change & {id: string, state: string, threshold_text: string,
 *   limit_text?: string, baseline: Reading, detected: Reading, culprits: Culprit[],
 *   hunt_state: string | null, same_as: string[], resolution?: Decision,
 *   reopened?: Decision}} Regression
 * @typedef {Regression & {range: (Reading & {verdict: string | null, culprit: boolean})[],
 *   range_known: boolean, measurable: boolean, here: boolean, huntable: boolean, unstarted: Job[],
 *   search?: Search}} RegressionPage
 * @typedef {{regressions: (Regression & {huntable: boolean})[], elsewhere: number}} Regressions
 *
 * @typedef {Change & {commit: string, value: number, value_text: string, margin_text?: string,
 *   runs?: number, recipe_changed?: boolean, regression?: string, shift?: string,
 *   reason?: string}} Point
 * @typedef {Series & {latest: Point, open: Regression[]}} Head
 * @typedef {[origin: number, first: number, last: number]} Stroke as in src/view/plot.h
 * @typedef {Head & {places: number[], values: number[], strokes: Stroke[],
 *   suspected: boolean}} Card
 * @typedef {{open: Regression[], cards: Card[], unseen: string[]}} Overview
 *
 * @typedef {Point & {place: number, low?: number, high?: number}} Dot
 * @typedef {{from: number, to: number, commit: string, name: string, resolved: boolean}} Landmark
 * @typedef {Change & {player: string, opponent: string, games: number, pairs: number[],
 *   margin_text: string, los: number}} Match
 * @typedef {Head & {measurable: boolean, platforms: string[], count: number, from: number,
 *   to: number, dots: Dot[], ticks: {at: number, label: string}[], ranges: Landmark[],
 *   culprits: Landmark[], tags: Landmark[], strokes: Stroke[],
 *   wider: {place: number, commit: string}[], matches?: Match[]}} Track
 * @typedef {{series: string, platform: string | null, platforms: string[]}} NoTrack
 * @typedef {{count: number, games: {number: number, White: string, Black: string, Result: string,
 *   Termination: string, Date: string}[]}} Games
 *
 * @typedef {Reading & {verdict: string, runs: number}} Probe
 * @typedef {Series & {id: string, state: string, strategy: string, regression: string | null,
 *   good: string, bad: string, culprits: Culprit[], suspects: string[], probes: Probe[],
 *   job: string | null, command: string | null, time?: string,
 *   cost: {builds: number, runs: number, games: number, seconds: number,
 *   seconds_text: string}}} Hunt
 * @typedef {{phase: string, left: number,
 *   suspects: {commit: string, probability: number | null}[]}} Progress
 * @typedef {{job: Job | null, hunt: Hunt | null, size?: number,
 *   places?: Record<string, number>}} Search
 * @typedef {{active: Search[], unstarted: Job[], past: Hunt[], older: number}} Hunts
 *
 * @typedef {{id: string, state: string, title: string, started: string | null, seconds: number,
 *   seconds_text: string, status: string | null, failure: string | null, hunt: string | null,
 *   parent: string | null, progress: Progress | null, slotted?: boolean}} Job
 * @typedef {Job & {log: string, log_is_cut: boolean, builds: Job[], engines: string[]}} JobPage
 * @typedef {{slots: number, worker: boolean, jobs: Job[]}} Jobs
 */
export {};
