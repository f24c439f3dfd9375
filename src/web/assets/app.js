// What every view shares: the address, the server or the report's documents, and redrawing.
import { byId } from "./dom.js";

/**
 * @import { Commit, State } from "./documents.js"
 * @import { Child } from "./dom.js"
 * @typedef {Record<string, string | number | null | undefined>} Params
 * @typedef {{section: string, id: string, params: Record<string, string>}} Route
 * @typedef {{label: string, run: () => void, primary?: boolean}} Action
 */

/**
 * @template T its document
 * @typedef {object} Page
 * @property {(route: Route) => Promise<T>} load
 * @property {(doc: T) => string} title
 * @property {(doc: T) => Child} draw
 * @property {(doc: T) => Action[]} [actions] for its heading and the palette
 * @property {boolean} [live] it follows jobs, and not only the notes
 */

/** @type {{document: Record<string, any>, commits: Record<string, Commit>} | null} */
const album = JSON.parse(document.getElementById("documents")?.textContent ?? "null");

export const isReport = album !== null;

export const app = {
	/** @type {State | null} */
	state: null,
	/** @type {Route} of what is shown */
	route: { section: "", id: "", params: {} },
	/** @type {Record<string, Commit>} */
	commits: album?.commits ?? {},
	/** @type {Set<string>} the long lists of this view that are shown whole */
	unfolded: new Set(),
	/** Pixels inside a panel. */
	width: 800,
	/** Draws again from what is loaded. */
	redraw() {},
	/** Loads again, then draws. */
	async reload() {},
};

/** @param {Params} params */
export function encodeParams(params) {
	const query = new URLSearchParams();
	for (const [name, value] of Object.entries(params))
		if (value || value === 0) query.set(name, String(value));
	return query;
}

/** @param {string} path @param {Params} params */
export function address(path, params = {}) {
	const query = encodeParams(params).toString().replaceAll("%2F", "/");
	return `#/${path}${query && "?"}${query}`;
}

/** @returns {Route} */
export function readRoute() {
	const [, path, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
	const [section, id = ""] = path.split("/");
	return { section, id, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** @param {string} hash */
export function go(hash) {
	location.hash = hash;
}

/**
 * This view's address with other parameters.
 * @param {Params} changes
 */
export const amended = (changes) => address(app.route.section, { ...app.route.params, ...changes });

/** @param {string} url @param {RequestInit} [options] */
async function ask(url, options) {
	const response = await fetch(url, options).catch(() => {
		throw new Error("the dashboard does not answer; 'git crucible serve' starts it again");
	});
	const answer = await response.json();
	if (!response.ok) throw new Error(answer.error);
	Object.assign(app.commits, answer.commits);
	return answer.document;
}

/** @param {string} view @param {Params} params @returns {Promise<any>} */
export async function load(view, params = {}) {
	if (!album) return ask(`api/${view}?${encodeParams(params)}`);
	const key = [view, params.id, params.name, params.platform].filter(Boolean).join("\n");
	const found = Object.keys(album.document).find((each) => `${each}\n`.startsWith(`${key}\n`));
	if (!found) throw new Error("this report does not hold that; 'git crucible serve' shows more");
	return album.document[found];
}

/** @param {string} action @param {Params} params */
export const post = (action, params) =>
	ask(`do/${action}`, { method: "POST", body: encodeParams(params) });

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
	byId("toast").textContent = text;
	clearTimeout(toastTimer);
	toastTimer = setTimeout(() => (byId("toast").textContent = ""), 3000 + 40 * text.length);
}

/**
 * The message of an error, as a sentence.
 * @param {unknown} error
 */
export const complaint = (error) => `${capital(/** @type {Error} */ (error).message)}.`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Does something to a job, and says how that went.
 * @param {string} action @param {Params} params
 * @param {(id: string) => string} [next] the address to go on to, given the job
 */
export async function act(action, params, next) {
	try {
		const job = await post(action, params);
		toast(`${capital(job.state)}: ${job.title}`);
		if (next) go(next(job.id));
	} catch (error) {
		toast(complaint(error));
	}
	await app.reload();
}
