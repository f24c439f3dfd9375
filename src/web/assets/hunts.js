// The Bisect views: hunts and comparisons that are under way, and hunts that are over.
import { act, address, app, capital, isReport, load } from "./app.js";
import { h } from "./dom.js";
import {
	badge,
	button,
	byline,
	commitLine,
	counted,
	delta,
	emptyState,
	heading,
	icon,
	legendEntry,
	moment,
	panel,
	percent,
	rangeOf,
	scale,
	seriesAddress,
	table,
} from "./parts.js";

/**
 * @import { Action, Page } from "./app.js"
 * @import { Culprit, Hunt, Hunts, Job, Probe, Progress, Search } from "./documents.js"
 */

const PHASES = ["sampling", "narrowing", "confirming"];
const LIKELIEST_SHOWN = 5;

/** A suspect is shaded if it has this much of the likeliest one's probability. */
const LIKELY_SHARE = 0.02;

/** @type {Record<string, string>} */
const ENDINGS = {
	running: "It stopped before its end, or is running in another clone.",
	"no-change": "The two ends do not differ the wrong way.",
	gradual: "The ends differ, but no one commit accounts for a threshold's worth.",
	inconclusive: "Its budget was spent before the evidence settled.",
	failed: "Builds or runs keep failing where the answer lies.",
	cancelled: "It was cancelled. Hunting again goes on from where it stopped.",
};

/**
 * The notes say "running" of any hunt that has not ended.
 * @param {string} state
 */
export const huntBadge = (state) => badge(state === "running" ? "unfinished" : state);

/** @param {Job} job @returns {Action} */
export const cancelAction = (job) => ({
	label: "Cancel",
	run: () => act("cancel", { id: job.id }),
});

/** @param {Job} job @returns {Action} */
export const retryAction = (job) => ({
	label: "Retry",
	run: () => act("retry", { id: job.id }, (id) => address(`jobs/${id}`)),
});

/** @param {Job} job */
export const unstartedNotice = (job) =>
	h(
		"div.notice.bad",
		{ role: "alert" },
		icon("alert"),
		h(
			"p",
			null,
			h("b", null, "The hunt could not start: "),
			job.failure?.split("\n")[0],
			" · ",
			h("a", { href: address(`jobs/${job.id}`) }, job.title),
		),
		button(retryAction(job)),
	);

/** @param {string} phase */
const phaseSteps = (phase) =>
	h(
		"ol.phases",
		null,
		PHASES.map((each, i) =>
			h(
				"li",
				{ "aria-current": each === phase && "step" },
				icon(each === phase ? "spinner" : i < PHASES.indexOf(phase) ? "check" : "dash"),
				capital(each),
			),
		),
	);

/** @param {Search} search @returns {Progress["suspects"]} */
function suspectsOf({ job, hunt }) {
	const blamed = hunt?.culprits.map(({ commit, confidence }) => ({
		commit,
		probability: confidence,
	}));
	const left = hunt?.suspects.map((commit) => ({ commit, probability: null }));
	return job?.progress?.suspects ?? (blamed?.length ? blamed : left) ?? [];
}

/** @param {string} verdict @param {number} x @param {number} y */
function probeShape(verdict, x, y) {
	if (verdict === "bad") return `M${x - 4} ${y - 4}l8 8m0-8-8 8`;
	if (verdict === "good") return `M${x} ${y - 4.5}a4.5 4.5 0 1 0 .01 0`;
	return verdict === "skipped" ? `M${x - 4} ${y}h8` : `M${x - 4} ${y - 4}h8v8h-8z`;
}

/**
 * An exact hunt has no use for them.
 * @param {Search} search
 */
const hasOdds = (search) => suspectsOf(search).some(({ probability }) => probability !== null);

/** @param {Search} search @param {Hunt} hunt */
const rangeLegend = (search, hunt) =>
	h(
		"ul.legend",
		null,
		[...new Set(hunt.probes.map((probe) => probe.verdict))]
			.sort()
			.map((verdict) =>
				legendEntry(
					`probe.${verdict}`,
					probeShape(verdict, 7, 7),
					`${capital(verdict)} probe`,
				),
			),
		suspectsOf(search).length > 0 && legendEntry("left", "M0 1h14v12H0z", "Likely suspects"),
		hasOdds(search) && legendEntry("odds", "M1 8h5v5H1zM8 1h5v12H8z", "Probability"),
	);

/** @typedef {ReturnType<typeof layOutRange>} RangeLayout */

/** @param {Search} search */
function layOutRange(search) {
	const { places = {}, size = 0 } = search;
	const [left, right, top, middle] = [96, app.width - 24, 20, 116];
	const x = scale([0, size], [left, right]);
	return {
		left,
		right,
		top,
		middle,
		bottom: hasOdds(search) ? 184 : 130,
		bar: Math.min(Math.max((right - left) / size - 2, 2), 18),
		has: (/** @type {{commit: string}} */ { commit }) => commit in places,
		xOf: (/** @type {{commit: string}} */ { commit }) => x(places[commit]),
	};
}

/** @param {Search} search @param {RangeLayout} layout */
function drawSuspects(search, { left, right, top, middle, bottom, bar, has, xOf }) {
	const suspects = suspectsOf(search).filter(has);
	if (!suspects.length) return null;
	const tallest = Math.max(...suspects.map((suspect) => suspect.probability ?? 0));
	const y = scale([0, tallest || 1], [bottom - 1, middle + 20]);
	const likely = suspects
		.filter((each) => (each.probability ?? 1) >= tallest * LIKELY_SHARE)
		.map(xOf);
	// A job lists only so many suspects, and those that it leaves out may be as likely.
	const isCut =
		likely.length === suspects.length && suspects.length < (search.job?.progress?.left ?? 0);
	const [first, last] = isCut ? [left, right] : [Math.min(...likely), Math.max(...likely)];
	const width = last - first + bar + 4;
	return [
		h("rect.left", { x: first - bar / 2 - 2, y: top - 10, width, height: bottom - top + 10 }),
		tallest > 0 && h("text.end", { x: left - 14, y: y(tallest) + 8 }, percent(tallest)),
		suspects.map(
			(each) =>
				each.probability !== null &&
				h("path.odds", {
					d: `M${xOf(each) - bar / 2} ${bottom}V${y(each.probability)}h${bar}V${bottom}z`,
				}),
		),
	];
}

/** @param {Hunt} hunt @param {RangeLayout} layout */
function drawProbes(hunt, { left, right, top, middle, has, xOf }) {
	const probes = hunt.probes.filter(has);
	const read = probes
		.filter((probe) => probe.value !== null)
		.sort((a, b) => Number(a.value) - Number(b.value));
	const extremes = [...read.slice(0, 1), ...read.slice(-1)];
	const y = scale(
		extremes.map((probe) => Number(probe.value)),
		[middle - 12, top],
	);
	const yOf = (/** @type {Probe} */ { value }) => (value === null ? middle : y(value));
	return [
		extremes.map((probe) => [
			h("path.grid", { d: `M${left} ${yOf(probe)}H${right}` }),
			h("text.end", { x: left - 14, y: yOf(probe) + 4 }, probe.value_text),
		]),
		probes.map((probe) =>
			h(
				`path.probe.${probe.verdict}`,
				{ d: probeShape(probe.verdict, xOf(probe), yOf(probe)) },
				h("title", null, `${probe.commit.slice(0, 10)}: ${probe.verdict}`),
			),
		),
	];
}

/**
 * The range from left to right: each probe at its value, and under it each suspect's probability.
 * @param {Search} search @param {Hunt} hunt
 */
function rangeChart(search, hunt) {
	const layout = layOutRange(search);
	const { left, right, bottom } = layout;
	const label = "The probes and suspects along the range";
	return h(
		"svg.plot.still",
		{ width: app.width, height: bottom + 30, role: "img", "aria-label": label },
		h("path.grid", { d: `M${left} ${bottom}H${right}` }),
		drawSuspects(search, layout),
		drawProbes(hunt, layout),
		h("text", { x: left, y: bottom + 20 }, hunt.good.slice(0, 10)),
		h("text.end", { x: right, y: bottom + 20 }, hunt.bad.slice(0, 10)),
	);
}

/** @param {Search} search */
const likeliest = (search) =>
	table(
		["Suspect.grow", ".wide", `${hasOdds(search) ? "Probability" : ""}.number`],
		suspectsOf(search),
		({ commit, probability }) => [
			commitLine(commit),
			probability !== null &&
				h("span.meter", null, h("span", { style: `width:${100 * probability}%` })),
			probability !== null && percent(probability),
		],
		LIKELIEST_SHOWN,
	);

/** @param {Hunt} hunt */
const costOf = ({ cost }) =>
	cost.seconds > 0 &&
	[
		counted(cost.builds, "build"),
		cost.games ? counted(cost.games, "game") : counted(cost.runs, "run"),
		cost.seconds_text,
	].join(", ");

/** @param {Job} job @param {number | undefined} size */
const liveStatus = ({ progress, status, state }, size) =>
	h(
		"div.status",
		null,
		progress &&
			h(
				"div.spread",
				null,
				phaseSteps(progress.phase),
				h(
					"p",
					null,
					h("b", null, progress.left.toLocaleString("en")),
					size ? ` of ${counted(size, "commit")} left` : " left",
				),
			),
		h(
			progress ? "p.muted" : "p.score",
			null,
			status || (state === "queued" && "It waits for a worker slot."),
		),
	);

/** @param {Hunt} hunt */
const ending = (hunt) =>
	ENDINGS[hunt.state] &&
	h(
		"p.status",
		null,
		ENDINGS[hunt.state],
		" ",
		hunt.job &&
			!isReport &&
			h("a", { href: address(`jobs/${hunt.job}`) }, `See the log of ${hunt.job}`),
	);

/** @param {Search} search @param {import("./dom.js").Child} title */
export function searchPanel(search, title) {
	const { job, hunt } = search;
	const hasSuspects = suspectsOf(search).length > 0 && (job || !hunt?.culprits.length);
	return panel(
		[title, job ? badge(job.state) : hunt && huntBadge(hunt.state)],
		[
			job ? liveStatus(job, search.size) : hunt && ending(hunt),
			hunt && Boolean(search.size) && [rangeChart(search, hunt), rangeLegend(search, hunt)],
			hasSuspects && likeliest(search),
		],
		job
			? [
					job.seconds > 0 && job.seconds_text,
					h("a.button", { href: address(`jobs/${job.id}`) }, "Log"),
					button(cancelAction(job)),
				]
			: hunt && costOf(hunt),
	);
}

/** @param {Culprit} culprit @param {string} better */
export const culpritPanel = (culprit, better) =>
	panel(
		["Culprit", delta(culprit, better)],
		h(
			"div.culprit-body",
			null,
			h(
				"div",
				null,
				h("h3", null, commitLine(culprit.commit)),
				h("p.muted", null, byline(culprit.commit)),
				h(
					"p",
					null,
					`${culprit.before_text} → ${culprit.after_text}`,
					culprit.margin > 0 &&
						h("span.muted", null, ` (the change is ± ${culprit.margin_text})`),
				),
			),
			culprit.diffstat && h("pre.diffstat", { tabindex: 0 }, culprit.diffstat),
		),
		culprit.confidence !== null && `${percent(culprit.confidence)} confidence`,
	);

/** @param {Hunt} hunt */
export const probesPanel = (hunt) =>
	hunt.probes.length > 0 &&
	panel(
		"Probes",
		table(
			["Probe.grow", "Runs.number.wide", "Value.number", "Verdict"],
			hunt.probes,
			(probe) => [
				commitLine(probe.commit),
				probe.runs || "–",
				probe.value_text ?? "–",
				badge(probe.verdict),
			],
		),
	);

/** @param {Search} search */
const searchTitle = ({ job, hunt }) =>
	hunt ? h("a", { href: address(`bisect/${hunt.id}`) }, hunt.series) : job?.title;

/** @param {Hunt[]} hunts */
const pastHunts = (hunts) =>
	table(
		["Series.name", "Result", "Culprit.grow.wide", "Cost.number.wide", "When.wide"],
		hunts,
		(hunt) => [
			h("a.row", { href: address(`bisect/${hunt.id}`) }, hunt.series),
			huntBadge(hunt.state),
			hunt.culprits.length
				? hunt.culprits.map(({ commit }) => commitLine(commit))
				: h("span.muted", null, "None in ", rangeOf(hunt.good, hunt.bad)),
			h("span.muted", null, costOf(hunt)),
			h("span.muted", null, moment(hunt.time ?? null)),
		],
	);

/** @type {Page<Hunts>} */
export const huntsPage = {
	live: true,
	load: () => load("hunts"),
	title: () => "Bisect",
	draw: ({ active, unstarted, past, older }) => [
		heading(
			"Bisect",
			"Each hunt searches a suspect range for the commit that made a number worse.",
		),
		h(
			"div.stack",
			null,
			unstarted.map(unstartedNotice),
			active.map((search) => searchPanel(search, searchTitle(search))),
		),
		past.length > 0 &&
			panel(
				"Past hunts",
				pastHunts(past),
				older > 0 && `${counted(older, "older hunt")} not shown`,
			),
		!active.length &&
			!unstarted.length &&
			!past.length &&
			emptyState(
				"No hunts yet",
				"Pick two commits on a timeline, or run:",
				"git crucible bisect SERIES --good REV",
			),
	],
};

/** @type {Page<Search>} */
export const huntPage = {
	live: true,
	load: ({ id }) => load("hunt", { id }),
	title: () => `Hunt ${app.route.id}`,
	actions: ({ job }) => (job ? [cancelAction(job)] : []),
	draw(search) {
		const { hunt } = search;
		return [
			heading(
				hunt?.series ?? "Hunt",
				hunt && [
					`Hunt ${hunt.id} · ${hunt.platform} · ${hunt.strategy} · `,
					rangeOf(hunt.good, hunt.bad),
				],
				hunt && [
					h("a.button", { href: seriesAddress(hunt) }, "Timeline"),
					hunt.regression &&
						h(
							"a.button",
							{ href: address(`regressions/${hunt.regression}`) },
							"Regression",
						),
				],
			),
			searchPanel(search, "Hunt"),
			hunt?.culprits.map((culprit) => culpritPanel(culprit, hunt.better)),
			hunt && probesPanel(hunt),
			hunt?.command && panel("Recipe", h("pre.diffstat", null, hunt.command)),
		];
	},
};
