// The command palette: every view, series and action, by typing a part of its name.
import { act, address, app, go, isReport, load } from "./app.js";
import { askDecision, dialog, openDialog } from "./dialogs.js";
import { h, patch } from "./dom.js";
import { jobActions } from "./jobs.js";
import { hasWords } from "./overview.js";
import { icon, seriesAddress } from "./parts.js";
import { regressionAddress } from "./regressions.js";

/**
 * @import { Action } from "./app.js"
 * @import { Jobs, Overview, Regressions } from "./documents.js"
 * @typedef {Action & {hint: string}} Entry
 */

const ENTRIES_SHOWN = 50;

/** @type {[string, string][]} each an address and a name */
export const SECTIONS = [
	["", "Overview"],
	["timeline", "Timeline"],
	["regressions", "Regressions"],
	["bisect", "Bisect"],
];
if (!isReport) SECTIONS.push(["jobs", "Jobs"]);

/** @param {Regressions["regressions"][0]} regression @returns {Entry[]} */
function regressionEntries(regression) {
	const { id, series, state, huntable } = regression;
	const view = {
		label: `Regression of ${series}`,
		hint: `${state} ${id}`,
		run: () => go(regressionAddress(regression)),
	};
	const decide = {
		label: `${state === "open" ? "Mark resolved" : "Reopen"}: ${series}`,
		hint: id,
		run: () => askDecision(regression),
	};
	const hunt = {
		label: `Start hunt: ${series}`,
		hint: id,
		run: () => act("hunt", { id }, () => regressionAddress(regression)),
	};
	return isReport ? [view] : huntable ? [view, decide, hunt] : [view, decide];
}

/** @returns {Promise<Entry[]>} */
async function loadEntries() {
	/** @type {[Overview, Regressions, Jobs | null]} */
	const [overview, { regressions }, queue] = await Promise.all([
		load("overview", { branch: app.route.params.branch }),
		load("regressions"),
		isReport ? null : load("jobs"),
	]);
	return [
		...overview.cards.map((card) => ({
			label: card.series,
			hint: card.platform,
			run: () => go(seriesAddress(card)),
		})),
		...regressions.flatMap(regressionEntries),
		...(queue?.jobs ?? []).flatMap((job) =>
			jobActions(job).map(({ label, run }) => ({
				label: `${label}: ${job.title}`,
				hint: job.id,
				run,
			})),
		),
	];
}

/** @param {Entry} entry */
function runEntry(entry) {
	dialog.close();
	entry.run();
}

/** @typedef {{entries: Entry[], query: string, index: number}} Palette */

/** @param {Palette} palette @param {Entry[]} found @param {KeyboardEvent} event */
function onPaletteKey(palette, found, event) {
	const step = { ArrowDown: 1, ArrowUp: found.length - 1 }[event.key];
	if (!found.length || (step === undefined && event.key !== "Enter")) return;
	event.preventDefault();
	if (step === undefined) runEntry(found[palette.index]);
	else updatePalette(palette, { index: (palette.index + step) % found.length });
}

/** @param {Palette} palette @returns {import("./dom.js").Shape} */
function drawPalette(palette) {
	const found = palette.entries
		.filter(({ label, hint }) => hasWords(`${label} ${hint}`, palette.query))
		.slice(0, ENTRIES_SHOWN);
	return h(
		"div.palette",
		null,
		h(
			"label",
			null,
			icon("search"),
			h("input", {
				role: "combobox",
				placeholder: "Find a view, a series or an action",
				"aria-label": "Command",
				"aria-expanded": "true",
				"aria-controls": "entries",
				"aria-activedescendant": `entry-${palette.index}`,
				oninput: (/** @type {any} */ event) =>
					updatePalette(palette, { query: event.target.value, index: 0 }),
				onkeydown: (/** @type {KeyboardEvent} */ event) =>
					onPaletteKey(palette, found, event),
			}),
		),
		h(
			"ul",
			{ id: "entries", role: "listbox", "aria-label": "Commands" },
			found.map((entry, i) =>
				h(
					"li",
					{
						id: `entry-${i}`,
						role: "option",
						"aria-selected": String(i === palette.index),
						onclick: () => runEntry(entry),
					},
					h("span.subject", null, entry.label),
					h("small.muted", null, entry.hint),
				),
			),
		),
		!found.length && h("p.status.muted", null, "Nothing matches."),
	);
}

/** @param {Palette} palette @param {Partial<Palette>} changes */
function updatePalette(palette, changes) {
	patch(dialog, drawPalette(Object.assign(palette, changes)));
	document.getElementById(`entry-${palette.index}`)?.scrollIntoView({ block: "nearest" });
}

/** @param {Action[]} actions those of the view that is shown, and of the whole page */
export async function openPalette(actions) {
	const entries = [
		...SECTIONS.map(([path, name]) => ({
			label: `View ${name.toLowerCase()}`,
			hint: "go to",
			run: () => go(address(path)),
		})),
		...actions.map((action) => ({ ...action, hint: "here" })),
	];
	const palette = { entries, query: "", index: 0 };
	openDialog("Command palette", drawPalette(palette));
	const own = dialog.firstChild;
	const more = await loadEntries().catch(() => []);
	if (dialog.firstChild === own) updatePalette(palette, { entries: [...entries, ...more] });
}
