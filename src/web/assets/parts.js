// The pieces that several views are made of.
import { address, app, capital, isReport } from "./app.js";
import { h } from "./dom.js";

/**
 * @import { Action } from "./app.js"
 * @import { Change, Point, Series, Stroke } from "./documents.js"
 * @import { Child } from "./dom.js"
 */

/** Rows of a list that are drawn before the reader asks for all. */
const FOLD = 120;

/** @type {Record<string, string>} */
const ICONS = {
	logo: "M2 12h5V4h7",
	alert: "M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.01",
	check: "m3 8.5 3.5 3.5L13 4.5",
	cross: "m4 4 8 8M12 4l-8 8",
	dash: "M4 8h8",
	clock: "M8 2a6 6 0 1 0 .01 0M8 5v3l2 1.5",
	spinner: "M8 2a6 6 0 1 1-6 6",
	question: "M5.5 5.5a2.5 2.5 0 1 1 2.5 2.8V10M8 13v.01",
	target: "M8 2a6 6 0 1 0 .01 0M8 6.5a1.5 1.5 0 1 0 .01 0",
	search: "M7 2.5a4.5 4.5 0 1 0 .01 0M10.5 10.5 14 14",
	theme: "M8 2a6 6 0 1 0 .01 0M8 2v12M10 2.5v11M12 4v8",
};

/** @param {string} name */
export const icon = (name) =>
	h(
		`svg.icon.${name}`,
		{ viewBox: "0 0 16 16", "aria-hidden": "true" },
		h("path", { d: ICONS[name] }),
	);

/**
 * Every state has a shape as well as a colour.
 * @type {Record<string, [string, string]>}
 */
const LOOKS = {
	open: ["bad", "alert"],
	failed: ["bad", "cross"],
	bad: ["bad", "cross"],
	culprit: ["bad", "target"],
	regression: ["bad", "alert"],
	resolved: ["good", "check"],
	found: ["good", "target"],
	done: ["good", "check"],
	good: ["good", "check"],
	improvement: ["good", "check"],
	running: ["busy", "spinner"],
	queued: ["plain", "clock"],
	unfinished: ["warn", "clock"],
	suspected: ["warn", "question"],
	inconclusive: ["warn", "question"],
	gradual: ["warn", "question"],
};

/** @param {string} state */
export function badge(state) {
	const [tone, shape] = LOOKS[state] ?? ["plain", "dash"];
	return h(`span.badge.${tone}`, null, icon(shape), capital(state.replace("-", " ")));
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) =>
	`${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Rounded down, so that nothing looks more certain than it is.
 * @param {number} share
 */
export const percent = (share) => `${Math.floor(share * 1000) / 10}%`;

/** @param {string | null} time */
export const moment = (time) =>
	time && new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @param {string} id */
export const shortId = (id) => h("code.id", { title: id }, id.slice(0, 10));

/** @param {string} id */
export const commitLine = (id) =>
	h(
		"span.commit",
		null,
		shortId(id),
		h("span.subject", { title: app.commits[id]?.subject }, app.commits[id]?.subject),
	);

/** @param {string} id */
export const byline = (id) =>
	[app.commits[id]?.author, app.commits[id]?.date].filter(Boolean).join(" · ");

/** @param {string} from @param {string} to */
export const rangeOf = (from, to) => h("span.nowrap", null, shortId(from), "..", shortId(to));

/** @param {Change} move @param {string} better @param {boolean} [brief] without the amount */
export function delta({ change, change_text, relative_text }, better, brief) {
	if (!change) return null;
	const tone = change > 0 === (better === "higher") ? "better" : "worse";
	const both = relative_text && !brief ? `${change_text} (${relative_text})` : null;
	return h(
		`span.delta.${tone}`,
		{ title: `${change_text}: ${tone}` },
		both ?? (relative_text || change_text),
		h("span.unseen", null, `, ${tone}`),
	);
}

/**
 * A move that the detector does not count stays grey.
 * @param {Point} point
 * @param {string} better
 * @param {boolean} [brief]
 */
export const pointDelta = (point, better, brief) =>
	h("span", { class: !point.regression && !point.shift && "calm" }, delta(point, better, brief));

/**
 * @param {string} classes of a path in a box of 14 pixels
 * @param {string} d
 * @param {string} text
 */
export const legendEntry = (classes, d, text) =>
	h(
		"li",
		null,
		h("svg", { width: 14, height: 14, "aria-hidden": "true" }, h(`path.${classes}`, { d })),
		text,
	);

/** @param {Series} series */
export const seriesAddress = ({ series, platform }) =>
	address("timeline", { series, platform, branch: app.route.params.branch });

/** @param {Action} action */
export const button = ({ label, run, primary }) =>
	h("button.button", { type: "button", class: primary && "primary", onclick: run }, label);

/** @param {Child} title @param {Child} about @param {Child} [tools] */
export const heading = (title, about, tools) =>
	h(
		"header.heading",
		null,
		h("div", null, h("h1", null, title), h("p.muted", null, about)),
		h("div.tools", null, tools),
	);

/** @param {Child} title @param {Child} content @param {Child} [aside] */
export const panel = (title, content, aside) =>
	h(
		"section.panel",
		null,
		h("header", null, h("h2", null, title), h("div.tools.muted", null, aside)),
		content,
	);

/** @param {string} title @param {Child} advice @param {string} [command] */
export const emptyState = (title, advice, command) =>
	h(
		"div.empty",
		null,
		h("h2", null, title),
		h("p.muted", null, advice),
		command && h("code.command", null, command),
	);

/** @param {[string, Child, Child?][]} entries each a name, a value and a remark */
export const facts = (entries) =>
	h(
		"dl.facts",
		null,
		entries.map(([name, value, remark]) =>
			h(
				"div",
				null,
				h("dt", null, name),
				h("dd.value", null, value),
				remark && h("dd.muted", null, remark),
			),
		),
	);

/**
 * The start of a long list, and a button for the rest.
 * @template T @param {string} name @param {T[]} items @returns {[T[], Child]}
 */
export function folded(name, items, most = FOLD) {
	if (items.length <= most || app.unfolded.has(name)) return [items, null];
	const run = () => {
		app.unfolded.add(name);
		app.redraw();
	};
	const label = `Show all ${items.length.toLocaleString("en")}`;
	return [items.slice(0, most), h("div.more", null, button({ label, run }))];
}

/**
 * A column's head may end in classes: "grow" takes the spare width, "number" aligns to the right,
 * "name" is cut short if need be, and "wide" is left out on a phone.
 * @template T @param {string[]} heads @param {T[]} items @param {(item: T) => Child[]} cells
 */
export function table(heads, items, cells, most = FOLD) {
	const [shown, more] = folded(heads.join(), items, most);
	const columns = heads.map((head) => head.split("."));
	const classOf = (/** @type {number} */ i) => columns[i].slice(1).join(" ");
	return [
		h(
			"table",
			null,
			h(
				"thead",
				null,
				h(
					"tr",
					null,
					columns.map(([name], i) => h("th", { class: classOf(i), scope: "col" }, name)),
				),
			),
			h(
				"tbody",
				null,
				shown.map((item) =>
					h(
						"tr",
						null,
						cells(item).map((cell, i) => h("td", { class: classOf(i) }, cell)),
					),
				),
			),
		),
		more,
	];
}

/**
 * @param {string} label @param {[string, string][]} options each a value and its text
 * @param {string} current @param {(value: string) => void} choose
 */
export const chooser = (label, options, current, choose) =>
	h(
		"select",
		{ "aria-label": label, onchange: (/** @type {any} */ event) => choose(event.target.value) },
		options.map(([value, text]) => h("option", { value, selected: value === current }, text)),
	);

/** @param {string} ref */
export const branchName = (ref) => ref.replace(/^refs\/\w+\//, "");

/** @param {(branch: string) => void} choose */
export function branchChooser(choose) {
	/** @type {[string, string][]} */
	const branches = (app.state?.branches ?? []).map((ref) => [ref, branchName(ref)]);
	const current = app.route.params.branch ?? "";
	return (
		!isReport &&
		chooser("Branch", [["", "HEAD"], ["all", "Every branch"], ...branches], current, choose)
	);
}

/**
 * Maps one interval onto another.
 * @param {number[]} from
 * @param {number[]} to
 */
export const scale =
	([a, b], [c, d]) =>
	(/** @type {number} */ value) =>
		a === b ? (c + d) / 2 : c + ((value - a) / (b - a)) * (d - c);

/**
 * With a round cap, a single point shows as a spot.
 * @param {number[][]} points
 */
export const polyline = (points) =>
	points.map(([x, y], i) => `${i ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("") +
	(points.length === 1 ? "h0" : "");

/**
 * For each stroke, the items that it passes through.
 * @template T @param {Stroke[]} strokes @param {T[]} items
 */
export const traced = (strokes, items) =>
	strokes.map(([origin, first, last]) => [
		...(origin < first ? [items[origin]] : []),
		...items.slice(first, last + 1),
	]);
