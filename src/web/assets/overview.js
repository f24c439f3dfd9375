// Every series at a glance, those in trouble first.
import { address, amended, app, go, load } from "./app.js";
import { h } from "./dom.js";
import {
	badge,
	branchChooser,
	counted,
	emptyState,
	folded,
	heading,
	panel,
	pointDelta,
	polyline,
	scale,
	seriesAddress,
	traced,
} from "./parts.js";
import { regressionAddress, regressionTable } from "./regressions.js";

/**
 * @import { Page } from "./app.js"
 * @import { Card, Overview } from "./documents.js"
 */

const OPEN_SHOWN = 4;

let seriesFilter = "";

/**
 * Whether `text` has every word of `query`.
 * @param {string} text
 * @param {string} query
 */
export const hasWords = (text, query) =>
	query
		.toLowerCase()
		.split(/\s+/)
		.every((word) => text.toLowerCase().includes(word));

/** @param {Card[]} cards */
export function byUrgency(cards) {
	const urgency = (/** @type {Card} */ card) => (card.open.length ? 2 : Number(card.suspected));
	return [...cards].sort((a, b) => urgency(b) - urgency(a));
}

/** @param {Card} card */
function sparkline({ places, values, strokes }) {
	const x = scale([places[0], places[places.length - 1]], [0, 300]);
	const y = scale([Math.min(...values), Math.max(...values)], [46, 6]);
	const points = places.map((place, i) => [x(place), y(values[i])]);
	const flat = [0, 300].map((end) => [end, 26]);
	const runs = points.length === 1 ? [flat] : traced(strokes, points);
	const areas = runs.map((run) => `${polyline(run)}V60H${run[0][0].toFixed(1)}z`);
	return h(
		"svg.spark",
		{ viewBox: "0 0 300 60", preserveAspectRatio: "none", "aria-hidden": "true" },
		h("path.area", { d: areas.join("") }),
		h("path.line", { d: runs.map(polyline).join("") }),
	);
}

/** @param {Card} card */
function seriesCard(card) {
	const { latest, open } = card;
	return h(
		"article.card",
		{ class: open.length && "troubled" },
		h(
			"div.spread",
			null,
			h(
				"h3",
				null,
				h("a.row", { href: seriesAddress(card), title: card.series }, card.series),
			),
			open.length
				? h(
						"a.above",
						{
							href: regressionAddress(open[0]),
							"aria-label": `Open regression of ${card.series}`,
						},
						badge("regression"),
					)
				: card.suspected && badge("suspected"),
		),
		h("small.muted", null, `${card.platform} · ${card.better} is better`),
		h(
			"p.reading",
			null,
			h("b", null, latest.value_text),
			latest.margin_text && h("span.muted", null, `± ${latest.margin_text}`),
			pointDelta(latest, card.better, true),
		),
		sparkline(card),
	);
}

/** @param {Card[]} cards */
function cardGrid(cards) {
	const matching = byUrgency(cards).filter((card) =>
		hasWords(`${card.series} ${card.platform}`, seriesFilter),
	);
	const [shown, more] = folded("cards", matching);
	return shown.length
		? [h("div.cards", null, shown.map(seriesCard)), more]
		: emptyState("No such series", `None has “${seriesFilter}” in its name or platform.`);
}

/** @param {any} event */
function onFilter(event) {
	seriesFilter = event.target.value;
	app.redraw();
}

export const noMeasurements = () =>
	emptyState(
		"No measurements yet",
		"Say what to measure, then measure HEAD. If the team has notes already, 'git crucible fetch' brings them.",
		"git crucible init && git crucible run",
	);

/** @type {Page<Overview>} */
export const overviewPage = {
	load: ({ params }) => load("overview", { branch: params.branch }),
	title: () => "Overview",
	draw: ({ open, cards, unseen }) => [
		heading(
			"Overview",
			`${cards.length.toLocaleString("en")} series · ${open.length ? counted(open.length, "open regression") : "no open regressions"}`,
			[
				cards.length > 0 &&
					h("input", {
						type: "search",
						placeholder: "Filter series",
						"aria-label": "Filter series",
						value: seriesFilter,
						oninput: onFilter,
					}),
				branchChooser((branch) => go(amended({ branch }))),
			],
		),
		open.length > 0 &&
			!seriesFilter &&
			panel("Open regressions", regressionTable(open, OPEN_SHOWN)),
		cards.length ? cardGrid(cards) : noMeasurements(),
		cards.length > 0 &&
			unseen.length > 0 &&
			h(
				"p.muted",
				null,
				"No recent values: ",
				unseen.map((series, i) => [
					i > 0 && ", ",
					h("a", { href: address("timeline", { series, depth: "all" }) }, series),
				]),
			),
	],
};
